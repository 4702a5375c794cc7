"""A typist's own words: the messages that they finished, and texts that a carer imported."""

import re
import unicodedata
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from bcityper.errors import BcityperError
from bcityper.files import open_to_append, private_folder, write_private
from bcityper.language.loading import load_language_model
from bcityper.language.personal import PersonalModel
from bcityper.language.phrases import read_text
from bcityper.language.symbols import PUNCTUATION, TALK_SYMBOLS, plain, typable
from bcityper.session.store import User

MAX_IMPORTED_BYTES = 4_000_000
SIMULATED = "(simulated) "
# A word may be listed whole, as in "ann.lee" or "anne-marie", or be asked for by its parts.
_PART = r"(?:[^\W_]|['’])+"
_WORDS = (f"{_PART}(?:[.,?!]+{_PART})*", r"[^\s.,?!]+", _PART)


class Vocabulary:
    """One line of a text file for each message, oldest first."""

    def __init__(self, user: User) -> None:
        self._path = user.folder / "vocabulary.txt"

    def texts(self, simulated: bool = True) -> list[str]:
        """Without `simulated`, a simulated typist's are left out: they must not shape a person's typing."""
        lines = [line for line in self._lines() if simulated or not line.startswith(SIMULATED)]
        return [line.removeprefix(SIMULATED) for line in lines]

    def learnt_words(self) -> dict[str, int]:
        """The words that the default language model does not know well, with their uses."""
        return PersonalModel(load_language_model("default", TALK_SYMBOLS), self.texts()).learnt_words()

    def add(self, text: str, simulated: bool = False) -> None:
        with self._lock(), open_to_append(self._path) as file:
            # An editor or a crash may have left the last line open.
            is_open = self._path.read_bytes()[-1:] not in (b"", b"\n")
            file.write(b"\n" * is_open + f"{SIMULATED * simulated}{text.strip()}\n".encode())

    def import_file(self, path: Path) -> int:
        """Learn the lines of a text file that are new, and say how many they were."""
        known = self.texts(simulated=False)
        seen = set(known)
        new = [line for line in map(str.strip, read_text(path).splitlines()) if line and line not in seen]
        if len("\n".join(known + new).encode()) > MAX_IMPORTED_BYTES:
            raise BcityperError(
                f"With {path}, the learnt texts would pass {MAX_IMPORTED_BYTES / 1e6:g} MB. Import less."
            )
        if new:
            self.add("\n".join(new))
        return len(new)

    def forget(self, word: str) -> int:
        """Take every use of `word` out, and say how many there were."""
        unwanted, count = _bare(word), 0

        def erased(match: re.Match[str]) -> str:
            nonlocal count
            is_use = _bare(match.group()) in (unwanted, f"{unwanted}'s")
            count += is_use
            return "" if is_use else match.group()

        def without(line: str) -> str:
            text = unicodedata.normalize("NFC", line.removeprefix(SIMULATED))
            for pattern in _WORDS:
                text = re.sub(pattern, erased, text)
            return (
                f"{SIMULATED * line.startswith(SIMULATED)}{' '.join(text.split())}\n" if text.strip() else ""
            )

        with self._lock():
            write_private(self._path, "".join(map(without, self._lines())).encode())
        return count

    def erase(self) -> None:
        with self._lock():
            self._path.unlink(missing_ok=True)

    def _lines(self) -> list[str]:
        if not self._path.exists():
            return []
        return self._path.read_text(encoding="utf-8", errors="replace").splitlines()

    def _lock(self) -> FileLock:
        return FileLock(private_folder(self._path.parent) / ".vocabulary.lock", timeout=5, mode=0o600)


def transcribe(user: User, message: str, simulated: bool) -> None:
    """Keep a finished message in the user's private transcript."""
    with open_to_append(private_folder(user.folder) / "transcript.txt") as file:
        file.write(f"{datetime.now():%Y-%m-%d %H:%M}  {SIMULATED * simulated}{message}\n".encode())


def _bare(word: str) -> str:
    return typable(word, TALK_SYMBOLS).strip(PUNCTUATION + "'") or plain(word)  # in another script
