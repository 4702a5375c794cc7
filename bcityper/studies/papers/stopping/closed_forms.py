"""The formulas of Lemmas 3 and 4 and of Proposition 5.

They assume that only the true class, the first, gets evidence. A posterior then depends only on the product k
of that class's likelihoods, and a rule stops rightly above one value of k and wrongly below another.
"""

from dataclasses import dataclass
from math import floor, log, sqrt

import numpy as np
from scipy.special import ndtr

from bcityper.decision.stopping import RelaxedConfidence, evenly_contested


@dataclass(frozen=True)
class Crossings:
    """The products k at which a posterior that began at `prior` crosses each rule's boundary."""

    prior: tuple[float, ...]
    threshold: float

    def right(self, rule: str) -> float:
        """Above this, the rule stops on the true class (Lemma 3). For M2 it is the corrected form."""
        true, rest, rival = self._masses()
        if rule == "MP":
            margin = 2 * self.threshold - 1
            return (rest * margin + rival) / ((1 - margin) * true)
        if rule == "M2":
            level, squares = self._squared_norm(), sum(p**2 for p in self.prior[1:])
            root = sqrt((level * rest) ** 2 - (1 - level) * (squares - level * rest**2))
            return (level * rest + root) / ((1 - level) * true)
        level = self._confidence(rule)
        return rest * level / ((1 - level) * true)

    def right_as_printed(self, rule: str) -> float:
        """Case 3, for M2, squares 1 − τ by mistake, and takes the rivals to be a single class."""
        if rule != "M2":
            return self.right(rule)
        (true, rest, _), level = self._masses(), self._squared_norm()
        return rest * (level + sqrt(2 * level - 1)) / ((1 - level) ** 2 * true)

    def wrong(self, rule: str) -> float:
        """Below this, the rule stops on the strongest rival (the proof of Proposition 5).

        For MP the paper compares that rival with the true class alone. It must lead the next rival too, or
        the formula can pass the proposition's own upper bound.
        """
        true, rest, rival = self._masses()
        if rule == "MP":
            margin, next_rival = 2 * self.threshold - 1, sorted(self.prior[1:])[-2]
            as_printed = (rival - rest * margin) / ((1 + margin) * true)
            return min(as_printed, ((rival - next_rival) / margin - rest) / true)
        level = self._confidence(rule)
        return (rival - rest * level) / (level * true)

    def _masses(self) -> tuple[float, float, float]:
        return self.prior[0], 1 - self.prior[0], max(self.prior[1:])

    def _confidence(self, rule: str) -> float:
        return {"M1": self.threshold, "M1-bar": RelaxedConfidence(self.threshold).level(len(self.prior))}[
            rule
        ]

    def _squared_norm(self) -> float:
        """M2 stops when the sum of p² passes that of v."""
        return float(np.sum(evenly_contested(self.threshold, len(self.prior)) ** 2))


def inquiries_to_pass(product: float, likelihood: float) -> int:
    """Lemma 3: the first s at which likelihoodˢ > product."""
    return max(0, floor(log(product) / log(likelihood)) + 1)


def chance_above(product: float, inquiries: int, log_mean: float, log_deviation: float) -> float:
    """Lemma 4: the chance that so many lognormal likelihoods multiply to more than `product`."""
    if product <= 0:
        return 1.0
    return float(ndtr((inquiries * log_mean - log(product)) / (sqrt(inquiries) * log_deviation)))
