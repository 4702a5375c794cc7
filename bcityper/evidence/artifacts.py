"""Keeping blinks, clenches, pops and failed electrodes from passing as evidence."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.epochs import Epochs

# These four are multiples of a channel's usual amplitude.
FLAT_BELOW = 0.1
NOISY_ABOVE = 3.5
CLIP_AT = 8.0
BLINK_HALVES_WEIGHT_AT = 9.0
POP_HALVES_WEIGHT_AT = 5.0  # times the usual peak power, with the channels decorrelated
OWN_NOISE_SHARE = 0.1
RIDGE = 0.01
ENOUGH_EPOCHS = 2000  # to measure a spatial covariance
BATCH = 500  # epochs cleaned at once, which bounds memory


@dataclass(frozen=True)
class Cleaned:
    epochs: NDArray[np.float64]  # (flashes, channels, samples), in units of each channel's usual amplitude
    weights: NDArray[np.float64]  # (flashes,): 1 for a usual epoch, up to 2 for a quiet one, 0 if lost


@dataclass(frozen=True)
class Background:
    """What this typist's EEG usually looks like."""

    amplitudes_uv: NDArray[np.float64]  # (channels,)
    covariances: NDArray[np.float64]  # (2, channels, channels): of scaled epochs, and of their slopes
    usual_powers: NDArray[np.float64]  # (3,): as `_powers` gives them
    neutral: NDArray[np.float64]  # (channels, samples): midway between the classes, so evidence for neither

    @classmethod
    def measure(cls, epochs: Epochs, is_target: NDArray[np.bool_]) -> Self:
        amplitudes_uv = usual_amplitudes_uv(epochs)
        scaled = _scale(epochs.microvolts, amplitudes_uv) * ~epochs.dead[..., None]
        neutral = (scaled[is_target].mean(axis=0) + scaled[~is_target].mean(axis=0)) / 2
        some = scaled[:: 1 + len(scaled) // ENOUGH_EPOCHS]
        covariances = np.array([_covariance(some), _covariance(np.diff(some))])
        return cls(amplitudes_uv, covariances, np.median(_powers(some, covariances), axis=1), neutral)

    def faults(self, epochs: Epochs) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which channels of each epoch are flat, and which have been noisy for longer than a blink lasts.

        A blink must not pass for a failed channel, or its traces on the others would go unsuspected.
        """
        amplitudes = epochs.amplitudes_uv / self.amplitudes_uv[:, None]
        flat = epochs.dead | (amplitudes[..., 0] < FLAT_BELOW)
        return flat, ~flat & (amplitudes.min(axis=2) > NOISY_ABOVE)

    def clean(self, epochs: Epochs) -> Cleaned:
        """Scale and soft-clip, put estimates in the place of failed channels, and weigh each epoch."""
        working = ~np.logical_or(*self.faults(epochs))
        batches = defaultdict(list)
        for flash, good in enumerate(working):
            batches[good.tobytes(), flash // BATCH].append(flash)
        cleaned = Cleaned(np.zeros_like(epochs.microvolts), np.zeros(len(working)))
        for flashes in batches.values():
            good = working[flashes[0]]
            if good.any():
                quieter, cleaned.weights[flashes] = self._quieten(epochs.microvolts[flashes][:, good], good)
                cleaned.epochs[flashes] = quieter if good.all() else self._fill_in(quieter, good)
        return cleaned

    def _quieten(
        self, microvolts: NDArray[np.float64], good: NDArray[np.bool_]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Scaled epochs with any unusually loud spatial pattern turned down, and their weights."""
        scaled = _scale(microvolts, self.amplitudes_uv[good])
        usual = self.covariances[:, good][:, :, good]
        powers = _powers(scaled, usual)
        own = scaled @ scaled.swapaxes(1, 2) / (scaled.shape[2] * powers[0, :, None, None] + 1e-9)
        likely = (1 - OWN_NOISE_SHARE) * usual[0] + OWN_NOISE_SHARE * own
        slow, fast, peak = powers / self.usual_powers[:, None]
        # Evidence falls with the noise power, here estimated half from this epoch and half from the usual.
        weights = 2 / (1 + np.maximum(slow, fast))
        # A blink or a pop can look like a P300, so it counts for less than its power alone would say.
        tallest = np.abs(microvolts / self.amplitudes_uv[good, None]).max(axis=(1, 2))
        weights /= 1 + (tallest / BLINK_HALVES_WEIGHT_AT) ** 4 + (peak / POP_HALVES_WEIGHT_AT) ** 4
        # Estimates for failed channels only partly restore the contrasts that the classifier leans on.
        return usual[0] @ np.linalg.solve(likely, scaled), weights * np.sqrt(good.mean())

    def _fill_in(self, scaled: NDArray[np.float64], good: NDArray[np.bool_]) -> NDArray[np.float64]:
        with_good = self.covariances[0, good]
        regression = np.linalg.solve(with_good[:, good], with_good).T
        return self.neutral + regression @ (scaled - self.neutral[good])


def usual_amplitudes_uv(epochs: Epochs) -> NDArray[np.float64]:
    """A robust standard deviation for each channel, over the epochs in which it was alive."""
    return np.ma.median(np.ma.masked_array(epochs.amplitudes_uv[..., 0], epochs.dead), axis=0).filled(0)


def _scale(microvolts: NDArray[np.float64], amplitudes_uv: NDArray[np.float64]) -> NDArray[np.float64]:
    return CLIP_AT * np.tanh(microvolts / (CLIP_AT * amplitudes_uv[:, None]))


def _covariance(epochs: NDArray[np.float64]) -> NDArray[np.float64]:
    samples = np.hstack(list(epochs))
    covariance = samples @ samples.T / samples.shape[1]
    return covariance + RIDGE * covariance.diagonal().mean() * np.eye(len(covariance))


def _powers(scaled: NDArray[np.float64], covariances: NDArray[np.float64]) -> NDArray[np.float64]:
    """With the channels decorrelated: each epoch's mean power, that of its slope (muscle), and its peak."""
    slow, fast = (
        np.mean((precision @ each) * each, axis=1)
        for precision, each in zip(np.linalg.inv(covariances), (scaled, np.diff(scaled)), strict=True)
    )
    return np.array([slow.mean(axis=1), fast.mean(axis=1), slow.max(axis=1)])
