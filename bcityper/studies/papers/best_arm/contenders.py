"""The methods that are compared: each is a belief, a way to choose the next flash, and a rule to stop."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from bcityper.decision.best_arm import (
    ArmEvidence,
    Arms,
    ChernoffRule,
    Floats,
    Mask,
    MixturePosterior,
    OneTargetPosterior,
)
from bcityper.decision.stopping import Confidence

WORDS = 20  # M: in a sentence
RISK = 0.1  # δ: of any mistake in a sentence
WORD_RISK = RISK / WORDS  # Bonferroni's correction


@dataclass(frozen=True)
class Race(ArmEvidence):
    """Batch racing (Jun and others, 2016) with batches of one: arms take turns until they are outrun."""

    racing: Mask

    @classmethod
    def start(cls, prior: ArrayLike, gap: float) -> Self:
        return cls(**vars(ArmEvidence.start(prior, gap)), racing=np.ones(np.shape(prior), dtype=bool))

    def observe(self, arm: ArrayLike, reward: ArrayLike) -> Self:
        race = super().observe(arm, reward)
        means, radius = race._means(), race._radius()
        assured = np.where(race.racing, means - radius, -np.inf).max(axis=-1, keepdims=True)
        return replace(race, racing=race.racing & (means + radius >= assured))

    def next_in_turn(self, rng: np.random.Generator) -> Arms:
        return np.where(self.racing, self.pulls, np.inf).argmin(axis=-1)

    def is_won(self) -> Mask:
        return self.racing.sum(axis=-1) == 1

    def best(self) -> Arms:
        return np.where(self.racing, self._means(), -np.inf).argmax(axis=-1)

    def _means(self) -> Floats:
        return self.totals / np.maximum(self.pulls, 1)

    def _radius(self) -> Floats:
        """√(log(log₂(2n)/w)/n) with w = √(δ/(6J)): a quarter of the theory's, as in the paper."""
        w = np.sqrt(WORD_RISK / (6 * self.prior.shape[-1]))
        pulls = np.maximum(self.pulls, 1)
        return np.where(self.pulls > 0, np.sqrt(np.log(np.log2(2 * pulls) / w) / pulls), np.inf)


@dataclass(frozen=True)
class BetaBernoulli(OneTargetPosterior):
    """Thompson sampling on a Beta(1, 1) for each arm, after Ma and others (2021).

    A flash counts as a share of a success: the probability, from even odds, that it was a target. The word
    is chosen by its posterior probability.
    """

    successes: Floats

    @classmethod
    def start(cls, prior: ArrayLike, gap: float) -> Self:
        return cls(**vars(ArmEvidence.start(prior, gap)), successes=np.zeros(np.shape(prior)))

    def observe(self, arm: ArrayLike, reward: ArrayLike) -> Self:
        after = super().observe(arm, reward)
        success = expit(self.gap * (np.expand_dims(reward, -1) - self.gap / 2))
        return replace(after, successes=self.successes + (after.pulls - self.pulls) * success)

    def thompson(self, rng: np.random.Generator) -> Arms:
        return rng.beta(1 + self.successes, 1 + self.pulls - self.successes).argmax(axis=-1)


Belief = MixturePosterior | OneTargetPosterior | Race


@dataclass(frozen=True)
class Contender:
    belief: type[Belief]
    choose: Callable[[Any, np.random.Generator], Arms]
    stops: Callable[[Any], Mask]
    # The words on which the language prior is conditioned. With None the prior is uniform.
    context: Literal["typed", "true"] | None = None


def _at_random(belief: ArmEvidence, rng: np.random.Generator) -> Arms:
    return rng.integers(belief.prior.shape[-1], size=len(belief.prior))


def _likeliest(belief: OneTargetPosterior, rng: np.random.Generator) -> Arms:
    return belief.best()


def _surer_than(risk: float) -> Callable[[OneTargetPosterior], Mask]:
    return lambda belief: Confidence(1 - risk).stops(belief.probabilities)


_CHERNOFF = ChernoffRule(RISK, WORDS).stops

CONTENDERS = {
    "STTS": Contender(MixturePosterior, MixturePosterior.top_two, _CHERNOFF, "typed"),
    "STTS-Oracle": Contender(MixturePosterior, MixturePosterior.top_two, _CHERNOFF, "true"),
    "VTTS": Contender(MixturePosterior, MixturePosterior.top_two, _CHERNOFF),
    "Random": Contender(MixturePosterior, _at_random, _CHERNOFF),
    "BR": Contender(Race, Race.next_in_turn, Race.is_won),
    "BBTS": Contender(BetaBernoulli, BetaBernoulli.thompson, _surer_than(WORD_RISK / 1000)),
    # Not in the paper. With one target, flashing the favourite tests its rivals too.
    "Exact": Contender(OneTargetPosterior, _likeliest, _surer_than(WORD_RISK), "typed"),
    "Exact-uniform": Contender(OneTargetPosterior, _likeliest, _surer_than(WORD_RISK)),
}
