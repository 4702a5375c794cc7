"""The flashes of the inquiry under way, and how each dulls the response to those that follow it."""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.prior import Floats
from bcityper.decision.stimulus import Stimulus
from bcityper.evidence.response import GAPS_S, Response
from bcityper.pace import Pace

RARITY = 4  # flashes from a stimulus to its repeat, at least: a P300 needs a rare target
_ROUNDING_S = 1e-6


@dataclass
class Inquiry:
    text: str
    pace: Pace
    response: Response
    stimuli: list[Stimulus] = field(default_factory=list)
    onsets_s: list[float] = field(default_factory=lambda: [0.0])  # the last is that of the next flash
    ratios: list[float] = field(default_factory=list)  # of the first so many flashes

    def add(self, stimulus: Stimulus) -> None:
        self.stimuli.append(stimulus)
        self.onsets_s.append(self.onsets_s[-1] + self.pace.duration_s(stimulus.added_characters))

    @property
    def pending(self) -> list[Stimulus]:
        """The flashes whose evidence has yet to come."""
        return self.stimuli[len(self.ratios) :]

    def too_soon(self) -> list[Stimulus]:
        """The stimuli that may not be flashed again yet."""
        first = min(
            self._first_within(self.response.min_gap_s, len(self.stimuli)), len(self.stimuli) - RARITY + 1
        )
        return self.stimuli[max(first, 0) :]

    def first_that_dulls(self, flash: int) -> int:
        """The earliest flash from which the typist has not recovered by flash number `flash`."""
        return self._first_within(GAPS_S[-1], flash)

    def gains(self, first: int, targets: NDArray[np.bool_]) -> Floats:
        """The share of the full response that a target would evoke, for flashes `first` onwards and the next.

        `targets` (flashes, hypotheses) says under which hypotheses each flash was a target.
        """
        onsets_s = np.array(self.onsets_s[first : first + len(targets) + 1])
        last_target_s = np.full((len(onsets_s), targets.shape[1]), -np.inf)
        np.maximum.accumulate(np.where(targets, onsets_s[:-1, None], -np.inf), out=last_target_s[1:])
        return np.interp(onsets_s[:, None] - last_target_s, GAPS_S, self.response.gains)

    def _first_within(self, gap_s: float, flash: int) -> int:
        return bisect_right(self.onsets_s, self.onsets_s[flash] - gap_s + _ROUNDING_S)


def dulled(log_likelihood_ratio: float, gains: Floats, d_prime: float) -> Floats:
    """The ratio for a target that evokes only the share `gains` of the full response; 0 for a non-target."""
    return gains * log_likelihood_ratio + gains * (1 - gains) * d_prime**2 / 2
