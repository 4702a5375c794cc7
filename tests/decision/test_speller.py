"""Copy typing through the speller's public calls."""

import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bcityper import BcityperError, Speller, load_language_model
from bcityper.decision.protocol import load_protocol
from bcityper.decision.stimulus import Stimulus
from bcityper.decision.stopping import PAPER_NAMES
from bcityper.evidence.response import Response
from bcityper.language.advice import Advice
from bcityper.language.symbols import LETTERS
from tests.decision.driving import STRONG, away, flash_all, selections_until, type_phrase, wanting

COPY = load_protocol("copy")


@pytest.mark.parametrize(
    "protocol", ["copy", "talk", "paper", "bcipy", "words", COPY.changed(query="top-two")]
)
def test_every_protocol_types_a_phrase_with_a_name(protocol):
    speller = Speller(protocol, STRONG)
    type_phrase(speller, "i see zed")
    assert speller.text.startswith("i see zed")


@pytest.mark.parametrize("rule", PAPER_NAMES)
def test_every_stopping_rule_types_whole_messages(rule):
    selections = type_phrase(Speller(COPY.changed(stopping={"rule": rule}), STRONG), "thank you")
    assert len(selections) < len("thank you")


def test_a_stricter_rule_waits_for_more_evidence():
    def selected(rule):
        speller = Speller(load_protocol("bcipy").changed(stopping={"rule": rule}))
        speller.observe(Stimulus.adding("", "q"), math.log(26 * 3))  # 0.75, and 0.01 for each other symbol
        return speller.end_inquiry()

    assert selected("confidence") is None
    assert selected("margin").probability == pytest.approx(0.75)


@settings(max_examples=8)
@given(st.text(LETTERS, min_size=1, max_size=4))
def test_any_text_can_be_typed(phrase):
    speller = Speller("copy", STRONG)
    type_phrase(speller, phrase)
    assert speller.text.startswith(phrase)


def test_a_text_that_ends_within_a_word_is_typed_too():
    speller = Speller("copy", STRONG)
    selections_until(speller, wanting("hel"), lambda _: speller.text == "hel", most=8)


def test_a_likely_phrase_takes_a_few_selections():
    assert len(type_phrase(Speller("copy", STRONG), "thank you very much")) <= 3


def test_a_wrong_word_goes_in_fewer_selections_than_it_has_letters():
    speller = Speller("copy", STRONG, text="i want elephants ")
    selections = selections_until(speller, wanting("i want water "), lambda _: "el" not in speller.text)
    assert len(selections) <= 4


def test_a_typist_may_change_their_mind_about_what_was_certain():
    speller = Speller("copy", STRONG)
    type_phrase(speller, "i am cold")
    type_phrase(speller, "i am hot")
    assert speller.text.startswith("i am hot")


def test_a_deleted_letter_stays_unlikely():
    speller = Speller(COPY.changed(longest_stimulus=1), STRONG)
    selections_until(speller, wanting("i"), lambda _: speller.text)
    selections_until(speller, wanting("z"), lambda _: not speller.text.startswith("i"))
    assert speller.text == ""
    assert dict(speller.candidates(27))["i"] < dict(Speller().candidates(27))["i"] / 5


@pytest.mark.parametrize("min_gap_s", [1.0, 1.5])
def test_targets_are_rare_and_no_stimulus_repeats_too_soon(min_gap_s):
    speller = Speller("copy", SimpleNamespace(response=Response(1.5, min_gap_s=min_gap_s)))
    rng, message, targets = np.random.default_rng(0), "can you open the window for me ", []
    for _ in range(12):
        shown = flash_all(speller, lambda s: rng.normal(1.125 if s.is_wanted(message) else -1.125, 1.5))
        speller.end_inquiry()
        targets += [stimulus.is_wanted(message) for stimulus in shown]
        assert len(shown) <= 30
        assert all(len(stimulus.label) <= 13 for stimulus in shown)
        assert all(s not in shown[at + 1 : at + math.ceil(min_gap_s / 0.2)] for at, s in enumerate(shown))
    assert 0.05 < np.mean(targets) <= 0.25


def test_stimuli_are_shown_from_the_start_of_their_word():
    shown = flash_all(Speller("copy", text="the wi"), wanting("the window "))
    assert all(s.label == s.text_after[4:].replace(" ", "_") for s in shown if not s.deletes)
    assert all(len(s.label.rpartition("_")[2]) <= 1 for s in shown if "_" in s.label)


def test_the_order_follows_the_seed():
    first, again, other = (flash_all(Speller(seed=seed), away) for seed in (1, 1, 2))
    assert first == again != other


def test_an_inquiry_ends_early_once_it_knows_enough():
    assert len(flash_all(Speller("copy", STRONG, text="qq"), wanting("hello"))) < 30


def test_the_bcipy_protocol_offers_backspace_and_guesses_after_eleven_inquiries():
    speller = Speller("bcipy", text="a")
    for inquiry in range(1, 12):
        shown = flash_all(speller, lambda stimulus: 0.01)
        assert len(set(shown)) == 10
        assert sum(stimulus.deletes for stimulus in shown) == 1
        assert (speller.end_inquiry() is None) == (inquiry < 11)
    assert dict(speller.candidates(28)).get("<", 0.035) == pytest.approx(0.035)


