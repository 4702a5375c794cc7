import numpy as np
import pytest
from safetensors.numpy import save

from bcityper.errors import BcityperError
from bcityper.language.loading import LANGUAGE_MODELS, load_language_model
from bcityper.language.model import LanguageModel
from bcityper.language.model_file import MAX_FILE_BYTES, model_bytes
from bcityper.language.ngrams import train_ngrams
from bcityper.language.symbols import LETTERS

ARRAYS = train_ngrams(["abba ab"], "ab ", order=3)
GOOD = model_bytes(ARRAYS, "ab ")


def test_uniform_gives_each_symbol_the_same():
    assert load_language_model("Uniform").next_symbol("th") == dict.fromkeys(LETTERS, 1 / 27)


def test_the_default_is_shared_but_advice_is_not():
    assert load_language_model() is load_language_model("default", LETTERS)
    assert load_language_model("llm") is not load_language_model("llm")


def test_a_researcher_can_register_a_model(monkeypatch):
    class FirstIsBest(LanguageModel):
        def __init__(self, symbols):
            self.symbols = symbols

        def probabilities(self, text):
            return np.array([0.75, 0.25])

    monkeypatch.setattr(LANGUAGE_MODELS, "_parts", dict(LANGUAGE_MODELS._parts))
    LANGUAGE_MODELS.register("mine-v1.0", FirstIsBest)
    assert load_language_model("mine-v1.0", "xy").bits("yy") == 4


@pytest.mark.parametrize(
    ("name", "symbols", "message"),
    [
        ("defualt", None, "Did you mean 'default'"),
        ("gone.safetensors", None, "no language model file"),
        ("default", "αβγ ", "none of the letters"),
    ],
)
def test_a_wrong_choice_is_explained(name, symbols, message):
    with pytest.raises(BcityperError, match=message):
        load_language_model(name, symbols)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (b"just some text", "another kind of file"),
        (GOOD[:-5], "damaged"),
        (GOOD[:-1] + bytes([GOOD[-1] ^ 1]), "damaged"),
        (save({"weights": np.zeros(3)}), "something else"),
        (GOOD.replace(b'"version":"1"', b'"version":"9"'), "another version"),
        (model_bytes({"ngram_starts": np.zeros(3)}, "ab "), "do not fit"),
        (model_bytes(ARRAYS, "a "), "do not fit"),
    ],
    ids=["empty", "text", "cut", "flipped", "foreign", "newer", "incomplete", "mismatched"],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, content, message):
    path = tmp_path / "mine.safetensors"
    path.write_bytes(content)
    with pytest.raises(BcityperError, match=f"mine.safetensors.*{message}"):
        load_language_model(path)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(BcityperError, match="too large"):
        load_language_model(tmp_path / "huge")


def test_a_replaced_file_is_read_again(tmp_path):
    path = tmp_path / "mine.safetensors"
    path.write_bytes(GOOD)
    assert load_language_model(path).symbols == "ab "
    path.write_bytes(model_bytes(train_ngrams(["xyz"], "xyz ", order=2), "xyz "))
    assert load_language_model(str(path)).symbols == "xyz "
