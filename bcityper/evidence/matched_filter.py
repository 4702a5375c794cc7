"""The default classifier: a matched filter for an evoked response that is itself uncertain.

An epoch is stationary noise, plus the response if its flash was a target. A few dozen targets give only a
rough average of that response, so it gets a Gaussian prior: smooth in time, largest 0.2 to 0.6 s after the
flash, and from few sources. In coordinates where the noise is white and the prior is diagonal, the posterior
mean is the average shrunk coordinate by coordinate, which is cheap enough to update after every flash.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.interpolate import CubicSpline

from bcityper.evidence.decoders import Examples
from bcityper.evidence.toeplitz import block_toeplitz, class_means, lagged_covariances, taper

MAX_SOURCES = 32
MAX_WAVEFORMS = 26
MAX_COORDINATES = 160
RIDGE = 0.01
CROSS_TALK = 0.7  # how far covariances between different sources are trusted
RESPONSE_POWER = 0.07  # expected, as a share of the noise power
SOURCE_ROUNDS = 2
# A response is brief early waves plus slow late ones: (width in s, times in s, relative sizes then).
WAVES = (
    (0.025, (0.0, 0.05, 0.15, 0.35, 0.6, 0.9), (0.1, 0.3, 1.0, 1.0, 0.4, 0.2)),
    (0.07, (0.0, 0.1, 0.25, 0.6, 0.9), (0.05, 0.2, 1.0, 1.0, 0.4)),
)
# Now and then the brain, or a flash's time stamp, is early or late.
DELAYS_S = np.linspace(-0.0375, 0.0375, 7)
DELAY_SHARES = np.array([0.01, 0.02, 0.08, 0.78, 0.08, 0.02, 0.01])


@dataclass(frozen=True)
class MatchedFilter:
    baseline: NDArray[np.float64]  # (channels, samples): the mean non-target epoch
    filters: NDArray[np.float64]  # (coordinates, channels, samples)
    prior_variances: NDArray[np.float64]  # (coordinates,)
    average: NDArray[np.float64]  # (coordinates,): of the targets, less the baseline
    count: NDArray[np.float64]  # (): the targets in that average
    aligners: NDArray[np.float64]  # (delays, samples, samples): `epoch @ aligner` undoes a delay

    def response(self) -> NDArray[np.float64]:
        """The posterior mean. Its length is the d′ that the filter expects."""
        return self.average * self.prior_variances / (self.prior_variances + 1 / self.count)

    def decide(self, epochs: NDArray[np.float64]) -> NDArray[np.float64]:
        """log p(epoch | target) − log p(epoch | non-target), over all delays of the response."""
        response = self.response()
        delayed = np.tensordot(response, self.filters, 1) @ self.aligners.swapaxes(1, 2)
        matches = np.tensordot(epochs - self.baseline, delayed, ((1, 2), (1, 2)))
        return np.logaddexp.reduce(matches + np.log(DELAY_SHARES), axis=1) - response @ response / 2


def fit_matched_filter(examples: Examples) -> MatchedFilter:
    is_target, weights = examples.is_target, examples.weights
    means = class_means(examples.epochs, is_target, weights)
    count = 1 / (1 / weights[is_target].sum() + 1 / weights[~is_target].sum())
    unmixing, noise = _noise_model(
        lagged_covariances(examples.epochs - means[is_target.astype(int)], weights)
    )

    # Write the response as sources × waveforms. `readers` turn an epoch into all that it says about those.
    waveforms = _waveforms(examples.times_s)
    basis = np.kron(np.eye(len(unmixing)), waveforms)
    readers = linalg.cho_solve(linalg.cho_factor(noise, check_finite=False), basis, check_finite=False)
    information = basis.T @ readers
    readings = (unmixing @ (means[1] - means[0])).ravel() @ readers
    prior_root = _fit_prior(information, readings, count, waveforms)

    variances, axes = np.linalg.eigh(prior_root.T @ information @ prior_root)
    variances, axes = variances[-MAX_COORDINATES:], axes[:, -MAX_COORDINATES:]
    variances = np.maximum(variances, 1e-9)
    on_sources = (readers @ (prior_root @ axes / np.sqrt(variances))).T
    filters = unmixing.T @ on_sources.reshape(len(variances), len(unmixing), -1)
    average, aligners = np.tensordot(filters, means[1] - means[0]), _aligners(examples.times_s)
    return MatchedFilter(means[0], filters, variances, average, np.array(count), aligners)


def _noise_model(lagged: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """An unmixing matrix (sources, channels), and the covariance of the flattened sources."""
    powers, patterns = np.linalg.eigh(lagged[0])
    powers, patterns = np.maximum(powers[-MAX_SOURCES:], 0) + RIDGE**2, patterns[:, -MAX_SOURCES:]
    # A floor under weak spatial patterns, whose estimates are the least sure.
    floors = RIDGE * np.sqrt(powers) * np.sqrt(powers).mean()
    whitening = (patterns / np.sqrt(powers + floors)).T
    # Sources that differ in their rhythm are nearly independent, so what links them is largely chance.
    rhythm = whitening @ (lagged[1] + lagged[2]) @ whitening.T
    rotation = np.linalg.eigh(rhythm + rhythm.T)[1].T
    unmixing = rotation @ whitening
    trusted = CROSS_TALK * taper(len(lagged)) + (1 - CROSS_TALK) * np.eye(len(unmixing))
    of_sources = unmixing @ lagged @ unmixing.T * trusted
    of_sources[0] += rotation * (floors / (powers + floors)) @ rotation.T
    return unmixing, block_toeplitz(of_sources)


def _waveforms(times_s: NDArray[np.float64]) -> NDArray[np.float64]:
    """Columns (samples, waveforms) whose sum with standard normal weights is a plausible time course."""
    covariance = np.zeros((len(times_s), len(times_s)))
    for width_s, at_s, sizes in WAVES:
        size = np.interp(times_s, at_s, sizes)
        covariance += np.outer(size, size) * np.exp(
            -((np.subtract.outer(times_s, times_s) / width_s) ** 2) / 2
        )
    variances, shapes = np.linalg.eigh(covariance * RESPONSE_POWER / len(WAVES))
    return (shapes * np.sqrt(np.maximum(variances, 0)))[:, -MAX_WAVEFORMS:]


def _fit_prior(
    information: NDArray[np.float64],
    readings: NDArray[np.float64],
    count: float,
    waveforms: NDArray[np.float64],
) -> NDArray[np.float64]:
    """A square root of the prior covariance, moved toward the sources in which a response shows."""
    same_waveform = np.eye(waveforms.shape[1])
    sources = len(readings) // len(same_waveform)
    spatial = np.eye(sources)
    for _ in range(SOURCE_ROUNDS):
        precision = information + np.kron(np.linalg.inv(spatial), same_waveform) / count
        response = np.linalg.solve(precision, readings).reshape(sources, -1) @ waveforms.T
        seen = response @ response.T
        spatial = (spatial + seen * sources / (np.trace(seen) + 1e-12)) / 2
    return np.kron(np.linalg.cholesky(spatial), same_waveform)


def _aligners(times_s: NDArray[np.float64]) -> NDArray[np.float64]:
    later_s = np.clip(times_s + DELAYS_S[:, None], times_s[0], times_s[-1])
    return CubicSpline(times_s, np.eye(len(times_s)))(later_s).swapaxes(1, 2)
