"""BciPy's triggers.txt, in its 1.x and 2.x forms."""

import math
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from bcityper.errors import BcityperError, suggest
from bcityper.recording import NONTARGET, TARGET
from bcityper.recordings.csv_header import plain
from bcityper.recordings.limits import check_utf8, read_bytes

FIXATION = "fixation"
MAX_FILE_BYTES = 20_000_000  # a day of flashes

_KINDS = (TARGET, NONTARGET, FIXATION, "prompt", "offset", "system", "preview", "event", "artifact", "calib")
_OLD_KINDS = {"firstprestarget": "prompt", "offsetcorrection": "offset"}
# In copy-phrase sessions 1.x gave these the types of whatever usually comes in their place.
_KINDS_BY_LABEL = {"+": FIXATION, "calibration_trigger": "calib"}
# BciPy separates the three fields by spaces; a spreadsheet may save them with commas, and in quotes.
_LINE = re.compile(
    r'\s*+"?(?P<label>\S{1,200}?)"?[\s,;]{1,40}"?(?P<kind>[a-z][a-z_-]{0,40})"?[\s,;]{1,40}'
    r'"?(?P<time>[-+−]?\d{0,20}[.,]?\d{1,30}(?:e[-+]?\d{1,3})?)"?[\s,;]*+',
    re.IGNORECASE,
)


class Trigger(NamedTuple):
    label: str
    kind: str
    time_s: float

    @property
    def is_flash(self) -> bool:
        return self.kind in (TARGET, NONTARGET)

    @property
    def event_name(self) -> str:
        return self.kind if self.is_flash or self.kind == FIXATION else f"{self.kind} {self.label}"


@dataclass(frozen=True)
class Triggers:
    shown: list[Trigger]  # timed from the anchor
    anchor_s: float | None  # 1.x: the samples before the anchor, over the rate. 2.x: None, the first sample


def read_triggers(path: Path) -> Triggers:
    triggers = _as_written(path)
    calibration_s = next((trigger.time_s for trigger in triggers if trigger.kind == "calib"), None)
    offsets = [trigger for trigger in triggers if trigger.kind == "offset"]
    starting_s = _offset_s(path, offsets, "starting_offset")
    if calibration_s is None or starting_s is not None:
        zero_s, anchor_s = -(starting_s or 0.0), None
    else:
        zero_s, anchor_s = calibration_s, _offset_s(path, offsets, "offset")
        if anchor_s is None:
            raise BcityperError(
                f"{path} lacks its last line, 'offset offset_correction SECONDS', which ties it to the EEG.\n"
                "Add it: SECONDS is the number of the first row with a TRG value, over the sample rate."
            )
    shown = [t._replace(time_s=t.time_s - zero_s) for t in triggers if t.kind not in ("offset", "system")]
    return Triggers(sorted(shown, key=lambda trigger: trigger.time_s), anchor_s)


def _as_written(path: Path) -> list[Trigger]:
    text = read_bytes(path, MAX_FILE_BYTES).decode("utf-8-sig", errors="replace")
    check_utf8(path, text[:100])
    filled = [(number, line) for number, line in enumerate(text.splitlines(), start=1) if line.strip(" \t,;")]
    listed = list(dropwhile(lambda numbered: _is_title(numbered[1]), filled)) or filled
    triggers = [_parse(path, number, line) for number, line in listed]
    flashes = [trigger for trigger in triggers[-2:] if trigger.is_flash]
    if len(flashes) == 2 and flashes[1].time_s < flashes[0].time_s and text[-1].isdigit():
        raise BcityperError(
            f"{path} is cut short in its last number. Copy it again, or delete its last line."
        )
    return triggers


def _offset_s(path: Path, offsets: list[Trigger], label: str) -> float | None:
    values = {trigger.time_s for trigger in offsets if plain(trigger.label) == plain(label)}
    if len(values) > 1:
        raise BcityperError(f"{path} has several '{label}' lines. Were two sessions joined? Part them again.")
    return values.pop() if values else None


def _is_title(line: str) -> bool:
    """A damaged trigger is not one: without its offset line, a file would be read at the wrong times."""
    return not _LINE.fullmatch(line) and not any(kind in line.lower() for kind in _KINDS)


def _parse(path: Path, number: int, line: str) -> Trigger:
    fields = _LINE.fullmatch(line)
    time_s = float(fields["time"].replace(",", ".").replace("−", "-")) if fields else math.nan
    if not fields or not math.isfinite(time_s):
        raise BcityperError(
            f"{path}, line {number}: {line!r:.60} is not 'LABEL TYPE SECONDS', such as 'K target 5.2'. "
            "Correct or delete that line."
        )
    label, written_kind = fields["label"], fields["kind"]
    kind = _OLD_KINDS.get(plain(written_kind), plain(written_kind))
    if kind not in _KINDS:
        raise BcityperError(
            f"{path}, line {number}: BciPy has no trigger type {written_kind!r:.40}. {suggest(kind, _KINDS)}"
        )
    return Trigger(label, _KINDS_BY_LABEL.get(label.lower(), kind), time_s)
