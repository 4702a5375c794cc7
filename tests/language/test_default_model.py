import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.language.loading import DEFAULT_MODEL, load_language_model
from bcityper.language.model import bits_per_character
from bcityper.language.phrases import read_phrases
from bcityper.language.symbols import LETTERS, TALK_SYMBOLS

PIECES = st.sampled_from(["the ", "i", "don", "we", "'", "re", ". ", "12", " ", "qzx", "é", *TALK_SYMBOLS])
TEXTS = st.lists(PIECES, max_size=60).map("".join)


@pytest.fixture(scope="module")
def letters():
    return load_language_model()


@pytest.fixture(scope="module")
def talk():
    return load_language_model("default", TALK_SYMBOLS)


def likeliest(model, text):
    following = model.next_symbol(text)
    return max(following, key=following.get)


@pytest.mark.parametrize("symbols", [LETTERS, TALK_SYMBOLS, "ab", " cba", LETTERS + "é-'"])
@given(text=TEXTS)
def test_every_symbol_stays_possible_after_any_text(symbols, text):
    probabilities = load_language_model("default", symbols).probabilities(text)
    assert probabilities.shape == (len(symbols),)
    assert probabilities.sum() == pytest.approx(1, abs=1e-9)
    assert probabilities.min() > 2**-16


@pytest.mark.parametrize(
    ("text", "symbol"), [("thank ", "y"), ("Good mor", "n"), ("a glass of wa", "t"), ("a xylophon", "e")]
)
def test_it_knows_english(letters, text, symbol):
    assert likeliest(letters, text) == symbol


def test_earlier_words_decide_between_endings(letters):
    assert likeliest(letters, "can you te") == "l"
    assert likeliest(letters, "peanut bu") == "t"
    assert likeliest(letters, "i want a cup of te") == "a"


def test_the_benchmark_phrases_cost_little_in_either_alphabet(letters, talk, shared_data):
    phrases = read_phrases(shared_data / "text" / "benchmark-phrases.txt")
    bits = bits_per_character(letters, phrases)
    assert bits < 1.35
    assert bits_per_character(talk, phrases) < bits + 0.03


def test_random_letters_cost_little_more_than_under_a_uniform_prior(letters):
    draw = random.Random(0)
    for _ in range(20):
        assert letters.bits("".join(draw.choices(LETTERS[:-1], k=40))) < 40 * math.log2(27) + 12


def test_english_is_cheap_again_soon_after_a_code(letters):
    after_code = letters.bits("thank you very much ", after="it is xkqzjwvq ")
    assert after_code < letters.bits("thank you very much ", after="it is john ") + 4


@pytest.mark.parametrize("symbols", [LETTERS, TALK_SYMBOLS])
def test_an_answer_does_not_depend_on_what_was_asked_before(symbols, tmp_path):
    text = "we went to the shop and then we came home again " * 6
    fresh = tmp_path / "copy.safetensors"
    fresh.write_bytes(DEFAULT_MODEL.read_bytes())
    forwards = [load_language_model("default", symbols).probabilities(text[:at]) for at in range(len(text))]
    backwards = [
        load_language_model(fresh, symbols).probabilities(text[:at]) for at in range(len(text))[::-1]
    ]
    np.testing.assert_array_equal(forwards, backwards[::-1])


def test_a_very_long_text_still_predicts(letters):
    assert likeliest(letters, "i would like to go home now " * 4000 + "thank ") == "y"


def test_a_full_stop_starts_a_fresh_sentence(talk):
    assert likeliest(talk, "i like tea.") == " "
    assert talk.bits("how are you", after="i like tea. ") < talk.bits("how are you") + 1


def test_rare_symbols_are_cheap_once_wanted(talk):
    assert likeliest(talk, "i don'") == "t"
    assert talk.bits("'t ", after="i don") < 2
    assert talk.bits("5", after="room 2") < 6
    assert talk.bits(".", after="yes. i am fine") < talk.bits(".", after="yes i am fine") - 2


@pytest.mark.parametrize("symbols", [LETTERS, TALK_SYMBOLS])
def test_it_tells_a_finished_message_from_an_unfinished_one(symbols):
    model = load_language_model("default", symbols)
    assert model.chance_of_end("") == 0
    assert model.chance_of_end("i would like a ") < 0.05
    assert model.chance_of_end("i would like a drink please ") > 0.3


def test_callers_cannot_spoil_the_cache(letters):
    with pytest.raises(ValueError, match="read-only"):
        letters.probabilities("a")[0] = 1


def test_the_file_is_small_enough_to_ship():
    assert DEFAULT_MODEL.stat().st_size < 25e6
