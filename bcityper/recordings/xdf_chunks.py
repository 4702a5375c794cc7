"""A walk over an XDF file's chunks. pyxdf trusts every length in them, and skips damage in silence."""

import struct
from pathlib import Path
from xml.etree import ElementTree

from bcityper.recordings.limits import damaged

_MAGIC = b"XDF:"
_STREAM_HEADER, _SAMPLES = 2, 3
_MAX_CHANNELS = 10_000
_MAX_HEADER_BYTES = 10_000_000


def check_chunks(path: Path, content: bytearray) -> None:
    if not content.startswith(_MAGIC):
        raise damaged(path, "it does not begin as XDF does")
    channels: dict[int, int] = {}
    position = len(_MAGIC)
    try:
        while position < len(content):
            length, start = _number(content, position)
            if not 2 <= length <= len(content) - start:
                raise ValueError("a chunk runs past the end")
            _check_chunk(memoryview(content)[start : start + length], channels)
            position = start + length
    except (ValueError, LookupError, struct.error, ElementTree.ParseError) as error:
        raise damaged(path, f"at byte {position:,}: {error}") from error


def _check_chunk(chunk: memoryview, channels: dict[int, int]) -> None:
    (tag,) = struct.unpack_from("<H", chunk)
    if tag not in (_STREAM_HEADER, _SAMPLES):
        return
    (stream,) = struct.unpack_from("<I", chunk, 2)
    if tag == _STREAM_HEADER:
        header = ElementTree.fromstring(bytes(chunk[6:_MAX_HEADER_BYTES]).decode(errors="replace"))
        channels[stream] = int(header.findtext("channel_count", ""))
        if not 0 <= channels[stream] <= _MAX_CHANNELS:
            raise ValueError(f"a stream claims {channels[stream]:,} channels")
    elif stream not in channels or _number(chunk, 6)[0] * (1 + channels[stream]) > len(chunk):
        raise ValueError("a chunk claims samples that it cannot hold")


def _number(content: bytearray | memoryview, position: int) -> tuple[int, int]:
    """A number that is written after its own width, and the position after it."""
    width = content[position]
    if width not in (1, 4, 8):
        raise ValueError("no chunk begins here")
    end = position + 1 + width
    return int.from_bytes(content[position + 1 : end], "little"), end
