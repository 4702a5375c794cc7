"""Wearable Sensing's DSI-Streamer files, made to match what the same headset streams over LSL."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recording import BOUNDARY, Recording
from bcityper.recordings.channels import name_channels, new_raw, shared_reference
from bcityper.recordings.csv_header import Header, plain
from bcityper.recordings.csv_table import read_table
from bcityper.recordings.events import Event, set_events
from bcityper.sites import canonical_site

if TYPE_CHECKING:
    import mne

TIME_COLUMN = "Time"

_NOT_CHANNELS = ("time", "timeoffset", "adcstatus", "adcsequence", "event", "comments")
_VOLTS = {"uv": 1e-6, "μv": 1e-6, "mv": 1e-3, "v": 1.0}
_SEQUENCE_MODULUS = 256


def read_dsi_csv(header: Header, name: str) -> Recording:
    rate_hz = header.rate_hz("# Sample_Frequency_(Hz) =")
    channels = header.channels(but=_NOT_CHANNELS)
    counters = [i for i in (header.find(TIME_COLUMN), header.find("ADC_Sequence")) if i is not None]
    table = read_table(header, channels + counters, header.find("Comments"), header.find("Trigger") or 0)
    samples, counts = np.split(table.numbers, [len(channels)])
    raw = new_raw(header.path, samples, [header.columns[i] for i in channels], rate_hz, _volts(header))
    raw.set_meas_date(_start(header))
    if (mains_hz := header.settings.get("mainsfrequencyhz")) in ("50", "60"):
        raw.info["line_freq"] = float(mains_hz)
    marks = table.notes + [(sample, BOUNDARY) for sample in _losses(header.path, counts, rate_hz)]
    set_events(raw, (Event(sample / rate_hz, text) for sample, text in marks))
    return _as_streamed(raw, name, header.settings.get("referencelocation", "Pz"))


def is_dsi_edf(raw: mne.io.BaseRaw) -> bool:
    """Its labels read "P3-Pz", and it has the headset's common-mode or linked-ears channel."""
    reference = shared_reference(raw.ch_names)
    return "Trigger" in raw.ch_names and any(f"{own}-{reference}" in raw.ch_names for own in ("CM", "LE"))


def from_dsi_edf(raw: mne.io.BaseRaw, name: str) -> Recording:
    return _as_streamed(raw, name, shared_reference(raw.ch_names))


def _as_streamed(raw: mne.io.BaseRaw, name: str, reference: str) -> Recording:
    """Files are referenced to Pz and leave it out; the stream has it, and is referenced to linked ears."""
    import mne

    name_channels(raw)
    site = canonical_site(reference)
    if site and site not in raw.ch_names:
        info = mne.create_info([site], raw.info["sfreq"], "eeg")
        raw.add_channels(
            [mne.io.RawArray(np.zeros((1, raw.n_times)), info, verbose="error")], force_update_info=True
        )
    ears = [label for label in raw.ch_names if label.upper() in ("A1", "A2", "LE")]
    if sorted(map(str.upper, ears)) in (["A1", "A2"], ["LE"]):
        linked = raw.get_data(ears).mean(axis=0)
        scalp = [raw.ch_names[index] for index in mne.pick_types(raw.info, eeg=True)]
        raw.apply_function(lambda channel: channel - linked, picks=scalp + ears, verbose="error")
    elif site:
        raise BcityperError(
            f"{name} is referenced to {site} and lacks the ear channels (A1 and A2, or LE), so it cannot be "
            "matched to the live stream. Export it again with all channels."
        )
    # Triggers are wired into the headset, so they lack the delay that markers have over LSL.
    return Recording(raw, name, offset_corrected=True)


def _losses(path: Path, counts: NDArray[np.float64], rate_hz: float) -> list[int]:
    """The samples that follow lost ones, from the time and, if there is one, the sequence number."""
    steps = np.diff(counts[0]) * rate_hz
    if len(counts) > 1:
        # The sequence number is exact but wraps; the time, which spreadsheets round, shows a whole lap.
        lost = (np.diff(counts[1]) % _SEQUENCE_MODULUS != 1) | ~(np.abs(steps) < _SEQUENCE_MODULUS / 2)
    else:
        lost = ~(np.abs(steps - 1) < 0.5)
    if lost.mean() > 0.5:
        raise BcityperError(
            f"{path}: its rows do not follow one another at {rate_hz:g} Hz. Were they sorted or thinned? "
            "Use the file as DSI-Streamer wrote it."
        )
    return (np.flatnonzero(lost) + 1).tolist()


def _volts(header: Header) -> float:
    unit = header.settings.get("sensordataunits", "uV").replace("\ufffd", "u")  # µ, as Excel saves it
    if plain(unit) not in _VOLTS:
        raise BcityperError(f"{header.path} gives its unit as {unit!r:.40}. Export it again in uV.")
    return _VOLTS[plain(unit)]


def _start(header: Header) -> datetime | None:
    written = f"{header.settings.get('date')} {header.settings.get('time')}"
    try:
        return datetime.strptime(written, "%m/%d/%Y %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        return None  # a spreadsheet has restyled it, and nothing depends on it
