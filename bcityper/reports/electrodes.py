"""How well each electrode worked over a whole recording."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.channels import eeg_channels
from bcityper.evidence.quality import SPAN_S, ChannelQuality, assess
from bcityper.recording import Recording
from bcityper.reports.page import Badge, Meter, Section, Table, Tile, Typed
from bcityper.reports.subject import Subject
from bcityper.session.stored import StoredSession

PIECE_S = 10.0
MIN_GOOD_SHARE = 0.8


@dataclass(frozen=True)
class Electrode:
    quality: ChannelQuality  # its commonest fault, unless it was mostly good; and the median amplitudes
    good_share: float

    @property
    def is_good(self) -> bool:
        return self.quality.status == "good"


def judge_electrodes(subject: Subject) -> list[Electrode]:
    """Piece by piece, so that one which failed halfway is found. Empty if there is too little EEG."""
    if subject.recording:
        channels, rate_hz = list(eeg_channels(subject.recording)), subject.recording.raw.info["sfreq"]
        pieces = _recorded_pieces(subject.recording)
    elif subject.session and (layout := subject.session.header.layout):
        channels, rate_hz = list(layout.scalp), layout.rate_hz
        pieces = map(layout.scalp_volts, _stored_pieces(subject.session, PIECE_S * rate_hz))
    else:
        return []
    judged = [assess(volts, rate_hz, channels) for volts in pieces if len(volts) >= SPAN_S * rate_hz]
    return [_over_time(history) for history in zip(*judged, strict=True)]


def electrodes_tile(electrodes: Sequence[Electrode]) -> Tile:
    good = sum(each.is_good for each in electrodes)
    return Tile("Electrodes", f"{good} of {len(electrodes)}", "gave a good signal")


def electrode_advice(electrodes: Sequence[Electrode]) -> list[str]:
    """A line for each kind of fault, naming the electrodes that had it."""
    names: dict[str, list[str]] = {}
    for each in electrodes:
        if not each.is_good:
            names.setdefault(each.quality.advice, []).append(each.quality.name)
    return [f"{', '.join(named)}: {advice}" for advice, named in names.items()]


def electrodes_section(electrodes: Sequence[Electrode]) -> Section:
    if not electrodes:
        return Section("Channel quality", ["There is no readable EEG to judge, or less than a second of it."])
    introduction = (
        f"Each electrode is judged every {PIECE_S:g} s, and is good if it passed at least "
        f"{MIN_GOOD_SHARE:.0%} of the time. Amplitudes are median RMS values. Any with a fault come first."
    )
    rows = [
        (
            Typed(each.quality.name),
            Badge("good" if each.is_good else "bad", each.quality.status),
            Meter(each.good_share, f"{each.good_share:.0%}"),
            f"{each.quality.rms_uv:,.1f}",
            f"{each.quality.mains_uv:,.1f}",
        )
        for each in sorted(electrodes, key=lambda each: each.is_good)
    ]
    columns = ("Electrode", "State", "Time good", "EEG, 1–40 Hz (µV)", "Mains hum (µV)")
    return Section("Channel quality", [introduction, Table("Electrodes", columns, rows)])


def _recorded_pieces(recording: Recording) -> Iterator[NDArray[np.float64]]:
    raw, picks = recording.raw, list(eeg_channels(recording).values())
    length = ceil(PIECE_S * raw.info["sfreq"])
    for start in range(0, raw.n_times, length) if picks else ():
        yield raw.get_data(picks, start, min(start + length, raw.n_times), verbose="error").T


def _stored_pieces(session: StoredSession, length: float) -> Iterator[NDArray[np.float32]]:
    """Straight from the disk, so that memory stays flat."""
    gathered, count = [], 0
    for chunk in session.chunks():
        gathered.append(chunk.samples)
        count += len(chunk.samples)
        if count >= length:
            yield np.concatenate(gathered)
            gathered, count = [], 0
    if gathered:
        yield np.concatenate(gathered)


def _over_time(history: Sequence[ChannelQuality]) -> Electrode:
    statuses = Counter(each.status for each in history)
    good_share = statuses.pop("good", 0) / len(history)
    quality = ChannelQuality(
        history[0].name,
        "good" if good_share >= MIN_GOOD_SHARE else statuses.most_common(1)[0][0],
        median(each.rms_uv for each in history),
        median(each.mains_uv for each in history),
    )
    return Electrode(quality, good_share)
