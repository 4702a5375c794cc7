"""The posterior against Bayes' rule, worked out by listing every message of a tiny alphabet."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import LanguagePrior, MessagePrior
from bcityper.decision.stimulus import Stimulus
from bcityper.evidence.response import Response
from bcityper.language.model import LanguageModel
from bcityper.pace import Pace

SYMBOLS = "ba "  # not in sorted order
DEPTH = 5
RESPONSE = Response(d_prime=1.5, gains=(0.4, 0.7, 0.9, 1.0), mean_gain=0.8)


class Bigrams(LanguageModel):
    symbols = SYMBOLS

    def __init__(self, seed=0):
        self.table = np.random.default_rng(seed).dirichlet(np.ones(3), 4)

    def probabilities(self, text):
        return self.table[SYMBOLS.index(text[-1]) if text else 3]


def all_messages(prior):
    """Each message with its prior. Those of length DEPTH stand for all that start so."""
    messages, open_ends = {}, {"": 1.0}
    for _ in range(DEPTH):
        messages |= {text: weight * prior.after(text)[0] for text, weight in open_ends.items()}
        open_ends = {
            text + symbol: weight * share
            for text, weight in open_ends.items()
            for symbol, share in zip(prior.symbols, prior.after(text)[1:], strict=True)
        }
    return messages | open_ends


def likelihood(message, flashes):
    """From the Gaussian densities of the scores themselves, with a response that depends on the gap."""
    usual, last_target_s, log_likelihood = RESPONSE.d_prime * RESPONSE.mean_gain, -np.inf, 0.0
    for number, (stimulus, ratio) in enumerate(flashes):
        score, mean = ratio / usual + usual / 2, 0.0
        if stimulus.is_wanted(message):
            mean, last_target_s = RESPONSE.d_prime * RESPONSE.gain(0.2 * number - last_target_s), 0.2 * number
        log_likelihood -= (score - mean) ** 2 / 2 if ratio else 0.0
    return np.exp(log_likelihood)


texts = st.text(SYMBOLS, min_size=1, max_size=2)
stimuli = st.builds(Stimulus.deleting, texts) | st.builds(
    Stimulus.adding, st.just(""), st.text(SYMBOLS, min_size=1, max_size=4)
)
flashes = st.lists(st.tuples(stimuli, st.floats(-4, 4)), max_size=14)


def posterior_after(prior, flashes, away=0.0):
    posterior, inquiry = Posterior(prior, "", wrong=0.0, away=away), Inquiry("", Pace(), RESPONSE)
    for stimulus, ratio in flashes:
        posterior.span(stimulus)
        inquiry.add(stimulus)
        inquiry.answer(ratio, posterior)
    return posterior


def assert_is_bayes(posterior, prior, flashes, away=0.0):
    silence = likelihood("", [(Stimulus("", "", ""), ratio) for _, ratio in flashes])
    weights = {
        message: weight * ((1 - away) * likelihood(message, flashes) + away * silence)
        for message, weight in all_messages(prior).items()
    }
    total = sum(weights.values())
    for prefix in map("".join, [*product(SYMBOLS), *product(SYMBOLS, repeat=3)]):
        expected = sum(weight for message, weight in weights.items() if message.startswith(prefix)) / total
        assert posterior.of_prefix(prefix) == pytest.approx(expected, rel=1e-7, abs=1e-12)
    assert posterior.looking == pytest.approx(1 - away * silence / total)


@given(flashes, st.sampled_from([0.0, 0.3]))
def test_the_posterior_is_exact_for_words_deletions_lost_epochs_and_looking_away(flashes, away):
    prior = MessagePrior(Bigrams(), ["ab"])
    assert_is_bayes(posterior_after(prior, flashes, away), prior, flashes, away)


@given(flashes)
def test_a_new_prior_keeps_the_evidence(flashes):
    language_model = Bigrams()
    prior = MessagePrior(language_model)
    posterior = posterior_after(prior, flashes)
    posterior.change_prior("", lambda: setattr(language_model, "table", Bigrams(seed=1).table))
    assert_is_bayes(posterior, prior, flashes)


@given(flashes, texts)
def test_pruning_leaves_the_text_and_its_next_symbols_as_likely_as_they_were(flashes, text):
    posterior = posterior_after(MessagePrior(Bigrams()), flashes)
    before = [posterior.of_prefix(text[:end]) for end in range(3)]
    posterior.prune(text)
    assert [posterior.of_prefix(text[:end]) for end in range(3)] == pytest.approx(before)


def test_moving_the_root_down_and_back_keeps_the_text_and_the_total():
    posterior = Posterior(LanguagePrior(Bigrams()), "", wrong=0.0, away=0.0)
    before = posterior.of_prefix("ab ab")
    posterior.tree.narrow("ab a")
    assert (posterior.tree.root, posterior.of_prefix("ab ab")) == ("ab a", pytest.approx(before))
    assert posterior.of_prefix("") == pytest.approx(1)
    assert posterior.of_prefix("ab ab") == pytest.approx(before)
    assert posterior.of_prefix("b") > 0


def test_a_message_that_ends_is_not_ruled_out_by_silence_after_it():
    silence = [(Stimulus.adding("", "a " + symbol), -4.0) for symbol in SYMBOLS * 3]
    prior = MessagePrior(Bigrams())
    untouched = posterior_after(prior, []).of_prefix("a ")
    assert posterior_after(prior, silence).of_prefix("a ") > 0.1 * untouched
    assert posterior_after(LanguagePrior(Bigrams()), silence).of_prefix("a ") < 1e-4
