"""Appends a session to disk from threads of its own, so that a slow or failing disk never stops typing."""

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from bcityper.acquisition.source import Chunk
from bcityper.files import open_to_append, private_folder, write_private
from bcityper.session.format import (
    EEG_FILE,
    EVENTS_FILE,
    HEADER_FILE,
    Header,
    Record,
    encode_chunk,
    encode_line,
)

SAVE_EVERY_S = 0.25
MAX_UNSAVED_BYTES = 200_000_000  # about an hour and a half of a DSI-24


class SessionWriter:
    """What cannot be written waits in memory and is tried again, so a disk that recovers loses nothing."""

    def __init__(self, folder: Path, header: Header) -> None:
        self.folder = folder
        self.eeg_bytes = 0
        self._header = header
        self._unsaved: dict[str, bytearray] = {}
        self._files: dict[str, BinaryIO] = {}
        self._errors: dict[Callable[[], None], OSError | None] = {self._save: None, self._sync: None}
        self._overflowed = False
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self.add_event(header)  # a second copy, so that the loss of one small file does not cost the session
        self._attempt(self._save)
        # A busy disk can take seconds to sync. Writing goes on meanwhile, or a kill would lose those seconds.
        self._threads = [
            threading.Thread(target=self._repeat, args=[job], daemon=True) for job in self._errors
        ]
        for thread in self._threads:
            thread.start()

    @property
    def problem(self) -> str | None:
        if error := next(filter(None, self._errors.values()), None):
            return f"The session is not being saved ({error.strerror}). Check the disk."
        return "The disk failed for too long: saving has stopped." if self._overflowed else None

    def add_chunk(self, chunk: Chunk) -> None:
        frame = encode_chunk(chunk)
        self.eeg_bytes += len(frame)
        self.append(EEG_FILE, frame)

    def add_event(self, event: Record) -> None:
        self.append(EVENTS_FILE, encode_line(event))

    def append(self, name: str, content: bytes) -> None:
        with self._lock:
            # Once anything is dropped all the rest is, so that the files stay a true start of the session.
            self._overflowed |= sum(map(len, self._unsaved.values())) > MAX_UNSAVED_BYTES
            if not self._overflowed:
                self._unsaved.setdefault(name, bytearray()).extend(content)

    def close(self) -> None:
        self._closing.set()
        for thread, job in zip(self._threads, self._errors, strict=True):
            thread.join()
            self._attempt(job)
        for file in self._files.values():
            file.close()

    def _repeat(self, job: Callable[[], None]) -> None:
        while not self._closing.wait(SAVE_EVERY_S):
            self._attempt(job)

    def _attempt(self, job: Callable[[], None]) -> None:
        try:
            job()
        except OSError as error:
            self._errors[job] = error
        else:
            self._errors[job] = None

    def _save(self) -> None:
        if not self._files:
            self._create_folder()
        with self._lock:
            sizes = {name: len(unsaved) for name, unsaved in self._unsaved.items() if unsaved}
        for name in _events_last(sizes):
            self._write(name, sizes[name])

    def _sync(self) -> None:
        for name in _events_last(self._files.copy()):
            os.fsync(self._files[name].fileno())

    def _create_folder(self) -> None:
        if self.folder.exists():
            return
        # Built under a hidden name, so that a crash never leaves a session without its header.
        hidden = private_folder(self.folder.with_name(f".{self.folder.name}"))
        write_private(hidden / HEADER_FILE, self._header.model_dump_json(indent=2).encode())
        hidden.rename(self.folder)

    def _write(self, name: str, size: int) -> None:
        if name not in self._files:
            self._files[name] = open_to_append(self.folder / name)
        file, unsaved = self._files[name], self._unsaved[name]
        while size:
            with self._lock:
                piece = unsaved[: min(size, 1 << 20)]
            written = file.write(piece)
            with self._lock:
                del unsaved[:written]
            size -= written


def _events_last(names: Iterable[str]) -> list[str]:
    """An end event on disk then vouches for everything before it."""
    return sorted(names, key=lambda name: name == EVENTS_FILE)
