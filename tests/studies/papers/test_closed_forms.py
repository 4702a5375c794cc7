"""Lemmas 3 and 4 and Proposition 5, against the rules that sessions use."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.stopping import Margin
from bcityper.studies.papers.stopping.closed_forms import Crossings, inquiries_to_pass
from bcityper.studies.papers.stopping.guarantees import figure_10, inquiries_by_stepping, lemmas
from bcityper.studies.papers.stopping.recursion import updated
from bcityper.studies.papers.study import Options


@st.composite
def crossings(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    return Crossings(tuple(rng.dirichlet(np.ones(draw(st.integers(3, 10))))), rng.uniform(0.72, 0.97))


@given(crossings(), st.sampled_from(["M1", "MP", "M2", "M1-bar"]), st.floats(1.2, 3))
def test_lemma_3_gives_the_inquiry_at_which_a_rule_stops(case, rule, likelihood):
    stepped = inquiries_by_stepping(case.prior, rule, case.threshold, likelihood)
    assert inquiries_to_pass(case.right(rule), likelihood) == stepped


def test_lemma_4_matches_simulation_but_for_case_3_as_printed():
    checks = lemmas(Options(runs=20_000)).summary
    is_case_3 = checks["rule"] == "M2"
    assert checks["error_corrected"].max() < 0.012
    assert checks.loc[~is_case_3, "error_printed"].max() < 0.012
    assert checks.loc[is_case_3, "error_printed"].min() > 0.2
    assert (checks["s_printed"] > checks["s_stepped"]).equals(is_case_3)


@given(crossings())
def test_proposition_5_margin_is_right_sooner_and_wrong_within_bounds(case):
    assert case.right("MP") <= case.right("M1")
    if case.wrong("M1") > 0:  # the proposition's condition
        assert case.wrong("M1") <= case.wrong("MP") <= case.wrong("M1-bar")


@pytest.mark.parametrize("prior", [(0.2, 0.7, 0.1), (0.8, 0.155, 0.045)], ids=["truth second", "truth third"])
def test_margin_goes_wrong_exactly_below_its_crossing(prior):
    crossing = Crossings(prior, 0.75).wrong("MP")
    below, above = (updated(np.array(prior), np.log([crossing * step, 1, 1])) for step in (0.999, 1.001))
    assert Margin(0.75).stops(below)
    assert not Margin(0.75).stops(above)


def test_proposition_5s_probabilities_match_simulation():
    table = figure_10(Options(runs=20_000)).table
    assert table["wrong_simulated"].max() > 0.5
    for region in ("right", "wrong"):
        assert table[f"{region}_formula"].to_numpy() == pytest.approx(table[f"{region}_simulated"], abs=0.012)
