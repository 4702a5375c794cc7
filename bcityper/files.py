"""Writing files that only their owner can read, and that a crash cannot leave half written."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

REPLACE_TRIES = 10
REPLACE_PAUSE_S = 0.05


def private_folder(path: Path) -> Path:
    """Make `path`, and each missing parent, for the owner alone."""
    if not path.is_dir():
        if path.parent != path:  # on Windows, a drive may be missing
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, content: bytes, sync: bool = True) -> None:
    """Put `content` at `path` in one step. Without `sync`, a power cut may damage it."""
    draft = draft_beside(path)
    private_folder(path.parent)
    try:
        with open(draft, "xb", opener=_for_the_owner) as file:
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def draft_beside(path: Path) -> Path:
    """A new hidden name. On Windows, tempfile never gives up on a folder that it may not write to."""
    return path.parent / f".{secrets.token_hex(8)}"


def open_to_append(path: Path) -> BinaryIO:
    """Unbuffered, so that a failed write says exactly how much reached the file."""
    return open(path, "ab", buffering=0, opener=_for_the_owner)


def _for_the_owner(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def _replace(draft: Path, path: Path) -> Path:
    """Windows refuses while a reader or a virus scanner has either file open."""
    for _ in range(REPLACE_TRIES - 1):
        with suppress(PermissionError):
            return draft.replace(path)
        time.sleep(REPLACE_PAUSE_S)
    return draft.replace(path)
