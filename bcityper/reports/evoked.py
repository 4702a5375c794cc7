"""The average responses to targets and non-targets: over time with their intervals, and over the scalp."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from bcityper.evidence.epochs import Epocher, Epochs, in_pieces
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.presenter.head import head_position
from bcityper.recording import NONTARGET, TARGET, Recording
from bcityper.reports.drawing import BLUE, FULL_WIDTH_IN, GREY, ORANGE, Z_95, picture
from bcityper.reports.page import Block, Section
from bcityper.sites import canonical_site

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREPROCESSING = Preprocessing(window_s=(-0.1, 0.8))
TIMES_MS = np.arange(-100, 776, 5)
MAP_TIMES_MS = (100, 200, 300, 400, 500, 600)
MAP_SPAN_MS = 50
ARTIFACT_ABOVE = 3.0  # times a channel's median peak
SHOWN_CHANNELS = 8
COLUMNS = 4
MIN_MAP_SITES = 5
HEAD_RADIUS = 1.25  # in the units of `head_position`, where the ring of Fpz, T8 and Oz has radius 1


@dataclass(frozen=True)
class Average:
    """Both are (channels, TIMES_MS)."""

    mean_uv: NDArray[np.float64]
    error_uv: NDArray[np.float64]  # the standard error of the mean

    @classmethod
    def of(cls, epochs: Epochs) -> Self:
        """Artifacts are judged within the class, so that a strong response is not taken for one."""
        epochs_uv = epochs.microvolts
        peaks_uv = np.ma.masked_array(np.abs(epochs_uv).max(axis=2), epochs.dead)
        kept = (peaks_uv <= ARTIFACT_ABOVE * np.ma.median(peaks_uv, axis=0)).filled(False)[..., None]
        counts = np.maximum(2, kept.sum(axis=0))
        mean_uv = np.sum(epochs_uv * kept, axis=0) / counts
        error_uv = np.sqrt(np.sum((epochs_uv - mean_uv) ** 2 * kept, axis=0) / (counts * (counts - 1)))
        times_ms = 1000 * PREPROCESSING.times_s()
        return cls(*(CubicSpline(times_ms, each, axis=1)(TIMES_MS) for each in (mean_uv, error_uv)))


@dataclass(frozen=True)
class Evoked:
    channels: tuple[str, ...]
    target: Average
    nontarget: Average

    @classmethod
    def measure(cls, recording: Recording, channels: Sequence[str]) -> Self:
        """Plain means of what is free of artifacts. The classifier's cleaning would shrink the response."""
        picks = [recording.raw.ch_names.index(name) for name in channels]
        epocher, pieces = Epocher(PREPROCESSING, recording.raw.info["sfreq"], len(picks)), []
        for volts, restart, onsets in in_pieces(recording, picks, epocher.window[1]):
            epocher.push(volts, restart)
            pieces.append(epocher.cut(onsets))
        epochs = Epochs.join(pieces)
        classes = (recording.labels() == label for label in (TARGET, NONTARGET))
        return cls(tuple(channels), *(Average.of(epochs.of_flashes(own)) for own in classes))

    @property
    def difference_uv(self) -> NDArray[np.float64]:
        return self.target.mean_uv - self.nontarget.mean_uv

    def clearest(self) -> list[int]:
        """The channels, from the largest difference in standard errors to the smallest."""
        errors = self.difference_uv / np.hypot(self.target.error_uv, self.nontarget.error_uv)
        return np.argsort(-(errors[:, TIMES_MS > 0] ** 2).mean(axis=1)).tolist()


def evoked_section(recording: Recording, channels: Sequence[str]) -> Section:
    evoked = Evoked.measure(recording, channels)
    introduction = (
        "A target is a flash that the typist was watching for. Typing works when the brain answers targets "
        "differently from other flashes: look for the two lines to part between 200 and 600 ms."
    )
    return Section("Brain response", [introduction, _curves(evoked), _maps(evoked)])


