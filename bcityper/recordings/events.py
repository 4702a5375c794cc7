"""Which of a file's events are flashes, and which of those were targets."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bcityper.errors import BcityperError
from bcityper.recording import BOUNDARY, NONTARGET, TARGET, UNLABELLED, Recording
from bcityper.recordings.csv_header import plain

if TYPE_CHECKING:
    import mne

# A Recording's flags travel as annotations, since every format keeps those and every viewer shows them.
FLAGS = {"SIMULATED EEG": "simulated", "Onsets include the display offset": "offset_corrected"}
FLASHES = (TARGET, NONTARGET, UNLABELLED)

_USUAL_NAMES = {
    "target": TARGET,
    "nontarget": NONTARGET,
    "33285": TARGET,
    "33286": NONTARGET,
    "ovtkstimulationidtarget": TARGET,
    "ovtkstimulationidnontarget": NONTARGET,
}
# BrainVision puts the kind of marker before its name; mne-bids puts the code or letter after it.
_DECORATIONS = re.compile(r"^(stimulus|comment|marker)/|/(\d+|.)$", re.IGNORECASE)
_OPENVIBE_ONSETS = ("32779", "OVTK_StimulationId_VisualStimulationStart")
_LISTED_EVENTS = 15


class Event(NamedTuple):
    onset_s: float  # from the first sample, with gaps closed up
    name: str
    duration_s: float = 0.0


def events_of(raw: mne.io.BaseRaw) -> list[Event]:
    notes = raw.annotations
    columns = (notes.onset - raw.first_time).tolist(), notes.description.tolist(), notes.duration.tolist()
    return list(map(Event, *columns, strict=True))


def set_events(raw: mne.io.BaseRaw, events: Iterable[Event]) -> None:
    import mne

    onsets_s, names, durations_s = list(zip(*events, strict=True)) or ([], [], [])
    raw.set_annotations(mne.Annotations(onsets_s, durations_s, names), verbose="error")


def trigger_events(raw: mne.io.BaseRaw) -> list[Event]:
    """An event for each code that begins on a trigger channel, unless an annotation has it already."""
    rate_hz = raw.info["sfreq"]
    annotated = {(round(event.onset_s * rate_hz), event.name) for event in events_of(raw)}
    events = []
    for channel in np.flatnonzero(np.array(raw.get_channel_types()) == "stim"):
        codes = raw.get_data(channel)[0]
        if not np.allclose(codes, codes.round(), rtol=0, atol=0.01):
            continue  # an analogue photodiode
        codes = codes.round().astype(np.int64) & 0xFFFF  # BioSemi keeps its own state in the higher bits
        for sample in np.flatnonzero((np.diff(codes, prepend=0) != 0) & (codes != 0)).tolist():
            if not any((sample, name) in annotated for name in (str(codes[sample]), *FLASHES)):
                events.append(Event(sample / rate_hz, str(codes[sample])))
    return events


def labelled(
    recording: Recording, events: list[Event], target: Sequence[str], nontarget: Sequence[str]
) -> Recording:
    """`recording` annotated with `events`, of which the flashes are renamed to say what they were."""
    names = {event.name for event in events}
    meanings = _meanings(names, _chosen(recording, events, target), _chosen(recording, events, nontarget))
    events = [event._replace(name=meanings.get(event.name, event.name)) for event in sorted(events)]
    events = _one_event_per_flash(events, recording.raw.info["sfreq"])
    set_events(recording.raw, (event for event in events if event.name not in FLAGS))
    flags: dict[str, Any] = {flag: True for name, flag in FLAGS.items() if name in names}
    return replace(recording, **flags)


def why_untrainable(recording: Recording) -> str | None:
    """Why `recording` has no targets and non-targets to learn from, and what to do; None if it has."""
    labels = set(recording.labels().tolist())
    missing = [label for label in (TARGET, NONTARGET) if label not in labels]
    events = [event for event in events_of(recording.raw) if not event.name.endswith("boundary")]
    if not missing:
        return None
    if not events:
        return f"{recording.name} has no flashes, nor any other events. Training needs a calibration."
    return (
        f"{recording.name} has no flashes marked {' or '.join(missing)}. Its events are {_listed(events)}.\n"
        "If some of these are the flashes, name them: --target EVENT --nontarget EVENT (each can repeat)."
    )


def _chosen(recording: Recording, events: list[Event], asked: Sequence[str]) -> set[str]:
    """The event names that the user means. A part of "Stimulus/S  1" will do, in any letter case."""
    names, chosen = {event.name for event in events}, set()
    for word in asked:
        chosen |= {word} & names or {n for n in names if _loose(word) in map(_loose, [n, *n.split("/")])}
    if asked and not chosen:
        raise BcityperError(
            f"{recording.name} has no event called {' or '.join(map(repr, asked))}. "
            f"Its events are {_listed(events) or 'none'}.\nGive some of these to --target and --nontarget."
        )
    return chosen


def _meanings(names: set[str], targets: set[str], nontargets: set[str]) -> dict[str, str]:
    if both := targets & nontargets:
        raise BcityperError(f"{min(both)!r} is given to both --target and --nontarget. Choose one.")
    chosen = {TARGET: targets, NONTARGET: nontargets}
    meanings = {name: BOUNDARY for name in names if name.startswith("New Segment/")}
    for name in names:
        if label := _USUAL_NAMES.get(plain(_DECORATIONS.sub("", name))):
            meanings[name] = f"{name} (not chosen)" if chosen[label] else label
    return meanings | {name: label for label, own in chosen.items() for name in own}


def _one_event_per_flash(events: list[Event], rate_hz: float) -> list[Event]:
    """Merge each label with the event that marks the same flash's onset, where a file has both.

    OpenViBE sends the label with the onset or some frames before it, and not every label has a flash.
    """
    label_samples = {round(e.onset_s * rate_hz) for e in events if e.name in (TARGET, NONTARGET)}
    events = [e for e in events if e.name != UNLABELLED or round(e.onset_s * rate_hz) not in label_samples]
    if not label_samples or not any(event.name in _OPENVIBE_ONSETS for event in events):
        return events
    merged, label = [], None
    for event in sorted(events, key=lambda e: e.onset_s + (e.name in _OPENVIBE_ONSETS) * 1.5 / rate_hz):
        if event.name in (TARGET, NONTARGET):
            label = event.name
        elif event.name in _OPENVIBE_ONSETS:
            merged.append(event._replace(name=label or UNLABELLED))
            label = None
        else:
            merged.append(event)
    return merged


def _loose(name: str) -> str:
    return "".join(name.casefold().split())


def _listed(events: list[Event]) -> str:
    counts = Counter(event.name for event in events)
    listed = ", ".join(f"{name!r:.50} ({count})" for name, count in counts.most_common(_LISTED_EVENTS))
    return listed + (f" and {len(counts) - _LISTED_EVENTS} more" if len(counts) > _LISTED_EVENTS else "")
