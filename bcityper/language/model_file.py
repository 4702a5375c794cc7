"""Language model files: named arrays in the safetensors format, so that opening one never runs code."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from bcityper.errors import BcityperError

FORMAT = "bcityper language model"
VERSION = "1"
SUFFIX = ".safetensors"
MAX_FILE_BYTES = 100_000_000

Arrays = dict[str, np.ndarray]


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(line + "\n" for line in lines).encode("utf-8"), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode("utf-8").split("\n")[:-1]


def model_bytes(arrays: Arrays, symbols: str) -> bytes:
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    checksum = _checksum(arrays, symbols)
    return save(arrays, {"format": FORMAT, "version": VERSION, "symbols": symbols, "checksum": checksum})


def read_model_file(path: Path) -> tuple[Arrays, str]:
    """The arrays and the alphabet."""
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BcityperError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB, too large for a language model.")
    try:
        with safe_open(path, "numpy") as file:
            facts = file.metadata() or {}
            if facts.get("format") != FORMAT:
                raise unusable(path, "it holds something else")
            if facts.get("version") != VERSION:
                raise BcityperError(f"{path} was made by another version of bcityper. Train it again.")
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, TypeError) as error:
        raise unusable(path, "it is damaged, or another kind of file") from error
    symbols = facts.get("symbols", "")
    if facts.get("checksum") != _checksum(arrays, symbols):
        raise unusable(path, "it is damaged")
    return arrays, symbols


def unusable(path: Path, reason: str) -> BcityperError:
    return BcityperError(
        f"{path} cannot be read as a language model: {reason}.\n"
        "Restore it from a copy, or make one from text with: bcityper train-language"
    )


def _checksum(arrays: Arrays, symbols: str) -> str:
    checksum = zlib.crc32(symbols.encode("utf-8"))
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(
            array.tobytes(), zlib.crc32(f"{name}{array.shape}{array.dtype}".encode(), checksum)
        )
    return f"{checksum:08x}"
