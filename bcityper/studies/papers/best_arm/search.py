"""Finding one word in each of many runs, to a fixed confidence or within a fixed budget of flashes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.best_arm import Arms, Floats, Mask
from bcityper.studies.papers.best_arm.contenders import Belief, Contender

Counts = NDArray[np.intp]

MAX_FLASHES = 10_000  # for one word, as in the authors' experiments
BATCH_VALUES = 50_000  # so that memory stays flat and the arrays stay in the processor's cache


@dataclass(frozen=True)
class Rewards:
    """A typist's answers in standard units. `draw` gives one for each flash, from whether it is a target."""

    gap: float
    draw: Callable[[Mask, np.random.Generator], Floats]

    @classmethod
    def gaussian(cls, gap: float) -> Rewards:
        return cls(gap, lambda is_target, rng: rng.normal(gap * is_target))


@dataclass(frozen=True)
class Search:
    """Priors have the shape (runs, arms), and targets (runs,)."""

    contender: Contender
    rewards: Rewards
    rng: np.random.Generator

    def until_confident(self, priors: Floats, targets: Arms) -> tuple[Arms, Counts]:
        """The word that each run chose, and the flashes that it took."""
        choices, flashes = np.empty_like(targets), np.empty_like(targets)
        for runs in _batches(priors):
            belief = self.contender.belief.start(priors[runs], self.rewards.gap)
            for flash in range(MAX_FLASHES + 1):
                stops = self.contender.stops(belief) | (flash == MAX_FLASHES)
                if stops.any():
                    choices[runs[stops]], flashes[runs[stops]] = belief.best()[stops], flash
                    belief, runs = belief[~stops], runs[~stops]
                if not len(runs):
                    break
                belief = self._flash(belief, targets[runs])
        return choices, flashes

    def within(
        self, budgets: Sequence[int], priors: Floats, targets: Arms, limits: Counts | None = None
    ) -> Arms:
        """(runs, budgets): each run's choice after so many flashes, or −1 past its own limit.

        No contender's sampling depends on the budget, so one run serves them all.
        """
        limits = np.full(len(targets), max(budgets)) if limits is None else limits
        choices = np.full((len(targets), len(budgets)), -1)
        for runs in _batches(priors):
            belief, spent = self.contender.belief.start(priors[runs], self.rewards.gap), 0
            for column, budget in enumerate(budgets):
                goes_on = limits[runs] >= budget
                belief, runs = belief[goes_on], runs[goes_on]
                for _ in range(spent, budget):
                    belief = self._flash(belief, targets[runs])
                choices[runs, column], spent = belief.best(), budget
        return choices

    def _flash(self, belief: Belief, targets: Arms) -> Belief:
        arms = self.contender.choose(belief, self.rng)
        return belief.observe(arms, self.rewards.draw(arms == targets, self.rng))


def without_language(runs: int, arms: int, rng: np.random.Generator) -> tuple[Floats, Arms]:
    """Priors and targets for a contender to which all words are alike. Its ties then favour no target."""
    return np.broadcast_to(1 / arms, (runs, arms)), rng.integers(arms, size=runs)


def accuracies(is_right: Mask) -> dict[str, float]:
    """Of (sentences, words): the paper's 0-1 accuracy, of whole sentences, and its average accuracy."""
    return {"sentence_accuracy": float(is_right.all(axis=1).mean()), "word_accuracy": float(is_right.mean())}


def _batches(priors: Floats) -> Iterator[Counts]:
    return iter(np.array_split(np.arange(len(priors)), -(-priors.size // BATCH_VALUES)))
