"""The default model: a word network, backed by word pairs, a large word list and English spelling."""

from typing import NamedTuple

import numpy as np

from bcityper.language.lexicon import WeightedWords
from bcityper.language.model_file import Arrays, unpack_lines
from bcityper.language.network import Prediction, WordNetwork
from bcityper.language.ngrams import Ngrams, NgramState
from bcityper.language.stepwise import WordFacts
from bcityper.language.symbols import LETTERS

LISTED_SHARE = 0.7  # of the words that the network does not know, those that the word list does
LEAST_UNKNOWN = 0.004  # a typist's names and terms are more often new than the corpora's


def word_facts(arrays: Arrays) -> WordFacts:
    contractions: dict[str, list[tuple[str, float]]] = {}
    for word, share in zip(unpack_lines(arrays["contractions"]), arrays["contraction_shares"], strict=True):
        stem, _, ending = word.partition("'")
        contractions.setdefault(stem, []).append((ending, float(share)))
    return WordFacts(frozenset(unpack_lines(arrays["familiar_words"])), contractions)


class English:
    def __init__(self, arrays: Arrays) -> None:
        self.spelling = Ngrams(arrays, LETTERS).start()
        shares = np.exp(arrays["rare_log_shares"].astype(float))
        self.rare = WeightedWords(unpack_lines(arrays["rare_words"]), shares / shares.sum(), LETTERS)
        self.pairs = WeightedWords(unpack_lines(arrays["pairs"]), arrays["pair_shares"], LETTERS)
        self.start = self.word_start(WordNetwork(arrays).start(), previous=" ")

    def word_start(self, prediction: Prediction, previous: str) -> WordState:
        unknown = prediction.unknown + LEAST_UNKNOWN
        word = _Word(self, prediction, previous, unknown * LISTED_SHARE)
        return WordState(word, "", None, self.spelling, unknown * (1 - LISTED_SHARE))


class _Word(NamedTuple):
    """What stays the same while a word is typed."""

    english: English
    prediction: Prediction
    previous: str  # the word before, with its space
    rare: float  # the probability of a word from the list of rare ones


class WordState:
    """Part of a word. Each source weighs in with all its words that start so, which is Bayes' rule."""

    __slots__ = ("_class", "_prefix", "_spelling", "_unlisted", "_word", "probabilities")

    def __init__(
        self,
        word: _Word,
        prefix: str,
        class_weights: np.ndarray | None,
        spelling: NgramState,
        unlisted: float,
    ) -> None:
        self._word, self._prefix, self._class, self._spelling = word, prefix, class_weights, spelling
        self._unlisted = unlisted  # the probability of a word in no list that starts with `prefix`
        weights = spelling.probabilities * unlisted
        weights += word.english.rare.next_weights(prefix) * word.rare
        weights += word.english.pairs.next_weights(word.previous + prefix)
        if class_weights is None:
            weights += word.prediction.first_letters()
        else:
            weights += word.prediction.next_letters(prefix, class_weights)
        self.probabilities = weights / weights.sum()

    def chance_of_end(self) -> float:
        return self._word.prediction.chance_of_end()

    def after(self, symbol: str) -> WordState:
        word, prefix = self._word, self._prefix + symbol
        if symbol == " ":
            return word.english.word_start(word.prediction.after(prefix), prefix) if self._prefix else self
        class_weights = word.prediction.class_weights(symbol) if self._class is None else self._class
        at = LETTERS.find(symbol)
        spelt = self._spelling.probabilities.item(at) if at >= 0 else 1.0
        unlisted = max(self._unlisted * spelt, 1e-100)  # a very long word must not reach zero
        return WordState(word, prefix, class_weights, self._spelling.after(symbol), unlisted)