def _curves(evoked: Evoked) -> Block:
    shown = evoked.clearest()[:SHOWN_CHANNELS]
    rows = ceil(len(shown) / COLUMNS)
    looks = (("Targets", evoked.target, BLUE, "-"), ("Other flashes", evoked.nontarget, ORANGE, "--"))

    def draw(figure: Figure) -> None:
        grid = figure.subplots(rows, min(COLUMNS, len(shown)), sharex=True, sharey=True, squeeze=False)
        for axes, channel in zip(grid.flat, shown, strict=False):
            axes.axhline(0, color=GREY, linewidth=0.5)
            axes.axvline(0, color=GREY, linewidth=0.5)
            for label, average, colour, line in looks:
                mean_uv, margin_uv = average.mean_uv[channel], Z_95 * average.error_uv[channel]
                axes.fill_between(TIMES_MS, mean_uv - margin_uv, mean_uv + margin_uv, fc=colour, alpha=0.2)
                axes.plot(TIMES_MS, mean_uv, line, color=colour, label=label, linewidth=1.5)
            axes.set_title(evoked.channels[channel], weight="bold")
        for axes in grid.flat[len(shown) :]:
            axes.remove()
        figure.supxlabel("Time from the flash (ms)")
        figure.supylabel("µV")
        figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=2)

    difference_uv = evoked.difference_uv[shown[0]]
    peak = np.abs(difference_uv).argmax()
    which = (
        "All working channels"
        if len(shown) == len(evoked.channels)
        else f"The {len(shown)} clearest channels"
    )
    low_hz, high_hz = PREPROCESSING.band_hz
    return picture(
        draw,
        (FULL_WIDTH_IN, 0.8 + 1.8 * rows),
        f"Average responses to targets and other flashes. They differ most clearly at "
        f"{evoked.channels[shown[0]]}, by {difference_uv[peak]:.1f} µV at {TIMES_MS[peak]} ms.",
        f"{which}, best first: means with 95% intervals, artifacts left out. A causal "
        f"filter ({low_hz:g}–{high_hz:g} Hz) lowers peaks a little, and delays them by about 25 ms. "
        "Ripples come from neighbouring flashes.",
    )


def _maps(evoked: Evoked) -> Block:
    positions = [head_position(canonical_site(name) or "") for name in evoked.channels]
    placed = [channel for channel, position in enumerate(positions) if position]
    if len(placed) < MIN_MAP_SITES:
        return (
            f"There are no scalp maps: they need {MIN_MAP_SITES} working channels with 10–20 names, such as "
            f"Cz, and this recording has {len(placed)}."
        )
    spans = [np.abs(TIMES_MS - time_ms) <= MAP_SPAN_MS / 2 for time_ms in MAP_TIMES_MS]
    maps_uv = np.array([evoked.difference_uv[placed][:, span].mean(axis=1) for span in spans])
    limit_uv = np.abs(maps_uv).max()

    def draw(figure: Figure) -> None:
        from mne.viz import plot_topomap

        grid = figure.subplots(1, len(MAP_TIMES_MS))
        for axes, time_ms, values_uv in zip(grid, MAP_TIMES_MS, maps_uv, strict=True):
            image, _ = plot_topomap(
                values_uv,
                np.array([positions[channel] for channel in placed]),
                sphere=HEAD_RADIUS,
                extrapolate="local",
                vlim=(-limit_uv, limit_uv),
                cmap="RdBu_r",
                contours=np.linspace(-limit_uv, limit_uv, 8),
                axes=axes,
                show=False,
            )
            axes.set_title(f"{time_ms} ms")
        figure.colorbar(image, ax=grid, label="µV", shrink=0.8, aspect=12, pad=0.02)

    when, where = np.unravel_index(np.abs(maps_uv).argmax(), maps_uv.shape)
    return picture(
        draw,
        (FULL_WIDTH_IN, 1.9),
        f"Scalp maps of the difference, which is largest at {evoked.channels[placed[where]]} "
        f"around {MAP_TIMES_MS[when]} ms.",
        f"Targets minus other flashes, over {MAP_SPAN_MS} ms each, seen from above with the nose at the top. "
        "Dots are electrodes; dashed contours are negative.",
    )
