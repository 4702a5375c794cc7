"""XDF, as LabRecorder writes it: one EEG stream, with every marker stream as annotations."""

import io
import logging
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.description import Description
from bcityper.acquisition.profiles import GENERIC, choose_profile
from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings.alignment import SampleTimes
from bcityper.recordings.channels import apply_layout, name_channels, new_raw
from bcityper.recordings.events import set_events
from bcityper.recordings.limits import MAX_EVENTS, check_count, damaged, read_bytes
from bcityper.recordings.xdf_chunks import check_chunks
from bcityper.sites import canonical_site

_UNKNOWN_HEADSET = "unknown"
_MARKER_TYPES = ("marker", "markers", "event", "events", "trigger", "triggers", "stim")


@dataclass(frozen=True)
class _Stream:
    info: dict[str, Any]
    values: Any  # (time, channels): an array, or lists of strings
    stamps_s: NDArray[np.float64]  # on the recorder's clock

    def field(self, name: str) -> str:
        return _text(self.info, name)

    @property
    def rate_hz(self) -> float:
        return float(self.field("nominal_srate"))

    @property
    def is_markers(self) -> bool:
        is_one_code = self.rate_hz == 0 and self.field("channel_count") == "1"
        return is_one_code or isinstance(self.values, list) or self.field("type").lower() in _MARKER_TYPES

    def describe(self) -> Description:
        desc, count = _child(self.info, "desc"), int(self.field("channel_count"))
        channels = _children(_child(desc, "channels"), "channel")
        channels = channels if len(channels) == count else []
        return Description(
            name=self.field("name"),
            type=self.field("type"),
            rate_hz=self.rate_hz,
            channels=count,
            labels=tuple(_text(channel, "label") or _text(channel, "name") for channel in channels),
            units=tuple(_text(channel, "unit") for channel in channels),
            types=tuple(_text(channel, "type") for channel in channels),
            manufacturer=_text(desc, "manufacturer") or _text(_child(desc, "acquisition"), "manufacturer"),
            host=self.field("hostname"),
        )


def read_xdf(path: Path, name: str, stream: str | None, headset: str | None) -> Recording:
    streams = [found for found in _load(path) if len(found.stamps_s)]  # LabRecorder keeps empty ones
    parts = _eeg_parts(path, streams, stream, headset)
    layout = _layout(path, parts[0].describe(), headset)
    times = SampleTimes(path, np.concatenate([part.stamps_s for part in parts]), layout.rate_hz)
    samples = np.concatenate([part.values.T for part in parts], axis=1, dtype=np.float64)
    labels = [
        f"{label} {i}" if label in layout.labels[: i - 1] else label
        for i, label in enumerate(layout.labels, 1)
    ]
    raw = new_raw(path, samples, labels, layout.rate_hz, layout.volts_per_unit)
    if layout.headset == _UNKNOWN_HEADSET:
        name_channels(raw)
    else:
        apply_layout(raw, layout)
    markers = [marker for found in streams if found.is_markers for marker in _markers(found)]
    check_count(path, len(markers), MAX_EVENTS, "markers")
    set_events(raw, times.events([time_s for time_s, _ in markers], [text for _, text in markers]))
    return Recording(raw, name, layout.simulated)


def _layout(path: Path, stream: Description, headset: str | None) -> Layout:
    """By the stream's profile. Unlike a live stream, one whose channels name no sites is still of use."""
    name, profile = choose_profile(stream, headset)
    if name == GENERIC and not any(map(canonical_site, stream.labels)):
        name, profile = _UNKNOWN_HEADSET, profile.changed(also_scalp=("*",))
    try:
        return profile.layout(replace(stream, type="EEG"), name)
    except BcityperError as error:
        raise BcityperError(
            f"{path}, stream {stream.name!r:.60}: {error}\n"
            "A profile is applied by: bcityper export FILE new_raw.fif --headset PROFILE"
        ) from error


def _load(path: Path) -> list[_Stream]:
    import pyxdf

    content = read_bytes(path)
    check_chunks(path, content)
    logging.getLogger("pyxdf").setLevel(logging.ERROR)  # it warns of every clock reset that it has handled
    try:
        # Its dejittering runs straight through any dropout of under a second, and so shifts the markers.
        streams, _ = pyxdf.load_xdf(io.BytesIO(content), dejitter_timestamps=False)
    except Exception as error:
        raise damaged(path, f"{type(error).__name__}: {error}") from error
    return [_Stream(stream["info"], stream["time_series"], stream["time_stamps"]) for stream in streams]


def _eeg_parts(path: Path, streams: list[_Stream], wanted: str | None, headset: str | None) -> list[_Stream]:
    """The EEG stream, in several parts if its sender was started again during the recording."""
    regular = [stream for stream in streams if not stream.is_markers and stream.rate_hz > 0]
    if wanted is None:
        parts = [stream for stream in regular if _is_eeg(stream.describe(), headset)]
    else:
        parts = [
            stream for stream in regular if wanted in (stream.field("name"), str(stream.info["stream_id"]))
        ]
    parts.sort(key=lambda part: part.stamps_s[0])
    if parts and all(_continues(*pair) for pair in pairwise(parts)):
        return parts
    listed = ", ".join(
        f"{s.info['stream_id']}: {s.field('name')!r:.60} (type {s.field('type')!r:.20}, {s.rate_hz:g} Hz)"
        for s in regular[:10]
    )
    problem = (
        "several EEG streams" if parts else f"no {'EEG stream' if wanted is None else f'stream {wanted!r}'}"
    )
    if not regular:
        raise BcityperError(f"{path} has {problem} with samples in it. Tick the headset in LabRecorder.")
    raise BcityperError(
        f"{path} has {problem} with samples. Its sampled streams are {listed}.\n"
        "Give the EEG's name or number to --stream, in train or export."
    )


def _is_eeg(stream: Description, headset: str | None) -> bool:
    signs = choose_profile(stream, headset)[1].recognise
    return stream.type.lower() == "eeg" or (signs is not None and signs.fit(stream))


def _continues(earlier: _Stream, later: _Stream) -> bool:
    return earlier.describe() == later.describe() and earlier.stamps_s[-1] < later.stamps_s[0]


def _markers(stream: _Stream) -> list[tuple[float, str]]:
    if isinstance(stream.values, list):
        return [(time_s, " ".join(row)) for time_s, row in zip(stream.stamps_s, stream.values, strict=True)]
    codes, chosen = stream.values, np.ones(len(stream.values), dtype=bool)
    if stream.rate_hz:  # sampled all the time, so only a new code is a marker
        chosen = np.diff(codes, axis=0, prepend=0).any(axis=1) & codes.any(axis=1)
    names = (" ".join(f"{code:.10g}" for code in row) for row in codes[chosen])
    return list(zip(stream.stamps_s[chosen], names, strict=True))


def _children(element: Any, name: str) -> list[Any]:
    """pyxdf gives XML as dicts of lists, with text or None at the leaves."""
    return element.get(name, []) if isinstance(element, dict) else []


def _child(element: Any, name: str) -> Any:
    return next(iter(_children(element, name)), None)


def _text(element: Any, name: str) -> str:
    leaf = _child(element, name)
    return leaf.strip() if isinstance(leaf, str) else ""
