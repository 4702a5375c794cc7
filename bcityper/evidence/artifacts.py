"""Keeping blinks, clenches, pops and failed electrodes from passing as evidence."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.epochs import Epochs

MAD_TO_SD = 1.4826
# These four are multiples of a channel's usual amplitude.
FLAT_BELOW = 0.1
NOISY_ABOVE = 5.0
CLIP_AT = 8.0
PEAK_HALVES_WEIGHT_AT = 10.0
OWN_NOISE_SHARE = 0.1
RIDGE = 0.01


@dataclass(frozen=True)
class Cleaned:
    epochs: NDArray[np.float64]  # (flashes, channels, samples), in units of each channel's usual amplitude
    weights: NDArray[np.float64]  # (flashes,): 1 for a usual epoch, more for a quiet one, toward 0 if spoilt


@dataclass(frozen=True)
class Background:
    """What this typist's EEG usually looks like."""

    amplitudes_uv: NDArray[np.float64]  # (channels,)
    covariance: NDArray[np.float64]  # (channels, channels), of scaled epochs
    usual_power: NDArray[np.float64]  # (), of a scaled epoch with its channels decorrelated
    neutral: NDArray[np.float64]  # (channels, samples): midway between the classes, so evidence for neither

    @classmethod
    def measure(cls, epochs: Epochs, is_target: NDArray[np.bool_]) -> Self:
        amplitudes_uv = usual_amplitudes_uv(epochs)
        scaled = _scale(epochs.microvolts, amplitudes_uv) * ~epochs.dead[..., None]
        covariance = np.mean(scaled @ scaled.swapaxes(1, 2), axis=0) / scaled.shape[2]
        covariance += RIDGE * np.eye(len(covariance))
        neutral = (scaled[is_target].mean(axis=0) + scaled[~is_target].mean(axis=0)) / 2
        return cls(
            amplitudes_uv, covariance, np.array(np.median(_power(scaled - neutral, covariance))), neutral
        )

    def faults(self, epochs: Epochs) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which channels of each epoch are flat, and which are noisy for most of it."""
        amplitudes = _amplitudes_uv(epochs) / self.amplitudes_uv
        flat = epochs.dead | (amplitudes < FLAT_BELOW)
        return flat, ~flat & (amplitudes > NOISY_ABOVE)

    def clean(self, epochs: Epochs) -> Cleaned:
        """Scale and soft-clip, put estimates in the place of failed channels, and weigh each epoch."""
        working = ~np.logical_or(*self.faults(epochs))
        scaled, weights = _scale(epochs.microvolts, self.amplitudes_uv), np.zeros(len(working))
        patterns = [row.tobytes() for row in working]
        for pattern in set(patterns):
            alike = np.flatnonzero([each == pattern for each in patterns])
            good = working[alike[0]]
            if good.any():
                scaled[np.ix_(alike, good)], weights[alike] = self._quieten(scaled[alike][:, good], good)
            if not good.all():
                scaled[alike] = self._fill_in(scaled[alike][:, good], good)
        peaks = np.max(np.abs(epochs.microvolts).max(axis=2) / self.amplitudes_uv * working, axis=1)
        return Cleaned(scaled, weights / (1 + (peaks / PEAK_HALVES_WEIGHT_AT) ** 4))

    def _quieten(
        self, scaled: NDArray[np.float64], good: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The epochs with any unusually loud spatial pattern turned down, and their weights."""
        usual, deviations = self.covariance[np.ix_(good, good)], scaled - self.neutral[good]
        power = _power(deviations, usual)
        own = deviations @ deviations.swapaxes(1, 2) / (scaled.shape[2] * power[:, None, None] + 1e-9)
        likely = (1 - OWN_NOISE_SHARE) * usual + OWN_NOISE_SHARE * own
        # Evidence falls with the noise power, which is estimated half from this epoch and half from the usual.
        # It also falls with each failed channel, since estimates only partly restore the contrasts.
        weights = 2 / (1 + power / self.usual_power) * good.mean()
        return self.neutral[good] + usual @ np.linalg.solve(likely, deviations), weights

    def _fill_in(self, scaled: NDArray[np.float64], good: NDArray[np.bool_]) -> NDArray[np.float64]:
        regression = np.linalg.solve(self.covariance[np.ix_(good, good)], self.covariance[good]).T
        return self.neutral + regression @ (scaled - self.neutral[good])


def usual_amplitudes_uv(epochs: Epochs) -> NDArray[np.float64]:
    """A robust standard deviation for each channel, over the epochs in which it was alive."""
    return np.ma.median(np.ma.masked_array(_amplitudes_uv(epochs), epochs.dead), axis=0).filled(0)


def _amplitudes_uv(epochs: Epochs) -> NDArray[np.float64]:
    # The middle of a sort is the median, at a third of np.median's cost on such short rows.
    return MAD_TO_SD * np.sort(np.abs(epochs.microvolts))[..., epochs.microvolts.shape[2] // 2]


def _scale(microvolts: NDArray[np.float64], amplitudes_uv: NDArray[np.float64]) -> NDArray[np.float64]:
    return CLIP_AT * np.tanh(microvolts / (CLIP_AT * amplitudes_uv[:, None]))


def _power(scaled: NDArray[np.float64], covariance: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.mean((np.linalg.inv(covariance) @ scaled) * scaled, axis=(1, 2))
