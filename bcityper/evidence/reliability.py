"""Whether likelihood ratios mean what they say: the points of a reliability plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

EDGES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95, 1.0)


@dataclass(frozen=True)
class Bin:
    claimed: float  # the mean probability that these flashes were given
    observed: float  # the share of them that were targets
    count: int


def target_probabilities(ratios: NDArray[np.float64], is_target: NDArray[np.bool_]) -> NDArray[np.float64]:
    """What each ratio makes of the share of targets among these flashes."""
    odds = np.exp(ratios) * is_target.sum() / (~is_target).sum()
    return odds / (1 + odds)


def reliability(
    probabilities: NDArray[np.float64], is_target: NDArray[np.bool_], edges: Sequence[float] = EDGES
) -> list[Bin]:
    """A bin for each range of probability that holds a flash."""
    counts, claims, targets = (
        np.histogram(probabilities, edges, weights=each)[0] for each in (None, probabilities, 1.0 * is_target)
    )
    return [
        Bin(float(claim / count), float(found / count), int(count))
        for count, claim, found in zip(counts, claims, targets, strict=True)
        if count
    ]
