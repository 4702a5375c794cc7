"""Placing markers on samples by their time stamps, so that a dropout shifts no later marker."""

from collections.abc import Sequence
from math import inf, nan
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.description import RATE_LIMITS_HZ
from bcityper.acquisition.source import Chunk
from bcityper.acquisition.timeline import Timeline, Unplaced
from bcityper.errors import BcityperError
from bcityper.recording import BOUNDARY
from bcityper.recordings.events import Event

NO_EEG = " (no EEG)"  # after the name of a marker that fell in a gap, which also stops it being a flash

_LEEWAY_S = 0.25  # in two seconds: the most that the clock fit can follow


class SampleTimes:
    """A file's stamps put through the clock fit of live typing, so that a model meets the same timing."""

    def __init__(self, path: Path, stamps_s: NDArray[np.float64], rate_hz: float) -> None:
        _check_stamps(path, stamps_s, rate_hz)
        self._stamps_s, self._rate_hz = stamps_s, rate_hz
        self._timeline = Timeline(rate_hz, history_s=inf)
        no_samples = np.empty((len(stamps_s), 0), dtype=np.float32)
        runs = self._timeline.add(Chunk(no_samples, stamps_s, correction_s=0.0, arrived_s=nan))
        self._timeline.flush()  # what it still held back is the last fraction of a second, not a segment
        starts = np.cumsum([0] + [len(run.samples) for run in runs]).tolist()
        self._boundaries = [start for start, run in zip(starts, runs, strict=False) if run.restart and start]

    def time_of(self, sample: float) -> float:
        whole = min(max(round(sample), 0), len(self._stamps_s) - 1)
        fitted_s = self._timeline.time_of(whole)
        return (float(self._stamps_s[whole]) if fitted_s is None else fitted_s) + (
            sample - whole
        ) / self._rate_hz

    def locate(self, times_s: Sequence[float]) -> list[int | None]:
        """The sample nearest to each time; None in a gap, or beyond either end."""
        places = (self._timeline.locate(time_s, before=0, after=0) for time_s in times_s)
        return [None if isinstance(place, Unplaced) else place for place in places]

    def events(self, times_s: Sequence[float], names: Sequence[str]) -> list[Event]:
        """The markers on their samples, or at the end of the gap that they fell in; and each gap."""
        following = np.searchsorted(np.maximum.accumulate(self._stamps_s)[:-1], times_s).tolist()
        marks = [(sample, BOUNDARY) for sample in self._boundaries]
        for sample, next_sample, name in zip(self.locate(times_s), following, names, strict=True):
            marks.append((next_sample, name + NO_EEG) if sample is None else (sample, name))
        return [Event(sample / self._rate_hz, name) for sample, name in marks]


def _check_stamps(path: Path, stamps_s: NDArray[np.float64], rate_hz: float) -> None:
    low_hz, high_hz = RATE_LIMITS_HZ
    if not low_hz <= rate_hz <= high_hz:
        raise BcityperError(f"{path} is sampled at {rate_hz:g} Hz. Give EEG of {low_hz} to {high_hz:,} Hz.")
    if not np.isfinite(stamps_s).all():
        raise BcityperError(
            f"{path}: sample {np.isfinite(stamps_s).argmin() + 1} has no time stamp. Delete it."
        )
    stride = max(1, min(round(2 * rate_hz), len(stamps_s) - 1))  # long enough to span bursts
    took_s = float(np.median(stamps_s[stride:] - stamps_s[:-stride])) if len(stamps_s) > 1 else 0.0
    if abs(took_s - stride / rate_hz) > _LEEWAY_S:
        raise BcityperError(
            f"{path} claims {rate_hz:g} Hz, but by its time stamps {stride} samples take {took_s:.3g} s.\n"
            "Correct the rate; or, if rows were sorted or stamps rounded, use the file as it was recorded."
        )
