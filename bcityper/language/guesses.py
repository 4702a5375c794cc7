"""Mixes guesses at the present word into a base model's next symbol."""

import numpy as np

from bcityper.language.model import LanguageModel

LONGEST_WORD = 40
BASE_FLOOR = 0.01  # so that a guess, however good so far, never shuts out another ending


def split_word(text: str) -> tuple[str, str]:
    """The text before the present word, and what has been typed of that word."""
    start = text.rfind(" ") + 1
    return text[:start], text[start:]


def prefix_probabilities(base: LanguageModel, context: str, prefix: str) -> list[float]:
    """Element i is the probability that the first i symbols of `prefix` follow `context`."""
    found = [1.0]
    for at, symbol in enumerate(prefix):
        found.append(found[-1] * base.probabilities(context + prefix[:at]).item(base.symbols.index(symbol)))
    return found


def mixed(base: np.ndarray, base_weight: float, guessed: np.ndarray | float) -> np.ndarray:
    """Both weights are joint with the part of the word typed so far, so what foresaw it counts for more."""
    weights = base * base_weight + guessed
    return weights * ((1 - BASE_FLOOR) / weights.sum()) + BASE_FLOOR * base
