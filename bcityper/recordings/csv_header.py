"""The top of a CSV of samples, as recorders write it and as spreadsheets save it again."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bcityper.errors import BcityperError
from bcityper.recordings.limits import blocks

MAX_COLUMNS = 1024
MAX_RATE_HZ = 100_000

_HEAD_LINES = 200
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Header:
    path: Path
    separator: str
    decimal: str
    line: int  # of the column names, from 1
    columns: list[str]
    settings: dict[str, str]  # the lines above, by their plain names

    def find(self, name: str) -> int | None:
        """The column called `name`, however it is spelt."""
        return next((i for i, column in enumerate(self.columns) if plain(column) == plain(name)), None)

    def rate_hz(self, setting: str) -> float:
        written = self.settings.get(plain(setting), "")
        try:
            rate_hz = float(written.replace(",", "."))
        except ValueError:
            rate_hz = 0.0
        if not 1 <= rate_hz <= MAX_RATE_HZ:
            raise BcityperError(
                f"{self.path} needs a line such as '{setting},300' above its column names"
                + (f"; it has {written!r:.40} there." if written else ".")
            )
        return rate_hz


def plain(name: str) -> str:
    """A name without the case, spacing and punctuation that people vary."""
    return re.sub(r"[\W_]", "", name.casefold())


def read_header(path: Path, first_column: str) -> Header | None:
    """The column names and what stands above them; None unless one column is called `first_column`."""
    lines = list(islice(lines_of(next(blocks(path), b"")), _HEAD_LINES))
    for number, line in enumerate(lines, start=1):
        separator = max(_SEPARATORS, key=line.count)
        if line.count(separator) > MAX_COLUMNS or len(line) > csv.field_size_limit():
            return None
        columns = cells_of(line, separator)
        is_setting = len(list(filter(None, columns))) <= 2  # such as DSI-Streamer's "# Time =,11:36:13"
        if not is_setting and plain(first_column) in map(plain, columns):
            settings = dict(_setting(above, separator) for above in lines[: number - 1])
            has_points = any(re.search(r"\d\.\d", below) for below in lines[number : number + 20])
            return Header(path, separator, "." if has_points else ",", number, columns, settings)
    return None


def lines_of(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")


def cells_of(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _setting(line: str, separator: str) -> tuple[str, str]:
    name, value = [*filter(None, cells_of(line, separator)), "", ""][:2]
    return plain(name), value
