"""Learns a typist's own names, phrases and habits on top of any language model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from bcityper.language.guesses import LONGEST_WORD, mixed, prefix_probabilities, split_word
from bcityper.language.lexicon import WeightedWords
from bcityper.language.model import LanguageModel
from bcityper.language.symbols import PUNCTUATION, plain, typable

if TYPE_CHECKING:
    from bcityper.language.advice import Advice

# The most that what followed the last 3, 2 and 1 words before may take from the base model.
PHRASE_WEIGHTS = {3: 0.9, 2: 0.6, 1: 0.3}
USED_WORDS_WEIGHT = 0.03
NEW_WORDS_WEIGHT = 0.04  # words that the base does not know well: these are the costly ones
RECENT_MESSAGES = 10
CACHED_CONTEXTS = 500

_START = "\n"  # stands before a message's first word
_CAPITAL_IN_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_a-z][^\W\d_A-Z]+")


class PersonalModel(LanguageModel):
    """`base`, mixed with what it learns from `texts`, oldest first. Each line of a text is a message."""

    def __init__(self, base: LanguageModel, texts: Iterable[str] = ()) -> None:
        self.base = base
        self.symbols = base.symbols
        self.names: set[str] = set()  # for `capitalise`: the words that were written with a capital
        self._messages = 0
        self._uses: Counter[str] = Counter()
        self._last_use: dict[str, int] = {}
        self._followers: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
        self._base_knows = cache(base.knows)
        self._guesses = lru_cache(CACHED_CONTEXTS)(self._guess)
        self.learn("\n".join(texts))

    def learn(self, text: str) -> None:
        for line in text.splitlines():
            if words := typable(line, self.symbols).split():
                self._count(words)
        capitals = {plain(word) for word in set(_CAPITAL_IN_SENTENCE.findall(text)) if word.istitle()}
        self.names |= {word for word in capitals if word in self._uses and not self._base_knows(word)}
        self._vocabulary = WeightedWords.of(self._word_weights(), self.symbols)
        self._guesses.cache_clear()

    def learnt_words(self) -> dict[str, int]:
        """The words that the base does not know well, with how often each was used; the most used first."""
        return {word: uses for word, uses in self._uses.most_common() if not self._base_knows(word)}

    def advise(self, advice: Advice) -> None:
        self.base.advise(advice)

    def chance_of_end(self, text: str) -> float:
        return self.base.chance_of_end(text)

    def probabilities(self, text: str) -> np.ndarray:
        base = self.base.probabilities(text)
        context, prefix = split_word(text)
        phrases, rest = self._guesses(_last_words(context))
        guessed = rest * self._vocabulary.next_weights(prefix)
        for weight, followers in phrases:
            guessed = guessed + weight * followers.next_weights(prefix)
        if isinstance(guessed, float):
            return base
        foreseen = prefix_probabilities(self.base, context, prefix)[-1]
        return mixed(base, rest * (1 - self._vocabulary.total) * foreseen, guessed)

    def _count(self, words: list[str]) -> None:
        self._messages += 1
        before: tuple[str, ...] = (_START,)
        for word in words:
            bare = word.strip(PUNCTUATION)
            if bare and len(word) <= LONGEST_WORD:
                self._uses[bare] += 1
                self._last_use[bare] = self._messages
                for start in range(len(before)):
                    counts = self._followers[before[start:]]
                    counts[word] = counts.get(word, 0) + 1
            before = (*before[1 - len(PHRASE_WEIGHTS) :], bare)

    def _word_weights(self) -> dict[str, float]:
        """The probability of each used word in any context, by the symbol that ends it."""
        new = {
            word: (uses - 0.5) * (self._messages - self._last_use[word] + RECENT_MESSAGES) ** -1.5
            for word, uses in self.learnt_words().items()
        }
        used_scale = USED_WORDS_WEIGHT / (self._uses.total() + 100)
        new_scale = NEW_WORDS_WEIGHT / sum(new.values()) if new else 0.0
        marks = [mark for mark in PUNCTUATION if mark in self.symbols]
        weights = {word + self._space: uses * used_scale for word, uses in self._uses.items()}
        for word, weight in new.items():
            weights[word + self._space] += weight * new_scale
            weights |= {word + mark: 0.05 * weight * new_scale for mark in marks}
        return weights

    def _guess(self, before: tuple[str, ...]) -> tuple[list[tuple[float, WeightedWords]], float]:
        """What followed each ending of `before`, with its weight; and the weight left for other words."""
        phrases, rest = [], 1.0
        for start in range(len(before)):
            if counts := self._followers.get(before[start:]):
                total = sum(counts.values())
                repeats = (total - len(counts) + 1) / (total + 2)  # how often a follower was not a new one
                weight = rest * PHRASE_WEIGHTS[len(before) - start] * repeats
                words = {word + self._space: count for word, count in counts.items()}
                phrases.append((weight / total, WeightedWords.of(words, self.symbols)))
                rest -= weight
        return phrases, rest

    @property
    def _space(self) -> str:
        return " " * (" " in self.symbols)


def _last_words(context: str) -> tuple[str, ...]:
    count = len(PHRASE_WEIGHTS)
    words = context[-count * LONGEST_WORD :].rsplit(maxsplit=count)[-count:]
    return (_START, *[word.strip(PUNCTUATION) for word in words])[-count:]
