"""Language models by name."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from bcityper.language.lexicon import Lexicon, running_sum
from bcityper.language.model import LanguageModel, Uniform
from bcityper.language.symbols import LETTERS, check_symbols
from bcityper.registry import Registry


class _WordFrequencies(LanguageModel):
    def __init__(self, symbols: str) -> None:
        from wordfreq import get_frequency_dict

        self.symbols = symbols
        common = list(get_frequency_dict("en", "small").items())
        known = {word + " ": share for word, share in common if set(word) <= set(symbols)}
        self._lexicon = Lexicon(sorted(known), symbols)
        self._running = running_sum([known[word] for word in self._lexicon.words])

    def probabilities(self, text: str) -> np.ndarray:
        weights = self._lexicon.next_weights(text[-30:].rpartition(" ")[2], self._running) + 1e-8
        return 0.99 * weights / weights.sum() + 0.01 / len(self.symbols)


LANGUAGE_MODELS: Registry[Callable[[str], LanguageModel]] = Registry(
    "language model", {"default": _WordFrequencies, "uniform": Uniform, "llm": _WordFrequencies}
)


@lru_cache(8)
def load_language_model(name: str | Path = "default", symbols: str | None = None) -> LanguageModel:
    """A registered model, over `symbols`."""
    return LANGUAGE_MODELS[str(name)](check_symbols(symbols or LETTERS))
