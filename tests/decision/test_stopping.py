"""The rules against the paper's examples, and its observations and propositions as properties."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bcityper.decision.stopping import (
    PAPER_NAMES,
    STOPPING_RULES,
    Confidence,
    Divergence,
    Entropy,
    Margin,
    RelaxedConfidence,
    entropy_bits,
    evenly_contested,
)
from bcityper.errors import BcityperError

thresholds = st.floats(0.55, 0.98)
class_counts = st.integers(3, 30)
orders = st.sampled_from([0.2, 0.5, 1.0, 2.0])
seeds = st.integers(0, 2**16)


def scattered(classes, seed, count=300):
    """Posteriors from the corners to the centre."""
    rng = np.random.default_rng(seed)
    weights = np.exp(rng.uniform(0, 6, (count, 1)) * rng.standard_normal((count, classes)))
    return weights / weights.sum(axis=1, keepdims=True)


def two_way(top, classes):
    return np.pad([top, 1 - top], (0, classes - 2))


@pytest.mark.parametrize(
    ("posterior", "stopping"),
    [
        ([0.81, 0.10, 0.09], {"MP", "M1", "M2", "M3", "M4", "M1-bar"}),
        ([0.76, 0.12, 0.12], {"MP", "M1-bar"}),
        ([0.79, 0.21, 0.00], {"M2", "M3", "M4", "M1-bar"}),
        ([0.70, 0.30, 0.00], {"M3", "M4"}),
        ([0.50, 0.50, 0.00], {"M4"}),
        ([0.34, 0.33, 0.33], set()),
    ],
)
def test_each_rule_stops_where_its_formula_says(posterior, stopping):
    assert {name for name in PAPER_NAMES if STOPPING_RULES[name](0.8).stops(np.array(posterior))} == stopping


def test_entropy_prefers_a_close_contest_to_a_clear_leader_as_in_example_1():
    contest, leader = two_way(0.6, 10), evenly_contested(0.7, 10)
    assert entropy_bits(contest) == pytest.approx(0.97, abs=0.005)
    assert entropy_bits(leader) == pytest.approx(1.83, abs=0.005)
    assert entropy_bits(np.full(8, 1 / 8), order=0.2) == pytest.approx(3)


def test_divergence_needs_an_inquiry_that_changed_little():
    before = scattered(5, 0)
    after = 0.9 * before + 0.1 * scattered(5, 1)
    stops = Divergence(0.8).stops(after, before)
    assert 0 < stops.mean() < 1
    assert np.array_equal(stops, stats.entropy(after, before, axis=1) < 0.01)
    assert not Divergence(0.8).stops(after, None).any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", PAPER_NAMES)
def test_a_batch_gets_the_verdicts_of_its_members_even_with_impossible_classes(name):
    rule = STOPPING_RULES[name](0.8)
    batch = np.pad(scattered(4, 2, count=24), [(0, 0), (0, 1)])
    previous = np.roll(batch, 1, axis=0)
    singly = [bool(rule.stops(now, before)) for now, before in zip(batch, previous, strict=True)]
    assert rule.stops(batch.reshape(4, 6, 5), previous.reshape(4, 6, 5)).ravel().tolist() == singly


@pytest.mark.parametrize("name", PAPER_NAMES)
def test_every_rule_stops_when_only_one_class_is_left(name):
    assert STOPPING_RULES[name](0.8).stops(np.ones(1), np.ones(1))


def test_rules_go_by_their_own_names_and_the_papers():
    assert STOPPING_RULES["mp"] is STOPPING_RULES["Margin"] is Margin
    with pytest.raises(BcityperError, match="Did you mean 'margin'"):
        STOPPING_RULES["margn"]


@given(class_counts, seeds)
def test_proposition_2_an_even_contest_has_the_most_entropy_for_its_confidence(classes, seed):
    for posterior in scattered(classes, seed, count=30):
        assert entropy_bits(posterior) <= entropy_bits(evenly_contested(posterior.max(), classes)) + 1e-9


@given(thresholds, class_counts, orders)
def test_observation_1_entropy_and_confidence_meet_at_the_even_contest(threshold, classes, order):
    for rule in (Confidence(threshold), Entropy(threshold, order)):
        assert rule.stops(evenly_contested(threshold + 1e-6, classes))
        assert not rule.stops(evenly_contested(threshold - 1e-6, classes))


@given(thresholds, class_counts, orders, seeds)
def test_observation_2_entropy_stops_wherever_confidence_does_and_elsewhere(threshold, classes, order, seed):
    posteriors, rule = scattered(classes, seed), Entropy(threshold, order)
    assert rule.stops(posteriors[Confidence(threshold).stops(posteriors)]).all()
    assert rule.stops(two_way(threshold - 1e-6, classes))


@given(thresholds, class_counts, seeds)
def test_proposition_4_and_observation_6_the_regions_are_balls_around_the_corners(threshold, classes, seed):
    ranked = -np.sort(-scattered(classes, seed), axis=1)
    to_corner = np.abs(ranked[:, :2] - [1, 0]).sum(axis=1)
    delta_divergence = (to_corner + ranked[:, 2:].sum(axis=1)) / 2
    assert np.array_equal(Margin(threshold).stops(ranked), to_corner < 2 - 2 * threshold)
    assert np.array_equal(Confidence(threshold).stops(ranked), delta_divergence < 1 - threshold)


@given(thresholds, class_counts)
def test_observation_4_margin_and_confidence_meet_at_the_two_way_contest(threshold, classes):
    for rule in (Confidence(threshold), Margin(threshold)):
        assert rule.stops(two_way(threshold + 1e-6, classes))
        assert not rule.stops(two_way(threshold - 1e-6, classes))


@given(thresholds, class_counts)
def test_observation_5_the_margin_rule_is_least_confident_at_an_even_contest(threshold, classes):
    least = RelaxedConfidence(threshold).level(classes)
    assert Margin(threshold).stops(evenly_contested(least + 1e-6, classes))
    assert not Margin(threshold).stops(evenly_contested(least - 1e-6, classes))


@given(thresholds, class_counts, seeds)
def test_proposition_5_the_margin_region_lies_between_the_two_confidence_regions(threshold, classes, seed):
    posteriors = scattered(classes, seed)
    strict, margin, relaxed = (
        r(threshold).stops(posteriors) for r in (Confidence, Margin, RelaxedConfidence)
    )
    assert np.all(strict <= margin)
    assert np.all(margin <= relaxed)
