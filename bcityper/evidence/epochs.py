"""From volts to epochs: a causal filter that keeps its state, and windows cut at the flashes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np
import scipy  # scipy.signal takes a second to load, which it then does on first use
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.recording import Recording

MAX_RATE_HZ = 20_000
HISTORY_S = 75  # so that a flash can still be cut a minute late
PIECE_S = 30  # a recording goes through the filter in pieces, so that memory stays flat
STUCK_SHARE = 0.8  # of samples that repeat the one before; coarsely quantised EEG stays under 0.1
LOOK_BACK = 3  # windows, counting the epoch's own
MAD_TO_SD = 1.4826
LARGEST_VOLTS = 1e9  # anything beyond is damage, and would overflow when squared


@dataclass(frozen=True)
class Epochs:
    microvolts: NDArray[np.float64]  # (flashes, channels, samples)
    amplitudes_uv: NDArray[np.float64]  # (flashes, channels, LOOK_BACK): robust SDs, this window's first
    dead: NDArray[np.bool_]  # (flashes, channels): stuck at one value, or not a number
    whole: NDArray[np.bool_]  # (flashes,): the window lies within one gap-free segment

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def of_flashes(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(*(array[chosen] for array in vars(self).values()))

    def of_channels(self, columns: list[int]) -> Self:
        return type(self)(*(array[:, columns] if array.ndim > 1 else array for array in vars(self).values()))


class Epocher:
    """Filters samples as they come, with the same result however they are chunked."""

    def __init__(self, preprocessing: Preprocessing, rate_hz: float, channel_count: int) -> None:
        self._sections = _design_filter(preprocessing, rate_hz)
        # Interpolating between samples lets any stream rate give the same epochs.
        offsets, self._fractions = np.divmod(np.round(preprocessing.times_s() * rate_hz, 6), 1)
        self._offsets = offsets.astype(int)
        self.window = (max(0, -int(self._offsets[0])), max(1, int(self._offsets[-1]) + 2))
        self.pushed = 0
        self.latest_volts = np.zeros(channel_count)
        self._history = int(HISTORY_S * rate_hz)
        self._first = 0  # the sample that row 0 of the buffers holds
        self._filtered = np.zeros((0, channel_count))
        self._deadness = np.zeros((0, channel_count), np.float32)
        self._segment_starts = [0]
        self._state = np.zeros((len(self._sections), 2, channel_count))
        self._level = np.zeros(channel_count)

    def push(self, volts: NDArray[np.float64], restart: bool) -> None:
        """Take samples (time, channels). `restart` marks the first ones of a new gap-free segment."""
        if restart and self._segment_starts[-1] != self.pushed:
            self._segment_starts.append(self.pushed)
        if not len(volts):
            return
        missing = ~(np.abs(volts) < LARGEST_VOLTS)
        held = _hold_over(missing, np.vstack([self.latest_volts, volts]))
        if self._segment_starts[-1] == self.pushed:
            # As if the first value had always been there: an electrode's offset then causes no transient.
            self._level, self._state = held[1], np.zeros_like(self._state)
        microvolts = (held[1:] - self._level) * 1e6
        rows = self._make_room(len(volts))
        self._filtered[rows], self._state = scipy.signal.sosfilt(self._sections, microvolts, 0, self._state)
        # One missing sample spoils a window, as does a window full of repeats.
        self._deadness[rows] = np.where(missing, sum(self.window), held[1:] == held[:-1])
        self.latest_volts = held[-1]
        self.pushed += len(volts)

    def cut(self, onsets: NDArray[np.int64]) -> Epochs:
        """The epochs at `onsets`, which count all samples ever pushed."""
        starts, stops = onsets - self.window[0], onsets + self.window[1]
        first_segment, last_segment = np.searchsorted(self._segment_starts, [starts, stops - 1], "right")
        whole = (starts >= self._first) & (stops <= self.pushed) & (first_segment == last_segment)
        microvolts = np.zeros((len(onsets), len(self._level), len(self._offsets)))
        amplitudes_uv = np.zeros((*microvolts.shape[:2], LOOK_BACK))
        dead = np.ones(microvolts.shape[:2], bool)
        if whole.any():
            rows = onsets[whole, None] + self._offsets - self._first
            earlier, later = self._filtered[rows], self._filtered[rows + 1]
            microvolts[whole] = (earlier + (later - earlier) * self._fractions[:, None]).swapaxes(1, 2)
            amplitudes_uv[whole] = self._amplitudes_uv(rows)
            dead[whole] = self._mean_deadness(starts[whole] - self._first) > STUCK_SHARE
        return Epochs(microvolts, amplitudes_uv, dead, whole)

    def _amplitudes_uv(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        back = sum(self.window) * np.arange(LOOK_BACK)[:, None]
        sizes = np.abs(self._filtered[np.maximum(rows[:, None] - back, 0)]).transpose(0, 3, 1, 2)
        # The middle of a sort is the median, and much quicker than np.median on such short rows.
        return MAD_TO_SD * np.sort(sizes)[..., rows.shape[1] // 2]

    def _mean_deadness(self, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        length, first = sum(self.window), rows.min()
        span = self._deadness[first : rows.max() + length]
        totals = np.vstack([np.zeros(span.shape[1]), np.cumsum(span, axis=0, dtype=float)])
        return (totals[rows - first + length] - totals[rows - first]) / length

    def _make_room(self, count: int) -> slice:
        used = self.pushed - self._first
        if used + count > len(self._filtered):
            kept = min(used, self._history)
            spare = ((0, count + self._history // 2), (0, 0))
            self._filtered = np.pad(self._filtered[used - kept : used], spare)
            self._deadness = np.pad(self._deadness[used - kept : used], spare)
            self._first, used = self.pushed - kept, kept
            self._segment_starts = [at for at in self._segment_starts[:-1] if at > self._first] + [
                self._segment_starts[-1]
            ]
        return slice(used, used + count)


def in_pieces(
    recording: Recording, picks: list[int], samples_after: int
) -> Iterator[tuple[NDArray[np.float64], bool, NDArray[np.int64]]]:
    """A recording as if live: volts, whether they start a segment, and the onsets whose windows they end."""
    raw, onsets, boundaries = recording.raw, recording.onsets(), recording.boundaries()
    if not len(onsets):
        return
    ends = np.clip(onsets + samples_after, 1, raw.n_times)
    regular = np.arange(0, ends[-1], int(PIECE_S * raw.info["sfreq"]))
    edges = np.unique([*regular, *boundaries[boundaries < ends[-1]], ends[-1]])
    for start, stop in pairwise(edges.tolist()):
        due = slice(*np.searchsorted(ends, [start, stop], "right"))
        yield raw.get_data(picks, start, stop, verbose="error").T, start in boundaries, onsets[due]


def _design_filter(preprocessing: Preprocessing, rate_hz: float) -> NDArray[np.float64]:
    low_hz, high_hz = preprocessing.band_hz
    if not 2 * high_hz < rate_hz <= MAX_RATE_HZ:
        raise BcityperError(
            f"The EEG is sampled at {rate_hz:g} Hz, but a band up to {high_hz:g} Hz needs a rate above "
            f"{2 * high_hz:g} Hz (and at most {MAX_RATE_HZ:,}). Change the headset's rate, or band_hz."
        )
    # A steeper high-pass would ring for seconds after each blink, and distort the P300.
    high_pass = scipy.signal.butter(1, low_hz, "highpass", fs=rate_hz, output="sos")
    low_pass = scipy.signal.butter(4, high_hz, "lowpass", fs=rate_hz, output="sos")
    notches = [scipy.signal.iirnotch(hz, 10, rate_hz) for hz in preprocessing.notch_hz if 2 * hz < rate_hz]
    return np.vstack([high_pass, low_pass, *map(np.concatenate, notches)])


def _hold_over(missing: NDArray[np.bool_], values: NDArray[np.float64]) -> NDArray[np.float64]:
    """`values` with the last good one in place of those missing. Row 0 is good, and not in `missing`."""
    if not missing.any():
        return values
    rows = np.arange(len(values))[:, None] * ~np.pad(missing, ((1, 0), (0, 0)))
    return np.take_along_axis(values, np.maximum.accumulate(rows), axis=0)
