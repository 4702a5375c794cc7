"""Flashes and selections as tables with one row each, for R, pandas or a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from bcityper.decision.stimulus import Stimulus
from bcityper.recording import NONTARGET, TARGET, UNLABELLED, Recording
from bcityper.recordings.typing_log import TypingLog

FLASH_COLUMNS = (
    "flash",
    "sample",
    "onset_s",
    "label",
    "inquiry",
    "stimulus",
    "text_before",
    "text_after",
    "log_likelihood_ratio",
    "simulated",
)
SELECTION_COLUMNS = (
    "selection",
    "time_s",
    "duration_s",
    "inquiries",
    "flashes",
    "text_before",
    "text_after",
    "command",
    "correct",
    "phrase",
    "simulated",
)

Row = dict[str, Any]


def write_tables(recording: Recording, log: TypingLog | None, folder: Path) -> None:
    folder.mkdir()
    flashes = _logged_flashes(recording, log) if log else _annotated_flashes(recording)
    _write(folder / "flashes.csv", FLASH_COLUMNS, flashes, recording.simulated)
    _write(folder / "selections.csv", SELECTION_COLUMNS, _selections(log) if log else [], recording.simulated)


def inert(text: str) -> str:
    """`text` on one line, after an apostrophe if a spreadsheet would take it for a formula."""
    text = re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]", " ", text)
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip(' "')[:1] in tuple("=+-@") else text


def _annotated_flashes(recording: Recording) -> Iterator[Row]:
    rate_hz = recording.raw.info["sfreq"]
    for sample, label in zip(recording.onsets().tolist(), recording.labels().tolist(), strict=True):
        yield {"sample": sample, "onset_s": sample / rate_hz, "label": label}


def _logged_flashes(recording: Recording, log: TypingLog) -> Iterator[Row]:
    annotated = list(_annotated_flashes(recording))
    for number, inquiry in enumerate(log.inquiries, start=1):
        for index, (stimulus, flash) in enumerate(zip(inquiry.stimuli, inquiry.flashes, strict=True)):
            yield ({"label": _label(stimulus, log.phrase)} if flash is None else annotated[flash]) | {
                "onset_s": inquiry.onsets_s[index],
                "inquiry": number,
                "stimulus": stimulus.label,
                "text_before": stimulus.text_before,
                "text_after": stimulus.text_after,
                "log_likelihood_ratio": inquiry.ratios[index] if index < len(inquiry.ratios) else None,
            }


def _label(stimulus: Stimulus, phrase: str | None) -> str:
    if phrase is None:
        return UNLABELLED
    return TARGET if stimulus.is_wanted(phrase + " ") else NONTARGET


def _selections(log: TypingLog) -> Iterator[Row]:
    start_s = next((inquiry.onsets_s[0] for inquiry in log.inquiries if inquiry.onsets_s), 0.0)
    inquiries = flashes = 0
    for inquiry in log.inquiries:
        inquiries, flashes = inquiries + 1, flashes + len(inquiry.stimuli)
        if inquiry.is_selection:
            yield {
                "time_s": inquiry.end_s,
                "duration_s": inquiry.end_s - start_s,
                "inquiries": inquiries,
                "flashes": flashes,
                "text_before": inquiry.text_before,
                "text_after": inquiry.text_after,
                "command": inquiry.command,
                "correct": None if log.phrase is None else inquiry.is_correct(log.phrase),
                "phrase": log.phrase,
            }
            start_s, inquiries, flashes = inquiry.end_s, 0, 0


def _write(path: Path, columns: tuple[str, ...], rows: Iterable[Row], simulated: bool) -> None:
    """The first column numbers the rows. Text is quoted, so that no separator can split it into formulas."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        for number, row in enumerate(rows, start=1):
            cells = {name: _cell(value) for name, value in row.items()}
            writer.writerow({columns[0]: number, **cells, "simulated": simulated})


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return inert(value)
    return round(value, 6) if isinstance(value, float) else value
