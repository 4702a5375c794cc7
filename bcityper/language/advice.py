"""A large model's guesses at the next word, as plain data, and the language model that heeds them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bcityper.errors import BcityperError
from bcityper.language.guesses import LONGEST_WORD, mixed, prefix_probabilities, split_word
from bcityper.language.lexicon import WeightedWords
from bcityper.language.model import LanguageModel

ADVICE_WEIGHT = 0.55
KEPT_ADVICE = 1000
CONTEXT_READ = 200  # characters; a large model is given no more


@dataclass(frozen=True)
class Advice:
    """What may follow `context`, which is the whole text so far, and empty or ending in a space.

    `guesses` are probabilities of events that exclude one another. "help " is that word; "hel", with no
    space, is some word that starts so and was not followed further.
    """

    context: str
    guesses: dict[str, float]

    def __post_init__(self) -> None:
        shares = self.guesses.values()
        if not all(share > 0 for share in shares) or sum(shares) > 1.01:
            raise ValueError("the guesses are not probabilities")

    def to_json(self) -> dict[str, Any]:
        return {"context": self.context, "guesses": self.guesses}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        try:
            return cls(values["context"], dict(values["guesses"]))
        except (KeyError, TypeError, ValueError) as error:
            raise BcityperError(f"The recorded advice of the language model is damaged: {error}.") from error


class AdvisedModel(LanguageModel):
    """`base`, mixed with advice wherever there is some. The same advice gives the same answers."""

    def __init__(self, base: LanguageModel) -> None:
        self.base = base
        self.symbols = base.symbols
        self._advice: dict[tuple[int, str], tuple[dict[str, float], WeightedWords]] = {}

    def advise(self, advice: Advice) -> None:
        """Changes the probabilities within the one word that follows `advice.context`."""
        guesses: dict[str, float] = {}
        for guess, share in advice.guesses.items():
            # Where there is an apostrophe to type, the typist may still leave it out.
            spellings = [one for one in (guess, guess.replace("'", "")) if not one.strip(self.symbols)]
            for spelling in spellings:
                guesses[spelling] = guesses.get(spelling, 0.0) + share / len(spellings)
        self._advice[_key(advice.context)] = guesses, WeightedWords.of(guesses, self.symbols)
        if len(self._advice) > KEPT_ADVICE:
            del self._advice[next(iter(self._advice))]

    def knows(self, word: str) -> bool:
        return self.base.knows(word)

    def chance_of_end(self, text: str) -> float:
        return self.base.chance_of_end(text)

    def probabilities(self, text: str) -> np.ndarray:
        base = self.base.probabilities(text)
        context, prefix = split_word(text)
        advice = self._advice.get(_key(context))
        if advice is None or len(prefix) > LONGEST_WORD or prefix.strip(self.symbols):
            return base
        guesses, words = advice
        foreseen = prefix_probabilities(self.base, context, prefix)
        # The base finishes the guesses that stop short, and takes all that the advice leaves out.
        unfinished = sum(guesses.get(prefix[:at], 0.0) / foreseen[at] for at in range(1, len(foreseen)))
        base_share = 1 + ADVICE_WEIGHT * (unfinished - words.total)
        return mixed(base, base_share * foreseen[-1], ADVICE_WEIGHT * words.next_weights(prefix))


def _key(context: str) -> tuple[int, str]:
    return len(context), context[-CONTEXT_READ:]
