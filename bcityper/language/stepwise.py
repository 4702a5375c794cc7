"""Turns a reader of one symbol at a time into a language model that is quick, and hard to surprise."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from bcityper.language.model import LanguageModel, read_only

CACHED_TEXTS = 10_000
LEAST_CONTEXT = 48
CONTEXT_STRIDE = 128
END_LIMITS = (0.002, 0.85)  # any message may stop short, or go on to another sentence

# The chances that a code, or other text that follows no rule, starts or ends at the next symbol.
RANDOM_STARTS_BETWEEN_WORDS, RANDOM_ENDS_BETWEEN_WORDS = 0.005, 0.4
RANDOM_STARTS_IN_WORD, RANDOM_ENDS_IN_WORD = 0.001, 0.02


class State(Protocol):
    """What a model has made of a text. It never changes, since many continuations share it."""

    @property
    def probabilities(self) -> np.ndarray: ...

    def chance_of_end(self) -> float: ...

    def after(self, symbol: str) -> State:
        """The state one symbol later. The symbol may be outside the alphabet."""


class WordFacts(NamedTuple):
    """What a model knows of whole words."""

    familiar: frozenset[str]
    contractions: Mapping[str, list[tuple[str, float]]]  # "we": [("re", the share of "were" that is "we're")]


class _Step(NamedTuple):
    state: State
    random: float  # the probability that the next symbol is drawn uniformly
    probabilities: np.ndarray


class StepwiseModel(LanguageModel):
    """Reads the recent text from `start`, while weighing the hypothesis that the symbols are random.

    That hypothesis is a two-state hidden Markov model, so a random string costs only a few bits more than
    it does under a uniform prior, however sure the reader is of its language.
    """

    def __init__(self, symbols: str, start: State, words: WordFacts | None = None) -> None:
        self.symbols = symbols
        self.start = start
        self.words = words
        self._step = lru_cache(CACHED_TEXTS)(self._read)

    def probabilities(self, text: str) -> np.ndarray:
        return self._step(_recent(text)).probabilities

    def chance_of_end(self, text: str) -> float:
        if not text:
            return 0.0
        return min(max(self._step(_recent(text)).state.chance_of_end(), END_LIMITS[0]), END_LIMITS[1])

    def knows(self, word: str) -> bool:
        return word.replace("'", "") in self.words.familiar if self.words else super().knows(word)

    def _read(self, text: str) -> _Step:
        if not text:
            return self._mixed(self.start, RANDOM_STARTS_BETWEEN_WORDS)
        state, random, probabilities = self._step(text[:-1])
        symbol = text[-1]
        if (at := self.symbols.find(symbol)) >= 0:
            random /= len(self.symbols) * probabilities.item(at)
        if symbol == " ":
            random = random * (1 - RANDOM_ENDS_BETWEEN_WORDS) + RANDOM_STARTS_BETWEEN_WORDS
        else:
            random = random * (1 - RANDOM_ENDS_IN_WORD) + RANDOM_STARTS_IN_WORD
        return self._mixed(state.after(symbol), random)

    def _mixed(self, state: State, random: float) -> _Step:
        probabilities = state.probabilities * (1 - random)
        probabilities += random / len(self.symbols)
        return _Step(state, random, read_only(probabilities))


def _recent(text: str) -> str:
    """The end of `text`. Its start moves in strides, so that a longer text mostly extends a cached one."""
    start = (len(text) - LEAST_CONTEXT) // CONTEXT_STRIDE * CONTEXT_STRIDE
    if start <= 0:
        return text
    return text[text.find(" ", start, start + LEAST_CONTEXT // 2) + 1 or start :]
