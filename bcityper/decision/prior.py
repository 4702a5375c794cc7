"""How likely each message is before any EEG: the language model, and what it cannot be trusted to know."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bcityper.language.model import LanguageModel
from bcityper.language.symbols import SENTENCE_ENDS

Floats = NDArray[np.float64]

# Text slips in and out of being unusual, as names and codes are. In such a stretch all symbols are alike.
UNUSUAL_AT_START = 0.02
BECOMES_UNUSUAL = 0.005
STAYS_UNUSUAL = 0.9

# The chance that the typist wants nothing more. Without it, silence would count against a finished message.
ENDS_AFTER_SENTENCE = 0.5
ENDS_AFTER_WORD = 0.15
ENDS_WITHIN_WORD = 0.002

QUICK_PHRASE_PRIOR = 0.03
ALL_QUICK_PHRASES_PRIOR = 0.2


@dataclass(frozen=True)
class Branching:
    """What follows a text. The first entry is "nothing"; the others are the symbols, in sorted order."""

    shares: Floats
    unusual: Floats  # the chance, after each, that the next symbol is part of something unusual


class LanguagePrior:
    """The language model as it stands: every text goes on, and nothing is unusual."""

    def __init__(self, language_model: LanguageModel) -> None:
        self.symbols = sorted(language_model.symbols)
        self._language_model = language_model
        self._order = np.array([language_model.symbols.index(symbol) for symbol in self.symbols])

    def after(self, text: str, unusual: float) -> Branching:
        shares = np.append(0.0, self._next_symbol(text))
        return Branching(shares, np.zeros(len(shares)))

    def _next_symbol(self, text: str) -> Floats:
        return self._language_model.probabilities(text)[self._order]


class MessagePrior(LanguagePrior):
    """The language model, hedged so that any text can be typed, with quick phrases and with an end."""

    def __init__(self, language_model: LanguageModel, quick_phrases: Sequence[str] = ()) -> None:
        super().__init__(language_model)
        self._quick_phrases = {phrase + " " * (" " in self.symbols) for phrase in quick_phrases}

    def after(self, text: str, unusual: float) -> Branching:
        as_unusual = unusual / len(self.symbols)
        symbols = (1 - unusual) * self._with_quick_phrases(text) + as_unusual
        ends = self._chance_of_end(text)
        next_unusual = BECOMES_UNUSUAL + (STAYS_UNUSUAL - BECOMES_UNUSUAL) * as_unusual / symbols
        return Branching(
            np.concatenate([[ends], (1 - ends) * symbols]), np.concatenate([[unusual], next_unusual])
        )

    def _with_quick_phrases(self, text: str) -> Floats:
        next_symbol = self._next_symbol(text)
        begun = [phrase for phrase in self._quick_phrases if phrase.startswith(text) and phrase != text]
        if not begun:
            return next_symbol
        each = min(QUICK_PHRASE_PRIOR, ALL_QUICK_PHRASES_PRIOR / len(self._quick_phrases))
        weights = next_symbol * 2 ** -self._language_model.bits(text)
        for phrase in begun:
            weights[self.symbols.index(phrase[len(text)])] += each
        return weights / weights.sum()

    def _chance_of_end(self, text: str) -> float:
        if not text:
            return 0.0
        if text in self._quick_phrases or text[-2:].rstrip().endswith(tuple(SENTENCE_ENDS)):
            return ENDS_AFTER_SENTENCE
        return ENDS_AFTER_WORD if text.endswith(" ") else ENDS_WITHIN_WORD
