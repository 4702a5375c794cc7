import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from bcityper.evidence import validation
from bcityper.evidence.gap_effect import measure_response
from bcityper.evidence.ratios import RatioScale
from bcityper.evidence.reliability import reliability, target_probabilities
from bcityper.evidence.response import GAPS_S, USUAL_GAINS, Response

IS_TARGET = np.arange(20_000) % 5 == 0
NOISE = np.random.default_rng(0).normal(size=20_000)


@pytest.mark.parametrize("by_densities", [False, True])
def test_gaussian_scores_get_their_true_ratio(by_densities):
    scale = RatioScale.fit(7 + 3 * (NOISE + 2 * IS_TARGET), IS_TARGET, np.ones(20_000), by_densities)
    at = np.array([0.0, 1.0, 2.0])
    assert scale(7 + 3 * at, np.ones(3)) == pytest.approx(2 * at - 2, abs=0.15)


@pytest.mark.parametrize("by_densities", [False, True])
def test_ratios_claim_no_more_than_the_flashes_can_show(by_densities):
    scale = RatioScale.fit(NOISE[:100] + 50 * IS_TARGET[:100], IS_TARGET[:100], np.ones(100), by_densities)
    lowest, highest = scale(np.array([-1e6, 1e6]), np.full(2, 2.0))
    assert -np.log(21) <= lowest < -2 and 2 < highest <= np.log(81)


def test_reliability_exposes_overconfidence():
    honest = 2 * (NOISE + 2 * IS_TARGET) - 2
    for ratios, is_honest in ((honest, True), (2 * honest, False)):
        (found,) = reliability(target_probabilities(ratios, IS_TARGET), IS_TARGET, (0.8, 0.95))
        assert (abs(found.claimed - found.observed) < 0.03) == is_honest


def test_auc_agrees_with_scikit_learn_on_ties():
    scores = np.round(NOISE + IS_TARGET)
    assert validation.auc(scores, IS_TARGET) == pytest.approx(roc_auc_score(IS_TARGET, scores))


def test_folds_are_blocks_with_equally_many_targets():
    is_target = np.array([True] * 5 + [False, False, True] * 5)
    folds = validation.contiguous_folds(is_target)
    assert np.all(np.diff(folds) >= 0)
    assert np.bincount(folds, is_target).tolist() == [2] * 5


def test_choosing_among_many_useless_candidates_does_not_flatter():
    is_target, scores = IS_TARGET[:200], NOISE.reshape(100, 200)
    folds = validation.contiguous_folds(is_target)
    choices = np.array(validation.choices_without_hindsight(scores, is_target, folds))
    assert validation.auc(scores[validation.best_candidate(scores, is_target)], is_target) > 0.6
    assert validation.auc(scores[choices[folds], np.arange(200)], is_target) < 0.55


@pytest.mark.parametrize(
    ("gains", "min_gap_s"), [((0.9, 1, 1, 1), 0.6), ((0.4, 0.6, 0.9, 1), 1.0), ((0.1, 0.2, 0.5, 1), 1.5)]
)
def test_a_typists_recovery_is_measured(gains, min_gap_s):
    gaps_s = np.random.default_rng(1).uniform(0.2, 3, 20_000)
    ratios = 2 * NOISE - 2 + 4 * IS_TARGET * np.interp(gaps_s, GAPS_S, gains)
    response = measure_response(ratios, IS_TARGET, gaps_s)
    assert response.gains == pytest.approx(gains, abs=0.1)
    assert response.d_prime == pytest.approx(2, abs=0.15)
    assert response.min_gap_s == min_gap_s
    assert response.mean_gain == pytest.approx(np.interp(gaps_s, GAPS_S, gains).mean(), abs=0.03)


def test_gaps_that_never_occurred_keep_the_usual_gains():
    response = measure_response(NOISE + IS_TARGET, IS_TARGET, np.full(20_000, 3.0))
    assert (response.gains, response.min_gap_s) == (USUAL_GAINS, 1.0)


def test_an_auc_gives_its_textbook_d_prime():
    assert Response.from_auc(0.921).d_prime == pytest.approx(2, abs=0.01)
