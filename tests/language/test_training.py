import itertools

import pytest
import yaml
from typer.testing import CliRunner

from bcityper.cli import build_app
from bcityper.language.loading import load_language_model
from bcityper.language.ngrams import Ngrams, train_ngrams

WORDS = ["Καλημέρα", "θέλω", "νερό", "τώρα", "μαμά"]
GREEK = "\n".join(" ".join(words) + "." for words in itertools.permutations(WORDS, 3))


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "greek.txt"
    path.write_text(GREEK, encoding="utf-8")
    return path


def test_kneser_ney_matches_a_sum_by_hand():
    # " aab " has the bigrams " a", "aa", "ab" and "b ". So "a" continues two contexts, "b" and " " one each.
    ngrams = Ngrams(train_ngrams(["aab"], "ab ", order=2), "ab ")
    spare = (1.3 + 0.8 + 0.8) / 4 / 3
    a, b, space = 0.7 / 4 + spare, 0.2 / 4 + spare, 0.2 / 4 + spare
    assert ngrams.probabilities("") == pytest.approx([a, b, space])
    assert ngrams.probabilities("a") == pytest.approx([0.1 + 0.8 * a, 0.1 + 0.8 * b, 0.8 * space])


def test_a_pruned_model_keeps_the_most_used_contexts():
    ngrams = Ngrams(train_ngrams(["ab" * 20, "cb"], "abc", order=2, limit=3), "abc")
    assert ngrams.probabilities("a")[1] > 0.9
    assert ngrams.probabilities("c") == pytest.approx(ngrams.probabilities(""))


def test_a_model_is_trained_in_the_alphabet_of_the_text(cli, text, tmp_path):
    made = cli("train-language", text, "--output", tmp_path / "greek.safetensors")
    model = load_language_model(made["path"])
    assert set(model.symbols) == set("".join(WORDS).lower() + " ")
    assert model.next_symbol("θέλω νε")["ρ"] > 0.8
    assert made["bits_per_character"] < 1.5


def test_a_trained_model_can_be_widened_to_punctuation(cli, text, tmp_path):
    made = cli("train-language", text, "--output", tmp_path / "greek.safetensors")
    model = load_language_model(made["path"], made["symbols"] + ".1")
    assert model.next_symbol("θέλω νε")["ρ"] > 0.8
    assert model.next_symbol("θέλω νερό.")[" "] > 0.8


def test_the_alphabet_can_be_named(cli, text, tmp_path):
    made = cli("train-language", text, "--symbols", "ΑΕΗΘΚΛΜΝΟΡΤΩ.", "--output", tmp_path / "model")
    assert made["symbols"] == "αεηθκλμνορτω. "
    assert load_language_model(made["path"]).next_symbol("θελω νερ")["ο"] > 0.8


def test_the_printed_protocol_types_in_the_new_alphabet(text, tmp_path):
    from bcityper.decision.protocol import load_protocol

    words = ["train-language", str(text), "--output", str(tmp_path / "greek.safetensors")]
    printed = CliRunner().invoke(build_app(), words).stdout.partition("\n\n")[2]
    (tmp_path / "greek.yaml").write_text(printed, encoding="utf-8")
    protocol = load_protocol(tmp_path / "greek.yaml")
    assert protocol.symbols == yaml.safe_load(printed)["symbols"]
    assert load_language_model(protocol.language_model, protocol.symbols).next_symbol("νε")["ρ"] > 0.8


def test_nothing_is_overwritten(cli, text):
    assert "exists already" in cli("train-language", text, "--output", text)["error"]
    assert text.read_text(encoding="utf-8") == GREEK


def test_text_outside_the_alphabet_is_not_enough(cli, text, tmp_path):
    assert (
        "only 0 characters"
        in cli("train-language", text, "--symbols", "abc", "--output", tmp_path / "m")["error"]
    )
    assert not (tmp_path / "m").exists()
