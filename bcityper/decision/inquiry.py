"""The flashes of the inquiry under way, and how each target dulls the response to the next."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import Floats
from bcityper.decision.stimulus import Stimulus
from bcityper.evidence.response import GAPS_S, Response
from bcityper.pace import Pace

RARITY = 4  # flashes from a stimulus to its repeat, at least: a P300 needs a rare target
LEAST_D_PRIME = 0.3  # a failed calibration must still give a speller that flashes sensibly
_ROUNDING_S = 1e-6


def weakened(log_likelihood_ratio: float, shares: Floats, separation: float) -> Floats:
    """For Gaussian scores and the share g of the usual response, the ratio ℓ is g ℓ + g (1 − g) d′²/2."""
    return shares * log_likelihood_ratio + shares * (1 - shares) * separation / 2


@dataclass
class Inquiry:
    text: str
    pace: Pace
    response: Response
    number: int = 1  # counted from the last selection
    stimuli: list[Stimulus] = field(default_factory=list)
    onsets_s: list[float] = field(default_factory=lambda: [0.0])  # the last is that of the next flash
    ratios: list[float] = field(default_factory=list)  # of the first so many flashes

    @property
    def d_prime(self) -> float:
        """Of the response that the ratios are scaled to: that of an average target in calibration."""
        return max(self.response.d_prime * self.response.mean_gain, LEAST_D_PRIME)

    @property
    def separation(self) -> float:
        """d′², as far as the ratios reach it."""
        return min(self.d_prime**2, self.response.most_separation)

    @property
    def pending(self) -> list[Stimulus]:
        """The flashes whose evidence has yet to come."""
        return self.stimuli[len(self.ratios) :]

    def add(self, stimulus: Stimulus) -> None:
        self.stimuli.append(stimulus)
        self.onsets_s.append(self.onsets_s[-1] + self.pace.duration_s(stimulus.added_characters))

    def answer(self, log_likelihood_ratio: float, posterior: Posterior) -> None:
        """Take the evidence for the oldest pending flash into `posterior`.

        How strong a response was due depends on the hypothesis, which says when the last target was.
        """
        flash = len(self.ratios)
        self.ratios.append(log_likelihood_ratio)
        if log_likelihood_ratio == 0:
            return
        first = self.first_that_dulls(flash)
        cells, targets = posterior.partition([posterior.span(s) for s in self.stimuli[first : flash + 1]])
        gains = self.gains(first, targets[:-1])[-1] * targets[-1]
        posterior.weigh(cells, weakened(log_likelihood_ratio, gains, self.separation))

    def too_soon(self) -> list[Stimulus]:
        """The stimuli that may not be flashed again yet."""
        shown = len(self.stimuli)
        return self.stimuli[
            max(0, min(self._first_within(self.response.min_gap_s, shown), shown - RARITY + 1)) :
        ]

    def allows(self, stimuli: Sequence[Stimulus]) -> NDArray[np.bool_]:
        too_soon = set(self.too_soon())
        return np.array([stimulus not in too_soon for stimulus in stimuli])

    def first_that_dulls(self, flash: int) -> int:
        """The earliest flash from which the typist has not recovered by flash number `flash`."""
        return self._first_within(GAPS_S[-1], flash)

    def gains(self, first: int, targets: NDArray[np.bool_]) -> Floats:
        """The share of the usual response that a target would evoke, at each of some flashes and the next.

        `targets` (flashes, hypotheses) says under which hypotheses each flash from `first` on was a target.
        """
        onsets_s = np.array(self.onsets_s[first : first + len(targets) + 1])
        last_target_s = np.full((len(onsets_s), targets.shape[1]), -np.inf)
        np.maximum.accumulate(np.where(targets, onsets_s[:-1, None], -np.inf), out=last_target_s[1:])
        gains = np.interp(onsets_s[:, None] - last_target_s, GAPS_S, self.response.gains)
        return gains / self.response.mean_gain

    def _first_within(self, gap_s: float, flash: int) -> int:
        return bisect_right(self.onsets_s, self.onsets_s[flash] - gap_s + _ROUNDING_S)
