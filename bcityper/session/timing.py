"""Measures how evenly the screen flashes, and how long after its stamp a flash shows in the EEG stream."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from string import ascii_uppercase
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bcityper.acquisition.source import Source
from bcityper.acquisition.timeline import Timeline
from bcityper.errors import BcityperError
from bcityper.presenter.scene import Presenter, Scene, Shown

FLASH_S = 0.2
INTRODUCTION = "Letters are about to flash. Escape stops them.\nKeep the photodiode on the corner's square."
PULSE_GAPS = (3, 4, 3, 5, 4)  # in flashes; uneven, so that no other rhythm can pass for the patch
OFFSET_RANGE_S = (-0.1, 0.45)  # shorter than the least gap, so that a pulse has one flash to belong to
MIN_DARK_S = 0.3  # before a pulse that counts; noise, and a backlight's flicker, leave no such gap
MIN_SEEN_SHARE = 0.8
MAX_JITTER_S = 0.03  # a pulse further than this from the median offset is not counted as seen


@dataclass(frozen=True)
class Spread:
    count: int
    median_ms: float
    sd_ms: float
    min_ms: float
    max_ms: float

    @classmethod
    def of(cls, times_s: ArrayLike) -> Self:
        ms = 1000 * np.asarray(times_s)
        return cls(len(ms), *(round(float(figure(ms)), 2) for figure in (np.median, np.std, np.min, np.max)))


@dataclass(frozen=True)
class Timing:
    flash_intervals: Spread
    dropped_frames: int
    offset: Spread | None
    why_no_offset: str | None


def measure_timing(
    source: Source, presenter: Presenter, flashes: int, on_light: Callable[[float], None] | None = None
) -> Timing:
    """Flash letters as in typing, with the corner patch lit on some. `on_light` feeds a simulated diode."""
    trigger = _TriggerTrace(source)
    lit = set(accumulate(islice(cycle(PULSE_GAPS), flashes), initial=0))
    shown: list[Shown] = []
    presenter.show(Scene("message", INTRODUCTION, patch=False), 4.0)
    for number, letter in enumerate(islice(cycle(ascii_uppercase), flashes)):
        pressed = presenter.keys()
        if "escape" in pressed:
            raise BcityperError("Stopped by Escape, so nothing was measured.")
        trigger.read()
        scene = Scene("flash", letter, progress=number / flashes, patch=number in lit)
        shown.append(presenter.show(scene, FLASH_S, on_light if scene.patch else None))
    presenter.show(Scene("blank", patch=False), 1.0)
    trigger.read()

    onsets_s = np.array([flash.onset_s for flash in shown])
    lights_s = onsets_s[[number in lit for number in range(flashes)]]
    offsets_s = match_pulses(lights_s, trigger.pulses_s())
    why_not = _why_no_offset(source, len(offsets_s), len(lights_s))
    dropped = sum(flash.dropped_frames for flash in shown)
    return Timing(Spread.of(np.diff(onsets_s)), dropped, None if why_not else Spread.of(offsets_s), why_not)


def pulse_starts(trigger: NDArray[np.float64]) -> NDArray[np.intp]:
    """Where a trigger leaves its resting level, be it a code or a voltage, upwards or downwards."""
    away = np.abs(trigger - np.median(trigger))
    lit = away > np.percentile(away, 98) / 2
    return np.flatnonzero(lit[1:] & ~lit[:-1]) + 1


def match_pulses(lights_s: NDArray[np.float64], pulses_s: NDArray[np.float64]) -> NDArray[np.float64]:
    """The delay to the first pulse after each light, for those lights on which the delays agree."""
    pulses_s = pulses_s[np.diff(pulses_s, prepend=-np.inf) > MIN_DARK_S]
    first = np.searchsorted(pulses_s, lights_s + OFFSET_RANGE_S[0])
    offsets_s = np.append(pulses_s, np.inf)[first] - lights_s
    offsets_s = offsets_s[offsets_s < OFFSET_RANGE_S[1]]
    if not len(offsets_s):
        return offsets_s
    return offsets_s[np.abs(offsets_s - np.median(offsets_s)) <= MAX_JITTER_S]


def _why_no_offset(source: Source, seen: int, lights: int) -> str | None:
    if source.layout.trigger_column is None:
        return "This stream has no trigger channel. Add one to it, and plug a photodiode in."
    if seen >= MIN_SEEN_SHARE * lights:
        return None
    return source.problem() or (
        f"The trigger channel showed {seen} of {lights} flashes at a steady delay. "
        "Fix the photodiode flat on the bottom left corner, and check its cable and threshold."
    )


class _TriggerTrace:
    """The trigger channel, dated by the same fit as the EEG that is decoded."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._timeline = Timeline(source.layout.rate_hz)
        self._values: list[float] = []
        self._times_s: list[float | None] = []

    def read(self) -> None:
        if (column := self._source.layout.trigger_column) is None:
            return
        for chunk in self._source.read():
            for run in self._timeline.add(chunk):
                self._values += run.samples[:, column].tolist()
        # Only now, since the samples of a backlog get their times once it has been worked off.
        self._times_s += map(self._timeline.time_of, range(len(self._times_s), len(self._values)))

    def pulses_s(self) -> NDArray[np.float64]:
        if not self._values:
            return np.empty(0)
        times_s = np.array(self._times_s, dtype=float)[pulse_starts(np.nan_to_num(self._values))]
        return np.sort(times_s[np.isfinite(times_s)])
