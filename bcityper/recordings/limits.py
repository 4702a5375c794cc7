"""How large a recording may be, and reading a file's bytes within that limit."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from bcityper.errors import BcityperError

MAX_BYTES = 4_000_000_000  # eight hours of BciPy's 24-channel CSV
MAX_VALUES = 1_000_000_000  # channels times samples
MAX_EVENTS = 1_000_000
MAX_COMPRESSION = 200  # EEG packs about 3 to 10 times; a gzip bomb 1,000 times

_BLOCK_BYTES = 1 << 22
_ALWAYS_UNPACKED_BYTES = 1 << 25


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in (".gz", ".xdfz")


def check_size(path: Path, limit_bytes: int = MAX_BYTES) -> None:
    if not path.is_file():
        raise BcityperError(f"{path} is missing. Copy it from where it was recorded.")
    if path.stat().st_size == 0:
        raise BcityperError(f"{path} is empty. Copy it again from where it was recorded.")
    if path.stat().st_size > limit_bytes:
        raise _too_large(path, limit_bytes)


def blocks(path: Path, limit_bytes: int = MAX_BYTES) -> Iterator[bytes]:
    """The content of a plain or gzipped file, piece by piece."""
    check_size(path, limit_bytes)
    with path.open("rb") as stored:
        file = gzip.GzipFile(fileobj=stored) if is_packed(path) else stored
        try:
            while block := file.read(_BLOCK_BYTES):
                if file.tell() > limit_bytes:
                    raise _too_large(path, limit_bytes)
                if file.tell() > max(_ALWAYS_UNPACKED_BYTES, MAX_COMPRESSION * stored.tell()):
                    raise BcityperError(
                        f"{path} unpacks to over {MAX_COMPRESSION} times its size, which no EEG does. "
                        "If you trust it, unpack it first."
                    )
                yield block
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise damaged(path, str(error)) from error


def read_bytes(path: Path, limit_bytes: int = MAX_BYTES) -> bytearray:
    content = bytearray()
    for block in blocks(path, limit_bytes):
        content += block
    return content


def check_count(path: Path, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise BcityperError(f"{path} holds {count:,} {things}; the limit is {limit:,}. Split it into parts.")


def check_utf8(path: Path, line: str) -> None:
    if "\0" in line:  # as in a spreadsheet's "Unicode Text"
        raise BcityperError(f"{path} is not plain text in UTF-8. Save it again, with the encoding UTF-8.")


def damaged(path: Path, cause: str) -> BcityperError:
    return BcityperError(
        f"{path} is cut short, damaged or not what its name says ({' '.join(cause.split()):.160}).\n"
        "Copy or export it again from where it was recorded."
    )


def _too_large(path: Path, limit_bytes: int) -> BcityperError:
    return BcityperError(f"{path} holds over {limit_bytes:,} bytes, the limit for such a file. Split it.")
