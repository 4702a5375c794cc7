"""The rows of a CSV of samples, read a few megabytes at a time."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recordings.csv_header import Header, cells_of, lines_of
from bcityper.recordings.limits import MAX_VALUES, blocks, check_count, damaged

_GROUPED = re.compile(
    r"[-−]?\d{1,3}(?P<mark>[,.\s'])\d{3}(?:(?P=mark)\d{3})*(?!(?P=mark))(?P<decimal>[.,])\d+"
)


@dataclass(frozen=True)
class Table:
    numbers: NDArray[np.float64]  # (columns asked for, rows)
    notes: list[tuple[int, str]]  # the filled cells of the text column, by row


@dataclass(frozen=True)
class _Piece:
    content: bytes  # whole lines
    lines_before: int
    skipped_lines: int  # at its start, down to the column names


def read_table(header: Header, numeric: Sequence[int], text: int | None = None, fractional: int = 0) -> Table:
    """The columns `numeric` as numbers, and the column `text` as notes.

    The first `fractional` columns always have decimals, so commas can be both separators and decimal marks.
    """
    if not numeric:
        raise _no_samples(header)
    reader = _Reader(header, numeric, text, fractional)
    parts, notes, rows = [], [], 0
    for piece in _pieces(header, max(numeric)):
        table = reader.read(piece)
        parts.append(table.numbers)
        notes += [(rows + row, note) for row, note in table.notes]
        rows += table.numbers.shape[1]
        check_count(header.path, rows * len(numeric), MAX_VALUES, "values")
    if rows < 2:
        raise _no_samples(header)
    return Table(np.concatenate(parts, axis=1), notes)


def _no_samples(header: Header) -> BcityperError:
    return BcityperError(f"{header.path} has column names but no samples. Record or export it again.")


def _pieces(header: Header, last_column: int) -> Iterator[_Piece]:
    rest, lines = b"", 0
    for block in blocks(header.path):
        if len(rest) > csv.field_size_limit():
            raise damaged(header.path, f"line {lines + 1} does not end")
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r") + 1
        if end:
            yield _Piece(rest + block[:end], lines, max(0, header.line - lines))
            lines += block.count(block[end - 1 : end])
        rest = block[end:] if end else rest + block
    if rest and lines >= header.line:
        _check_last_line(header, next(lines_of(rest[: csv.field_size_limit()]), ""), last_column)
        yield _Piece(rest, lines, 0)


def _check_last_line(header: Header, line: str, last_column: int) -> None:
    cells = cells_of(line, header.separator)
    if any(cells) and not cells[0].startswith("#") and not any(cells[last_column:]):
        raise BcityperError(
            f"{header.path} is cut short: its last line stops at {line[-30:]!r}.\n"
            "Copy it again, or delete that line to use the rest."
        )


@dataclass(frozen=True)
class _Reader:
    header: Header
    numeric: Sequence[int]
    text: int | None
    fractional: int

    def read(self, piece: _Piece) -> Table:
        import pyarrow

        if b'"' in piece.content:
            piece = replace(piece, content=b"".join(self._without_stray_quotes(piece.content)))
        with suppress(pyarrow.ArrowInvalid):
            return self._at_once(piece)
        return self._row_by_row(piece)

    def _without_stray_quotes(self, content: bytes) -> Iterator[bytes]:
        """A quote left open would swallow the rows below it. A comment may still run over several lines."""
        lines, separator = content.splitlines(keepends=True), self.header.separator.encode()
        is_row = [line.count(separator) >= max(self.numeric) or line.isspace() for line in lines] + [True]
        for at, line in enumerate(lines):
            yield line.replace(b'"', b"") if line.count(b'"') % 2 and is_row[at] and is_row[at + 1] else line

    def _at_once(self, piece: _Piece) -> Table:
        """Many times faster than Python, but only if every row is in order."""
        import pyarrow
        from pyarrow import csv as arrow_csv

        names = [str(column) for column in range(len(self.header.columns))]
        types = {names[column]: pyarrow.float64() for column in self.numeric}
        if self.text is not None:
            types[names[self.text]] = pyarrow.string()
        table = arrow_csv.read_csv(
            pyarrow.BufferReader(piece.content),
            arrow_csv.ReadOptions(skip_rows=piece.skipped_lines, column_names=names),
            arrow_csv.ParseOptions(delimiter=self.header.separator),
            arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=[],
                decimal_point=self.header.decimal,
            ),
        )
        numbers = np.array([table[names[column]].to_numpy() for column in self.numeric])
        cells = [] if self.text is None else table[names[self.text]].to_pylist()
        return Table(
            numbers, [(row, cell.strip()) for row, cell in enumerate(cells) if cell and cell.strip()]
        )

    def _row_by_row(self, piece: _Piece) -> Table:
        """Puts up with empty and ragged rows, and names the line of anything worse."""
        rows, notes = [], []
        for row, (line, written) in enumerate(self._filled_rows(piece)):
            cells = self._one_a_column(line, written)
            rows.append([self._number(line, column, cells[column]) for column in self.numeric])
            if self.text is not None and cells[self.text]:
                notes.append((row, cells[self.text]))
        return Table(np.array(rows).reshape(-1, len(self.numeric)).T, notes)

    def _filled_rows(self, piece: _Piece) -> Iterator[tuple[int, list[str]]]:
        lines = islice(lines_of(piece.content), piece.skipped_lines, None)
        reader = csv.reader(lines, delimiter=self.header.separator, skipinitialspace=True)
        before = piece.lines_before + piece.skipped_lines
        try:
            for written in reader:
                cells = [cell.strip() for cell in written]
                if any(cells) and not cells[0].startswith("#"):
                    yield before + reader.line_num, cells
        except csv.Error as error:
            raise damaged(self.header.path, f"line {before + reader.line_num}: {error}") from error

    def _one_a_column(self, line: int, cells: list[str]) -> list[str]:
        count, split = len(self.header.columns), 2 * self.fractional
        if self.header.separator == self.header.decimal and len(cells) == count + self.fractional:
            cells[:split] = map(",".join, zip(cells[0:split:2], cells[1:split:2], strict=True))
        if self.text == count - 1 and re.search(r"[^\W\d]{2}", cells[self.text] if cells[count:] else ""):
            cells[self.text :] = [f"{self.header.separator} ".join(filter(None, cells[self.text :]))]
        if any(cells[count:]):
            raise BcityperError(
                f"{self.header.path}, line {line}: {len(cells)} values stand under {count} names. "
                "If the numbers have decimal commas, export them with points, or with ; between them."
            )
        return cells + [""] * (count - len(cells))

    def _number(self, line: int, column: int, cell: str) -> float:
        decimal = self.header.decimal
        grouped = _GROUPED.fullmatch(cell)
        digits = cell.replace(grouped["mark"], "") if grouped and grouped["decimal"] == decimal else cell
        if decimal == "." or "." not in digits:  # among decimal commas, "1.234" could be over a thousand
            with suppress(ValueError):
                return float(digits.replace(decimal, ".").replace("−", "-"))
        raise BcityperError(
            f"{self.header.path}, line {line}: {self.header.columns[column]!r:.40} holds {cell!r:.40}, "
            f"not a number such as -1234{decimal}5. Correct or delete that line."
        )
