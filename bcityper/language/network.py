"""The default model's word predictor: a small LSTM, run with numpy.

Its first softmax holds the common words, a class for the other words of each initial, and "unknown". A second
softmax picks a word within its class, and is only worked out once that initial is typed.

Products use `vecdot`: `@` would wake BLAS's threads, which spin between flashes and stall on a busy computer.
"""

import math
import string
from functools import cached_property, lru_cache

import numpy as np

from bcityper.language.lexicon import Lexicon, running_sum
from bcityper.language.model_file import Arrays, unpack_lines
from bcityper.language.symbols import LETTERS

CACHED_WORDS = 2000


class WordNetwork:
    def __init__(self, arrays: Arrays) -> None:
        self.common = Lexicon(unpack_lines(arrays["common_words"]), LETTERS)
        self.other = Lexicon(unpack_lines(arrays["other_words"]), LETTERS)
        self.classes = {initial: self.other.span(initial) for initial in string.ascii_lowercase}
        self.weights = {
            name.removeprefix("network_"): array.astype(np.float32)
            for name, array in arrays.items()
            if name.startswith("network_")
        }
        self.input_gates = lru_cache(CACHED_WORDS)(self._input_gates)

    def start(self) -> Prediction:
        """The prediction of a sentence's first word."""
        gates = self.layer("input", self.weights["input_shift"][-1])
        return self.step(gates, np.zeros(len(gates) // 4, np.float32))

    def step(self, gates: np.ndarray, cell: np.ndarray) -> Prediction:
        gates = gates.reshape(4, -1)
        admit, keep, _, show = 0.5 + 0.5 * np.tanh(0.5 * gates)  # the logistic function, without overflow
        cell = keep * cell + admit * np.tanh(gates[2])
        hidden = show * np.tanh(cell)
        return Prediction(self, hidden, cell, _softmax(self.layer("first", self.layer("project", hidden))))

    def _input_gates(self, word: str) -> np.ndarray:
        shifts, common_count = self.weights["input_shift"], len(self.common.words)
        if (number := self.common.find(word)) is not None:
            vector = shifts[number]
        elif (number := self.other.find(word)) is not None:
            vector = self.weights["vectors"][number] + shifts[common_count + LETTERS.index(word[0])]
        else:
            vector = shifts[-2]
        return self.layer("input", vector)

    def layer(self, name: str, vector: np.ndarray) -> np.ndarray:
        return np.vecdot(self.weights[name], vector) + self.weights[name + "_bias"]


class Prediction:
    """How likely each word is to come next."""

    def __init__(self, network: WordNetwork, hidden: np.ndarray, cell: np.ndarray, first: np.ndarray) -> None:
        self._network, self._hidden, self._cell = network, hidden, cell
        common_count = len(network.common.words)
        self.unknown = first.item(-1)
        self._common = running_sum(first[:common_count])
        self._initials = first[common_count:].astype(float)
        self._initials[-1] = 0  # the place of "unknown" is that of the space in LETTERS

    def after(self, word: str) -> Prediction:
        """The prediction that follows `word`, which ends with its space."""
        return self._network.step(self._network.input_gates(word) + self._recurrent_gates, self._cell)

    def chance_of_end(self) -> float:
        """The probability that the message is complete."""
        return 0.5 + 0.5 * math.tanh(0.5 * self._network.layer("end", self._hidden).item())

    def class_weights(self, initial: str) -> np.ndarray:
        """The running sum of the probabilities of the other words that start with `initial`."""
        if initial not in self._network.classes:
            return np.zeros(1)
        words, weights = slice(*self._network.classes[initial]), self._network.weights
        within = _softmax(np.vecdot(weights["vectors"][words], self._query) + weights["vectors_bias"][words])
        return running_sum(within * self._initials.item(LETTERS.index(initial)))

    def first_letters(self) -> np.ndarray:
        return self._initials + self._network.common.next_weights("", self._common)

    def next_letters(self, prefix: str, class_weights: np.ndarray) -> np.ndarray | float:
        """For each symbol, the probability of a known word that continues `prefix` with it."""
        network = self._network
        first, _ = network.classes.get(prefix[0], (0, 0))
        common = network.common.next_weights(prefix, self._common)
        return common + network.other.next_weights(prefix, class_weights, first)

    @cached_property
    def _query(self) -> np.ndarray:
        return self._network.layer("second", self._hidden)

    @cached_property
    def _recurrent_gates(self) -> np.ndarray:
        return np.vecdot(self._network.weights["recurrent"], self._hidden)


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()
