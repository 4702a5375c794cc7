"""Finds the headset among the LSL streams, or says why there is none."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bcityper.acquisition.description import PRIVATE_PREFIX, Description
from bcityper.acquisition.lsl import load_lsl
from bcityper.acquisition.profiles import choose_profile, load_profile
from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError

SEARCH_S = 1.0  # a shorter search can miss one of two headsets
ANSWER_S = 2.0
CONNECT_S = 10.0


@dataclass(frozen=True)
class Stream:
    """One that was seen. It has either a layout, or a reason why it cannot be used."""

    info: Any  # pylsl.StreamInfo, to connect with
    description: Description
    layout: Layout | None = None
    reason: str = ""
    note: str = ""  # its profile's advice

    def is_called(self, name: str) -> bool:
        own = self.description
        return name.lower() in (own.name.lower(), f"{own.name}@{own.host}".lower(), own.source_id.lower())


@dataclass(frozen=True)
class Found:
    """The stream to decode, with what it takes to know the same headset again."""

    info: Any
    description: Description
    layout: Layout
    profile: str | Path | None = None
    has_twin: bool = False  # another stream had the same name, on the same computer


def list_streams(profile: str | Path | None = None, wait_s: float = SEARCH_S) -> list[Stream]:
    """Every stream that answers within `wait_s`. Call `load_lsl(network=True)` first to look further."""
    if profile:
        load_profile(profile)  # its own faults are not the streams'
    infos = load_lsl().resolve_streams(wait_s)
    with ThreadPoolExecutor(max_workers=16) as pool:  # so that silent streams are waited for together
        streams = pool.map(partial(examine, profile=profile), infos)
    return sorted(streams, key=lambda stream: (stream.description.name, stream.description.source_id))


def examine(info: Any, profile: str | Path | None = None, own: bool = False) -> Stream:
    """Ask a stream for its channels, and work out whether it can be decoded."""
    description = Description.from_info(info)
    if description.name.startswith(PRIVATE_PREFIX) and not own:
        return Stream(info, description, reason="It is a simulation that another run of bcityper is using.")
    try:
        if not description.too_large:  # even to ask, liblsl sets aside seconds of samples
            description = Description.from_info(inquire(info).info(ANSWER_S))
    except RuntimeError:  # pylsl's TimeoutError and LostError
        reason = (
            f"It does not answer. A firewall on {description.host} may be blocking TCP ports 16572-16604."
        )
        return Stream(info, description, reason=reason)
    headset, chosen = choose_profile(description, profile)
    try:
        return Stream(info, description, chosen.layout(description, headset), note=chosen.note)
    except BcityperError as error:
        return Stream(info, description, reason=str(error))


def inquire(info: Any) -> Any:
    """An inlet for questions, not for samples."""
    return load_lsl().StreamInlet(info, max_buflen=1, recover=False)


def find_headset(
    name: str | None = None, profile: str | Path | None = None, wait_s: float = SEARCH_S
) -> Found | None:
    """The one usable stream, or None if there is none within `wait_s`. It never chooses among several.

    `name` is a stream's name, NAME@COMPUTER or source_id. If that stream is unusable, an error says why.
    """
    deadline_s = time.monotonic() + wait_s
    while True:
        found = pick(list_streams(profile, min(wait_s, SEARCH_S)), name, profile)
        if found or time.monotonic() >= deadline_s:
            return found


def pick(streams: list[Stream], name: str | None = None, profile: str | Path | None = None) -> Found | None:
    named = [stream for stream in streams if name is None or stream.is_called(name)]
    usable = [Found(one.info, one.description, one.layout, profile) for one in named if one.layout]
    if len(usable) > 1:
        raise BcityperError(_ask_which([found.description for found in usable]))
    if not usable and name and named:
        raise BcityperError(f"The stream '{name}' cannot be used. {named[0].reason}")
    if not usable:
        return None
    places = [stream.description.place for stream in streams]
    return replace(usable[0], has_twin=places.count(usable[0].description.place) > 1)


def no_headset_message(network: bool, streams: list[Stream] | None = None, name: str | None = None) -> str:
    """Two lines for when `find_headset` gave None. With `streams`, it says what was seen in its place."""
    what = f"No stream called '{name}'" if name else "No headset"
    first = f"{what} was found on {'the network' if network else 'this computer'}."
    for stream in [stream for stream in streams or [] if stream.description.numeric][:2]:
        first += f" There is '{stream.description.name}'{': ' + stream.reason if stream.reason else '.'}"
    elsewhere = "check that both computers share a network" if network else "add --network"
    return (
        f"{first}\nStart the headset's LSL program. If it runs on another computer, {elsewhere} and let LSL "
        "through both firewalls. To go on without a headset, use --source synthetic."
    )


def _ask_which(streams: list[Description]) -> str:
    for names in (
        [stream.name for stream in streams],
        [f"{stream.name}@{stream.host}" for stream in streams],
        [stream.source_id for stream in streams],
    ):
        if all(names) and len({name.lower() for name in names}) == len(streams):
            options = " or ".join(f'--source "{name}"' for name in names)
            return f"There are {len(streams)} headsets. Say which is the typist's: {options}."
    return (
        f"There are {len(streams)} EEG streams, and some cannot be told apart.\n"
        "Stop the spare ones, or give each its own name and choose with --source."
    )
