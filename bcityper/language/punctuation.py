"""Widens a model of letters to digits, apostrophes and punctuation, which are rare until they are used."""

import string
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bcityper.language.stepwise import State, StepwiseModel
from bcityper.language.symbols import PUNCTUATION, SENTENCE_ENDS

MARK_SHARES = {".": 0.45, ",": 0.2, "?": 0.27, "!": 0.08}
DIGIT_SHARES = dict(
    zip(string.digits, [0.13, 0.22, 0.15, 0.1, 0.08, 0.1, 0.06, 0.05, 0.05, 0.06], strict=True)
)
END_AFTER_SENTENCE = 0.7
POSSESSIVE = 0.005  # an apostrophe, as a share of any word's end
FOREIGN = 0.002  # all the symbols that nothing here is known about


class Habits(NamedTuple):
    """A typist who has used one kind of symbol in the recent text is likely to use it again."""

    mark: float = 0.03  # punctuation, as a share of a word's end
    number: float = 0.004  # a digit at a word's start
    apostrophe: float = 0.4  # writing "don't" rather than "dont"

    def after(self, symbol: str) -> Habits:
        if symbol in PUNCTUATION:
            return self._replace(mark=0.18)
        if symbol in string.digits:
            return self._replace(number=0.05)
        return self._replace(apostrophe=0.9) if symbol == "'" else self


class WiderAlphabet:
    """Maps between a model's own `letters` and the `symbols` on offer, which may also leave letters out."""

    def __init__(self, model: StepwiseModel, symbols: str) -> None:
        letters = model.symbols
        self.first, self.letters, self.symbols = model.start, letters, symbols
        self.contractions = model.words.contractions if model.words and "'" in symbols else {}
        self.selection = np.array([[float(symbol == letter) for letter in letters] for symbol in symbols])
        self.space = self.shares({" ": 1})
        self.marks = self._added(MARK_SHARES)
        self.digits = self._added(DIGIT_SHARES)
        self.apostrophe = self._added({"'": 1})
        foreign = set(symbols) - set(letters + PUNCTUATION + string.digits + "'")
        self.foreign = self._added({symbol: FOREIGN / len(foreign) for symbol in foreign})
        self.word_end = self.marks.sum() * -self.space + self.marks

    def start(self) -> WiderState:
        return WiderState(self, self.first, "", Habits())

    def shares(self, by_symbol: Mapping[str, float]) -> np.ndarray:
        return np.array([by_symbol.get(symbol, 0.0) for symbol in self.symbols], float)

    def _added(self, by_symbol: Mapping[str, float]) -> np.ndarray:
        return self.shares(
            {symbol: share for symbol, share in by_symbol.items() if symbol not in self.letters}
        )


class WiderState:
    __slots__ = ("_alphabet", "_habits", "_inner", "_word", "probabilities")

    def __init__(self, alphabet: WiderAlphabet, inner: State, word: str, habits: Habits) -> None:
        self._alphabet, self._inner, self._habits = alphabet, inner, habits
        self._word = word  # all since the last space
        weights = self._weights(alphabet.selection @ inner.probabilities) + alphabet.foreign
        self.probabilities = weights / weights.sum()

    def chance_of_end(self) -> float:
        return END_AFTER_SENTENCE if self._inner is self._alphabet.first else self._inner.chance_of_end()

    def after(self, symbol: str) -> WiderState:
        alphabet, inner, habits = self._alphabet, self._inner, self._habits
        if (
            symbol == " "
            and self._word.endswith(tuple(PUNCTUATION))
            and self._word[-1] not in alphabet.letters
        ):
            pass  # the mark has ended the word already
        elif symbol in alphabet.letters:
            inner = inner.after(symbol)
        else:
            habits = habits.after(symbol)
            if symbol in SENTENCE_ENDS:
                inner = alphabet.first
            elif symbol != "'":
                inner = inner.after(" " if symbol in PUNCTUATION else symbol)
        return WiderState(alphabet, inner, "" if symbol == " " else self._word + symbol, habits)

    def _weights(self, letters: np.ndarray) -> np.ndarray:
        alphabet, habits, last = self._alphabet, self._habits, self._word[-1:]
        if not last:
            return letters + habits.number * alphabet.digits
        if last in alphabet.letters:
            return self._within_word(letters)
        if last in string.digits:
            return 0.45 * alphabet.digits + 0.37 * alphabet.space + 0.1 * alphabet.marks + 0.08 * letters
        if last in PUNCTUATION:
            decimals = 1.0 if self._word[-2:-1].isdigit() else 0.002
            return alphabet.space + 0.03 * (alphabet.marks + letters) + decimals * alphabet.digits
        if last == "'":
            endings = self._contraction_endings(self._word[:-1])
            return alphabet.shares(endings) + POSSESSIVE * (
                alphabet.shares({"s": 1, " ": 0.1}) + 0.2 * letters
            )
        return letters + 0.2 * alphabet.space + 0.02 * (alphabet.marks + alphabet.digits)

    def _within_word(self, letters: np.ndarray) -> np.ndarray:
        alphabet, habits = self._alphabet, self._habits
        ends = float(letters @ alphabet.space)
        weights = (
            letters + (ends * habits.mark) * alphabet.word_end + (ends * POSSESSIVE) * alphabet.apostrophe
        )
        if self._word in alphabet.contractions:
            moved = habits.apostrophe * alphabet.shares(self._contraction_endings(self._word))
            weights += moved.sum() * alphabet.apostrophe - moved
        return weights

    def _contraction_endings(self, stem: str) -> dict[str, float]:
        """By the letter after the apostrophe, the probability that the word is a contraction of `stem`."""
        endings: dict[str, float] = {}
        for ending, probability in self._alphabet.contractions.get(stem, ()):
            state = self._inner
            for letter in ending:
                probability *= state.probabilities.item(self._alphabet.letters.index(letter))
                state = state.after(letter)
            probability *= state.probabilities.item(self._alphabet.letters.index(" "))
            endings[ending[0]] = endings.get(ending[0], 0.0) + probability
        return endings
