"""The one path from samples to likelihood ratios, live and offline."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import signal

from bcityper.evidence.preprocessing import Preprocessing

if TYPE_CHECKING:
    from bcityper.evidence.model import Model


class Epocher:
    def __init__(self, preprocessing: Preprocessing, rate_hz: float, columns: list[int]) -> None:
        self._sos = signal.butter(2, preprocessing.band_hz, "band", fs=rate_hz, output="sos")
        self.offsets = np.round(preprocessing.times_s() * rate_hz).astype(int)
        self._columns, self._keep = columns, int(90 * rate_hz)
        self._data, self._first, self._starts = np.zeros((0, len(columns))), 0, [0]
        self._state: np.ndarray | None = None

    def push(self, volts: np.ndarray, restart: bool) -> None:
        if not len(volts):
            return
        samples = np.nan_to_num(volts[:, self._columns]) * 1e6
        if restart or self._state is None:
            self._state = signal.sosfilt_zi(self._sos)[:, :, None] * samples[0]
            self._starts.append(self._first + len(self._data))
        filtered, self._state = signal.sosfilt(self._sos, samples, axis=0, zi=self._state)
        old = max(0, len(self._data) - self._keep)
        self._data, self._first = np.concatenate([self._data[old:], filtered]), self._first + old

    def epoch(self, onset: int) -> np.ndarray | None:
        at = onset + self.offsets - self._first
        if (
            at[0] < 0
            or at[-1] >= len(self._data)
            or any(onset < s <= at[-1] + self._first for s in self._starts)
        ):
            return None
        return np.clip(self._data[at], -80, 80).ravel()


class Scorer:
    def __init__(self, model: "Model", columns: list[int], rate_hz: float) -> None:
        self._model, self._epocher = model, Epocher(model.preprocessing, rate_hz, columns)
        self.window = (0, int(self._epocher.offsets[-1]) + 1)

    def push(self, volts: np.ndarray, restart: bool = False) -> None:
        self._epocher.push(volts, restart)

    def score(self, onset_sample: int) -> float:
        epoch = self._epocher.epoch(onset_sample)
        weights = self._model.weights
        return 0.0 if epoch is None else float(np.clip(epoch @ weights[:-1] + weights[-1], -6, 6))

    def learn(self, labels: dict[int, bool]) -> None:
        """The model does not adapt yet."""

    def bad_channels(self) -> dict[str, str]:
        return self._model.bad_channels
