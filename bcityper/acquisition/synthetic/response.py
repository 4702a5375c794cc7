"""What a flash adds to the EEG."""

from math import exp, inf, sqrt

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.synthetic.head import RATE_HZ, Head
from bcityper.errors import BcityperError

LENGTH = round(0.9 * RATE_HZ)
P300_LATENCY_S = 0.33
LATENCY_JITTER_S = 0.02
RECOVERY_S = 0.5  # a target that closely follows another evokes less

# The size of P300, in standard deviations of the background, that gives each AUC.
# Measured with the default classifier by scripts/acquisition_figures.py.
_STRENGTH_BY_AUC = {0.5: 0, 0.55: 0.33, 0.6: 0.48, 0.7: 0.73, 0.8: 1, 0.9: 1.36, 0.95: 1.7, 0.99: 2.5, 1: 4}


class Responses:
    def __init__(self, head: Head, auc: float, background_uv: float, rng: np.random.Generator) -> None:
        if not 0.5 <= auc <= 1:
            raise BcityperError(f"The synthetic typist's AUC must be from 0.5 (no P300) to 1, not {auc}.")
        self._head = head
        self._rng = rng
        self._last_target_s = -inf
        self._visual_pattern = head.spread(0, -0.8, 0.45)
        # Scaled by how well these sites can tell it from the background, so that layouts are equally strong.
        pattern = self._p300_pattern(drift=0)
        visibility = sqrt(pattern @ np.linalg.solve(head.correlation(), pattern))
        strength = np.interp(auc, list(_STRENGTH_BY_AUC), list(_STRENGTH_BY_AUC.values()))
        self._p300_uv = strength * background_uv / visibility

    def to_flash(self, onset_s: float, lag_s: float, is_target: bool, drift: float) -> NDArray[np.float64]:
        """(LENGTH, sites) microvolts, of which the first comes `lag_s` after the onset."""
        times_s = lag_s + np.arange(LENGTH) / RATE_HZ
        visual = 2.5 * _bump(times_s, 0.10, 0.018) - 3.5 * _bump(times_s, 0.165, 0.024)
        response = visual[:, None] * self._visual_pattern
        if is_target:
            response += self._p300(times_s, onset_s - self._last_target_s, drift)
            self._last_target_s = onset_s
        return response

    def _p300(self, times_s: NDArray[np.float64], since_target_s: float, drift: float) -> NDArray[np.float64]:
        """With drift it comes later, weaker and further forward."""
        latency_s = self._rng.normal(P300_LATENCY_S + 0.05 * drift, LATENCY_JITTER_S)
        recovered = 1 - 0.7 * exp(-max(since_target_s, 0) / RECOVERY_S)
        size_uv = self._p300_uv * recovered * self._rng.lognormal(0, 0.15) / (1 + 0.2 * drift)
        wave = _bump(times_s, latency_s, 0.055) - 0.4 * _bump(times_s, latency_s - 0.11, 0.03)
        return size_uv * wave[:, None] * self._p300_pattern(drift)

    def _p300_pattern(self, drift: float) -> NDArray[np.float64]:
        return self._head.spread(0.1 * drift, -0.3 + 0.2 * drift, 0.45)


def _bump(times_s: NDArray[np.float64], peak_s: float, width_s: float) -> NDArray[np.float64]:
    return np.exp(-0.5 * ((times_s - peak_s) / width_s) ** 2)
