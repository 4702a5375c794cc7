import numpy as np
import pytest

from bcityper import BcityperError
from bcityper.decision.stimulus import Stimulus
from bcityper.session.controller import Flash
from bcityper.session.drawn_evidence import DrawnEvidence, ScorePool


def pool(short_gaps):
    """Each score names its class: -1 for non-targets, and 1, 2 and 3 by the gap."""
    ratios = np.repeat([-1.0, 1.0, 2.0, 3.0], [20, short_gaps, 8, 8])
    return ScorePool.grouped(ratios, ratios > 0, np.repeat([1.0, 0.44, 0.45, 0.9], [20, short_gaps, 8, 8]))


def test_a_target_is_answered_by_one_with_a_like_gap_five_flashes_late():
    typist, known = DrawnEvidence(pool(8), "a", np.random.default_rng(0)), []
    for number, symbol in enumerate("aabbabbbba"):
        typist.expect(Flash(Stimulus.adding("", symbol), 0.2 * number))
        known += typist.collect(everything=False)
        assert len(known) == max(0, number + 1 - 4)
    assert known + typist.collect(everything=True) == [3, 1, -1, -1, 2, -1, -1, -1, -1, 3]
    assert (typist.flashes, typist.targets) == (10, 4)


def test_too_small_a_group_draws_from_all_targets():
    assert set(pool(7).targets[0]) == {1, 2, 3}


def test_scores_of_one_class_are_refused():
    with pytest.raises(BcityperError, match="both target and non-target"):
        ScorePool.grouped(np.ones(9), np.zeros(9, bool), np.ones(9))
