"""The EEG of someone who is not being shown anything."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from bcityper.acquisition.synthetic.head import RATE_HZ, Head

BLOCK = 1500  # samples are always drawn in such blocks, so that they do not depend on how they are read
PINK_UV = 10.0
ALPHA_UV = 6.0
ALPHA_HZ = 10.0
SENSOR_UV = 1.0
MAINS_UV = 3.0
MAINS_HZ = 60.03  # never quite 60, or it would be locked to the flashes
BLINK_UV = 110.0
BLINK_S = 0.35
BLINKS_PER_S = 0.15


class _Noise:
    """Endless filtered noise of unit variance."""

    def __init__(self, sections: NDArray[np.float64], sources: int, rng: np.random.Generator) -> None:
        self._sections = sections
        self._rng = rng
        self._gain = 1 / np.linalg.norm(signal.sosfilt(sections, signal.unit_impulse(BLOCK)))
        self._state = np.zeros((len(sections), 2, sources))
        self.block()  # the filter needs time to reach its full variance

    def block(self) -> NDArray[np.float64]:
        white = self._rng.standard_normal((BLOCK, self._state.shape[2]))
        coloured, self._state = signal.sosfilt(self._sections, white, axis=0, zi=self._state)
        return coloured * self._gain


class Background:
    def __init__(self, head: Head, rng: np.random.Generator) -> None:
        self._rng = rng
        self._mixing = PINK_UV * np.linalg.cholesky(head.correlation()).T
        self._pink = _Noise(_pink_filter(), len(head.scalp), rng)
        self._alpha_patterns = ALPHA_UV * np.array([head.spread(x, -0.65, 0.45) for x in (-0.3, 0.3)])
        self._alpha = _Noise(signal.tf2sos(*signal.iirpeak(ALPHA_HZ, Q=8, fs=RATE_HZ)), 2, rng)
        self._mains_pattern = MAINS_UV * rng.uniform(0.5, 1.5, len(head.scalp))
        self._blink = np.outer(np.hanning(round(BLINK_S * RATE_HZ)) ** 2, BLINK_UV * head.spread(0, 1, 0.38))

    def block(self, times_s: NDArray[np.float64]) -> NDArray[np.float64]:
        """The next (BLOCK, sites) microvolts."""
        eeg = self._pink.block() @ self._mixing + self._alpha.block() @ self._alpha_patterns
        eeg += np.outer(np.sin(2 * np.pi * MAINS_HZ * times_s), self._mains_pattern)
        eeg += self._rng.normal(0, SENSOR_UV, eeg.shape)
        blinks = self._rng.poisson(BLINKS_PER_S * BLOCK / RATE_HZ)
        for start in self._rng.integers(BLOCK - len(self._blink), size=blinks):
            eeg[start : start + len(self._blink)] += self._blink * self._rng.uniform(0.7, 1.3)
        return eeg


def _pink_filter() -> NDArray[np.float64]:
    """Poles and zeros that alternate along the frequency axis give a power of about 1/f."""
    poles_hz = 0.3 * 4.0 ** np.arange(5)
    poles, zeros = (np.exp(-2 * np.pi * hz / RATE_HZ) for hz in (poles_hz, 2 * poles_hz))
    return signal.zpk2sos(zeros, poles, 1.0)
