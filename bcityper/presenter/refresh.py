"""Whether a screen refreshes steadily enough for its frames to be counted, and how fast."""

from collections.abc import Sequence
from statistics import fmean, median

from bcityper.settings import Settings

PLAUSIBLE_HZ = (23.0, 370.0)  # flips come faster than this when there is no vertical sync
TOLERANCE = 0.15  # of a frame
MIN_STEADY_SHARE = 0.8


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


def steady_period_s(intervals_s: Sequence[float]) -> float | None:
    """The refresh period behind the intervals between back-to-back flips. None if there is no steady one."""
    typical_s = median(intervals_s)
    if not 1 / PLAUSIBLE_HZ[1] < typical_s < 1 / PLAUSIBLE_HZ[0]:
        return None
    steady_s = [interval for interval in intervals_s if abs(interval - typical_s) < TOLERANCE * typical_s]
    return fmean(steady_s) if len(steady_s) >= MIN_STEADY_SHARE * len(intervals_s) else None
