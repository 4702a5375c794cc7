"""The one error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class BcityperError(Exception):
    """Something that the user can put right. The message names the cause and the next step."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """A sentence that names the valid word nearest to `word`, or lists them all."""
    choices = sorted(valid)
    nearest = get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."
