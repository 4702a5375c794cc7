"""Character n-grams with interpolated Kneser-Ney smoothing (Chen and Goodman, 1999), for any alphabet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate

import numpy as np

from bcityper.language.model import USUAL_CHANCE_OF_END
from bcityper.language.model_file import Arrays, pack_lines, unpack_lines
from bcityper.progress import Progress, no_progress

MAX_CONTEXTS = 500_000  # keeps a model under about 20 MB, and its loading under a second
CACHED_CONTEXTS = 20_000
DISCOUNTS = (0.0, 0.8, 1.3, 1.7)  # by count; the last serves all higher counts


def train_ngrams(
    texts: Iterable[str],
    symbols: str,
    order: int,
    progress: Progress = no_progress,
    limit: int = MAX_CONTEXTS,
) -> Arrays:
    """The arrays of an `Ngrams` of `order` symbols. Of its contexts, the `limit` most used are kept."""
    counts: Counter[str] = Counter()
    for text in texts:
        padded = " " * (order - 1) + text + " " * (" " in symbols)
        counts.update(padded[at : at + order] for at in range(len(padded) - order + 1))
    followers: dict[str, dict[str, int]] = defaultdict(dict)
    for done in range(1, order + 1):
        for gram, count in counts.items():
            followers[gram[:-1]][gram[-1]] = count
        counts = Counter(gram[1:] for gram in counts)  # a shorter gram counts once for each way into it
        progress(done, order)
    by_use = sorted(followers, key=lambda context: (-sum(followers[context].values()), len(context)))
    return _packed({context: followers[context] for context in sorted(by_use[:limit])}, symbols)


def _packed(followers: Mapping[str, Mapping[str, int]], symbols: str) -> Arrays:
    columns, shares = [], []
    for counts in followers.values():
        total = sum(counts.values())
        columns += [symbols.index(symbol) for symbol in counts]
        shares += [(count - DISCOUNTS[min(count, 3)]) / total for count in counts.values()]
    return {
        "ngram_contexts": pack_lines(followers),
        "ngram_starts": np.array([0, *accumulate(map(len, followers.values()))], np.uint32),
        "ngram_symbols": np.array(columns, np.uint8),
        "ngram_shares": np.array(shares, np.float32),
    }


class Ngrams:
    """Each context gives shares to the symbols seen after it, and the rest to the next shorter context."""

    def __init__(self, arrays: Arrays, symbols: str) -> None:
        contexts = unpack_lines(arrays["ngram_contexts"])
        self.reach = max(map(len, contexts))
        self._rows = dict(zip(contexts, range(len(contexts)), strict=True))
        self._starts = arrays["ngram_starts"]
        self._columns = arrays["ngram_symbols"]
        self._shares = arrays["ngram_shares"].astype(float)
        self._uniform = np.full(len(symbols), 1 / len(symbols))
        self.probabilities = lru_cache(CACHED_CONTEXTS)(self._interpolate)

    def start(self) -> NgramState:
        return NgramState(self, " " * self.reach)

    def _interpolate(self, context: str) -> np.ndarray:
        shorter = self.probabilities(context[1:]) if context else self._uniform
        row = self._rows.get(context)
        if row is None:
            return shorter
        seen = slice(self._starts.item(row), self._starts.item(row + 1))
        probabilities = shorter * max(1 - sum(self._shares[seen].tolist()), 1e-9)
        probabilities[self._columns[seen]] += self._shares[seen]
        return probabilities


class NgramState:
    __slots__ = ("_context", "_ngrams", "probabilities")

    def __init__(self, ngrams: Ngrams, context: str) -> None:
        self._ngrams, self._context = ngrams, context
        self.probabilities = ngrams.probabilities(context)

    def chance_of_end(self) -> float:
        return USUAL_CHANCE_OF_END

    def after(self, symbol: str) -> NgramState:
        return NgramState(self._ngrams, (self._context + symbol)[1:])
