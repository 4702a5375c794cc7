"""EDF+, with each channel spread over all 16 bits."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recordings.events import Event, events_of
from bcityper.recordings.mne_files import PADDING

if TYPE_CHECKING:
    import edfio
    import mne

_LABEL_LENGTH = 16
_LARGEST_VALUE = 9_999_999  # the header has eight characters for each limit
_YEARS = range(1985, 2085)
_TYPE_PREFIXES = {"eeg": "", "eog": "EOG ", "ecg": "ECG ", "emg": "EMG ", "stim": "STIM "}


def write_edf(raw: mne.io.BaseRaw, path: Path) -> None:
    """MNE's exporter would do, but for fractional rates, which it cannot pad to whole records."""
    import edfio

    per_record = round(raw.info["sfreq"])
    record_s = round(per_record / raw.info["sfreq"], 6)
    rate_hz = per_record / record_s
    padding = -raw.n_times % per_record
    signals = [
        _signal(name, kind, np.pad(raw.get_data(index)[0], (0, padding), "edge"), rate_hz)
        for index, (name, kind) in enumerate(zip(raw.ch_names, raw.get_channel_types(), strict=True))
    ]
    stretch = raw.info["sfreq"] / rate_hz  # keeps each event on its sample
    events = [event._replace(onset_s=event.onset_s * stretch) for event in events_of(raw)]
    if padding:
        events.append(Event(raw.n_times / rate_hz, PADDING, padding / rate_hz))
    start = raw.info["meas_date"]
    is_dated = start is not None and start.year in _YEARS
    edfio.Edf(
        signals,
        recording=edfio.Recording(startdate=start.date() if is_dated else None),
        starttime=start.time().replace(microsecond=0) if is_dated else None,
        data_record_duration=record_s,
        annotations=[edfio.EdfAnnotation(round(e.onset_s, 6), e.duration_s, e.name) for e in events],
    ).write(path)


def coarsest_step_uv(raw: mne.io.BaseRaw) -> float:
    """The resolution that EDF leaves the widest EEG channel. A start-up transient can make it useless."""
    return float(np.ptp(raw.get_data("eeg"), axis=1).max()) * 1e6 / 0xFFFF


def _signal(name: str, kind: str, values: NDArray[np.float64], rate_hz: float) -> edfio.EdfSignal:
    import edfio

    label = _TYPE_PREFIXES.get(kind, "MISC ") + name
    peak = float(np.abs(values).max())
    if len(label) > _LABEL_LENGTH or not label.isascii() or not peak <= _LARGEST_VALUE:
        raise BcityperError(
            f"EDF cannot hold the channel {name!r}: it takes finite values under ten million, and names of "
            f"{_LABEL_LENGTH} ASCII characters with their type.\nUse --format fif or --format bids."
        )
    unit = "uV" if kind != "stim" and peak * 1e6 <= _LARGEST_VALUE else ""
    values = values * 1e6 if unit else values
    low, high = math.floor(values.min()), math.floor(values.max()) + 1
    if kind == "stim" and high - low <= 0xFFFF:
        high = low + 0xFFFF  # one step per code, so that codes stay whole
    return edfio.EdfSignal(values, rate_hz, label=label, physical_dimension=unit, physical_range=(low, high))
