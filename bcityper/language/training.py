"""Trains a character model on a user's own text, in their own alphabet."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

from bcityper.errors import BcityperError
from bcityper.language.model import bits_per_character
from bcityper.language.model_file import model_bytes
from bcityper.language.ngrams import Ngrams, train_ngrams
from bcityper.language.stepwise import StepwiseModel
from bcityper.language.symbols import MAX_SYMBOLS, check_symbols, plain, typable
from bcityper.progress import Progress, no_progress

ORDER = 7
MIN_CHARACTERS = 200
MAX_TEXT_BYTES = 30_000_000
LEAST_LETTER_SHARE = 2e-5  # a rarer letter is a stray from another language
CHECK_LINES = 200
CHECK_LINE_LENGTH = 200


@dataclass(frozen=True)
class Trained:
    content: bytes  # of the model file
    symbols: str
    characters: int
    bits_per_character: float | None  # on lines left out of training; None if there were too few to spare


def train_language_model(text: str, symbols: str | None = None, progress: Progress = no_progress) -> Trained:
    """A model of `text`, whose lines are messages or paragraphs. `symbols` defaults to its own letters."""
    symbols = _letters_in(text) if symbols is None else unicodedata.normalize("NFC", symbols.lower())
    symbols = check_symbols(symbols if " " in symbols else symbols + " ")
    lines = list(dict.fromkeys(line for written in text.splitlines() if (line := typable(written, symbols))))
    characters = sum(map(len, lines))
    if characters < MIN_CHARACTERS:
        raise BcityperError(
            f"The text has only {characters} characters in the alphabet {symbols!r}, not counting repeated "
            f"lines. Give at least {MIN_CHARACTERS}; a hundred thousand or more make a good model."
        )
    check = lines[19 :: max(20, len(lines) // CHECK_LINES)]
    left_out = set(check)
    arrays = train_ngrams((line for line in lines if line not in left_out), symbols, ORDER, progress)
    model = StepwiseModel(symbols, Ngrams(arrays, symbols).start())
    bits = bits_per_character(model, [line[:CHECK_LINE_LENGTH].strip() for line in check]) if check else None
    return Trained(model_bytes(arrays, symbols), symbols, characters, bits)


def _letters_in(text: str) -> str:
    counts = Counter(re.sub("[\ufe00-\ufe0f\u20e3]", "", plain(text)))  # emoji's marks show nothing
    least = LEAST_LETTER_SHARE * counts.total()
    # Marks count as letters: in many scripts they are the vowels.
    letters = [
        one for one, count in counts.items() if count >= least and unicodedata.category(one)[0] in "LM"
    ]
    if not 0 < len(letters) < MAX_SYMBOLS:
        raise BcityperError(
            f"The text has {len(letters)} different letters, and an alphabet needs 1 to {MAX_SYMBOLS - 1}. "
            "Give another text, or name the alphabet with --symbols."
        )
    return "".join(sorted(letters))
