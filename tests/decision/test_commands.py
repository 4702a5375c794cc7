"""Free typing: commands, quick phrases, looking away, rest and the switch."""

import numpy as np
import pytest

from bcityper import Speller
from bcityper.decision.protocol import load_protocol
from bcityper.decision.stimulus import ASK_TO_CLEAR, CLEAR, DELETE_WORD, HELP, REST, SPEAK, UNDO, WAKE
from tests.decision.driving import STRONG, away, command, flash_all, selections_until, type_phrase, wanting


def talker(text=""):
    return Speller("talk", STRONG, text=text)


def test_a_message_with_a_number_is_typed_and_spoken():
    speller = talker()
    spoken = command(speller, SPEAK, "it's 4.")
    assert (spoken.command, spoken.text_before.strip(), speller.text) == (SPEAK, "it's 4.", "")


@pytest.mark.parametrize(
    ("name", "left"), [(DELETE_WORD, "i want "), (HELP, "i want tea "), (REST, "i want tea ")]
)
def test_commands_leave_the_right_text(name, left):
    speller = talker("i want tea ")
    assert command(speller, name).command == name
    assert speller.text == left
    assert speller.resting == (name == REST)


def test_calling_for_help_says_nothing_against_the_likely_words():
    speller = talker("i want ")
    command(speller, HELP)
    assert speller.candidates() == talker("i want ").candidates()


def test_clearing_takes_two_selections():
    speller = talker("hello ")
    assert (command(speller, CLEAR).command, speller.text) == (ASK_TO_CLEAR, "hello ")
    assert "[clear]" in speller.prompt
    assert (command(speller, CLEAR).command, speller.text, speller.prompt) == (CLEAR, "", "")


@pytest.mark.parametrize("score", [away, wanting("hello there ")])
def test_an_unconfirmed_clear_lapses(score):
    speller = talker("hello ")
    command(speller, CLEAR)
    selections_until(speller, score, lambda _: not speller.prompt, most=3)
    assert speller.text.startswith("hello ")


@pytest.mark.parametrize("phrase", ["yes", "no", "suction my tracheostomy tube"])
def test_quick_phrases_take_a_selection_or_two(phrase):
    protocol = load_protocol("talk").changed(quick_phrases=["yes", "no", "Suction my tracheostomy tube"])
    assert len(type_phrase(Speller(protocol, STRONG), phrase)) <= 2


def test_looking_away_types_nothing_and_leaves_the_belief_alone():
    speller, rng = Speller("copy", STRONG, text="i want "), np.random.default_rng(0)
    before = speller._posterior.of_prefix("i want t")
    for _ in range(20):
        flash_all(speller, lambda stimulus: rng.normal(-4.2, 2.9))
        assert speller.end_inquiry() is None
    assert speller.looking < 0.05
    assert speller._posterior.of_prefix("i want t") == pytest.approx(before, rel=0.1)
    assert speller.settled() == {}
    type_phrase(speller, "i want to go", most=5)


def test_it_rests_when_nobody_looks_and_wakes_by_eeg():
    speller = talker("i want ")
    assert selections_until(speller, away, lambda _: speller.resting, most=10) == []
    assert speller.flash_s == 0.4
    shown = flash_all(speller, away)
    speller.end_inquiry()
    assert 0 < sum(stimulus.command == WAKE for stimulus in shown) <= len(shown) / 4 + 1
    assert command(speller, None, "i want tea ").command == WAKE
    assert (speller.resting, speller.text, speller.flash_s) == (False, "i want ", 0.2)


def test_going_on_with_the_text_also_ends_a_rest():
    speller = talker("i want ")
    command(speller, REST)
    score = wanting("i want to ")
    selections_until(
        speller, lambda s: -4.0 if s.command else score(s), lambda _: "to" in speller.text, most=6
    )


def test_the_switch_undoes_once():
    speller = talker("i want tea ")
    command(speller, DELETE_WORD)
    assert (speller.switch().command, speller.text) == (UNDO, "i want tea ")
    assert speller.switch() is None


def test_what_the_switch_undid_is_not_typed_again():
    speller = talker()
    selections_until(speller, wanting("i "), lambda selections: selections)
    speller.switch()
    assert speller.text == ""
    assert dict(speller.candidates(50))["i"] < dict(talker().candidates(50))["i"] / 2


def test_the_switch_confirms_and_wakes():
    speller = talker("hello ")
    command(speller, CLEAR)
    assert (speller.switch().command, speller.text) == (CLEAR, "")
    command(speller, REST)
    assert (speller.switch().command, speller.resting) == (WAKE, False)
