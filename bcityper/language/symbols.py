"""The alphabets, and how written text maps into them and back."""

import re
import string
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bcityper.errors import BcityperError

LETTERS = string.ascii_lowercase + " "
SENTENCE_ENDS = ".?!"
PUNCTUATION = ".,?!"
TALK_SYMBOLS = LETTERS + string.digits + "'" + PUNCTUATION
MAX_SYMBOLS = 250
DATA_FOLDER = Path(__file__).parent / "data"

_APOSTROPHES = str.maketrans("’‘ʼ", "'''")


def check_symbols(symbols: str) -> str:
    """`symbols`, if they can serve as an alphabet."""
    if not 2 <= len(symbols) <= MAX_SYMBOLS:
        raise BcityperError(f"An alphabet needs 2 to {MAX_SYMBOLS} symbols, not {len(symbols)}.")
    for symbol in symbols:
        if symbols.count(symbol) > 1:
            raise BcityperError(f"The alphabet has {symbol!r} twice. List each symbol once.")
        if not symbol.isprintable():
            raise BcityperError(f"The alphabet has {symbol!r}, which cannot be shown. Leave it out.")
    return symbols


def plain(text: str) -> str:
    """`text` in lower case, with single blanks, one kind of apostrophe and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text.lower()).translate(_APOSTROPHES).split())


def normalise_phrase(phrase: str, symbols: str = LETTERS) -> str:
    """A phrase to copy as the typist would type it, or an error if `symbols` cannot spell it."""
    text = plain(phrase)
    if not text:
        raise BcityperError("The phrase is empty. Give some words to copy.")
    if outside := sorted(set(text) - set(symbols)):
        raise BcityperError(
            f"The phrase has symbols outside the alphabet: {' '.join(map(repr, outside[:20]))}. "
            f"Use only these: {symbols!r}."
        )
    return text


def typable(text: str, symbols: str) -> str:
    """The nearest that `symbols` come to `text`: "Zoë's café!" is "zoes cafe" in LETTERS."""
    text = plain(text)
    nearest = {ord(foreign): _nearest(foreign, symbols) for foreign in set(text) - set(symbols)}
    return " ".join(text.translate(nearest).split())


def _nearest(foreign: str, symbols: str) -> str:
    if foreign == "'" or unicodedata.combining(foreign):
        return ""
    parts = unicodedata.normalize("NFKD", foreign.casefold())
    return "".join(part for part in parts if part in symbols) or (" " if " " in symbols else "")


def capitalise(text: str, names: Iterable[str] = ()) -> str:
    """`text` with capitals for sentence starts, "I" well-known names and `names`. Its length stays."""
    known = _common_names() | set(map(plain, names))

    def written(match: re.Match[str]) -> str:
        before, word = match.groups()
        starts_sentence = match.start() == 0 or (
            " " in before and any(end in before for end in SENTENCE_ENDS)
        )
        capital = word[0].upper()
        if len(capital) == 1 and (starts_sentence or word.partition("'")[0] in known):
            return before + capital + word[1:]
        return match.group()

    return re.sub(r"(?<!\W)(\W*)(\w[\w']*)", written, text)


@cache
def _common_names() -> set[str]:
    return {"i", "im", "ive", *(DATA_FOLDER / "names.txt").read_text(encoding="utf-8").split()}
