"""Choosing a word as a bandit finds its best arm: top-two Thompson sampling and the Chernoff rule.

After "Sequential Best-Arm Identification with Application to Brain-Computer Interface" (arXiv 2305.11908).
An arm is a stimulus and a pull is a flash. Rewards are in standard units: N(0, 1) from a non-target and
N(gap, 1) from the target, so the gap is the typist's d′. Arrays have the shape (..., arms); leading axes are
independent runs.
"""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit, ndtr

Floats = NDArray[np.float64]
Arms = NDArray[np.intp]
Mask = NDArray[np.bool_]

PRIOR_VARIANCE_PER_SQUARED_GAP = 0.05  # the paper's σ₀² = 0.2 at Δ = 2, scaled to suit any typist
REDRAWS = 3

_TINY = np.finfo(float).tiny


def reward_from(log_likelihood_ratio: float, gap: float) -> float:
    """The reward in standard units that would carry this evidence."""
    return log_likelihood_ratio / gap + gap / 2


@dataclass(frozen=True)
class ArmEvidence:
    """A prior probability that each arm is the target, and all that its rewards have said since."""

    prior: Floats
    gap: float
    pulls: Floats
    totals: Floats  # of the rewards

    @classmethod
    def start(cls, prior: ArrayLike, gap: float) -> Self:
        prior = np.asarray(prior, dtype=float)
        return cls(prior, gap, np.zeros(prior.shape), np.zeros(prior.shape))

    def observe(self, arm: ArrayLike, reward: ArrayLike) -> Self:
        """The belief after one more reward in each run. Rewards may come late, and in any order."""
        pulled = np.arange(self.prior.shape[-1]) == np.expand_dims(arm, -1)
        totals = self.totals + pulled * np.expand_dims(reward, -1)
        return replace(self, pulls=self.pulls + pulled, totals=totals)

    def __getitem__(self, runs: Any) -> Self:
        """The same belief for some of the runs. Whatever was already computed comes along."""
        part = copy(self)
        vars(part).update({key: value[runs] for key, value in vars(self).items() if key != "gap"})
        return part

    @property
    def log_likelihood_ratios(self) -> Floats:
        """Of all of an arm's rewards, were its mean exactly the gap rather than exactly zero."""
        return self.gap * (self.totals - self.pulls * self.gap / 2)


class MixturePosterior(ArmEvidence):
    """The paper's belief: each arm's mean reward is p N(gap, σ₀²) + (1 − p) N(0, σ₀²), on its own.

    The update is exact Bayes, for the weights too. Both components keep one variance.
    """

    @cached_property
    def _shrinkage(self) -> Floats:
        """The share of a component's mean and variance that still comes from the prior."""
        return 1 / (1 + self.pulls * self._prior_variance)

    @property
    def _prior_variance(self) -> float:
        return PRIOR_VARIANCE_PER_SQUARED_GAP * self.gap**2

    @cached_property
    def _low_mean(self) -> Floats:
        return self._prior_variance * self.totals * self._shrinkage

    @cached_property
    def weight(self) -> Floats:
        """The probability of each arm's target component. Arms are independent, so it need not sum to 1."""
        return expit(logit(self.prior) + self.log_likelihood_ratios * self._shrinkage)

    @cached_property
    def mean(self) -> Floats:
        return self._low_mean + self.weight * self.gap * self._shrinkage

    @cached_property
    def variance(self) -> Floats:
        between = self.weight * (1 - self.weight) * (self.gap * self._shrinkage) ** 2
        return self._prior_variance * self._shrinkage + between

    def best(self) -> Arms:
        return self.mean.argmax(axis=-1)

    def draw(self, rng: np.random.Generator) -> Floats:
        """A mean reward for every arm, from the posterior."""
        is_high = rng.random(self.prior.shape) < self.weight
        noise = np.sqrt(self._prior_variance * self._shrinkage) * rng.standard_normal(self.prior.shape)
        return self._low_mean + is_high * self.gap * self._shrinkage + noise

    def chance_to_beat(self, arm: Arms) -> Floats:
        """For every arm, the probability that its mean reward is above that of `arm`."""
        variance, step = self._prior_variance * self._shrinkage, self.gap * self._shrinkage
        lead = self._low_mean - _at(self._low_mean, arm)
        spread = np.sqrt(variance + _at(variance, arm))
        components = [(1 - self.weight, 0 * step), (self.weight, step)]
        chance = np.zeros(self.prior.shape)
        for own_weight, own_step in components:
            for weight, other_step in components:
                margin = lead + own_step - _at(other_step, arm)
                chance += own_weight * _at(weight, arm) * ndtr(margin / spread)
        return chance

    def top_two(self, rng: np.random.Generator, allowed: Mask | None = None) -> Arms:
        """The arm to flash: the winner of a draw or, half the time, the first other arm to win one.

        Only `allowed` arms take part, and each run must allow at least one.
        """
        if self.prior.ndim == 1:
            return self[None].top_two(rng, allowed)[0]
        allowed = np.broadcast_to(True if allowed is None else allowed, self.prior.shape)
        arm = _argmax(self.draw(rng), allowed)
        challenged = (rng.random(arm.shape) < 0.5) & (allowed.sum(axis=-1) > 1)
        arm[challenged] = self[challenged]._challenger(arm[challenged], allowed[challenged], rng)
        return arm

    def _challenger(self, leader: Arms, allowed: Mask, rng: np.random.Generator) -> Arms:
        arm = leader.copy()
        for _ in range(REDRAWS):
            arm = np.where(arm == leader, _argmax(self.draw(rng), allowed), arm)
        # A sure leader could take millions of draws to lose one. When it does lose it is nearly always to a
        # single arm, so each arm's chance of beating it gives the same choice at once.
        sure = arm == leader
        log_chance = np.log(self[sure].chance_to_beat(leader[sure]) + _TINY)
        others = allowed[sure] & (np.arange(allowed.shape[-1]) != leader[sure, None])
        arm[sure] = _argmax(log_chance + rng.gumbel(size=log_chance.shape), others)
        return arm


