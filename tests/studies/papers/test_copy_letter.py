from math import inf

import numpy as np
import pytest

from bcityper.studies.papers.stopping.copy_letter import (
    BACKSPACE,
    Task,
    copy_letter,
    cost_as_in_paper,
    cost_with_deletions,
)
from bcityper.studies.papers.stopping.recursion import Decisions
from bcityper.studies.typing.typists import Typist

WANTED, OTHER = 0, 1


def decisions(counts, inquiries):
    choice = np.repeat(list(counts), list(counts.values()))
    return Decisions(choice, np.full(len(choice), inquiries))


def test_the_papers_count_includes_the_first_pass():
    assert cost_as_in_paper(1.0, 7) == 700
    assert cost_as_in_paper(0.9, 15.44) == pytest.approx((100 + 10 + 1) * 15.44)
    assert cost_as_in_paper(0.0, 7) == inf


def test_the_cost_with_deletions_is_that_of_typing_the_message_out():
    letters = decisions({WANTED: 75, OTHER: 15, BACKSPACE: 10}, inquiries=4)
    deletions = decisions({BACKSPACE: 80, OTHER: 20}, inquiries=9)
    draws = iter(np.random.default_rng(0).integers(100, size=500_000))
    right = wrong = spent = 0
    while right < 50_000:
        made = deletions if wrong else letters
        choice, spent = made.choice[next(draws)], spent + made.inquiries[0]
        if wrong:
            wrong += -1 if choice == BACKSPACE else 1
        else:
            right += {WANTED: 1, BACKSPACE: -1, OTHER: 0}[choice]
            wrong = int(choice == OTHER)
    assert cost_with_deletions(letters, deletions, WANTED) == pytest.approx(spent / 500, rel=0.02)


def test_a_message_never_ends_if_deleting_fails_half_the_time():
    coin = decisions({BACKSPACE: 1, OTHER: 1}, inquiries=1)
    assert cost_with_deletions(decisions({WANTED: 9, OTHER: 1}, 1), coin, WANTED) == inf


def test_exact_ratios_make_confidence_keep_its_promise_and_margin_is_quicker():
    rows = copy_letter(Typist.from_auc(0.81), Task.uniform(), 10, 2000, np.random.default_rng(0))
    by_rule = {row["rule"]: row for row in rows}
    assert 0.85 < by_rule["M1"]["accuracy"] < 0.96
    assert by_rule["M1-bar"]["inquiries"] < by_rule["MP"]["inquiries"] < by_rule["M1"]["inquiries"]
    assert all(row["cost_with_deletions"] > 0.98 * row["cost"] for row in rows)


def test_the_language_prior_works_against_o_after_it_as_in_the_paper():
    task = Task.after_it()
    assert task.prior.sum() == pytest.approx(1)
    assert 0 < task.prior[task.wanted] < task.prior[BACKSPACE] == 1 / 28
