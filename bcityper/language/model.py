"""What a language model is, and the simplest one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from bcityper.language.advice import Advice

FAMILIAR_BITS = 16
USUAL_CHANCE_OF_END = 0.15


class LanguageModel(ABC):
    """Says how likely each of `symbols` is to come next. The answer depends on the text alone."""

    symbols: str

    @abstractmethod
    def probabilities(self, text: str) -> np.ndarray:
        """One positive number for each symbol, summing to 1. The array may be shared: do not change it.

        `text` is the whole text so far, in `symbols`.
        """

    def next_symbol(self, text: str) -> dict[str, float]:
        """The same by symbol, for a text in any letter case."""
        return dict(zip(self.symbols, self.probabilities(text.lower()).tolist(), strict=True))

    def bits(self, continuation: str, after: str = "") -> float:
        """What it costs to type `continuation` after the text `after`."""
        return -sum(
            math.log2(self.probabilities(after + continuation[:at])[self.symbols.index(symbol)])
            for at, symbol in enumerate(continuation)
        )

    def chance_of_end(self, text: str) -> float:
        """The probability that the message is complete, for a `text` that is empty or ends in a space."""
        return USUAL_CHANCE_OF_END if text else 0.0

    def knows(self, word: str) -> bool:
        """Whether `word` is cheap to type without having been learnt from the typist."""
        return self.bits(word) < FAMILIAR_BITS

    def advise(self, advice: Advice) -> None:  # noqa: B027
        """Take a large model's advice into account. Only the `llm` model does."""


class Uniform(LanguageModel):
    """No knowledge of language: every symbol is as likely as any other."""

    def __init__(self, symbols: str) -> None:
        self.symbols = symbols
        self._probabilities = read_only(np.full(len(symbols), 1 / len(symbols)))

    def probabilities(self, text: str) -> np.ndarray:
        return self._probabilities


def bits_per_character(model: LanguageModel, phrases: Iterable[str]) -> float:
    """The mean cost of `phrases`, each typed from an empty text and followed by a space."""
    texts = [phrase + " " * (" " in model.symbols) for phrase in phrases]
    return sum(map(model.bits, texts)) / sum(map(len, texts))


def read_only(array: np.ndarray) -> np.ndarray:
    """Guards an array that a cache hands to many callers."""
    array.setflags(write=False)
    return array
