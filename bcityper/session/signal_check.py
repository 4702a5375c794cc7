"""Shows how well each electrode works, and what to do about those that do not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
import scipy
from rich.table import Table
from rich.text import Text

from bcityper.acquisition.source import Chunk, Layout, Source
from bcityper.clock import Clock
from bcityper.evidence.quality import ChannelQuality, assess
from bcityper.presenter.head import head_position
from bcityper.presenter.scene import Electrode, Presenter, Scene
from bcityper.session.rig import Monitor, NoMonitor

WINDOW_S = 3.0  # of EEG, judged and shown
UPDATE_S = 0.25
TRACE_BAND_HZ = (1.0, 30.0)
TRACE_RATE_HZ = 100.0
MAX_NAMED = 6  # electrodes in one line of advice


class RecentSignal:
    """The last few seconds of a stream, judged and ready to draw. It needs no screen."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._length = round(WINDOW_S * layout.rate_hz)
        low_hz, high_hz = TRACE_BAND_HZ
        band_hz = (low_hz, min(high_hz, 0.4 * layout.rate_hz))
        self._filter = scipy.signal.butter(4, band_hz, "bandpass", fs=layout.rate_hz, output="sos")
        self.clear()

    def clear(self) -> None:
        self._volts = np.empty((0, len(self._layout.scalp)))

    def add(self, chunks: Iterable[Chunk]) -> None:
        arrived = (self._layout.scalp_volts(chunk.samples) for chunk in chunks)
        self._volts = np.concatenate([self._volts, *arrived])[-self._length :]

    def qualities(self) -> list[ChannelQuality]:
        """Empty until there is enough EEG to judge."""
        if len(self._volts) < self._length:
            return []
        return assess(self._volts, self._layout.rate_hz, list(self._layout.scalp))

    def electrodes(self, qualities: Sequence[ChannelQuality]) -> tuple[Electrode, ...]:
        """The electrodes that `qualities` judged, from the front of the head to the back."""
        if not qualities:
            return ()
        microvolts = 1e6 * np.nan_to_num(self._volts, posinf=0, neginf=0)
        # Mirrored at the ends, where mains hum would otherwise be drawn as a large slow wave.
        filtered = scipy.signal.sosfiltfilt(self._filter, microvolts, 0, "even", len(microvolts) - 1)
        traces = filtered[:: max(1, int(self._layout.rate_hz / TRACE_RATE_HZ))].round(1).T.tolist()
        electrodes = [
            Electrode(each.name, head_position(each.name), _fault(each), tuple(trace))
            for each, trace in zip(qualities, traces, strict=True)
        ]
        return tuple(sorted(electrodes, key=_reading_order))


def advise(qualities: Sequence[ChannelQuality]) -> list[str]:
    """One line for each kind of fault, or one to say that there is none."""
    faulty: dict[str, list[str]] = {}
    for quality in filter(_fault, qualities):
        faulty.setdefault(quality.advice, []).append(quality.name)
    lines = [f"{_listed(names)}: {advice}" for advice, names in faulty.items()]
    if 2 * sum(map(len, faulty.values())) > len(qualities) > 2:
        lines.insert(0, "Most electrodes are poor. Check the ear clips, the reference and the ground first.")
    return lines or ["Every electrode is good."]


@dataclass(frozen=True)
class SignalCheck:
    qualities: list[ChannelQuality]  # empty if there was no EEG to judge
    advice: list[str]
    escaped: bool = False

    @property
    def good(self) -> bool:
        return bool(self.qualities) and not any(map(_fault, self.qualities))

    def table(self) -> Table:
        table = Table("Electrode", "State", box=None, pad_edge=False)
        table.add_column("EEG (µV)", justify="right")
        table.add_column("Mains (µV)", justify="right")
        for each in self.qualities:
            figures = (f"{each.rms_uv:.1f}", f"{each.mains_uv:.1f}")
            table.add_row(Text(each.name), each.status, *figures, style="yellow" if _fault(each) else None)
        return table


def check_signal(
    source: Source,
    presenter: Presenter,
    clock: Clock,
    monitor: Monitor | None = None,
    *,
    limit_s: float = 30.0,
    good_for_s: float = 1.5,
) -> SignalCheck:
    """Show the signal until a key is pressed, all has been well for `good_for_s`, or `limit_s` is over."""
    monitor = monitor or NoMonitor()
    recent = RecentSignal(source.layout)
    start_s = good_since_s = clock.now()
    while True:
        recent.add(source.read())
        if problem := source.problem():
            recent.clear()  # what came before the silence says nothing of the electrodes now
        qualities = recent.qualities()
        advice = advise(qualities) if qualities else [problem or "Listening to the electrodes…"]
        pressed = presenter.keys() + monitor.keys()
        check = SignalCheck(qualities, advice, "escape" in pressed)
        if not check.good:
            good_since_s = clock.now()
        if pressed or clock.now() - good_since_s >= good_for_s or clock.now() - start_s >= limit_s:
            monitor.update(electrodes=(), advice=())
            return check
        scene = Scene(
            "signals" if qualities else "message",
            "\n".join(advice),
            progress=(clock.now() - start_s) / limit_s if limit_s < inf and not check.good else None,
            electrodes=recent.electrodes(qualities),
        )
        monitor.update(electrodes=scene.electrodes, advice=advice)
        presenter.show(scene, UPDATE_S)


def _reading_order(electrode: Electrode) -> tuple[float, float]:
    """Row by row, the rows being a quarter of a unit apart. Unplaced electrodes come last."""
    if electrode.position is None:
        return inf, 0
    right, forward = electrode.position
    return -round(4 * forward), right


def _fault(quality: ChannelQuality) -> str | None:
    return None if quality.status == "good" else quality.status


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more
