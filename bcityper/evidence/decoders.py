"""Fitted classifiers as plain arrays, so that they are stored with no pickle and run on numpy alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Examples:
    """What a classifier learns from, in time order."""

    epochs: NDArray[np.float64]  # (flashes, channels, samples), in units of each channel's usual amplitude
    is_target: NDArray[np.bool_]
    weights: NDArray[np.float64]  # about 1; less for spoilt epochs and for earlier sessions
    times_s: NDArray[np.float64]  # of an epoch's samples, from the onset

    def only(self, chosen: NDArray[np.bool_]) -> Self:
        return type(self)(self.epochs[chosen], self.is_target[chosen], self.weights[chosen], self.times_s)


class Decoder(Protocol):
    """A dataclass whose fields are all arrays."""

    def decide(self, epochs: NDArray[np.float64]) -> NDArray[np.float64]:
        """A score for each of (flashes, channels, samples), higher for a target."""


Fit = Callable[[Examples], Sequence[Decoder]]  # a candidate for each setting; cross-validation picks one


@dataclass(frozen=True)
class LinearDecoder:
    coefficients: NDArray[np.float64]  # (channels × samples,)
    intercept: NDArray[np.float64]

    def decide(self, epochs: NDArray[np.float64]) -> NDArray[np.float64]:
        return epochs.reshape(len(epochs), -1) @ self.coefficients + self.intercept


@dataclass(frozen=True)
class QuadraticDecoder:
    """The log ratio of two Gaussian densities, over each channel's principal components."""

    components: NDArray[np.float64]  # (channels, samples, components)
    kept: NDArray[np.bool_]  # (channels, components)
    means: NDArray[np.float64]  # (2, features)
    axes: NDArray[np.float64]  # (2, features, features)
    variances: NDArray[np.float64]  # (2, features), along the axes

    def decide(self, epochs: NDArray[np.float64]) -> NDArray[np.float64]:
        features = project_channels(epochs, self.components, self.kept)
        return gaussian_log_ratio(features, self.means, self.axes, self.variances)


def project_channels(
    epochs: NDArray[np.float64], components: NDArray[np.float64], kept: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Each channel on its own components, joined into (flashes, features)."""
    return (epochs.swapaxes(0, 1) @ components).swapaxes(0, 1)[:, kept]


def gaussian_log_ratio(
    features: NDArray[np.float64],
    means: NDArray[np.float64],
    axes: NDArray[np.float64],
    variances: NDArray[np.float64],
) -> NDArray[np.float64]:
    """log N(features; class 1) − log N(features; class 0)."""
    distances = ((features - means[:, None]) @ axes) ** 2 @ (1 / variances[..., None])
    surprise = distances[..., 0] + np.log(variances).sum(axis=1, keepdims=True)
    return (surprise[0] - surprise[1]) / 2
