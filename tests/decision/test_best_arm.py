import numpy as np
import pytest
from scipy import stats

from bcityper.decision.best_arm import (
    ChernoffRule,
    MixturePosterior,
    OneTargetPosterior,
    reward_from,
    top_two,
)

RUNS = 20_000


def after(kind, prior, flashes):
    belief = kind.start(prior, gap=2.0)
    for arm, reward in flashes:
        belief = belief.observe(arm, reward)
    return belief


def copies(belief, runs):
    return belief[None][np.zeros(runs, dtype=int)]


def shares(arms, count):
    return np.bincount(arms, minlength=count) / len(arms)


def test_the_mixture_update_equals_bayes_rule_by_numerical_integration():
    rewards = [1.4, 0.3, 2.2]
    belief = after(MixturePosterior, [0.3, 0.7], [(0, reward) for reward in rewards])
    grid = np.linspace(-5, 7, 4001)
    likelihood = stats.norm.pdf(np.array(rewards)[:, None], grid).prod(axis=0)
    high, low = (p * stats.norm.pdf(grid, mean, 0.2**0.5) * likelihood for p, mean in [(0.3, 2), (0.7, 0)])
    density = (high + low) / (high + low).sum()
    mean = density @ grid
    assert belief.weight == pytest.approx([high.sum() / (high + low).sum(), 0.7])
    assert belief.mean[0] == pytest.approx(mean)
    assert belief.variance[0] == pytest.approx(density @ (grid - mean) ** 2)


def test_the_one_target_posterior_equals_bayes_rule_over_targets():
    prior, flashes = np.array([0.5, 0.3, 0.2]), [(0, -0.4), (1, 1.1), (1, 2.5), (2, 0.9)]
    joint = prior * [
        np.prod([stats.norm.pdf(r, 2 * (a == target)) for a, r in flashes]) for target in range(3)
    ]
    assert after(OneTargetPosterior, prior, flashes).probabilities == pytest.approx(joint / joint.sum())


def test_a_likelihood_ratio_survives_its_trip_through_a_reward():
    belief = MixturePosterior.start([0.5, 0.5], gap=1.3).observe(1, reward_from(-0.7, 1.3))
    assert belief.log_likelihood_ratios == pytest.approx([0, -0.7])


def test_late_evidence_gives_the_same_belief():
    flashes = [(0, 0.2), (1, 1.9), (0, -1.0), (2, 0.4)]
    in_order, late = (after(MixturePosterior, [0.2, 0.3, 0.5], order) for order in (flashes, flashes[::-1]))
    assert late.mean == pytest.approx(in_order.mean)


@pytest.mark.parametrize(
    "flashes",
    [[], [(0, 2.1), (0, 1.5), (1, 0.9), (2, -0.5)], [(0, 2.0)] * 4 + [(1, 0.6), (2, 0.0), (3, -0.5)] * 2],
    ids=["unsure", "leading", "sure"],
)
def test_top_two_picks_arms_as_often_as_redrawing_without_end_would(flashes):
    belief, rng = after(MixturePosterior, [0.4, 0.3, 0.2, 0.1], flashes), np.random.default_rng(0)
    wins = shares(copies(belief, 400_000).draw(rng).argmax(axis=1), 4)
    challenges = wins * ((wins / (1 - wins)).sum() - wins / (1 - wins))
    picked = shares(copies(belief, RUNS).top_two(rng), 4)
    assert picked == pytest.approx((wins + challenges) / 2, abs=0.02)


def test_categorical_top_two_follows_russos_formula():
    picked = top_two(np.tile([0.9, 0.08, 0.02], (RUNS, 1)), np.random.default_rng(0))
    # Half of p, and half of the chance to be drawn second: for the favourite 0.08·0.9/0.92 + 0.02·0.9/0.98.
    assert shares(picked, 3) == pytest.approx([0.4983, 0.4008, 0.1009], abs=0.012)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("allowed", [[False, True, True], [False, False, True]])
def test_an_arm_that_may_not_be_repeated_is_never_picked_however_sure(allowed):
    rng, allowed = np.random.default_rng(0), np.array(allowed)
    belief = after(MixturePosterior, [1.0, 0.0, 0.0], [(0, 2.0)] * 50)
    assert {belief.top_two(rng, allowed) for _ in range(60)} == set(np.flatnonzero(allowed))
    assert {top_two(belief.prior, rng, allowed) for _ in range(60)} == set(np.flatnonzero(allowed))


def test_the_chernoff_rule_waits_for_its_bound():
    # With a certain prior and noiseless rewards, the separation is 2/√(v₀ + v₁) with v = 0.2/(1 + 0.2 n).
    stopped = []
    for pulls in range(6):
        belief = after(MixturePosterior, [1.0, 0.0], [(0, 2.0), (1, 0.0)] * pulls)
        stopped.append(bool(ChernoffRule(0.1, 20).stops(belief)))
    # At 2 flashes 3.46 ≥ 3.14. Before any, the bound does not exist.
    assert stopped == [False, True, True, True, True, True]
    two_flashes = after(MixturePosterior, [1.0, 0.0], [(0, 2.0), (1, 0.0)])
    assert ChernoffRule(0.1, 58).stops(two_flashes)  # log(log(2)·M/0.1) ≤ 6 up to M = 58
    assert not ChernoffRule(0.1, 59).stops(two_flashes)
    assert not ChernoffRule(0.9, 1).stops(after(MixturePosterior, [1.0, 0.0], [(0, 2.0)]))
