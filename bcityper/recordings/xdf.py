"""XDF, as LabRecorder writes it: one EEG stream, with every marker stream as annotations."""

import io
import logging
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings.alignment import SampleTimes
from bcityper.recordings.channels import new_raw
from bcityper.recordings.events import set_events
from bcityper.recordings.limits import MAX_EVENTS, check_count, damaged, read_bytes
from bcityper.recordings.xdf_chunks import check_chunks

_MARKER_TYPES = ("marker", "markers", "event", "events", "trigger", "triggers", "stim")


@dataclass(frozen=True)
class _Stream:
    info: dict[str, Any]
    values: Any  # (time, channels): an array, or lists of strings
    stamps_s: NDArray[np.float64]  # on the recorder's clock

    def field(self, name: str) -> str:
        return _child(self.info, name) or ""

    @property
    def rate_hz(self) -> float:
        return float(self.field("nominal_srate"))

    @property
    def is_markers(self) -> bool:
        is_one_code = self.rate_hz == 0 and self.field("channel_count") == "1"
        return is_one_code or isinstance(self.values, list) or self.field("type").lower() in _MARKER_TYPES

    def channel_fields(self, *names: str) -> list[str]:
        """For each channel, the first of the fields `names` that it has."""
        channels = (_child(_child(self.info, "desc"), "channels") or {}).get("channel", [])
        return [next(filter(None, (_child(channel, name) for name in names)), "") for channel in channels]


def read_xdf(path: Path, name: str, stream: str | None) -> Recording:
    streams = [found for found in _load(path) if len(found.stamps_s)]
    parts = _eeg_parts(path, streams, stream)
    first = parts[0]
    samples = np.concatenate([part.values.T for part in parts], axis=1, dtype=np.float64)
    labels = first.channel_fields("label", "name")
    if len(set(labels) - {""}) != len(samples):
        labels = [f"Ch{i + 1}" for i in range(len(samples))]
    raw = new_raw(path, samples, labels, first.rate_hz, 1e-6)
    times = SampleTimes(path, np.concatenate([part.stamps_s for part in parts]), first.rate_hz)
    markers = [marker for found in streams if found.is_markers for marker in _markers(found)]
    check_count(path, len(markers), MAX_EVENTS, "markers")
    set_events(raw, times.events(np.array([time_s for time_s, _ in markers]), [text for _, text in markers]))
    return Recording(raw, name)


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


def _eeg_parts(path: Path, streams: list[_Stream], wanted: str | None) -> list[_Stream]:
    """The EEG stream, in several parts if its sender was started again during the recording."""
    regular = [stream for stream in streams if not stream.is_markers and stream.rate_hz > 0]
    if wanted is None:
        parts = [stream for stream in regular if stream.field("type").lower() == "eeg"]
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
        "Take the EEG out by name or number: bcityper export FILE new_raw.fif --stream STREAM"
    )


def _continues(earlier: _Stream, later: _Stream) -> bool:
    fields = ("name", "hostname", "channel_count", "nominal_srate")
    is_alike = all(earlier.field(name) == later.field(name) for name in fields)
    has_same_labels = earlier.channel_fields("label", "name") == later.channel_fields("label", "name")
    return is_alike and has_same_labels and earlier.stamps_s[-1] < later.stamps_s[0]


def _markers(stream: _Stream) -> list[tuple[float, str]]:
    if isinstance(stream.values, list):
        return [(time_s, " ".join(row)) for time_s, row in zip(stream.stamps_s, stream.values, strict=True)]
    codes, chosen = stream.values, np.ones(len(stream.values), dtype=bool)
    if stream.rate_hz:  # sampled all the time, so only a new code is a marker
        chosen = np.diff(codes, axis=0, prepend=0).any(axis=1) & codes.any(axis=1)
    names = (" ".join(f"{code:.10g}" for code in row) for row in codes[chosen])
    return list(zip(stream.stamps_s[chosen], names, strict=True))


def _child(element: Any, name: str) -> Any:
    """pyxdf gives XML as dicts of lists, with text or None at the leaves."""
    return element[name][0] if isinstance(element, dict) and element.get(name) else None
