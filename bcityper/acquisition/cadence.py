"""A stream's true rate and how unsteady its stamps are, learnt as it runs."""

from collections import deque
from math import inf, isfinite
from statistics import median

import numpy as np

BLOCK_S = 0.5
BLOCKS_KEPT = 120
BLOCKS_NEEDED = 6
FIRST_TOLERANCE_S = 0.02
TOLERANCE_LIMITS_S = (0.005, 0.05)
TOLERANCE_IN_JITTERS = 12
CREEP_LIMITS = (100e-6, 500e-6)
MAX_RATE_ERROR = 0.1


class Cadence:
    """Compares the promptest stamp of each half second with that of the one before.

    Steps far from the median are left out, so it needs to know nothing of gaps and jumps.
    """

    def __init__(self, rate_hz: float) -> None:
        self.period_s = self._nominal_s = 1 / rate_hz
        self.creep = CREEP_LIMITS[1]  # the fraction by which the true period may be longer than `period_s`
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
        usual_step_s = median(self._steps_s)
        offs_s = np.array(self._steps_s) - usual_step_s
        jitter_s = median(np.abs(offs_s).tolist())
        doubt_s = FIRST_TOLERANCE_S * BLOCKS_NEEDED / len(offs_s)  # a few steps say little about the worst
        tolerance_s = min(max(TOLERANCE_IN_JITTERS * jitter_s, doubt_s), TOLERANCE_LIMITS_S[1])
        self.tolerance_s = max(tolerance_s, self._least_tolerance_s)

        # Jitter cancels in a sum of consecutive steps, so a line through the sums is far surer than a median.
        offs_s = offs_s[np.abs(offs_s) <= self.tolerance_s]
        if len(offs_s) < BLOCKS_NEEDED:
            return
        centred = np.arange(len(offs_s)) - (len(offs_s) - 1) / 2
        period_s = (usual_step_s + float(centred @ np.cumsum(offs_s) / (centred @ centred))) / self._block
        error = abs(period_s / self._nominal_s - 1)
        uncertainty = 4 * jitter_s / (len(offs_s) * BLOCK_S)
        self.period_s = period_s if uncertainty < error < MAX_RATE_ERROR else self._nominal_s
        self.creep = min(CREEP_LIMITS[0] + uncertainty, CREEP_LIMITS[1])
