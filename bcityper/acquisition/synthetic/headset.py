"""The synthetic headset as a real LSL outlet."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from bcityper.acquisition.inlet import LslSource
from bcityper.acquisition.sender import Sender
from bcityper.acquisition.source import Chunk
from bcityper.acquisition.synthetic.bridge import Bridge
from bcityper.acquisition.synthetic.faults import Fault
from bcityper.clock import Clock


class SyntheticHeadset:
    """Sends from the moment it is made. The typist is always the same; `seed` changes the noise."""

    def __init__(
        self,
        clock: Clock,
        auc: float = 0.85,
        layout: str = "paper",
        seed: int = 0,
        faults: Iterable[Fault | str] = (),
        name: str | None = None,
    ) -> None:
        self._bridge = Bridge(clock.now(), auc, layout, seed, faults)
        self.sender = Sender(clock, self._bridge, name)
        self.sender.start()

    def respond(self, onset_s: float, is_target: bool) -> None:
        """Tell the typist, and the photodiode if there is one, of a flash."""
        self._bridge.respond(onset_s, is_target)

    def close(self) -> None:
        self.sender.close()


@contextmanager
def open_synthetic(
    clock: Clock,
    sink: Callable[[Chunk], None] = lambda chunk: None,
    *,
    auc: float = 0.85,
    layout: str = "paper",
    seed: int = 0,
    faults: Iterable[Fault | str] = (),
) -> Iterator[tuple[SyntheticHeadset, LslSource]]:
    """A private synthetic headset, and the source that receives it."""
    headset = SyntheticHeadset(clock, auc, layout, seed, faults)
    with closing(headset), headset.sender.connected(sink) as source:
        yield headset, source
