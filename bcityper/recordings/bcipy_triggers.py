"""BciPy's triggers.txt, in its 1.x and 2.x forms."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bcityper.errors import BcityperError, suggest
from bcityper.recording import NONTARGET, TARGET
from bcityper.recordings.csv_header import plain
from bcityper.recordings.limits import read_bytes

FIXATION = "fixation"
MAX_FILE_BYTES = 20_000_000  # a day of flashes

_KINDS = (TARGET, NONTARGET, FIXATION, "prompt", "offset", "system", "preview", "event", "artifact", "calib")
_OLD_KINDS = {"firstprestarget": "prompt", "offsetcorrection": "offset"}
# In copy-phrase sessions 1.x gave these the types of whatever usually comes in their place.
_KINDS_BY_LABEL = {"+": FIXATION, "calibration_trigger": "calib"}


class Trigger(NamedTuple):
    label: str
    kind: str
    time_s: float

    @property
    def is_flash(self) -> bool:
        return self.kind in (TARGET, NONTARGET)


@dataclass(frozen=True)
class Triggers:
    shown: list[Trigger]  # timed from the anchor
    anchor_s: float | None  # 1.x: the samples before the anchor, over the rate. 2.x: None, the first sample


def read_triggers(path: Path) -> Triggers:
    lines = read_bytes(path, MAX_FILE_BYTES).decode("utf-8-sig", errors="replace").splitlines()
    triggers = [_parse(path, number, line) for number, line in enumerate(lines, start=1) if line.strip()]
    calibration_s = next((trigger.time_s for trigger in triggers if trigger.kind == "calib"), None)
    offsets = [trigger for trigger in triggers if trigger.kind == "offset"]
    starting_s = _offset_s(path, offsets, "starting_offset")
    if calibration_s is None or starting_s is not None:
        zero_s, anchor_s = -(starting_s or 0.0), None
    else:
        zero_s, anchor_s = calibration_s, _offset_s(path, offsets, "offset")
        if anchor_s is None:
            raise BcityperError(
                f"{path} lacks its last line, 'offset offset_correction SECONDS', so its times cannot be matched "
                "to the EEG.\nAdd it: SECONDS is the first row of raw_data.csv with a TRG value, over the rate."
            )
    shown = [t._replace(time_s=t.time_s - zero_s) for t in triggers if t.kind not in ("offset", "system")]
    return Triggers(sorted(shown, key=lambda trigger: trigger.time_s), anchor_s)


def _offset_s(path: Path, offsets: list[Trigger], label: str) -> float | None:
    values = {trigger.time_s for trigger in offsets if plain(trigger.label) == plain(label)}
    if len(values) > 1:
        raise BcityperError(f"{path} has several '{label}' lines. Were two sessions joined? Part them again.")
    return values.pop() if values else None


def _parse(path: Path, number: int, line: str) -> Trigger:
    try:
        label, written_kind, written_time = line.strip().rsplit(maxsplit=2)
        time_s = float(written_time.replace(",", ".").replace("−", "-"))
    except ValueError:
        time_s = math.nan
    if not math.isfinite(time_s):
        raise BcityperError(
            f"{path}, line {number}: {line!r:.60} is not 'LABEL TYPE SECONDS', such as 'K target 5.2'. "
            "Correct or delete that line."
        )
    kind = _OLD_KINDS.get(plain(written_kind), plain(written_kind))
    if kind not in _KINDS:
        raise BcityperError(
            f"{path}, line {number}: BciPy has no trigger type {written_kind!r:.40}. {suggest(kind, _KINDS)}"
        )
    return Trigger(label, _KINDS_BY_LABEL.get(label.lower(), kind), time_s)