class OneTargetPosterior(ArmEvidence):
    """The exact belief when one arm is the target and the gap is known: a flash informs on every arm."""

    @cached_property
    def probabilities(self) -> Floats:
        log_weights = np.log(self.prior + _TINY) + self.log_likelihood_ratios
        weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
        return weights / weights.sum(axis=-1, keepdims=True)

    def best(self) -> Arms:
        return self.probabilities.argmax(axis=-1)


def top_two(probabilities: Floats, rng: np.random.Generator, allowed: Mask | None = None) -> Arms:
    """Top-two sampling from a categorical posterior: a draw or, half the time, a draw from the others."""
    allowed = np.broadcast_to(True if allowed is None else allowed, probabilities.shape)
    # With Gumbel noise the largest key is a draw, and the next largest is a draw without it.
    keys = np.log(probabilities + _TINY) + rng.gumbel(size=probabilities.shape)
    leader = _argmax(keys, allowed)
    others = allowed & (np.arange(keys.shape[-1]) != np.expand_dims(leader, -1))
    challenged = (rng.random(np.shape(leader)) < 0.5) & others.any(axis=-1)
    return np.where(challenged, _argmax(keys, others), leader)[()]


@dataclass(frozen=True)
class ChernoffRule:
    """Stop when (m_best − m_j)/√(v_best + v_j) ≥ √(2 log(log(t) M/δ)) for every other arm j.

    `risk` is δ, the chance of any mistake in a message of M `words`: Bonferroni's correction.
    """

    risk: float = 0.1
    words: int = 20

    def stops(self, posterior: MixturePosterior) -> Mask:
        best, mean, variance = posterior.best(), posterior.mean, posterior.variance
        separation = (_at(mean, best) - mean) / np.sqrt(_at(variance, best) + variance)
        np.put_along_axis(separation, np.expand_dims(best, -1), np.inf, axis=-1)
        flashes = posterior.pulls.sum(axis=-1)
        # log t is zero at t = 1, so the bound exists from the second flash on.
        odds = np.maximum(np.log(np.maximum(flashes, 2)) * self.words / self.risk, 1)
        return (flashes >= 2) & (separation.min(axis=-1) >= np.sqrt(2 * np.log(odds)))


def _at(values: Floats, arm: Arms) -> Floats:
    """Each run's value for its `arm`, shaped to broadcast over the arms."""
    return np.take_along_axis(values, np.expand_dims(arm, -1), axis=-1)


def _argmax(values: Floats, allowed: Mask) -> Arms:
    return np.where(allowed, values, -np.inf).argmax(axis=-1)
