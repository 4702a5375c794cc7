"""Stopping rules: whether a posterior is sure enough to act on.

The seven rules of Koçanaoğulları, Akcakaya and Erdoğmuş, "Stopping Criterion Design for Recursive Bayesian
Classification". They share one threshold τ, so any of them can stand in for another. A posterior has the
shape (..., classes), and a rule answers for each of the leading axes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bcityper.registry import Registry

Probabilities = NDArray[np.float64]
Verdicts = NDArray[np.bool_]

_TINY = np.finfo(float).tiny  # under a logarithm, it makes 0 log 0 = 0


class StoppingRule(Protocol):
    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        """`previous` is the posterior one inquiry earlier, or None before any evidence."""
        ...


@dataclass(frozen=True)
class Confidence:
    """M1: max p > τ."""

    threshold: float

    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        return posterior.max(axis=-1) > self.threshold


@dataclass(frozen=True)
class Margin:
    """MP, the paper's proposal: top p − second p > 2τ − 1."""

    threshold: float

    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        ranked = np.sort(posterior, axis=-1)
        second = ranked[..., -2] if ranked.shape[-1] > 1 else 0.0
        return ranked[..., -1] - second > 2 * self.threshold - 1


@dataclass(frozen=True)
class RelaxedConfidence:
    """M1-bar: max p > ((2τ − 1)(n − 1) + 1)/n, the least confidence at which the margin rule can stop."""

    threshold: float

    def level(self, classes: int) -> float:
        return ((2 * self.threshold - 1) * (classes - 1) + 1) / classes

    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        return posterior.max(axis=-1) > self.level(_classes(posterior))


@dataclass(frozen=True)
class Entropy:
    """M3: H(p) < H(v), where v = [τ, (1 − τ)/(n − 1), …]. H is Shannon's, or Rényi's of another order."""

    threshold: float
    order: float = 1.0

    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        reference = evenly_contested(self.threshold, _classes(posterior))
        return entropy_bits(posterior, self.order) < entropy_bits(reference, self.order)


@dataclass(frozen=True)
class CollisionEntropy(Entropy):
    """M2: Rényi's entropy of order 2, which heeds mostly the likeliest classes."""

    order: float = 2.0


@dataclass(frozen=True)
class LowOrderEntropy(Entropy):
    """M4: Rényi's entropy of order 0.2, which mostly counts the classes that are still possible."""

    order: float = 0.2


@dataclass(frozen=True)
class Divergence:
    """M5: KL(p ‖ previous p) < 0.01, that is, the last inquiry changed little. τ plays no part."""

    threshold: float
    limit_nats: float = 0.01

    def stops(self, posterior: Probabilities, previous: Probabilities | None = None) -> Verdicts:
        if previous is None:
            return np.zeros(posterior.shape[:-1], dtype=bool)
        log_ratio = np.log(posterior + _TINY) - np.log(previous + _TINY)
        return (posterior * log_ratio).sum(axis=-1) < self.limit_nats


def evenly_contested(top: float, classes: int) -> Probabilities:
    """The paper's v: the first class has `top`, and the others share the rest equally."""
    point = np.full(classes, (1 - top) / (classes - 1))
    point[0] = top
    return point


def entropy_bits(posterior: Probabilities, order: float = 1.0) -> NDArray[np.float64]:
    """Rényi's entropy along the last axis. Order 1 is Shannon's."""
    if order == 1:
        return -(posterior * np.log2(posterior + _TINY)).sum(axis=-1)
    return np.log2((posterior**order).sum(axis=-1)) / (1 - order)


def _classes(posterior: Probabilities) -> int:
    return max(posterior.shape[-1], 2)  # the formulas need a rival, and a lone class has an impossible one


PAPER_NAMES = {
    "MP": "margin",
    "M1": "confidence",
    "M2": "collision-entropy",
    "M3": "entropy",
    "M4": "low-order-entropy",
    "M5": "divergence",
    "M1-bar": "relaxed-confidence",
}

STOPPING_RULES: Registry[Callable[[float], StoppingRule]] = Registry(
    "stopping rule",
    {
        "margin": Margin,
        "confidence": Confidence,
        "collision-entropy": CollisionEntropy,
        "entropy": Entropy,
        "low-order-entropy": LowOrderEntropy,
        "divergence": Divergence,
        "relaxed-confidence": RelaxedConfidence,
    },
    aliases=PAPER_NAMES,
)
