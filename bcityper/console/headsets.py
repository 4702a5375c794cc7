"""The headsets that a carer can choose from."""

from dataclasses import dataclass, replace

from bcityper.acquisition.description import PRIVATE_PREFIX
from bcityper.acquisition.discovery import Stream, list_streams
from bcityper.acquisition.lsl import load_lsl
from bcityper.console.wording import plain
from bcityper.session.options import SYNTHETIC, RigOptions


@dataclass(frozen=True)
class Headset:
    source: str  # as `--source` takes it
    name: str
    description: str
    simulated: bool


STAND_IN = Headset(
    SYNTHETIC, "Synthetic headset", "Made-up EEG and a made-up typist, to try things out.", True
)


@dataclass(frozen=True)
class Search:
    headsets: list[Headset]
    unusable: dict[str, str]  # a stream's name -> why

    @property
    def choices(self) -> list[Headset]:
        return [*self.headsets, STAND_IN]

    @property
    def obvious(self) -> Headset | None:
        """The only headset, if it is real. Made-up EEG is used only when it is asked for."""
        return self.headsets[0] if len(self.headsets) == 1 and not self.headsets[0].simulated else None


def search(options: RigOptions) -> Search:
    load_lsl(options.network)
    streams = list_streams(options.headset)
    headsets, unusable = [], {}
    for stream in streams:
        own, layout, source = stream.description, stream.layout, _source(stream, streams, options)
        if layout and source:
            description = f"{len(layout.scalp)} electrodes at {layout.rate_hz:g} Hz, on {own.host}."
            headsets.append(Headset(source, source, description, layout.simulated))
        elif own.numeric and not own.name.startswith(PRIVATE_PREFIX):
            unusable[own.name] = plain(stream.reason or "It cannot be told from another. Stop the spare one.")
    return Search(headsets, unusable)


def _source(stream: Stream, streams: list[Stream], options: RigOptions) -> str | None:
    """The plainest name that means this stream alone, and not a file or the synthetic headset."""
    own = stream.description
    for name in filter(None, (own.name, f"{own.name}@{own.host}", own.source_id)):
        is_unique = sum(each.is_called(name) for each in streams if each.layout) == 1
        if is_unique and name.lower() != SYNTHETIC and replace(options, source=name).recording is None:
            return name
    return None
