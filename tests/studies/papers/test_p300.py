import sys

import numpy as np
import pytest

from bcityper.errors import BcityperError
from bcityper.studies.papers.best_arm import sentences
from bcityper.studies.papers.best_arm.contenders import WORDS
from bcityper.studies.papers.best_arm.eeg_simulator import EegSimulator
from bcityper.studies.papers.best_arm.p300 import type_sentences
from bcityper.studies.papers.output import as_json, save
from bcityper.studies.papers.study import Options


def test_simulated_eeg_has_the_described_noise_and_responses():
    rng, simulator = np.random.default_rng(0), EegSimulator(2.5)
    targets, others = (simulator.epochs(np.full(6000, label), rng) for label in (True, False))
    noise = targets - targets.mean(axis=0)
    assert noise.shape[1] == 16
    assert noise.var() == pytest.approx(2.5, rel=0.03)
    assert np.mean(noise[..., 1:] * noise[..., :-1]) / noise.var() == pytest.approx(0.9, abs=0.01)
    neighbours = [np.mean(noise[:, 0] * noise[:, electrode]) / noise.var() for electrode in (1, 2)]
    assert neighbours == pytest.approx(np.exp([-1 / 2, -4 / 2]), abs=0.03)
    assert targets.mean(axis=(0, 1)).max() / others.mean(axis=(0, 1)).max() == pytest.approx(5, rel=0.15)


def test_rewards_are_in_standard_units():
    rng = np.random.default_rng(0)
    rewards = EegSimulator(1.0).rewards(rng)
    others, targets = (rewards.draw(np.full(5000, label), rng) for label in (False, True))
    assert rewards.gap > 1
    assert [others.mean(), others.std(), targets.mean()] == pytest.approx([0, 1, rewards.gap], abs=0.15)


def test_a_word_that_is_not_offered_takes_the_last_place():
    assert sentences.place("pie", ["pizza", "pie", "rice"]) == (1, True)
    assert sentences.place("haggis", ["pizza", "pie", "rice"]) == (2, False)


@pytest.mark.slow
def test_a_good_prior_saves_flashes_on_simulated_eeg(tmp_path):
    shape = (3, WORDS)
    priors = np.broadcast_to([0.94, 0.02, 0.02, 0.02], (*shape, 4))
    written = sentences.Sentences(("",) * 3, priors, np.zeros(shape, dtype=int), np.ones(shape, dtype=bool))
    result = type_sentences({1: written}, Options(3))
    flashes = result.summary.pivot(index="noise", columns="contender", values="flashes")
    assert (flashes["STTS"] < flashes["VTTS"]).all()
    assert (flashes.loc[2.5] > flashes.loc[1.0]).all()
    assert all(path.stat().st_size for path in save(result, as_json(result), tmp_path, "p300"))


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(BcityperError, match="uv pip install torch"):
        sentences._loaded.__wrapped__(sentences.PRIOR_MODEL)


@pytest.mark.llm
def test_gpt2_predicts_each_word_from_the_words_before_it_alone():
    prompt = "He is the President of the"
    priors, targets, is_offered = sentences.predictions(prompt, " United States, Xqzzy")
    assert targets.tolist() == [0, 0, 99]
    assert is_offered.tolist() == [True, True, False]
    assert priors.sum(axis=1) == pytest.approx(1)
    assert priors[0] == pytest.approx(sentences.predictions(prompt, " club")[0][0], abs=1e-4)


@pytest.mark.llm
def test_the_same_seed_writes_the_same_twenty_word_sentences():
    first, again = (sentences.sentences_for(sentences.PROMPTS[0], 2, seed=3) for _ in range(2))
    assert first.priors.shape == (2, 20, 100)
    assert first.texts == again.texts
    assert first.texts[0] != first.texts[1]