def test_the_paper_protocol_flashes_the_ten_likeliest_symbols():
    likely = load_language_model().next_symbol("")
    shown = flash_all(Speller("paper"), away)
    assert {stimulus.text_after for stimulus in shown} == set(sorted(likely, key=likely.get)[-10:])


def test_the_words_protocol_selects_offered_words_whole_and_deletes_them_whole():
    speller = Speller("words", STRONG)
    assert [selection.text_after for selection in type_phrase(speller, "i am")] == ["i ", "i am "]
    assert type_phrase(speller, "i need")[0].text_after == "i "


def test_the_state_does_not_grow_with_the_text():
    def size(text):
        speller = Speller(COPY.changed(language_model="uniform"), STRONG)
        for end in range(0, len(text), 10):
            speller.observe(Stimulus.adding(text[:end], text[end : end + 10]), 6.0)
            speller.end_inquiry()
            speller.set_text(text[: end + 10], keep_evidence=True)
        return len(pickle.dumps(speller._posterior)) - len(text)

    assert size("the quick brown fox " * 100) < 1.2 * size("the quick brown fox " * 10)


def test_ratios_that_drift_upwards_do_not_stop_a_weak_typist():
    speller, rng = Speller("copy", SimpleNamespace(response=Response(1.2))), np.random.default_rng(0)

    def biased(stimulus):
        return rng.normal(0.7 + (0.72 if stimulus.is_wanted("zuk ") else -0.72), 1.2)

    selections_until(speller, biased, lambda _: speller.text.startswith("zuk"), most=80)


def gaussian(message, rng, d_prime, share=1.0):
    """The ratios of a model that expects `d_prime`, for a typist who has `share` of it."""
    return lambda stimulus: d_prime * rng.normal(d_prime * (share * stimulus.is_wanted(message) - 0.5))


@pytest.mark.parametrize("seed", range(3))
def test_a_weak_typist_who_wants_a_rare_symbol_is_not_taken_to_be_away(seed):
    speller = Speller("talk", SimpleNamespace(response=Response(1.1)), text="please call ", seed=seed)
    score = gaussian("please call zofia ", np.random.default_rng(seed), 1.1)
    selections_until(speller, score, lambda _: speller.text.startswith("please call z"), most=40)


@pytest.mark.parametrize("share", [1.0, 0.45])
def test_a_typist_who_has_tired_since_calibration_is_followed(share):
    message, strengths = "please bring me some water and then go home " * 9, []
    for seed in range(5):
        speller = Speller("copy", STRONG)
        score = gaussian(message, np.random.default_rng(seed), STRONG.response.d_prime, share)
        for _ in range(15):
            flash_all(speller, score)
            speller.end_inquiry()
        strengths.append(speller.strength)
    assert np.median(strengths) == pytest.approx(share, abs=0.1)


def test_settled_flashes_are_labelled_rightly_and_once():
    speller, shown, labels = Speller("copy", STRONG), [], {}
    message = "please bring me some water and then go home "
    while len(speller.text) < 30:
        shown += flash_all(speller, wanting(message))
        speller.end_inquiry()
        settled = speller.settled()
        assert not set(settled) & set(labels)
        labels |= settled
    assert all(label == shown[index].is_wanted(message) for index, label in labels.items())
    assert sum(labels.values()) > 5
    assert len(labels) > len(shown) / 2


def test_another_speller_can_follow_recorded_flashes():
    recorded, replayed = Speller("copy", STRONG, seed=1), Speller("copy", STRONG, seed=2)
    score = wanting("good morning ")
    for _ in range(3):
        for stimulus in flash_all(recorded, score):
            replayed.observe(stimulus, score(stimulus))
        recorded.end_inquiry(), replayed.end_inquiry()
    assert replayed.text == recorded.text != ""


def test_a_far_off_recorded_text_is_taken_as_given():
    speller, text = Speller("copy", STRONG), "zq" * 5000
    with pytest.raises(BcityperError, match="set_text"):
        speller.observe(Stimulus.adding(text, "a"), 1.0)
    speller.set_text(text, keep_evidence=True)
    type_phrase(speller, text + "a", most=10)


def test_advice_changes_the_prior_of_the_next_word():
    speller = Speller(COPY.changed(language_model="llm"), text="i like ")
    assert speller.wanted_advice()[0] == "i like "
    speller.advise(Advice("i like ", {"zebras ": 0.9}))
    assert speller.candidates(1)[0][0] == "z"
    assert "i like " not in speller.wanted_advice()


def test_lost_epochs_and_empty_inquiries_select_nothing():
    speller = Speller(load_protocol("bcipy").changed(stopping={"max_inquiries": 1}))
    assert speller.end_inquiry() is None
    flash_all(speller, lambda stimulus: 0.0)
    assert speller.end_inquiry() is None


def test_misuse_is_refused_and_harms_nothing():
    speller = Speller()
    first, second = speller.next_flash(), speller.next_flash()
    for misuse, reason in [
        (lambda: speller.observe(first, math.nan), "finite"),
        (lambda: speller.observe(second, 1.0), "flash order"),
        (speller.end_inquiry, "2 flashes still lack evidence"),
        (lambda: speller.set_text("é"), "'é'"),
        (lambda: Speller("talk", language_model=load_language_model()), "symbols"),
    ]:
        with pytest.raises(BcityperError, match=reason):
            misuse()
    speller.observe(first, 1e300), speller.observe(second, -1e300)
    speller.end_inquiry()
    type_phrase(speller, "yes")
