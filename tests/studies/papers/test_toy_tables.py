import numpy as np
import pytest

from bcityper.decision.stopping import Confidence, Margin
from bcityper.studies.papers.stopping.differences import querying
from bcityper.studies.papers.stopping.recursion import MAX_INQUIRIES, decide
from bcityper.studies.papers.stopping.toy_tables import TABLE_II, TABLE_III, TABLE_IV, toy_table
from bcityper.studies.papers.stopping.trade_off import figure_5
from bcityper.studies.papers.study import Options


@pytest.mark.parametrize(
    ("toy", "independent"),
    [
        (TABLE_II, [0, 0.06, 0.32, 0.54, 0.70, 0.80, 0.87]),
        (TABLE_III, [0, 0.03, 0.25, 0.64, 0.87, 0.96, 0.99]),
    ],
)
def test_the_margin_row_matches_an_independent_simulation_of_the_printed_parameters(toy, independent):
    assert toy_table(toy, Options(5000)).data["p_stop"]["MP"][:7] == pytest.approx(independent, abs=0.02)


def test_table_4_shows_the_printed_columns_beside_its_own():
    result = toy_table(TABLE_IV, Options(1000))
    assert result.data["columns"] == list(range(10, 18))
    assert result.data["printed"]["p_stop"]["MP"][4] == 0.60
    assert "column 5; the paper's does in column 14" in result.notes[-1]


def test_low_order_entropy_stops_on_a_skewed_prior_and_is_wrong():
    data = toy_table(TABLE_III, Options(100)).data
    assert (data["p_stop"]["M4"][0], data["p_true_given_stop"]["M4"][0]) == (1, 0)


def test_a_run_ends_where_it_first_enters_each_region():
    def doubling(posterior, target):
        return np.log(2) * np.eye(3)[target]

    # The odds go 2:1:1, 4:1:1, 8:1:1, 16:1:1, so the margins go 0.25, 0.5, 0.7, 0.83.
    rules = {"margin": Margin(0.82), "confidence": Confidence(0.82), "never": Confidence(1)}
    made = decide(np.full((2, 3), 1 / 3), np.array([2, 1]), doubling, rules)
    assert [decisions.inquiries[0] for decisions in made.values()] == [3, 4, MAX_INQUIRIES]
    assert all(decisions.choice.tolist() == [2, 1] for decisions in made.values())


def test_a_higher_threshold_buys_accuracy_with_time_and_margin_is_the_quicker():
    table = figure_5(Options(1000)).table.set_index(["rule", "prior"]).sort_index(kind="stable")
    for _, rows in table.loc["MP"].groupby("prior"):
        assert rows["inquiries"].is_monotonic_increasing
        assert rows["accuracy"].iloc[-1] > rows["accuracy"].iloc[0] + 0.05
    assert (table.loc["MP", "inquiries"].to_numpy() < table.loc["M1", "inquiries"].to_numpy()).all()


def test_only_queried_classes_get_evidence():
    rng = np.random.default_rng(0)
    inquire = querying(2, "likeliest classes", TABLE_II.evidence.inquiry(rng), rng)
    assert (inquire(np.array([[0.5, 0.1, 0.4]]), np.array([0])) != 0).tolist() == [[True, False, True]]
