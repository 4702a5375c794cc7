"""A recording: EEG with its flashes, whichever program wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import mne

TARGET = "target"
NONTARGET = "nontarget"
UNLABELLED = "flash"  # in free typing nobody knows what was wanted
BOUNDARY = "BAD boundary"  # samples are missing, or two runs were joined: the filter restarts


@dataclass(frozen=True)
class Recording:
    """`raw` is in volts, with an annotation at each flash. Only its channels of type "eeg" are decoded."""

    raw: mne.io.BaseRaw
    name: str = "recording"
    simulated: bool = False
    offset_corrected: bool = False  # whether onsets include the measured delay of the screen
    reference: str = ""  # as the stream declared it; empty if unknown

    @staticmethod
    def joined(parts: Sequence[Recording]) -> Recording:
        """Runs with the same channels and rate, end to end, with a boundary between them."""
        import mne

        if len(parts) == 1:
            return parts[0]
        raws = [part.raw.copy().set_meas_date(None) for part in parts]
        return replace(parts[-1], raw=mne.concatenate_raws(raws, verbose="error"))

    def onsets(self) -> NDArray[np.int64]:
        """The sample at which each flash began, in time order."""
        return self._samples_at(self._is_flash())

    def labels(self) -> NDArray[np.str_]:
        """TARGET, NONTARGET or UNLABELLED for each flash, in time order."""
        return self._descriptions()[self._is_flash()]

    def boundaries(self) -> NDArray[np.int64]:
        """The first sample of each gap-free segment but the first."""
        is_boundary = np.isin(self._descriptions(), [BOUNDARY, "EDGE boundary", "boundary"])
        samples = np.unique(self._samples_at(is_boundary))
        return samples[(samples > 0) & (samples < self.raw.n_times)]

    def with_flashes(self, start: int, stop: int | None = None) -> Recording:
        """The same EEG with only the flashes `start:stop` annotated, such as a half to train on."""
        flashes = np.flatnonzero(self._is_flash())
        raw = self.raw.copy()
        raw.annotations.delete(np.setdiff1d(flashes, flashes[start:stop]))
        return replace(self, raw=raw)

    def with_flashes_moved(self, seconds: float) -> Recording:
        """The same EEG with every flash so much later."""
        raw = self.raw.copy()
        raw.annotations.onset[self._is_flash()] += seconds
        return replace(self, raw=raw)

    def _descriptions(self) -> NDArray[np.str_]:
        return np.array(self.raw.annotations.description.tolist(), dtype=str)

    def _is_flash(self) -> NDArray[np.bool_]:
        return np.isin(self._descriptions(), [TARGET, NONTARGET, UNLABELLED])

    def _samples_at(self, chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        seconds = self.raw.annotations.onset[chosen] - self.raw.first_time
        return np.round(seconds * self.raw.info["sfreq"]).astype(np.int64)
