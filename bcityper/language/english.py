"""The default model: a word network, backed by a large word list and by the rules of English spelling."""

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
        self.start = self.word_start(WordNetwork(arrays).start())

    def word_start(self, prediction: Prediction) -> "WordState":
        unknown = prediction.unknown + LEAST_UNKNOWN
        return WordState(self, prediction, "", None, self.spelling, unknown * (1 - LISTED_SHARE))


class WordState:
    """Part of a word. Each source weighs in with all its words that start so, which is Bayes' rule."""

    __slots__ = ("_class", "_english", "_prediction", "_prefix", "_spelling", "_unlisted", "probabilities")

    def __init__(
        self,
        english: English,
        prediction: Prediction,
        prefix: str,
        class_weights: np.ndarray | None,
        spelling: NgramState,
        unlisted: float,
    ) -> None:
        self._english, self._prediction, self._prefix, self._class = (
            english,
            prediction,
            prefix,
            class_weights,
        )
        self._spelling = spelling
        self._unlisted = unlisted  # the probability of a word in no list that starts with `prefix`
        weights = spelling.probabilities * unlisted
        weights += english.rare.next_weights(prefix) * ((prediction.unknown + LEAST_UNKNOWN) * LISTED_SHARE)
        if class_weights is None:
            weights += prediction.first_letters()
        else:
            weights += prediction.next_letters(prefix, class_weights)
        self.probabilities = weights / weights.sum()

    def after(self, symbol: str) -> "WordState":
        prediction, prefix = self._prediction, self._prefix + symbol
        if symbol == " ":
            return self._english.word_start(prediction.after(prefix)) if self._prefix else self
        class_weights = prediction.class_weights(symbol) if self._class is None else self._class
        at = LETTERS.find(symbol)
        unlisted = max(self._unlisted * self._spelling.probabilities.item(at), 1e-100)
        return WordState(
            self._english, prediction, prefix, class_weights, self._spelling.after(symbol), unlisted
        )
