"""Which past flashes were targets, now that the posterior is all but sure. A model can learn from them."""

from collections import deque

from bcityper.decision.posterior import Posterior
from bcityper.decision.stimulus import Stimulus

SURE = 0.99
WATCHED = 0.9  # flashes that nobody may have looked at can teach nothing
REMEMBERED_FLASHES = 1000


class Hindsight:
    def __init__(self) -> None:
        self._count = 0
        self._open: deque[tuple[int, Stimulus]] = deque(maxlen=REMEMBERED_FLASHES)
        self._settled: deque[tuple[int, bool]] = deque(maxlen=REMEMBERED_FLASHES)

    def review(self, stimuli: list[Stimulus], posterior: Posterior) -> None:
        """Number an inquiry's flashes, and label those that are now beyond doubt."""
        if posterior.looking > WATCHED:
            numbered = enumerate(stimuli, self._count)
            self._open.extend((index, stimulus) for index, stimulus in numbered if not stimulus.command)
        self._count += len(stimuli)
        sure = posterior.sure_text(SURE)
        for _ in range(len(self._open)):
            index, stimulus = self._open.popleft()
            furthest = stimulus.text_before if stimulus.deletes else stimulus.text_after
            if furthest.startswith(sure) and furthest != sure:
                self._open.append((index, stimulus))
            else:
                self._settled.append((index, stimulus.is_wanted(sure)))

    def drop_open(self) -> None:
        """The typist has moved on to another message, which says nothing about the open flashes."""
        self._open.clear()

    def take(self) -> dict[int, bool]:
        settled = dict(self._settled)
        self._settled.clear()
        return settled
