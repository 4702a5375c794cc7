"""Noise covariance of epochs, on the assumption that the noise is stationary.

Two samples then covary only by their lag, which leaves far fewer numbers to estimate (Sosulski and
Tangermann 2022, "Introducing block-Toeplitz covariance matrices to remaster linear discriminant analysis").
"""

import numpy as np
from numpy.typing import NDArray

BATCH = 500  # epochs transformed at once, which bounds memory


def class_means(
    epochs: NDArray[np.float64], is_target: NDArray[np.bool_], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The weighted mean epoch of non-targets, and of targets."""
    shares = np.stack([~is_target, is_target]) * weights
    return np.tensordot(shares / shares.sum(axis=1, keepdims=True), epochs, 1)


def lagged_covariances(residuals: NDArray[np.float64], weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """E[x(t + lag) x(t)ᵀ] as (lags, channels, channels), tapered linearly so as to be positive definite."""
    count, channels, samples = residuals.shape
    cross_spectra = np.zeros((samples + 1, channels, channels), complex)
    for start in range(0, count, BATCH):
        batch = residuals[start : start + BATCH] * np.sqrt(weights[start : start + BATCH, None, None])
        spectra = np.ascontiguousarray(np.fft.rfft(batch, 2 * samples).T)
        cross_spectra += spectra @ spectra.conj().swapaxes(1, 2)
    return np.fft.irfft(cross_spectra, axis=0)[:samples] / (samples * weights.sum())


def taper(lags: int) -> NDArray[np.float64]:
    """Factors for lagged covariances that trust long lags less."""
    return 1 - np.arange(lags)[:, None, None] / lags


def block_toeplitz(lagged: NDArray[np.float64]) -> NDArray[np.float64]:
    """The covariance of flattened (channels, samples) epochs."""
    samples, channels, _ = lagged.shape
    both_ways = np.concatenate([lagged[:0:-1].swapaxes(1, 2), lagged])
    lags = np.subtract.outer(np.arange(samples), np.arange(samples))
    return both_ways[lags + samples - 1].transpose(2, 0, 3, 1).reshape(channels * samples, -1)
