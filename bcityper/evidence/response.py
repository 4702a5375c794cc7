"""How strongly a typist answers a target, and how that depends on the time since the last one."""

from dataclasses import dataclass, replace
from math import inf, sqrt
from statistics import NormalDist
from typing import Self

import numpy as np

GAPS_S = (0.2, 0.6, 1.0, 1.5)
# The P300 recovers over about a second. These shares stand until a typist's own calibration says otherwise.
USUAL_GAINS = (0.5, 0.75, 0.95, 1.0)
USUAL_MIN_GAP_S = 1.0


@dataclass(frozen=True)
class Response:
    """What the speller needs to know of a typist.

    In units of the noise, a target's score is raised by d′ · gain(gap). The model's log likelihood ratios
    are scaled to the calibration's mix of gaps, which is a rise of d′ · mean_gain.
    """

    d_prime: float
    gains: tuple[float, ...] = USUAL_GAINS  # at GAPS_S
    min_gap_s: float = USUAL_MIN_GAP_S  # a target repeated sooner than this is not worth its flash
    mean_gain: float = 1.0  # of the calibration's targets
    most_separation: float = inf  # d′² as the ratios show it. Strong ones saturate, and fall short of it

    @classmethod
    def from_auc(cls, auc: float) -> Self:
        """A usual typist, whose well-spaced targets are told from non-targets with this AUC."""
        return cls(sqrt(2) * NormalDist().inv_cdf(min(max(auc, 0.5), 0.9999)))

    def scaled(self, share: float) -> Self:
        return replace(self, d_prime=self.d_prime * share, most_separation=self.most_separation * share**2)

    def gain(self, gap_s: float) -> float:
        """The share of the full response to a target that comes `gap_s` after the last one."""
        return float(np.interp(gap_s, GAPS_S, self.gains))
