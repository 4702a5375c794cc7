"""How good a classifier is on flashes that it has not seen."""

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.decoders import Examples, Fit

FOLDS = 5
CHANCE_DEVIATIONS = 2.5  # passed by chance 6 times in 1,000
MIN_USABLE_AUC = 0.6  # below this a letter takes minutes, however sure it is that there is a response


def auc(scores: NDArray[np.float64], is_target: NDArray[np.bool_]) -> float:
    """The chance that a target outscores a non-target, with ties counting half."""
    others = np.sort(scores[~is_target])
    beaten = sum(np.searchsorted(others, scores[is_target], side).mean() for side in ("left", "right"))
    return float(beaten / (2 * len(others)))


def beats_chance(measured_auc: float, is_target: NDArray[np.bool_]) -> bool:
    """A one-sided Mann-Whitney test, and enough of an effect to type with."""
    variance = (len(is_target) + 1) / (12 * is_target.sum() * (~is_target).sum())
    # Any two folds test each other, so a chance likeness between them counts twice: the variance doubles.
    chance_sd = np.sqrt(2 * variance)
    return bool(measured_auc >= max(MIN_USABLE_AUC, 0.5 + CHANCE_DEVIATIONS * chance_sd))


def contiguous_folds(is_target: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The fold of each flash: blocks in time, since neighbours share samples, with equally many targets."""
    targets_before: NDArray[np.int64] = np.cumsum(is_target) - is_target
    return np.minimum(targets_before * FOLDS // is_target.sum(), FOLDS - 1)


def out_of_fold(fit: Fit, examples: Examples, folds: NDArray[np.int64]) -> NDArray[np.float64]:
    """Scores (candidates, flashes) for the flashes whose fold is not negative. The rest only ever train."""
    blocks = []
    for fold in range(FOLDS):
        unseen = examples.epochs[folds == fold]
        blocks.append([decoder.decide(unseen) for decoder in fit(examples.only(folds != fold))])
    return np.concatenate(blocks, axis=1)


def best_candidate(scores: NDArray[np.float64], is_target: NDArray[np.bool_]) -> int:
    return int(np.argmax([auc(candidate, is_target) for candidate in scores]))


def choices_without_hindsight(
    scores: NDArray[np.float64], is_target: NDArray[np.bool_], folds: NDArray[np.int64]
) -> list[int]:
    """For each fold, the candidate that was best on the others, so that tuning does not flatter the AUC."""
    return [best_candidate(scores[:, folds != fold], is_target[folds != fold]) for fold in range(FOLDS)]
