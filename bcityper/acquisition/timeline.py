"""When each sample was taken, and so at which sample each flash fell.

A stamp can be late (a burst, a busy computer, a radio that resends) but never early, so the sample clock
is the line that runs along the promptest stamps. Samples that are off the line are held back. If the
stamps come back to it, nothing was lost. If they settle on another line, a new segment begins.
"""

from array import array
from bisect import bisect_left
from collections import deque
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from math import inf, nan

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.cadence import Cadence
from bcityper.acquisition.source import Chunk
from bcityper.acquisition.time_base import TimeBase

SETTLE_S = 0.25  # stamps have settled when two such spans in a row agree
SMALL_GAP_S = 0.1  # a busy computer can be this late for a while,
SMALL_GAP_HOLD_S = 1.5  # so it takes longer to believe in such a gap
MAX_HOLD_S = 5.0


class Unplaced(Enum):
    PENDING = "pending"  # ask again after the next chunk
    LOST = "lost"  # the window touches a gap, or its time is in doubt


@dataclass(frozen=True)
class Run:
    samples: NDArray[np.float32]  # (time, columns), as they arrived
    restart: bool  # the first of a gap-free segment


@dataclass
class _Segment:
    """Consecutive samples whose times are known."""

    first: int
    stamps_s: array[float] = field(default_factory=lambda: array("d"))  # fitted, on the sender's clock
    shift_s: float = 0.0  # from that clock to ours
    dated_stop: int = 0  # the shift is known to hold for the samples before this one

    @property
    def stop(self) -> int:
        return self.first + len(self.stamps_s)


