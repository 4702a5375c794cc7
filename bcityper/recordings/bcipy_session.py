"""A BciPy session folder, 1.x or 2.x: its EEG, with each trigger placed by the LSL clock."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recording import NONTARGET, TARGET, Recording
from bcityper.recordings import bcipy_json
from bcityper.recordings.alignment import SampleTimes
from bcityper.recordings.bcipy_triggers import FIXATION, Trigger, Triggers, read_triggers
from bcityper.recordings.channels import name_channels, new_raw
from bcityper.recordings.csv_header import Header, plain, read_header
from bcityper.recordings.csv_table import read_table
from bcityper.recordings.events import set_events

if TYPE_CHECKING:
    import mne

COUNTER_COLUMN = "timestamp"  # counts samples, whatever its name says
SESSION_FILE = "session.json"
TRIGGERS_FILE = "triggers.txt"
COMPANION_FILES = (TRIGGERS_FILE, SESSION_FILE, "devices.json", "parameters.json")
DEFAULT_STATIC_OFFSET_S = 0.1

_SAMPLE_FILES = ("raw_data.csv", "raw_data.csv.gz")
_STAMP_COLUMN = "lsl_timestamp"


@dataclass(frozen=True)
class BcipySession:
    recording: Recording
    triggers: list[Trigger]  # timed from the first sample
    has_eeg: list[bool]  # for each trigger


def sample_file(path: Path) -> Path | None:
    """The EEG file of the session that `path` is, or is one of the files of."""
    folder = path.parent if path.name in (*_SAMPLE_FILES, *COMPANION_FILES) else path
    return next((folder / name for name in _SAMPLE_FILES if (folder / name).exists()), None)


def read_bcipy_session(samples: Path) -> BcipySession:
    """The session whose EEG is in the file `samples`. Its other files stand beside that."""
    folder, header = samples.parent, _header(samples)
    device, parameters = _device(header), _parameters(folder)
    static_offset_s = _static_offset_s(folder, device, parameters)
    listed = (
        read_triggers(folder / TRIGGERS_FILE) if (folder / TRIGGERS_FILE).exists() else Triggers([], None)
    )
    is_version_1 = listed.anchor_s is not None or "acq_device" in parameters

    raw, stamps_s = _read_samples(header, is_version_1)
    name_channels(raw, device.excluded_from_analysis)
    times, first_s = SampleTimes(samples, stamps_s, raw.info["sfreq"]), float(stamps_s[0])
    anchor_s = first_s if listed.anchor_s is None else times.time_of(listed.anchor_s * raw.info["sfreq"])
    triggers = [t._replace(time_s=t.time_s + anchor_s - first_s + static_offset_s) for t in listed.shown]
    if is_version_1 and (folder / SESSION_FILE).exists():
        triggers = _relabelled(triggers, bcipy_json.read_session(folder / SESSION_FILE).inquiries)

    times_s = [first_s + trigger.time_s for trigger in triggers]
    has_eeg = [sample is not None for sample in times.locate(times_s)]
    _check_overlap(folder, triggers, has_eeg, raw.duration)
    set_events(raw, times.events(times_s, [trigger.event_name for trigger in triggers]))
    is_fake = parameters.get("fake_data", "").lower() == "true"
    recording = Recording(
        raw, folder.resolve().name, simulated=is_fake, offset_corrected=static_offset_s != 0
    )
    return BcipySession(recording, triggers, has_eeg)


def flashes_of(inquiries: list[bcipy_json.Inquiry], triggers: list[Trigger]) -> list[list[int]]:
    """For each inquiry, the indices of its flashes among `triggers`; none if it was never shown."""
    runs: list[list[int]] = [[]]
    for index, trigger in enumerate(triggers):
        if trigger.is_flash:
            runs[-1].append(index)
        elif trigger.kind == FIXATION:
            runs.append([])
    waiting = [run for run in reversed(runs) if run]
    matched = []
    for inquiry in inquiries:
        # A typist can turn an inquiry down at its preview; then it has no triggers.
        shown = [triggers[index].label.upper() for index in waiting[-1]] if waiting else None
        matched.append(waiting.pop() if shown == [symbol.upper() for symbol in inquiry.symbols] else [])
    return matched


def _relabelled(triggers: list[Trigger], inquiries: list[bcipy_json.Inquiry]) -> list[Trigger]:
    """1.x mislabels copy-phrase triggers: with no text yet it wants a deletion, and never the first flash."""
    triggers = list(triggers)
    for inquiry, flashes in zip(inquiries, flashes_of(inquiries, triggers), strict=True):
        if inquiry.phrase is not None:
            on_course = inquiry.phrase.startswith(inquiry.current_text)
            wanted = inquiry.phrase[len(inquiry.current_text) :][:1] if on_course else "<"
            for index in flashes:
                kind = TARGET if triggers[index].label.upper() == wanted.upper() else NONTARGET
                triggers[index] = triggers[index]._replace(kind=kind)
    return triggers


def _header(samples: Path) -> Header:
    if header := read_header(samples, COUNTER_COLUMN):
        return header
    raise BcityperError(
        f"{samples} has no line of column names such as 'timestamp,P3,...,{_STAMP_COLUMN}'. "
        "Use the file as BciPy wrote it, or save it as CSV in UTF-8."
    )


def _read_samples(header: Header, is_version_1: bool) -> tuple[mne.io.BaseRaw, NDArray[np.float64]]:
    """The EEG and its time stamps, which are evenly spaced if the file has none."""
    rate_hz, stamp_column = header.rate_hz("sample_rate"), header.find(_STAMP_COLUMN)
    channels = header.channels(but=(plain(COUNTER_COLUMN), plain(_STAMP_COLUMN)))
    if is_version_1:  # it writes the letters shown into its trigger columns
        channels = [column for column in channels if not plain(header.columns[column]).startswith("trg")]
    numbers = read_table(header, channels + ([] if stamp_column is None else [stamp_column])).numbers
    names = [header.columns[column] for column in channels]
    raw = new_raw(header.path, numbers[: len(names)], names, rate_hz, volts_per_unit=1e-6)
    return raw, np.arange(raw.n_times) / rate_hz if stamp_column is None else numbers[-1]


def _device(header: Header) -> bcipy_json.Device:
    path, name = header.path.with_name("devices.json"), header.settings.get("daqtype", "")
    headsets = [d for d in bcipy_json.read_devices(path) if d.content_type == "EEG"] if path.exists() else []
    named = [device for device in headsets if plain(device.name) == plain(name)]
    # daq_type is the stream's name, which need not be the device's.
    candidates = named or [device for device in headsets if device.status == "active"] or headsets
    return candidates[0] if len(candidates) == 1 else bcipy_json.Device(name=name)


def _parameters(folder: Path) -> dict[str, str]:
    path = folder / "parameters.json"
    return bcipy_json.read_parameters(path) if path.exists() else {}


def _static_offset_s(folder: Path, device: bcipy_json.Device, parameters: dict[str, str]) -> float:
    if device.static_offset is not None:
        return device.static_offset
    written = parameters.get("static_trigger_offset", str(DEFAULT_STATIC_OFFSET_S))  # its home before 2.0
    try:
        offset_s = float(written.replace(",", "."))
    except ValueError:
        offset_s = math.nan
    if not math.isfinite(offset_s):
        raise BcityperError(
            f"{folder / 'parameters.json'}: static_trigger_offset is {written!r:.40}. Give it in seconds."
        )
    return offset_s


def _check_overlap(folder: Path, triggers: list[Trigger], has_eeg: list[bool], length_s: float) -> None:
    if triggers and not any(has_eeg):
        raise BcityperError(
            f"{folder}: the triggers fall {triggers[0].time_s:.0f} to {triggers[-1].time_s:.0f} s "
            f"after the first sample, but there are {length_s:.0f} s of EEG.\n"
            "Check that both files are from one session, and that triggers.txt has its offset line."
        )
