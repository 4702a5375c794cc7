"""From a classifier's scores to log likelihood ratios that mean what they say."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression, minimize

KNOTS = 65
RIDGE = 0.02  # keeps the slope finite when the classes do not overlap


@dataclass(frozen=True)
class RatioScale:
    """A rising curve through (scores, ratios), fitted to out-of-fold scores."""

    scores: NDArray[np.float64]
    ratios: NDArray[np.float64]
    # n targets cannot show that a score is rarer among targets than 1 in n, and likewise for non-targets.
    limits: NDArray[np.float64]  # (2,): how far a ratio may go below zero, and above

    @classmethod
    def fit(
        cls,
        scores: NDArray[np.float64],
        is_target: NDArray[np.bool_],
        weights: NDArray[np.float64],
        by_densities: bool,
    ) -> Self:
        """By logistic regression on the scores, or on the log ratio of their class densities."""
        knots, curve = (
            _density_ratio(scores, is_target) if by_densities else _straight_line(scores, is_target)
        )
        heights = np.interp(scores, knots, curve)
        targets, nontargets = is_target.sum(), (~is_target).sum()
        limits = np.log([targets + 1.0, nontargets + 1.0])

        def log_loss(line: NDArray[np.float64]) -> float:
            log_odds = _saturate(weights * np.polyval(line, heights), limits) + np.log(targets / nontargets)
            return (np.sum(np.logaddexp(0, log_odds) - is_target * log_odds) + RIDGE * line @ line) / len(
                scores
            )

        line = minimize(log_loss, [1.0, 0.0], method="SLSQP", bounds=[(0, None), (None, None)], tol=1e-9).x
        return cls(knots, np.polyval(line, curve), limits)

    def __call__(self, scores: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
        return _saturate(weights * np.interp(scores, self.scores, self.ratios), self.limits)


def _saturate(ratios: NDArray[np.float64], limits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Like clipping, but smooth, so that the order of the flashes is kept."""
    return ratios / (1 + (ratios / np.where(ratios < 0, *limits)) ** 4) ** 0.25


def standard_scores(scores: NDArray[np.float64], is_target: NDArray[np.bool_]) -> NDArray[np.float64]:
    """In standard deviations from midway between the classes."""
    midway, spread = _midway_and_spread(scores, is_target)
    return (scores - midway) / spread


def _midway_and_spread(scores: NDArray[np.float64], is_target: NDArray[np.bool_]) -> tuple[float, float]:
    return (scores[is_target].mean() + scores[~is_target].mean()) / 2, float(scores.std()) or 1.0


def _straight_line(
    scores: NDArray[np.float64], is_target: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    midway, spread = _midway_and_spread(scores, is_target)
    deviations = np.array([-30.0, 30.0])
    return midway + deviations * spread, deviations


def _density_ratio(
    scores: NDArray[np.float64], is_target: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Gaussian kernel densities, with Silverman's bandwidth for the rarer class."""
    spread = np.subtract(*np.percentile(scores, [75, 25])) / 1.34 or 1.0
    bandwidth = 1.06 * spread * is_target.sum() ** -0.2
    knots = np.unique(np.quantile(scores, np.linspace(0.005, 0.995, KNOTS))).astype(float)
    log_kernels = -(((knots[:, None] - scores) / bandwidth) ** 2) / 2
    target, nontarget = (
        np.logaddexp.reduce(log_kernels[:, members], axis=1) - np.log(members.sum())
        for members in (is_target, ~is_target)
    )
    # A lone outlier makes a bump in a density's tail; a higher score must never count for less.
    return knots, isotonic_regression(target - nontarget).x
