import sys

import pytest

from bcityper.errors import BcityperError
from bcityper.language.advisor import DEFAULT_LARGE_MODEL, Advisor
from bcityper.language.loading import load_language_model
from tests.waiting import until


@pytest.fixture(scope="module")
def advisor():
    with Advisor(download=True) as advisor:
        yield advisor


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(BcityperError, match="uv pip install torch"):
        Advisor()


@pytest.mark.llm
def test_nothing_is_downloaded_unasked(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(BcityperError, match="--download"):
        Advisor()
    assert not list(tmp_path.iterdir())


@pytest.mark.llm
def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(BcityperError, match=r"config\.json"):
        Advisor(tmp_path)


@pytest.mark.llm
def test_a_broken_model_is_reported_without_stopping_the_typing(tmp_path):
    (tmp_path / "config.json").write_text("{}", encoding="utf-8")
    with Advisor(tmp_path) as broken:
        broken.request([""])
        until(lambda: broken.problem)
        assert "failed" in broken.problem
        assert broken.collect() == []
        with pytest.raises(BcityperError, match="failed"):
            broken.advice("i ")


@pytest.mark.llm
def test_background_advice_is_the_same_as_advice_waited_for(advisor):
    texts, collected = ["i am ", "where is my "], []
    advisor.request(texts)
    until(lambda: collected.extend(advisor.collect()) or len(collected) == 2)
    assert collected == [advisor.advice(text) for text in texts]


@pytest.mark.llm
def test_advice_brings_knowledge_that_the_default_lacks(advisor):
    context, model = "the capital of france is ", load_language_model("llm")
    before = model.bits("paris ", context)
    model.advise(advisor.advice(context))
    assert model.bits("paris ", context) < min(2, before - 3)


@pytest.mark.llm
def test_a_guess_is_the_sum_over_its_tokenisations(advisor, monkeypatch):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from bcityper.language import large_model

    monkeypatch.setattr(large_model, "_quickest_type", lambda: torch.float32)
    guesses = large_model.LargeModel(DEFAULT_LARGE_MODEL, load_language_model().words).guesses("i ")
    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_LARGE_MODEL)
    network = AutoModelForCausalLM.from_pretrained(DEFAULT_LARGE_MODEL, dtype=torch.float32)
    context = tokenizer(large_model.PROMPT + " I")["input_ids"]

    @torch.no_grad()
    def plain_probability(written):
        """Of these tokens and then a space or a mark, from one ordinary pass."""
        tokens = tokenizer(written)["input_ids"]
        steps = network(torch.tensor([context + tokens])).logits[0, len(context) - 1 :].softmax(1)
        top = steps[-1].topk(3000)
        ends = [tokenizer.decode([token])[0] in " \n.,?!" for token in top.indices]
        return float(steps[range(len(tokens)), tokens].prod() * top.values[ends].sum())

    def ratio(guess, spellings):
        return guesses[guess] / sum(map(plain_probability, spellings))

    # The guesses are conditional on a word coming next, which scales them all alike.
    scale = ratio("am ", [" am", " Am", " AM"])
    assert 1 <= scale < 1.5
    assert ratio("don't ", [" don't", " don’t", " Don't"]) == pytest.approx(scale, rel=0.03)
