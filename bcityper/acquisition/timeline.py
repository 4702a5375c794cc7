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
from math import nan

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.cadence import Cadence
from bcityper.acquisition.source import Chunk
from bcityper.acquisition.time_base import MAX_DRIFT, TimeBase

SETTLE_S = 0.25  # stamps have settled when two such spans in a row agree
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
    stamps_s: "array[float]" = field(default_factory=lambda: array("d"))  # fitted, on the sender's clock
    shift_s: float = 0.0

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
        self._max_hold = round(MAX_HOLD_S * rate_hz)
        self._history = history_s * rate_hz
        self._segments: deque[_Segment] = deque()
        self._open: _Segment | None = None
        self._line_s = nan  # where the latest sample lies on the open segment's line
        self._held_stamps_s: list[float] = []
        self._held_samples: list[NDArray[np.float32]] = []
        self._went_back = False
        self._restarts = [0]  # among the samples that are yet to be passed on

    def add(self, chunk: Chunk) -> list[Run]:
        """The samples that can be passed on now."""
        self._held_samples.append(chunk.samples)
        passed = self.count
        for stamp_s in chunk.stamps_s.tolist():
            self._take(stamp_s, chunk)
        if self.count == passed:
            return []
        self._date_open_segment(chunk)
        self._forget_old()
        return self._runs(passed)

    def flush(self) -> list[Run]:
        """At the end of a stream: the samples that were still held back. They have no times."""
        passed = self.count
        self._restarts.append(passed)
        self._give_up()
        return self._runs(passed) if self.count > passed else []

    def locate(self, onset_s: float, before: int, after: int) -> int | Unplaced:
        """The sample nearest to `onset_s`, once `[sample - before, sample + after)` has been passed on."""
        half_s = self._cadence.period_s / 2
        for segment in reversed(self._segments):
            stamp_s = onset_s - segment.shift_s
            if stamp_s >= segment.stamps_s[0] - half_s:
                sample = segment.first + bisect_left(segment.stamps_s, stamp_s - half_s)
                if sample + max(after, 1) > segment.stop:
                    return Unplaced.PENDING if segment is self._open else Unplaced.LOST
                return sample if sample - before >= segment.first else Unplaced.LOST
        return Unplaced.LOST if self.count else Unplaced.PENDING

    def time_of(self, sample: int) -> float | None:
        """When a sample was taken, on our clock; None if that is unknown or forgotten."""
        for segment in reversed(self._segments):
            if segment.first <= sample < segment.stop:
                return segment.stamps_s[sample - segment.first] + segment.shift_s
        return None

    def _take(self, stamp_s: float, chunk: Chunk) -> None:
        cadence, held = self._cadence, self._held_stamps_s
        cadence.observe(stamp_s)
        held.append(stamp_s)
        self._line_s += cadence.period_s * (1 + MAX_DRIFT)  # it creeps up until a prompt stamp pulls it down
        late_s = stamp_s - self._line_s
        self._went_back |= late_s < -cadence.tolerance_s
        if self._open and not self._went_back and late_s <= cadence.tolerance_s:
            self._extend(self._open, min(stamp_s, self._line_s))
        elif len(held) % self._span == 0 and len(held) > self._span:
            self._try_to_settle(chunk)

    def _extend(self, segment: _Segment, line_s: float) -> None:
        """Put all held samples on the line that passes through `line_s` at the latest of them."""
        held, period_s = len(self._held_stamps_s), self._cadence.period_s
        for back in range(held - 1, -1, -1):
            segment.stamps_s.append(line_s - back * period_s)
        self._line_s = line_s
        self._release(held)

    def _try_to_settle(self, chunk: Chunk) -> None:
        held, span, tolerance_s = len(self._held_stamps_s), self._span, self._cadence.tolerance_s
        # Each stamp's word on when the latest sample was taken.
        lines_s = np.array(self._held_stamps_s) + np.arange(held)[::-1] * self._cadence.period_s
        earlier_s, later_s = lines_s[-2 * span :].reshape(2, span).min(axis=1).tolist()
        if not abs(earlier_s - later_s) <= tolerance_s:
            if held >= self._max_hold:
                self._restarts.append(self.count)
                self._give_up()
            return
        line_s = min(earlier_s, later_s)
        too_early = np.flatnonzero(lines_s < line_s - tolerance_s)  # these came before the gap
        start = int(too_early[-1]) + 1 if len(too_early) else 0
        first_prompt = start + int(np.argmax(lines_s[start:] <= line_s + tolerance_s))
        self._restarts.append(self.count + start)
        self._date_open_segment(chunk)
        if self._went_back:
            self._time_base.forget()
        self._release(first_prompt)
        self._open = _Segment(self.count)
        self._segments.append(self._open)
        self._extend(self._open, line_s)

    def _give_up(self) -> None:
        self._release(len(self._held_stamps_s))
        self._open, self._line_s = None, nan
        self._time_base.forget()

    def _release(self, count: int) -> None:
        del self._held_stamps_s[:count]
        self.count += count
        self._went_back = False

    def _date_open_segment(self, chunk: Chunk) -> None:
        if self._open and not self._went_back and self._open.stop == self.count:
            self._open.shift_s = self._time_base.shift_s(self._open.stamps_s[-1], chunk)

    def _runs(self, passed: int) -> list[Run]:
        held = self._held_samples
        samples = held[0] if len(held) == 1 else np.concatenate(held)
        rest = samples[self.count - passed :]
        self._held_samples = [rest] if len(rest) else []
        restarts, self._restarts = self._restarts, []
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
