import json

import pytest

from bcityper.errors import BcityperError
from bcityper.language.advice import ADVICE_WEIGHT, KEPT_ADVICE, Advice, AdvisedModel
from bcityper.language.guesses import BASE_FLOOR
from bcityper.language.model import Uniform
from bcityper.language.personal import PersonalModel


def advised(guesses, symbols="ab "):
    model = AdvisedModel(Uniform(symbols))
    model.advise(Advice("b ", guesses))
    return model


@pytest.mark.parametrize(
    ("word", "from_advice"),
    [
        ("ab ", 0.5 + 0.3 / 9),  # its own guess, and the unfinished "a" continued by the base
        ("aa ", 0.3 / 9),
        ("bb ", 0.0),
    ],
)
def test_a_word_costs_what_the_mixture_says(word, from_advice):
    expected = ADVICE_WEIGHT * from_advice + (1 - ADVICE_WEIGHT * 0.8) / 27
    found = 2 ** -advised({"ab ": 0.5, "a": 0.3}).bits(word, after="b ")
    assert found == pytest.approx(expected, rel=3 * BASE_FLOOR)


@pytest.mark.parametrize("text", ["", "a ", "b ab ", "bb "])
def test_advice_touches_only_the_word_after_its_context(text):
    assert advised({"ab ": 0.9}).probabilities(text) == pytest.approx([1 / 3] * 3)


def test_guesses_are_fitted_to_the_alphabet():
    assert advised({"a'b ": 0.6, "é ": 0.3}).bits("ab ", "b ") == advised({"ab ": 0.6}).bits("ab ", "b ")
    both = advised({"a'b ": 0.9}, "ab' ").next_symbol("b a")
    assert both["'"] == both["b"] > 0.4


def test_advice_reaches_the_base_of_a_personal_model():
    model = PersonalModel(AdvisedModel(Uniform("ab ")), ["a"])
    model.advise(Advice("b ", {"bb ": 0.9}))
    assert model.next_symbol("b ")["b"] > 0.6


def test_old_advice_is_forgotten():
    model = advised({"ab ": 0.9})
    for length in range(KEPT_ADVICE):
        model.advise(Advice("a" * length + " ", {}))
    assert model.probabilities("b ") == pytest.approx([1 / 3] * 3)


def test_advice_survives_json():
    advice = Advice("i am ", {"tired ": 0.123, "thir": 1e-4})
    assert Advice.from_json(json.loads(json.dumps(advice.to_json()))) == advice


@pytest.mark.parametrize(
    "guesses", [None, {"a": "much"}, {"a": -1}, {"a": 0.9, "b": 0.9}, {"a": float("nan")}]
)
def test_damaged_advice_is_refused(guesses):
    with pytest.raises(BcityperError, match="damaged"):
        Advice.from_json({"context": "", "guesses": guesses})
