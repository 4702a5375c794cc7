from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.stimulus import SPEAK
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog
from bcityper.reports.page import duration
from bcityper.reports.selections import bits_per_selection, characters_gained, selections_of
from bcityper.reports.writing import write_report
from tests.recordings.files import write_copy_phrase
from tests.reports.pages import store_session, text_of, texts


def log_of(phrase, steps):
    befores = ["", *(after for after, _ in steps)]
    inquiries = (
        LoggedInquiry((), (), (), (), before, after, command, (), end_s=number)
        for number, (before, (after, command)) in enumerate(zip(befores, steps, strict=False))
    )
    return TypingLog(phrase, "", tuple(inquiries))


def wrong(phrase, steps):
    return [each.wrong for each in selections_of(log_of(phrase, steps))]


def test_wolpaws_formula_gives_the_textbook_values():
    assert bits_per_selection(1.0, 32) == 5
    assert bits_per_selection(0.9, 2) == pytest.approx(0.531, abs=1e-3)
    assert bits_per_selection(0.8, 4) == pytest.approx(0.961, abs=1e-3)
    assert bits_per_selection(0.25, 4) == bits_per_selection(0.0, 4) == 0


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["he", "hello "], [False, False]),  # the space after the phrase is no mistake
        (["hex", "he"], [True, False]),  # nor is deleting a mistake
        (["hex", "h"], [True, True]),  # unless something right goes with it
        (["hex", "hel"], [True, False]),
        (["x", "xe"], [True, True]),
    ],
)
def test_a_copied_selection_is_wrong_if_it_adds_something_wrong_or_deletes_something_right(steps, expected):
    assert wrong("hello", texts(*steps)) == expected


def test_in_free_typing_only_what_was_deleted_counts_as_wrong_and_speaking_deletes_nothing():
    steps = [*texts("hi ", "hi tom", "hi t"), ("", SPEAK), *texts("no"), ("", "clear")]
    log = log_of(None, steps)
    assert wrong(None, steps) == [False, True, False, False, True, False]
    assert characters_gained(log, selections_of(log)) == [3, 6, 4, 4, 6, 4]


@given(st.lists(st.text("ab", max_size=5), max_size=12), st.sampled_from([None, "abab"]))
def test_additions_less_deletions_are_the_final_text(steps, phrase):
    log = log_of(phrase, texts(*steps))
    assert sum(each.added - each.deleted for each in selections_of(log)) == len(log.typed)


def test_an_incomplete_session_gets_its_figures_from_its_events(tmp_path):
    steps = texts("", "h", "hx", "h", "hel")  # five inquiries, 30 s
    text = text_of(write_report(store_session(tmp_path / "s", steps=steps, phrase="hello")))
    bits = 8 * (log2(28) + 0.75 * log2(0.75) + 0.25 * log2(0.25 / 27))
    assert "After 30 s, the text was not yet the phrase This session broke off" in text
    assert "Speed 6.0 correct characters a minute Accuracy 75% 3 of 4 selections right" in text
    assert f"Corrections 1 1 character deleted Information transfer {bits:.1f} bits" in text
    assert "1 h ✓ right 2 12.0 ≤7% → 90% t" in text
    assert "SIMULATED" not in text


def test_the_speed_is_the_sessions_own_which_leaves_out_pauses(tmp_path):
    summary = {"seconds": 4.0, "characters_per_minute": 30.0, "typed": "hi"}
    session = store_session(tmp_path / "s", steps=texts("hi "), summary=summary, phrase="hi", simulated=True)
    text = text_of(write_report(session))
    assert text.startswith("SIMULATED.")
    assert "The phrase was typed correctly in 4 s Speed 30.0" in text


def test_spoken_messages_are_listed(tmp_path):
    steps = [*texts("hi "), ("", SPEAK), *texts("no "), ("", SPEAK)]
    text = text_of(write_report(store_session(tmp_path / "s", "talk", steps)))
    assert "2 messages spoken in 24 s" in text
    assert "Spoken hi no Text at the end none" in text


def test_a_session_that_ended_before_its_first_flash_has_a_report(tmp_path):
    assert "Nothing was selected" in text_of(write_report(store_session(tmp_path / "s", phrase="hi")))


def test_a_bcipy_copy_phrase_session_gets_a_typing_report(tmp_path):
    write_copy_phrase(tmp_path / "bcipy", "HI", [("", "AHB", "H"), ("H", "ACB", "H"), ("H", "IAB", "HI")])
    text = text_of(write_report(tmp_path / "bcipy", tmp_path))
    assert "The phrase was typed correctly" in text
    assert "2 of 2 selections right" in text
    assert "9 flashes in 3 inquiries" in text


def test_durations_read_as_people_say_them():
    assert [duration(s) for s in (59.4, 59.6, 3725)] == ["59 s", "1 min 0 s", "1 h 2 min"]
