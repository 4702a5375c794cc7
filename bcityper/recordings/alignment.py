"""Placing markers on samples by their time stamps, so that a dropout shifts no later marker."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.recording import BOUNDARY
from bcityper.recordings.events import Event

NO_EEG = " (no EEG)"  # after the name of a marker that fell in a gap, which also stops it being a flash


class SampleTimes:
    """When each sample was taken, on the markers' clock."""

    def __init__(self, path: Path, stamps_s: NDArray[np.float64], rate_hz: float) -> None:
        _check_stamps(path, stamps_s, rate_hz)
        self._rate_hz = rate_hz
        self._times_s, self._starts = _fit(stamps_s, rate_hz)

    def time_of(self, sample: float) -> float:
        whole = min(max(round(sample), 0), len(self._times_s) - 1)
        return float(self._times_s[whole]) + (sample - whole) / self._rate_hz

    def covers(self, times_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        return self._locate(times_s)[1]

    def events(self, times_s: NDArray[np.float64], names: Sequence[str]) -> list[Event]:
        """The markers on their nearest samples, and a boundary at each gap."""
        samples, covered = self._locate(times_s)
        return [Event(start / self._rate_hz, BOUNDARY) for start in self._starts[1:]] + [
            Event(sample / self._rate_hz, name if has_eeg else name + NO_EEG)
            for sample, has_eeg, name in zip(samples.tolist(), covered.tolist(), names, strict=True)
        ]

    def _locate(self, times_s: NDArray[np.float64]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """Each time's sample, and whether just one segment holds it: none does in a gap, two after a jump."""
        half_s = 0.5 / self._rate_hz
        after = np.searchsorted(np.maximum.accumulate(self._times_s), times_s)
        samples = np.minimum(after, len(self._times_s) - 1)
        holders = np.zeros(len(times_s), dtype=int)
        order = np.argsort(times_s)
        ordered_s = times_s[order]
        for start, stop in pairwise([*self._starts, len(self._times_s)]):
            segment_s = self._times_s[start:stop]
            inside = order[
                slice(*np.searchsorted(ordered_s, [segment_s[0] - half_s, segment_s[-1] + half_s]))
            ]
            samples[inside] = start + np.interp(times_s[inside], segment_s, np.arange(stop - start)).round()
            holders[inside] += 1
        return samples, holders == 1


def _fit(stamps_s, rate_hz):
    starts = [0, *(np.flatnonzero(np.abs(np.diff(stamps_s)) > 0.19) + 1).tolist()]
    times = np.empty(len(stamps_s))
    for a, b in pairwise([*starts, len(stamps_s)]):
        n = np.arange(b - a)
        slope = np.polyfit(n, stamps_s[a:b] - stamps_s[a], 1)[0] if b - a > 300 else 1 / rate_hz
        times[a:b] = n * slope + (stamps_s[a:b] - n * slope).min()
    return times, starts


def _check_stamps(path: Path, stamps_s: NDArray[np.float64], rate_hz: float) -> None:
    if not np.isfinite(stamps_s).all():
        raise BcityperError(
            f"{path}: sample {np.isfinite(stamps_s).argmin() + 1} has no time stamp. Delete it."
        )
    stride = max(1, min(round(2 * rate_hz), len(stamps_s) - 1))  # long enough to span bursts
    took_s = float(np.median(stamps_s[stride:] - stamps_s[:-stride])) if len(stamps_s) > 1 else 0.0
    if abs(took_s - stride / rate_hz) > 0.5:
        raise BcityperError(
            f"{path} claims {rate_hz:g} Hz, but by its time stamps {stride} samples take {took_s:.3g} s.\n"
            "Correct the rate; or, if rows were sorted or stamps rounded, use the file as it was recorded."
        )
