"""Gathering the labelled epochs of a calibration, and of earlier sessions, into one set of examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.evidence.artifacts import Background, usual_amplitudes_uv
from bcityper.evidence.channels import columns_by_site, eeg_channels, references_differ, site_of
from bcityper.evidence.decoders import Examples
from bcityper.evidence.epochs import Epocher, Epochs, in_pieces
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.quality import FLAT_UV, NOISY_UV, dead_status
from bcityper.evidence.validation import contiguous_folds
from bcityper.recording import TARGET, UNLABELLED, Recording

MIN_PER_CLASS = 10
MAX_FEATURES = 5000  # channels × samples: 128 channels with the default window
MAX_VALUES = 200_000_000  # flashes × features: 85,000 flashes at 64 channels
EARLIER_WEIGHT = 0.5  # of the session before the newest; the one before that gets half as much, then a third
NAMED_ABOVE = 0.2  # the share of epochs in which a channel must fail to be named
LONG_GAP_S = 60.0
PROBES, SAME_WITHIN = 50, 0.1


class NothingToLearn(BcityperError):
    """There are too few flashes with EEG to train on, so far."""


@dataclass(frozen=True)
class CalibrationData:
    examples: Examples  # the newest recording's come last
    gaps_s: NDArray[np.float64]  # for each of the newest recording's examples, the time since the last target
    channels: tuple[str, ...]
    background: Background
    bad_channels: dict[str, str]
    notes: tuple[str, ...]  # what was left out, and why


@dataclass(frozen=True)
class _Labelled:
    epochs: Epochs
    is_target: NDArray[np.bool_]
    gaps_s: NDArray[np.float64]
    levels_uv: NDArray[np.float64]  # each channel's last value


def gather(recordings: Sequence[Recording], preprocessing: Preprocessing) -> CalibrationData:
    """The last recording is the newest: it decides which channels work, and what EEG is usual."""
    *earlier, newest = recordings
    names = list(eeg_channels(newest))
    _check_size(recordings, len(names), len(preprocessing.times_s()))
    today = _cut(newest, names, preprocessing)
    _check_enough(newest, today.is_target)
    bad_channels = _dead_channels(newest, names, today)
    alive = [name for name in names if name not in bad_channels]
    earlier, channels, notes = _compatible(earlier, newest, alive)

    epochs = today.epochs.of_channels([names.index(name) for name in channels])
    background = Background.measure(epochs, today.is_target)
    parts = [(background.clean(epochs), today.is_target, 1.0)]
    for age, recording in enumerate(reversed(earlier), start=1):
        try:
            old = _cut(recording, channels, preprocessing)
        except NothingToLearn:
            notes.append(f"{recording.name} was left out: it holds no EEG.")
            continue
        if _overlap(old.epochs, epochs):  # it would put held-out flashes into training, and flatter the AUC
            notes.append(f"{recording.name} was left out: it holds the same EEG as the newest.")
            continue
        parts.insert(0, (background.clean(old.epochs), old.is_target, EARLIER_WEIGHT / age))
    examples = Examples(
        np.concatenate([cleaned.epochs for cleaned, _, _ in parts]),
        np.concatenate([is_target for _, is_target, _ in parts]),
        np.concatenate([cleaned.weights * share for cleaned, _, share in parts]),
        preprocessing.times_s(),
    )
    bad_channels |= _poor_channels(channels, epochs, background)
    return CalibrationData(examples, today.gaps_s, tuple(channels), background, bad_channels, tuple(notes))


def _cut(recording: Recording, channels: list[str], preprocessing: Preprocessing) -> _Labelled:
    """The epochs that are labelled, whole, and alive in at least one channel."""
    available, rate_hz = eeg_channels(recording), recording.raw.info["sfreq"]
    columns, indices = columns_by_site(list(available)), list(available.values())
    picks = [indices[columns[site_of(name)]] for name in channels]
    epocher = Epocher(preprocessing, rate_hz, len(picks))
    pieces = [epocher.cut(np.zeros(0, np.int64))]
    for volts, restart, onsets in in_pieces(recording, picks, epocher.window[1]):
        epocher.push(volts, restart)
        pieces.append(epocher.cut(onsets))
    epochs = Epochs.join(pieces)

    labels, onsets_s = recording.labels(), recording.onsets() / rate_hz
    wanted = epochs.whole & (labels != UNLABELLED)
    kept = wanted & ~epochs.dead.all(axis=1)
    if wanted.any() and not kept.any():
        raise _no_signal(recording)
    last_target_s = np.maximum.accumulate(np.append(-np.inf, np.where(labels == TARGET, onsets_s, -np.inf)))
    gaps_s = np.minimum(onsets_s - last_target_s[:-1], LONG_GAP_S)
    return _Labelled(
        epochs.of_flashes(kept), labels[kept] == TARGET, gaps_s[kept], epocher.latest_volts * 1e6
    )


def _compatible(
    earlier: list[Recording], newest: Recording, alive: list[str]
) -> tuple[list[Recording], list[str], list[str]]:
    """The earlier recordings that can be used, the channels that they all have, and notes on the rest."""
    usable: list[Recording] = []
    channels, notes = alive, []
    for recording in reversed(earlier):
        sites = columns_by_site(list(eeg_channels(recording)))
        shared = [name for name in channels if site_of(name) in sites]
        if recording.simulated != newest.simulated:
            notes.append(f"{recording.name} was left out: simulated and real EEG are never mixed.")
        elif references_differ(recording.reference, newest.reference):
            notes.append(f"{recording.name} was left out: it has another reference.")
        elif recording.offset_corrected != newest.offset_corrected:
            notes.append(f"{recording.name} was left out: only one of the two has a measured screen delay.")
        elif TARGET not in recording.labels():
            notes.append(f"{recording.name} was left out: it has no flashes marked as targets.")
        elif len(shared) < 0.75 * len(alive):
            notes.append(f"{recording.name} was left out: it lacks too many of the newest channels.")
        else:
            usable, channels = [recording, *usable], shared
    if unused := [name for name in alive if name not in channels]:
        notes.append(f"Not used, since an earlier recording lacks them: {', '.join(unused)}.")
    return usable, channels, notes


def _overlap(one: Epochs, other: Epochs) -> bool:
    """Whether many of the shorter's epochs are in the longer, within the rounding of an export."""
    few, many = sorted(
        (each.microvolts.reshape(-1, prod(each.microvolts.shape[1:])) for each in (one, other)), key=len
    )
    probes = few[:: max(1, len(few) // PROBES)]
    sizes = np.vecdot(probes, probes)[:, None]
    distances = sizes + np.vecdot(many, many) - 2 * probes @ many.T
    return bool((distances < SAME_WITHIN**2 * sizes).any(axis=1).sum() > len(probes) / 5)


def _dead_channels(recording: Recording, names: list[str], data: _Labelled) -> dict[str, str]:
    """Those to leave out: without a signal for most of the time."""
    dead = data.epochs.dead
    lost = (dead.mean(axis=0) > 0.5) | (usual_amplitudes_uv(data.epochs) < FLAT_UV / 3)
    if lost.all():
        raise _no_signal(recording)
    return {names[column]: dead_status(data.levels_uv[column]) for column in np.flatnonzero(lost)}


def _poor_channels(names: list[str], epochs: Epochs, background: Background) -> dict[str, str]:
    """Those to name but keep: scaling stops them from doing harm, and they may still carry a response."""
    flat, noisy = (fault.mean(axis=0) > NAMED_ABOVE for fault in background.faults(epochs))
    noisy |= background.amplitudes_uv > NOISY_UV
    return {names[column]: "flat" if flat[column] else "noisy" for column in np.flatnonzero(flat | noisy)}


def _check_size(recordings: Sequence[Recording], channels: int, samples: int) -> None:
    if not channels:
        raise BcityperError(f"{recordings[-1].name} has no EEG channels. Check its channel types.")
    if channels * samples > MAX_FEATURES:
        raise BcityperError(
            f"{channels} channels of {samples} samples pass the limit of {MAX_FEATURES:,} values a flash. "
            "Pick fewer channels, a narrower band_hz or a shorter window_s."
        )
    flashes = sum(len(recording.onsets()) for recording in recordings)
    if flashes * channels * samples > MAX_VALUES:
        most = MAX_VALUES // (channels * samples)
        raise BcityperError(f"{flashes:,} flashes are over the limit of {most:,}. Train on fewer recordings.")


def _check_enough(recording: Recording, is_target: NDArray[np.bool_]) -> None:
    if not np.any(recording.labels() != UNLABELLED):
        raise NothingToLearn(
            f"{recording.name} has no flashes marked target or nontarget. Train on a calibration session."
        )
    if min(is_target.sum(), (~is_target).sum()) < MIN_PER_CLASS:
        raise NothingToLearn(
            f"{recording.name} has {is_target.sum()} targets and {(~is_target).sum()} non-targets with whole "
            f"EEG, and training needs {MIN_PER_CLASS} of each. Calibrate for longer."
        )
    if len(np.unique(contiguous_folds(is_target)[~is_target])) < 2:
        raise NothingToLearn(
            f"The targets of {recording.name} are not spread among its non-targets, so no model can be "
            "tested on it. Check which events were read as targets."
        )


def _no_signal(recording: Recording) -> NothingToLearn:
    return NothingToLearn(
        f"Every channel of {recording.name} is flat, railed or not a number (NaN). "
        "Check the electrodes with `bcityper check`, and that the recording is in volts."
    )
