"""Writing files that only their owner can read, and that a crash cannot leave half written."""

import os
import tempfile
from pathlib import Path
from typing import BinaryIO


def private_folder(path: Path) -> Path:
    """Make `path`, and each missing parent, for the owner alone."""
    if not path.is_dir():
        if path.parent != path:  # on Windows, a drive may be missing
            private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write_private(path: Path, content: bytes) -> None:
    """Put `content` at `path` in one step."""
    descriptor, temporary = tempfile.mkstemp(dir=private_folder(path.parent), prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def open_to_append(path: Path) -> BinaryIO:
    """Unbuffered, so that a failed write says exactly how much reached the file."""
    return open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))