class Timeline:
    """A function of the chunks alone, so that replay agrees with the live session.

    Samples are numbered from 0 over all runs. Every sample is passed on once, in order. Times are
    remembered for at least `history_s`.
    """

    def __init__(self, rate_hz: float, history_s: float = 120.0) -> None:
        self.count = 0  # of the samples passed on
        self._cadence = Cadence(rate_hz)
        self._time_base = TimeBase()
        self._span = round(SETTLE_S * rate_hz)
        self._history = history_s * rate_hz
        self._segments: deque[_Segment] = deque()
        self._open: _Segment | None = None
        self._line_s = nan  # where the latest sample lies on the open segment's line
        self._held_stamps_s: list[float] = []
        self._held_samples: list[NDArray[np.float32]] = []
        self._went_back = False
        self._given_up_s = -inf  # with no segment open, flashes until then are lost
        self._restarts = [0]  # among the samples that are yet to be passed on

    def add(self, chunk: Chunk) -> list[Run]:
        """The samples that can be passed on now."""
        self._held_samples.append(chunk.samples)
        passed = self.count
        for stamp_s in chunk.stamps_s.tolist():
            self._take(stamp_s)
        if self.count == passed:
            return []
        if self._open and not self._held_stamps_s:
            self._time_base.observe(self._line_s, chunk)
            self._date_open_segment()
        if self._time_base.broken:
            self._give_up()
        if not self._open:
            self._given_up_s = chunk.arrived_s
        self._forget_old()
        return self._runs(passed)

    def flush(self) -> list[Run]:
        """At the end of a stream: the samples that were still held back. They have no times."""
        passed = self.count
        self._give_up()
        self._given_up_s = inf
        return self._runs(passed) if self.count > passed else []

    def locate(self, onset_s: float, before: int, after: int) -> int | Unplaced:
        """The sample nearest to `onset_s`, once `[sample - before, sample + after)` has been passed on."""
        if not self._open and onset_s > self._given_up_s:
            return Unplaced.PENDING
        half_s = self._cadence.period_s / 2
        for segment in reversed(self._segments):
            stamp_s = onset_s - segment.shift_s
            if stamp_s >= segment.stamps_s[0] - half_s:
                sample = segment.first + bisect_left(segment.stamps_s, stamp_s - half_s)
                if sample + max(after, 1) > segment.dated_stop:
                    return Unplaced.PENDING if segment is self._open else Unplaced.LOST
                return sample if sample - before >= segment.first else Unplaced.LOST
        return Unplaced.LOST

    def time_of(self, sample: int) -> float | None:
        """When a sample was taken, on our clock; None if that is unknown or forgotten."""
        for segment in reversed(self._segments):
            if segment.first <= sample < segment.dated_stop:
                return segment.stamps_s[sample - segment.first] + segment.shift_s
        return None

    def _take(self, stamp_s: float) -> None:
        cadence, held = self._cadence, self._held_stamps_s
        cadence.observe(stamp_s)
        held.append(stamp_s)
        self._line_s += cadence.period_s * (1 + cadence.creep)  # up, until a prompt stamp pulls it down
        late_s = stamp_s - self._line_s
        self._went_back |= late_s < -cadence.tolerance_s
        if self._open and not self._went_back and late_s <= cadence.tolerance_s:
            self._extend(self._open, min(stamp_s, self._line_s))
        elif len(held) % self._span == 0 and len(held) > self._span:
            self._try_to_settle()

    def _extend(self, segment: _Segment, line_s: float) -> None:
        """Put all held samples on the line that passes through `line_s` at the latest of them."""
        held, period_s = len(self._held_stamps_s), self._cadence.period_s
        for back in range(held - 1, -1, -1):
            segment.stamps_s.append(line_s - back * period_s)
        self._line_s = line_s
        self._release(held)

    def _try_to_settle(self) -> None:
        held, span = len(self._held_stamps_s), self._span
        held_s = held * self._cadence.period_s
        # Each stamp's word on when the latest sample was taken.
        lines_s = np.array(self._held_stamps_s) + np.arange(held)[::-1] * self._cadence.period_s
        earlier_s, later_s = lines_s[-2 * span :].reshape(2, span).min(axis=1).tolist()
        if 0 < later_s - self._line_s < SMALL_GAP_S and held_s < SMALL_GAP_HOLD_S:
            return
        if abs(earlier_s - later_s) <= self._cadence.tolerance_s:
            self._begin_segment(min(earlier_s, later_s), lines_s)
        elif held_s >= MAX_HOLD_S:
            self._give_up()

    def _begin_segment(self, line_s: float, lines_s: NDArray[np.float64]) -> None:
        """Held samples before the first prompt one could lie on either side of the gap: they get no time."""
        tolerance_s = self._cadence.tolerance_s
        too_early = np.flatnonzero(lines_s < line_s - tolerance_s)  # these came before the gap
        start = int(too_early[-1]) + 1 if len(too_early) else 0
        first_prompt = start + int(np.argmax(lines_s[start:] <= line_s + tolerance_s))
        self._date_open_segment()
        self._restarts.append(self.count + start)
        if self._went_back:
            self._time_base.forget()
        self._release(first_prompt)
        self._open = _Segment(self.count, shift_s=self._time_base.shift_s)
        self._segments.append(self._open)
        self._extend(self._open, line_s)

    def _give_up(self) -> None:
        self._date_open_segment()
        self._restarts.append(self.count)
        self._release(len(self._held_stamps_s))
        self._open, self._line_s = None, nan
        self._time_base.forget()

    def _release(self, count: int) -> None:
        del self._held_stamps_s[:count]
        self.count += count
        self._went_back = False

    def _date_open_segment(self) -> None:
        if self._open and not self._time_base.overdue:
            self._open.shift_s, self._open.dated_stop = self._time_base.shift_s, self._open.stop

    def _runs(self, passed: int) -> list[Run]:
        held = self._held_samples
        samples = held[0] if len(held) == 1 else np.concatenate(held)
        rest = samples[self.count - passed :]
        self._held_samples = [rest] if len(rest) else []
        restarts = self._restarts
        self._restarts = [self.count] if self.count in restarts else []
        edges = [edge - passed for edge in sorted({passed, *restarts, self.count})]
        return [Run(samples[start:stop], start + passed in restarts) for start, stop in pairwise(edges)]

    def _forget_old(self) -> None:
        while self._segments and self.count - self._segments[0].first > 2 * self._history:
            oldest = self._segments[0]
            spare = int(self.count - self._history) - oldest.first
            del oldest.stamps_s[:spare]
            oldest.first += spare
            if not oldest.stamps_s:
                self._segments.popleft()
