"""A typing protocol: all that decides what is flashed and when the text changes."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from bcityper.decision.policies import QUERY_POLICIES
from bcityper.decision.prior import LanguagePrior, MessagePrior
from bcityper.decision.stopping import STOPPING_RULES
from bcityper.errors import BcityperError
from bcityper.language.model import LanguageModel
from bcityper.language.symbols import LETTERS, check_symbols, normalise_phrase
from bcityper.pace import CHARACTERS_PER_FLASH, Pace
from bcityper.settings import Settings, load_settings


class Stopping(Settings):
    rule: Annotated[str, AfterValidator(STOPPING_RULES.canonical)] = "confidence"
    threshold: float = Field(0.7, ge=0.5, lt=1.0)
    max_inquiries: int | None = Field(None, ge=1)  # then the likeliest symbol is typed, however unsure


class TypingProtocol(Settings):
    """The defaults are those of `copy`. docs/speller.md describes each key."""

    symbols: Annotated[str, AfterValidator(check_symbols)] = LETTERS
    language_model: str = "default"
    calibration: str = "standard"
    pace: Pace = Pace()

    query: Annotated[str, AfterValidator(QUERY_POLICIES.canonical)] = "informative"
    inquiry_length: int = Field(30, ge=2, le=100)  # the most flashes between two pauses
    longest_stimulus: int = Field(CHARACTERS_PER_FLASH, ge=1, le=40)  # in characters
    stopping: Stopping = Stopping()

    keep_evidence: bool = True  # False starts afresh after every selection
    backspace_prior: float = Field(0.035, gt=0.0, lt=0.5)  # that a text with no evidence behind it is wrong
    max_ratio: float = Field(1000.0, gt=1.0, le=1e12)  # the most that one flash can count, for or against

    commands: bool = False  # speak, delete word, clear, rest and help; and resting when nobody looks
    quick_phrases: tuple[Annotated[str, Field(max_length=200)], ...] = Field((), max_length=100)
    rest_flash_s: float = Field(0.4, ge=0.1, le=2.0)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for phrase in self.quick_phrases:
            try:
                normalise_phrase(phrase, self.symbols)
            except BcityperError as error:
                raise ValueError(f"quick phrase {phrase!r}: {error}") from error
        if (self.commands or self.quick_phrases) and not self.keep_evidence:
            raise ValueError("commands and quick phrases need 'keep_evidence: true'.")
        return self

    @property
    def reach(self) -> int:
        """The longest stimulus that can pay. Without memory, only evidence on the next symbol is of use."""
        return self.longest_stimulus if self.keep_evidence else 1

    def prior(self, language_model: LanguageModel) -> LanguagePrior:
        if set(language_model.symbols) != set(self.symbols):
            raise BcityperError(f"The language model must have the protocol's symbols: {self.symbols!r}.")
        if not self.keep_evidence:
            return LanguagePrior(language_model)
        return MessagePrior(language_model, [normalise_phrase(p, self.symbols) for p in self.quick_phrases])

    def require_typable(self, text: str) -> None:
        if outside := sorted(set(text) - set(self.symbols)):
            raise BcityperError(f"The text has {outside[0]!r}. Use only these symbols: {self.symbols!r}.")


def load_protocol(name: str | Path | TypingProtocol) -> TypingProtocol:
    """A built-in protocol by name, or a user's YAML file. A protocol is given back as it is."""
    return name if isinstance(name, TypingProtocol) else load_settings(TypingProtocol, name, "protocols")
