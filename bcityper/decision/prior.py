"""How likely each message is before any EEG."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bcityper.language.model import LanguageModel
from bcityper.language.symbols import SENTENCE_ENDS

Floats = NDArray[np.float64]

# The chance that the typist wants nothing more. Without it, silence would count against a finished message.
ENDS_AFTER_SENTENCE = 0.5
ENDS_WITHIN_WORD = 0.002

QUICK_PHRASE_PRIOR = 0.03
ALL_QUICK_PHRASES_PRIOR = 0.2
UNFORESEEN = 0.002  # shared by all symbols, so that no language model can put a text out of reach


class LanguagePrior:
    """The language model as it stands: every text goes on."""

    def __init__(self, language_model: LanguageModel) -> None:
        self.symbols = sorted(language_model.symbols)
        self._language_model = language_model
        self._order = np.array([language_model.symbols.index(symbol) for symbol in self.symbols])

    def after(self, text: str) -> Floats:
        """The probability that nothing follows `text`, and then that each of `symbols` does."""
        return np.append(0.0, self._next_symbol(text))

    def _next_symbol(self, text: str) -> Floats:
        return self._language_model.probabilities(text)[self._order]


class MessagePrior(LanguagePrior):
    """Messages that end somewhere, and that may start with one of the typist's quick phrases."""

    def __init__(self, language_model: LanguageModel, quick_phrases: Sequence[str] = ()) -> None:
        super().__init__(language_model)
        self._quick_phrases = sorted({phrase + " " * (" " in self.symbols) for phrase in quick_phrases})

    def after(self, text: str) -> Floats:
        ends = self._chance_of_end(text)
        shares = np.full(len(self.symbols) + 1, (1 - ends) * UNFORESEEN / len(self.symbols))
        shares[0] = ends
        shares[1:] += (1 - ends) * (1 - UNFORESEEN) * self._with_quick_phrases(text)
        return shares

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
        if text in self._quick_phrases or text.endswith(tuple(SENTENCE_ENDS)):
            return ENDS_AFTER_SENTENCE
        return self._language_model.chance_of_end(text) if text[-1:] in ("", " ") else ENDS_WITHIN_WORD
