"""Joins flashes to the samples that follow them: a function of chunks and onsets alone, live or replayed."""

from collections import deque
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.source import Chunk, Layout
from bcityper.acquisition.timeline import Run, Timeline, Unplaced


class Consumer(Protocol):
    """A model's scorer, or the builder of a recording."""

    @property
    def window(self) -> tuple[int, int]:
        """The samples that it needs before an onset, and from it on."""

    def push(self, volts: NDArray[np.float64], restart: bool) -> None: ...

    def score(self, onset_sample: int) -> float: ...


class Answer(NamedTuple):
    sample: int | None  # None if the flash could not be placed
    ratio: float = 0.0
    abandoned: bool = False


class FlashStream:
    def __init__(self, layout: Layout, consumer: Consumer, display_offset_s: float) -> None:
        self.timeline = Timeline(layout.rate_hz)
        self.answers: deque[Answer] = deque()  # in flash order, for the owner to take
        self._layout = layout
        self._consumer = consumer
        self._display_offset_s = display_offset_s
        self._stamps_s: deque[float] = deque()

    @property
    def is_waiting(self) -> bool:
        return bool(self._stamps_s)

    def expect(self, stamp_s: float) -> None:
        self._stamps_s.append(stamp_s)

    def add(self, chunk: Chunk) -> None:
        self._push(self.timeline.add(chunk))
        # A chunk that came before a flash has no say on it, however early a replay expects that flash.
        while self._stamps_s and self._stamps_s[0] <= chunk.arrived_s:
            place = self.timeline.locate(self._stamps_s[0] + self._display_offset_s, *self._consumer.window)
            if place is Unplaced.PENDING:
                return
            self.answers.append(
                Answer(None) if isinstance(place, Unplaced) else Answer(place, self._consumer.score(place))
            )
            self._stamps_s.popleft()

    def abandon(self) -> None:
        """Give up on every flash that still waits for its EEG."""
        while self._stamps_s:
            self.answers.append(Answer(None, abandoned=True))
            self._stamps_s.popleft()

    def finish(self) -> None:
        """No more will come."""
        self._push(self.timeline.flush())
        self.abandon()

    def _push(self, runs: list[Run]) -> None:
        for run in runs:
            self._consumer.push(self._layout.scalp_volts(run.samples), run.restart)
