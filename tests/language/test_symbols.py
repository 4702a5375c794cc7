import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.errors import BcityperError
from bcityper.language.symbols import (
    LETTERS,
    TALK_SYMBOLS,
    capitalise,
    check_symbols,
    normalise_phrase,
    typable,
)


def test_a_phrase_is_lowered_and_its_blanks_are_tidied():
    assert normalise_phrase("  Hello\u00a0\tWORLD\n") == "hello world"
    assert normalise_phrase("It’s 3", TALK_SYMBOLS) == "it's 3"
    assert normalise_phrase("CAFE\u0301", "acfé") == "café"


@pytest.mark.parametrize(("phrase", "cause"), [("room 4!", "'!' '4'"), (" \n", "empty")])
def test_a_phrase_that_cannot_be_typed_is_refused_with_the_cause(phrase, cause):
    with pytest.raises(BcityperError, match=cause):
        normalise_phrase(phrase)


@pytest.mark.parametrize(("symbols", "cause"), [("a", "2 to"), ("aba", "'a' twice"), ("ab\n", "shown")])
def test_a_bad_alphabet_is_refused(symbols, cause):
    with pytest.raises(BcityperError, match=cause):
        check_symbols(symbols)


def test_written_text_is_brought_as_near_as_the_alphabet_allows():
    assert typable("Zoë’s well-known café, Straße 5!", LETTERS) == "zoes well known cafe strasse"
    assert typable("Zoë’s café (5)!", TALK_SYMBOLS) == "zoe's cafe 5 !"


@given(st.text())
def test_any_text_becomes_typable(text):
    assert set(typable(text, LETTERS)) <= set(LETTERS)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("hello. i'm here, am i? yes! ", "Hello. I'm here, am I? Yes! "),
        ("it is 3.5 miles to london on monday", "It is 3.5 miles to London on Monday"),
        ("we may mark zofia's bill", "We may mark Zofia's bill"),
        ("", ""),
    ],
)
def test_capitals_go_to_sentence_starts_i_and_names(typed, written):
    assert capitalise(typed, names=["Zofia"]) == written


@given(st.text() | st.text("ßŉa. "))
def test_capitals_never_change_the_length(text):
    assert len(capitalise(text)) == len(text)
