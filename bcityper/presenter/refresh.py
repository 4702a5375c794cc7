"""Whether a screen refreshes steadily enough for its frames to be counted, and how fast."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import inf
from statistics import fmean, median

from bcityper.clock import Clock
from bcityper.settings import Settings

PLAUSIBLE_HZ = (23.0, 370.0)  # flips come faster than this when there is no vertical sync
TOLERANCE = 0.15  # of a frame
WARM_UP_FRAMES = 4
MEASURED_FRAMES = 18
MIN_STEADY_SHARE = 0.8
WATCHED_FRAMES = 24


class ScreenSetup(Settings):
    """What the flashes were shown on. Stored with sessions and with the photodiode offset."""

    screen: int
    width_px: int  # of the monitor
    height_px: int
    fullscreen: bool
    rate_hz: float | None  # as measured; None if frames cannot be counted, and the clock paces the flashes

    def describe(self) -> str:
        mode = "full screen" if self.fullscreen else "in a window"
        pacing = f"{self.rate_hz:.1f} Hz, frames counted" if self.rate_hz else "paced by the clock"
        return f"screen {self.screen}, {self.width_px}×{self.height_px}, {mode}, {pacing}"


class Refresh:
    """The screen's rhythm. `flip` shows the present scene once more and gives the time at which it did."""

    def __init__(self, clock: Clock, flip: Callable[[], float]) -> None:
        self._clock = clock
        self._flip = flip
        self._watched_s: list[float] = []
        self.period_s: float | None = None

    def measure(self, deadline_s: float = inf) -> None:
        """Find the period, if there is a steady one. What the system claims is often wrong."""
        self.period_s, self._watched_s = None, []
        rough_s = median(self.intervals_s(WARM_UP_FRAMES))
        stamps_s = [self._flip()]
        if not _is_plausible(rough_s) or stamps_s[0] + MEASURED_FRAMES * rough_s > deadline_s:
            return
        for frame in range(MEASURED_FRAMES):
            # Slow drawing can be steady too. Only vertical sync stays steady when the flips are held up.
            self._clock.wait_until(stamps_s[-1] + frame % 3 * rough_s / 4)
            stamps_s.append(self._flip())
        intervals_s = _intervals(stamps_s)
        steady_s = _near(median(intervals_s), intervals_s)
        if len(steady_s) >= MIN_STEADY_SHARE * MEASURED_FRAMES and _is_plausible(fmean(steady_s)):
            self.period_s = fmean(steady_s)

    def intervals_s(self, count: int) -> list[float]:
        """The times between so many back-to-back flips."""
        return _intervals([self._flip() for _ in range(count + 1)])

    def flip_until(self, time_s: float, interrupted: Callable[[], bool]) -> None:
        """Flip on every frame up to the one nearest `time_s`. Frames that were missed count, by the clock."""
        last_s = None
        while self.period_s and time_s - self._clock.now() > self.period_s / 2 and not interrupted():
            flipped_s = self._flip()
            if last_s is not None:
                self._watch(flipped_s - last_s, self.period_s)
            last_s = flipped_s

    def _watch(self, interval_s: float, period_s: float) -> None:
        """Give the period up when frames stop keeping it, as after a move to another screen."""
        self._watched_s.append(interval_s)
        if len(self._watched_s) == WATCHED_FRAMES:
            if len(_near(period_s, self._watched_s)) < WATCHED_FRAMES / 2:
                self.period_s = None
            self._watched_s = []


def _is_plausible(period_s: float) -> bool:
    return 1 / PLAUSIBLE_HZ[1] < period_s < 1 / PLAUSIBLE_HZ[0]


def _intervals(stamps_s: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(stamps_s)]


def _near(period_s: float, intervals_s: Sequence[float]) -> list[float]:
    return [interval_s for interval_s in intervals_s if abs(interval_s - period_s) < TOLERANCE * period_s]
