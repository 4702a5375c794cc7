import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.language.loading import load_language_model
from bcityper.language.model import Uniform
from bcityper.language.personal import PersonalModel
from bcityper.language.symbols import TALK_SYMBOLS, capitalise

HISTORY = [
    "Please call Oluwaseun.",
    "i want tea\ni want tea with honey",
    "Is Oluwaseun's dog here, or baclofen?",
]


@pytest.fixture(scope="module")
def base():
    return load_language_model("default", TALK_SYMBOLS)


def test_with_nothing_learnt_it_is_the_base(base):
    np.testing.assert_array_equal(PersonalModel(base).probabilities("i wa"), base.probabilities("i wa"))


@pytest.mark.parametrize("ending", [" ", "?"])
def test_a_name_used_twice_costs_under_a_third_in_a_new_place(base, ending):
    model = PersonalModel(base, [*HISTORY, "tell thandiwe, please", "thandiwe is late"])
    assert model.bits("thandiwe" + ending, "where is ") < base.bits("thandiwe" + ending, "where is ") / 3


def test_a_recent_name_beats_an_old_one():
    model = PersonalModel(Uniform("abcd "), ["aaaaaaaa", *["d"] * 50, "bbbbbbbb"])
    assert model.bits("bbbbbbbb ", "c ") < model.bits("aaaaaaaa ", "c ") - 2


def test_a_habitual_phrase_becomes_nearly_free(base):
    phrase = "put the green cushion behind my left shoulder "
    assert PersonalModel(base, [phrase] * 3).bits(phrase) < base.bits(phrase) / 5


def test_other_text_stays_cheap(base):
    text = "what time is the football on tonight "
    assert PersonalModel(base, HISTORY * 20).bits(text) < base.bits(text) + 3


def test_learning_one_by_one_equals_learning_all_at_once(base):
    gradual = PersonalModel(base)
    for text in HISTORY:
        gradual.bits("i want tea ")
        gradual.learn(text)
    at_once = PersonalModel(base, HISTORY)
    assert gradual.bits("i want oluwaseun ") == at_once.bits("i want oluwaseun ")
    assert gradual.names == at_once.names


def test_only_unfamiliar_words_are_listed_and_only_capitalised_ones_are_names(base):
    model = PersonalModel(base, [*HISTORY, "more baclofen"])
    assert model.learnt_words() == {"baclofen": 2, "oluwaseun": 1, "oluwaseun's": 1}
    assert capitalise("give oluwaseun baclofen", model.names) == "Give Oluwaseun baclofen"


@given(st.lists(st.text("ab .É\n", max_size=20), max_size=5), st.text("ab .é", max_size=20))
def test_the_result_is_always_a_distribution(texts, text):
    probabilities = PersonalModel(Uniform("ab ."), texts).probabilities(text)
    assert probabilities.sum() == pytest.approx(1)
    assert probabilities.min() > 0.002
