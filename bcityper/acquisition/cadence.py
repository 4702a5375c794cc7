"""A stream's true rate and how unsteady its stamps are, learnt as it runs."""

from collections import deque
from math import inf, isfinite, sqrt
from statistics import median

BLOCK_S = 0.5
BLOCKS_KEPT = 120
BLOCKS_NEEDED = 6
FIRST_TOLERANCE_S = 0.02
TOLERANCE_LIMITS_S = (0.005, 0.05)
TOLERANCE_IN_JITTERS = 12


class Cadence:
    """Compares the promptest stamp of each half second with that of the one before.

    It takes medians, so it needs to know nothing of gaps and jumps.
    """

    def __init__(self, rate_hz: float) -> None:
        self.period_s = self._nominal_s = 1 / rate_hz
        self._least_tolerance_s = max(TOLERANCE_LIMITS_S[0], 1.5 * self._nominal_s)
        self.tolerance_s = max(FIRST_TOLERANCE_S, self._least_tolerance_s)  # off by more is not mere jitter
        self._block = round(BLOCK_S * rate_hz)
        self._stamps_s: list[float] = []
        self._last_lowest_s = inf
        self._steps_s: deque[float] = deque(maxlen=BLOCKS_KEPT)

    def observe(self, stamp_s: float) -> None:
        self._stamps_s.append(stamp_s)
        if len(self._stamps_s) == self._block:
            lowest_s = min(stamp - i * self._nominal_s for i, stamp in enumerate(self._stamps_s))
            step_s = lowest_s - self._last_lowest_s
            self._stamps_s, self._last_lowest_s = [], lowest_s
            if isfinite(step_s):
                self._steps_s.append(step_s)
            if len(self._steps_s) >= BLOCKS_NEEDED:
                self._estimate()

    def _estimate(self) -> None:
        step_s = median(self._steps_s)
        jitter_s = median([abs(one - step_s) for one in self._steps_s])
        nominal_step_s = self._block * self._nominal_s
        # The declared rate stands until the stamps show clearly that it is wrong, within reason.
        is_clear = 4 * jitter_s / sqrt(len(self._steps_s)) < abs(step_s - nominal_step_s) < nominal_step_s / 8
        self.period_s = step_s / self._block if is_clear else self._nominal_s
        tolerance_s = min(TOLERANCE_IN_JITTERS * jitter_s, TOLERANCE_LIMITS_S[1])
        self.tolerance_s = max(tolerance_s, self._least_tolerance_s)
