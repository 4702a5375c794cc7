"""Reads people's text files: lists of phrases to copy, and texts to learn from."""

from pathlib import Path

from bcityper.errors import BcityperError
from bcityper.language.symbols import LETTERS, normalise_phrase

MAX_PHRASE_LIST_BYTES = 1_000_000
MAX_PERSONAL_TEXT_BYTES = 2_000_000


def read_text(path: Path, max_bytes: int = MAX_PERSONAL_TEXT_BYTES) -> str:
    """The text of a UTF-8 file that is not empty."""
    if not path.is_file():
        raise BcityperError(f"There is no file called {path}. Give the path of a plain text file.")
    if path.stat().st_size > max_bytes:
        raise BcityperError(f"{path} is over {max_bytes / 1e6:g} MB. Give a part of it.")
    not_text = BcityperError(f"{path} is not plain text in UTF-8. Save it as text, with the encoding UTF-8.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_text from error
    if "\0" in text or text.startswith("{\\rtf"):
        raise not_text
    if not text.strip():
        raise BcityperError(f"{path} is empty. Give a file with one phrase or message on each line.")
    return text


def read_phrases(path: Path, symbols: str = LETTERS) -> list[str]:
    """The phrases in a file, one on each line that is not blank, as the typist would type them."""
    phrases = []
    for number, line in enumerate(read_text(path, MAX_PHRASE_LIST_BYTES).split("\n"), 1):
        if line.strip():
            try:
                phrases.append(normalise_phrase(line, symbols))
            except BcityperError as error:
                raise BcityperError(f"{path}, line {number}: {error}") from error
    return phrases
