"""The top of a CSV of samples, as recorders write it and as spreadsheets save it again."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bcityper.errors import BcityperError
from bcityper.recordings.limits import blocks, check_count, check_utf8
from bcityper.sites import canonical_site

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
    remarks: set[int]  # columns that name no site and begin with no numbers, as people add in spreadsheets

    def find(self, name: str) -> int | None:
        """The column called `name`, however it is spelt."""
        return next((i for i, column in enumerate(self.columns) if plain(column) == plain(name)), None)

    def channels(self, but: Collection[str]) -> list[int]:
        """The columns of numbers, leaving out those whose plain names are in `but`."""
        return [
            i
            for i, name in enumerate(self.columns)
            if plain(name) not in (*but, "") and i not in self.remarks
        ]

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
    if any(len(line) > csv.field_size_limit() for line in lines):
        return None
    for number, line in enumerate(lines, start=1):
        separator = _separator(line)
        columns = cells_of(line, separator)
        is_setting = len(list(filter(None, columns))) <= 2  # such as DSI-Streamer's "# Time =,11:36:13"
        if not is_setting and plain(first_column) in map(plain, columns):
            check_utf8(path, line)
            check_count(path, len(columns), MAX_COLUMNS, "columns")
            settings = dict(_setting(above, separator) for above in lines[: number - 1])
            rows = [cells_of(below, separator) for below in lines[number:]]
            has_points = any(re.search(r"\d\.\d+$", cell) for row in rows for cell in row)
            decimal = "." if has_points else ","
            return Header(path, separator, decimal, number, columns, settings, _remarks(columns, rows))
    return None


def lines_of(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")


def cells_of(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _separator(line: str) -> str:
    return max(_SEPARATORS, key=line.count)


def _setting(line: str, separator: str) -> tuple[str, str]:
    cells = cells_of(line, separator if separator in line else _separator(line))
    name, value = [*filter(None, cells), "", ""][:2]
    return plain(name), value


def _remarks(columns: list[str], rows: list[list[str]]) -> set[int]:
    numeric = {column for row in rows for column, cell in enumerate(row) if re.match(r"[-+−]?(\d|nan)", cell)}
    return {i for i, name in enumerate(columns) if i not in numeric and not canonical_site(name)}
