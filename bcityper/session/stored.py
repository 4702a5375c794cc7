"""A session on disk, whole or as far as a crash left it."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from bcityper.acquisition.source import Chunk
from bcityper.errors import BcityperError
from bcityper.session import format
from bcityper.session.format import EVENT, MAX_LINE_BYTES, Decided, Edited, Ended, Event, Header

if TYPE_CHECKING:
    from bcityper.evidence.model import Model

_TAIL_BYTES = 65_536
_MAX_VOCABULARY_BYTES = 50_000_000


def is_session(path: Path) -> bool:
    """BciPy's folders hold a session.json too, so the other files tell."""
    if (path / format.EVENTS_FILE).is_file() or (path / format.EEG_FILE).is_file():
        return True
    return path.is_dir() and [file.name for file in path.iterdir()] == [format.HEADER_FILE]


class StoredSession:
    def __init__(self, path: Path) -> None:
        if not is_session(path):
            raise BcityperError(f"{path} is not a session folder. `bcityper sessions` lists those that are.")
        self.path = path
        self.header = self._read_header()

    @cached_property
    def ending(self) -> Ended | None:
        """The last event, if the session reached it. Reads the file's tail alone, so that lists are quick."""
        with suppress(OSError, ValidationError), (self.path / format.EVENTS_FILE).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            *_, last, rest = [b"", *file.read().split(b"\n")]
            return None if rest else Ended.model_validate_json(last)
        return None

    @property
    def complete(self) -> bool:
        eeg = self.path / format.EEG_FILE
        eeg_bytes = eeg.stat().st_size if eeg.exists() else 0
        ending = self.ending
        return ending is not None and ending.outcome != "stopped" and ending.eeg_bytes == eeg_bytes

    @property
    def summary(self) -> dict[str, Any]:
        return self.ending.summary if self.ending else {}

    def earlier_parts(self) -> list[StoredSession]:
        """Of a calibration that was resumed, oldest first, as far as they still lie beside it."""
        parts, folder = [self], self.path.resolve().parent
        with suppress(BcityperError, OSError):
            while self.header.task == "calibrate" and (name := Path(parts[0].header.continues or "").name):
                if name in (part.path.name for part in parts):
                    break
                parts.insert(0, StoredSession(folder / name))
        return parts[:-1]

    def events(self) -> Iterator[Event]:
        for number, line in self._event_lines():
            try:
                yield EVENT.validate_json(line)
            except ValidationError as error:
                reason = f"line {number}: {error.errors()[0]['msg']}"
                raise _damaged(self.path / format.EVENTS_FILE, reason) from error

    def chunks(self) -> Iterator[Chunk]:
        path = self.path / format.EEG_FILE
        if self.header.layout is None or not path.exists():
            return
        with path.open("rb") as file:
            try:
                yield from format.decode_chunks(file, len(self.header.layout.labels))
            except ValueError as error:
                raise _damaged(path, str(error)) from error

    def last_text(self) -> str:
        """The last that can be read: damage here must not keep a typist from starting again."""
        text = self.header.text
        with suppress(OSError):
            for _, line in self._event_lines():
                with suppress(ValidationError):
                    if b'"text"' in line and isinstance(event := EVENT.validate_json(line), Decided | Edited):
                        text = event.text
        return text

    def model(self) -> Model:
        """The model that it typed with, or that it trained."""
        from bcityper.evidence.model_file import load_model

        return load_model(self.path / format.MODEL_FILE)

    def vocabulary(self) -> list[str] | None:
        """The typist's own texts that the language model started from; None if it used none."""
        path = self.path / format.VOCABULARY_FILE
        if not path.exists():
            return None
        try:
            with path.open("rb") as file:
                return TypeAdapter(list[str]).validate_json(file.read(_MAX_VOCABULARY_BYTES))
        except ValidationError as error:
            raise _damaged(path, error.errors()[0]["msg"]) from error

    def _event_lines(self) -> Iterator[tuple[int, bytes]]:
        path = self.path / format.EVENTS_FILE
        if not path.exists():
            return
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), start=1):
                cut_off = not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES
                if number > 1 and not cut_off:  # line 1 is the header's copy
                    yield number, line

    def _read_header(self) -> Header:
        for name in (format.HEADER_FILE, format.EVENTS_FILE):
            with suppress(OSError, ValueError, RecursionError), (self.path / name).open("rb") as file:
                read = file.read if name == format.HEADER_FILE else file.readline
                values = json.loads(read(MAX_LINE_BYTES))
                version = values.get("format") if isinstance(values, dict) else None
                if isinstance(version, int) and version > format.FORMAT_VERSION:
                    raise BcityperError(f"{self.path} is in format {version}. Update bcityper to open it.")
                return Header.model_validate(values)
        raise _damaged(self.path / format.HEADER_FILE, "it holds no valid header")


def _damaged(path: Path, reason: str) -> BcityperError:
    return BcityperError(f"{path} is damaged ({reason}). Restore it from a backup.")
