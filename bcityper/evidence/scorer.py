"""The one path from samples to likelihood ratios, live and offline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.evidence.channels import columns_by_site, site_of
from bcityper.evidence.drift import DriftTracker
from bcityper.evidence.epochs import LOOK_BACK, Epocher
from bcityper.evidence.matched_filter import MatchedFilter
from bcityper.evidence.quality import dead_status

if TYPE_CHECKING:
    from bcityper.evidence.model import Model


class Scorer:
    """Scores the flashes of one session. Samples are counted from the first that was ever pushed.

    A ratio depends only on the samples up to the end of its window, and on the calls to `score` and `learn`
    before it. So any chunking gives the same ratios, and a replay is exact.
    """

    def __init__(self, model: Model, channels: Sequence[str], rate_hz: float, adapt: bool) -> None:
        self._model = model
        self._columns = _find_columns(model.channels, channels)
        self._epocher = Epocher(model.preprocessing, rate_hz, len(self._columns))
        decoder = model.decoder
        self._tracker = DriftTracker(decoder) if adapt and isinstance(decoder, MatchedFilter) else None

    @property
    def window(self) -> tuple[int, int]:
        """The samples that a flash needs before its onset, and from it on."""
        return self._epocher.window

    def push(self, volts: NDArray[np.float64], restart: bool = False) -> None:
        """Take samples (time, channels). `restart` marks the first ones of a new gap-free segment."""
        self._epocher.push(volts[:, self._columns], restart)

    def score(self, onset_sample: int) -> float:
        """The log likelihood ratio of a flash; 0 if its window is incomplete or crosses a restart."""
        cleaned = self._model.background.clean(self._epocher.cut(np.array([onset_sample])))
        weight = float(cleaned.weights[0])
        if weight == 0:
            return 0.0
        decoder = self._tracker.decoder() if self._tracker else self._model.decoder
        ratio = float(self._model.scale(decoder.decide(cleaned.epochs), cleaned.weights)[0])
        if self._tracker:
            self._tracker.observe(int(onset_sample), cleaned.epochs[0], weight, ratio)
        return ratio

    def learn(self, labels: dict[int, bool]) -> None:
        """Hear which scored flashes, by onset sample, were targets of selections that have settled."""
        if self._tracker:
            self._tracker.settle(labels)

    def bad_channels(self) -> dict[str, str]:
        """The channels that typing is now doing without: "flat", "railed" or "noisy", by name."""
        model, (before, after) = self._model, self.window
        left_out = {name: fault for name, fault in model.bad_channels.items() if name not in model.channels}
        recent = self._epocher.cut(self._epocher.pushed - after - (before + after) * np.arange(LOOK_BACK))
        if not recent.whole.all():
            return left_out
        flat, noisy = model.background.faults(recent)
        levels_uv = self._epocher.latest_volts * 1e6
        return left_out | {
            model.channels[column]: dead_status(levels_uv[column]) if flat[0, column] else "noisy"
            for column in np.flatnonzero(flat.all(axis=0) | noisy[0])
        }


def _find_columns(needed: Sequence[str], offered: Sequence[str]) -> list[int]:
    columns = columns_by_site(offered)
    if missing := [name for name in needed if site_of(name) not in columns]:
        raise BcityperError(
            f"The model was trained on channels that this EEG lacks: {', '.join(missing)}. "
            "Use the headset and montage of the calibration, or calibrate again."
        )
    return [columns[site_of(name)] for name in needed]
