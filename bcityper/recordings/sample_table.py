"""A CSV of samples under a few lines of settings, as recorders write it and spreadsheets save it again."""

import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recordings.limits import blocks, read_bytes

MAX_COLUMNS = 1024
MAX_RATE_HZ = 100_000

_HEAD_LINES = 200
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Table:
    numbers: NDArray[np.float64]  # (columns asked for, rows)
    notes: list[tuple[int, str]]  # the filled cells of the text column, by row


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
    lines = list(islice(_text(next(blocks(path), b"")), _HEAD_LINES))
    for number, line in enumerate(lines, start=1):
        separator = max(_SEPARATORS, key=line.count)
        if line.count(separator) > MAX_COLUMNS or len(line) > csv.field_size_limit():
            return None
        columns = _cells(line, separator)
        is_setting = len(list(filter(None, columns))) <= 2  # such as DSI-Streamer's "# Time =,11:36:13"
        if not is_setting and plain(first_column) in map(plain, columns):
            settings = dict(_setting(above, separator) for above in lines[: number - 1])
            has_points = any(re.search(r"\d\.\d", below) for below in lines[number : number + 20])
            return Header(path, separator, "." if has_points else ",", number, columns, settings)
    return None


def read_table(header: Header, numeric: Sequence[int], text: int | None = None) -> Table:
    """The columns `numeric` as numbers, and the column `text` as notes."""
    import pyarrow

    content = read_bytes(header.path)
    _check_last_line(header, content, max(numeric))
    try:
        table = _read_at_once(header, content, numeric, text)
    except pyarrow.ArrowInvalid:
        table = _read_row_by_row(header, content, numeric, text)
    if table.numbers.shape[1] < 2:
        raise BcityperError(f"{header.path} has column names but no samples. Record or export it again.")
    return table


def _read_at_once(header: Header, content: bytearray, numeric: Sequence[int], text: int | None) -> Table:
    """Many times faster than Python, but only for a table whose every row is in order."""
    import pyarrow
    from pyarrow import csv as arrow_csv

    types = {str(column): pyarrow.float64() for column in numeric}
    if text is not None:
        types[str(text)] = pyarrow.string()
    table = arrow_csv.read_csv(
        pyarrow.BufferReader(content),
        arrow_csv.ReadOptions(skip_rows=header.line, column_names=list(map(str, range(len(header.columns))))),
        arrow_csv.ParseOptions(delimiter=header.separator),
        arrow_csv.ConvertOptions(
            column_types=types, include_columns=list(types), null_values=[], decimal_point=header.decimal
        ),
    )
    numbers = np.empty((len(numeric), table.num_rows))
    for row, column in zip(numbers, table.columns, strict=False):
        row[:] = column.to_numpy()
    cells = [] if text is None else table[str(text)].to_pylist()
    return Table(numbers, [(row, cell.strip()) for row, cell in enumerate(cells) if cell.strip()])


def _read_row_by_row(header: Header, content: bytearray, numeric: Sequence[int], text: int | None) -> Table:
    """Puts up with empty and ragged rows, and names the line of anything worse."""
    values, notes = array("d"), []
    for row, (line, cells) in enumerate(_filled_rows(header, content)):
        if any(cells[len(header.columns) :]):
            raise BcityperError(
                f"{header.path}, line {line}: {len(cells)} values stand under {len(header.columns)} names. "
                "If the numbers have decimal commas, export them with points, or with ; between them."
            )
        cells += [""] * (len(header.columns) - len(cells))
        values.extend(_number(header, line, column, cells[column]) for column in numeric)
        if text is not None and cells[text]:
            notes.append((row, cells[text]))
    return Table(np.array(values).reshape(-1, len(numeric)).T.copy(), notes)


def _filled_rows(header: Header, content: bytearray) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(islice(_text(content), header.line, None), delimiter=header.separator)
    try:
        for written in reader:
            cells = [cell.strip() for cell in written]
            if any(cells) and not cells[0].startswith("#"):
                yield header.line + reader.line_num, cells
    except csv.Error as error:
        raise BcityperError(f"{header.path}, line {header.line + reader.line_num}: {error}.") from error


def _number(header: Header, line: int, column: int, cell: str) -> float:
    try:
        if header.decimal == "," and "." in cell:
            raise ValueError  # among decimal commas, "1.234" could be a thousand
        return float(cell.replace(header.decimal, ".").replace("−", "-"))
    except ValueError:
        raise BcityperError(
            f"{header.path}, line {line}: {header.columns[column]!r:.40} holds {cell!r:.40}, not a number "
            f"such as -1234{header.decimal}5. Correct or delete that line."
        ) from None


def _check_last_line(header: Header, content: bytearray, last_column: int) -> None:
    last = list(_text(content[-10_000:]))[-1]
    cells = _cells(last, header.separator)
    if not last.endswith("\n") and any(cells) and not any(cells[last_column:]):
        raise BcityperError(
            f"{header.path} is cut short: its last line stops at {last[-30:]!r}.\n"
            "Copy it again, or delete that line to use the rest."
        )


def _text(content: bytes | bytearray) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="replace")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _setting(line: str, separator: str) -> tuple[str, str]:
    name, value = [*filter(None, _cells(line, separator)), "", ""][:2]
    return plain(name), value
