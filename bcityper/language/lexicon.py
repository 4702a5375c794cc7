"""A sorted word list, which turns weights of words into weights of next symbols."""

from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from typing import Self

import numpy as np

CACHED_PREFIXES = 10_000


class Lexicon:
    """Words that share a prefix are neighbours, so their total weight is a difference of running sums."""

    def __init__(self, words: list[str], symbols: str) -> None:
        # Sorted; a complete word ends with its space. The garbage collector need not walk a tuple of them.
        self.words = tuple(words)
        self._index = {symbol: at for at, symbol in enumerate(symbols)}
        self._spans = lru_cache(CACHED_PREFIXES)(self._find_spans)

    def span(self, prefix: str) -> tuple[int, int]:
        """Where the words that start with `prefix` begin and end."""
        return bisect_left(self.words, prefix), bisect_left(self.words, prefix + "\U0010ffff")

    def find(self, word: str) -> int | None:
        at = bisect_left(self.words, word)
        return at if at < len(self.words) and self.words[at] == word else None

    def next_weights(self, prefix: str, running: np.ndarray, first: int = 0) -> np.ndarray | float:
        """For each symbol, the weight of the words that continue `prefix` with it; 0 if there are none.

        `running` is `running_sum` of the words' weights, from word number `first` on.
        """
        spans = self._spans(prefix)
        if spans is None:
            return 0.0
        sums = running.take(spans - first, mode="clip")
        return sums[1] - sums[0]

    def _find_spans(self, prefix: str) -> np.ndarray | None:
        start, last = self.span(prefix)
        start += start < last and self.words[start] == prefix
        if start == last:
            return None
        spans = np.zeros((2, len(self._index)), np.intp)
        while start < last:
            symbol = self.words[start][len(prefix)]
            end = bisect_left(self.words, prefix + chr(ord(symbol) + 1), start, last)
            column = self._index[symbol]
            spans[0, column], spans[1, column] = start, end
            start = end
        return spans


def running_sum(weights: np.ndarray | list[float]) -> np.ndarray:
    """Element i is the sum of the first i weights."""
    running = np.zeros(len(weights) + 1)
    running[1:] = weights
    return running.cumsum(out=running)


class WeightedWords:
    """Words whose weights never change."""

    def __init__(self, words: list[str], weights: np.ndarray | list[float], symbols: str) -> None:
        self._lexicon = Lexicon(words, symbols)
        self._running = running_sum(weights)
        self.total = float(self._running[-1])

    @classmethod
    def of(cls, weights: Mapping[str, float], symbols: str) -> Self:
        words = sorted(weights)
        return cls(words, [weights[word] for word in words], symbols)

    def next_weights(self, prefix: str) -> np.ndarray | float:
        return self._lexicon.next_weights(prefix, self._running)
