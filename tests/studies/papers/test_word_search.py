"""The best-arm studies, against the authors' figure and independent simulations."""

import numpy as np
import pytest

from bcityper.studies.papers.best_arm.contenders import CONTENDERS, WORDS, Race
from bcityper.studies.papers.best_arm.search import Rewards, Search, accuracies, without_language
from bcityper.studies.papers.best_arm.synthetic import CyclicLanguage, type_confidently, type_within_budgets


def search(name):
    return Search(CONTENDERS[name], Rewards.gaussian(2.0), np.random.default_rng(0))


def sentences(strength, count):
    language = CyclicLanguage(10, np.full(count, strength))
    return language, language.sentences(np.random.default_rng(1))


@pytest.mark.parametrize(
    ("name", "per_sentence"), [("Random", 1650), ("BR", 1300), ("VTTS", 800), ("Exact-uniform", 228)]
)
def test_flashes_for_ten_words_are_near_the_known_values(name, per_sentence):
    priors, targets = without_language(1000, 10, np.random.default_rng(1))
    typed, flashes = search(name).until_confident(priors, targets)
    assert WORDS * flashes.mean() == pytest.approx(per_sentence, rel=0.1)
    assert np.mean(typed == targets) > 0.99


def test_beta_bernoulli_sampling_spends_most_flashes_on_the_target():
    rng, contender = np.random.default_rng(0), CONTENDERS["BBTS"]
    belief = contender.belief.start(np.full((200, 10), 0.1), 2.0)
    for _ in range(80):
        arms = contender.choose(belief, rng)
        belief = belief.observe(arms, rng.normal(2.0 * (arms == 3)))
    assert belief.pulls[:, 3].mean() > 40
    assert contender.stops(belief).mean() > 0.95


def test_an_outrun_arm_never_rejoins_the_race():
    race = Race.start(np.full((1, 3), 1 / 3), 2.0)
    for arm, reward in [(0, 9.0), (1, 0.0), (2, 9.0), (0, -30.0), (2, -30.0)]:
        race = race.observe(np.array([arm]), np.array([reward]))
    assert not race.racing[0, 1]


def test_sentences_follow_their_language():
    language, words = sentences(0.6, 1000)
    steps = np.bincount((np.diff(words, axis=0) % 10).ravel()) / (WORDS * 1000)
    assert steps == pytest.approx(language.prior(np.zeros(1000, dtype=int))[0], abs=0.01)
    assert steps[1] == pytest.approx(0.6, abs=0.01)


def test_a_certain_language_brings_the_flashes_down_to_the_papers_150():
    is_right, flashes = type_confidently(search("STTS-Oracle"), *sentences(1.0, 40))
    assert is_right.mean() > 0.99
    assert flashes.sum(axis=1).mean() == pytest.approx(150, rel=0.2)


def test_on_a_small_budget_mistakes_mislead_the_prior_unless_an_oracle_corrects_them():
    typed, told = (type_within_budgets(search(name), *sentences(0.8, 60)) for name in ("STTS", "STTS-Oracle"))
    # The authors' figure, at five flashes: 0.56 and 0.84.
    assert typed[..., 0].mean() == pytest.approx(0.56, abs=0.1)
    assert told[..., 0].mean() == pytest.approx(0.84, abs=0.05)
    assert typed[..., -1].mean() > 0.99


def test_one_wrong_word_spoils_a_sentence():
    outcome = accuracies(np.array([[True, True, True, False], [True] * 4]))
    assert outcome == {"sentence_accuracy": 0.5, "word_accuracy": 0.875}
