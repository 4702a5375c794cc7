"""Recursive Bayesian classification, for many runs at once. Posteriors have the shape (runs, classes)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.stopping import PAPER_NAMES, STOPPING_RULES, Probabilities, StoppingRule

Classes = NDArray[np.intp]
# One inquiry: from each run's posterior and true class, a log likelihood for every class.
Inquiry = Callable[[Probabilities, Classes], NDArray[np.float64]]

MAX_INQUIRIES = 200  # a run that is still undecided then takes its likeliest class


def rules_at(threshold: float) -> dict[str, StoppingRule]:
    """The seven rules, under the paper's names."""
    return {name: STOPPING_RULES[name](threshold) for name in PAPER_NAMES}


def rule_label(name: str) -> str:
    return f"{name} ({PAPER_NAMES[name].replace('-', ' ')})"


def updated(posterior: Probabilities, log_likelihoods: NDArray[np.float64]) -> Probabilities:
    """Bayes' rule: the paper's ⊕."""
    with np.errstate(divide="ignore"):
        log_weights = np.log(posterior) + log_likelihoods
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def trajectories(prior: Probabilities, inquire: Inquiry, inquiries: int) -> Probabilities:
    """(inquiries + 1, runs, classes): the prior, then each posterior. Class 0 is true, and no run stops."""
    posteriors = [prior]
    for _ in range(inquiries):
        posteriors.append(updated(posteriors[-1], inquire(posteriors[-1], np.zeros(len(prior), dtype=int))))
    return np.stack(posteriors)


@dataclass(frozen=True)
class Decisions:
    """What each run chose, and after how many inquiries."""

    choice: Classes
    inquiries: NDArray[np.intp]


def decide[Key](
    prior: Probabilities, target: Classes, inquire: Inquiry, rules: Mapping[Key, StoppingRule]
) -> dict[Key, Decisions]:
    """Inquire until every rule has stopped. All rules see the same evidence, so comparisons are paired."""
    decisions = {key: Decisions(np.full(len(prior), -1), np.zeros(len(prior), dtype=int)) for key in rules}
    runs, posterior, previous = np.arange(len(prior)), prior, None
    for inquiry in range(MAX_INQUIRIES + 1):
        undecided = np.zeros(len(runs), dtype=bool)
        for key, rule in rules.items():
            rows = np.flatnonzero(decisions[key].choice[runs] < 0)
            stops = rule.stops(posterior[rows], None if previous is None else previous[rows])
            stops = stops | (inquiry == MAX_INQUIRIES)
            decisions[key].choice[runs[rows[stops]]] = posterior[rows[stops]].argmax(axis=-1)
            decisions[key].inquiries[runs[rows[stops]]] = inquiry
            undecided[rows[~stops]] = True
        if not undecided.any():
            break
        runs, previous = runs[undecided], posterior[undecided]
        posterior = updated(previous, inquire(previous, target[runs]))
    return decisions


@dataclass(frozen=True)
class LognormalEvidence:
    """The paper's toy evidence: every class draws a lognormal likelihood in every inquiry."""

    true_log_mean: float
    other_log_mean: float
    log_deviation: float = 0.5

    def inquiry(self, rng: np.random.Generator) -> Inquiry:
        def inquire(posterior: Probabilities, target: Classes) -> NDArray[np.float64]:
            is_true = np.arange(posterior.shape[-1]) == target[:, None]
            return rng.normal(np.where(is_true, self.true_log_mean, self.other_log_mean), self.log_deviation)

        return inquire
