"""Channel-wise PCA and regularised discriminant analysis, as scikit-learn estimators."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from bcityper.evidence.decoders import Examples, QuadraticDecoder, gaussian_log_ratio, project_channels
from bcityper.evidence.estimators import BinaryClassifier, as_epochs

POOLINGS = (1.0, 0.9)
SHRINKAGES = (0.01, 0.03, 0.1, 0.3, 0.6)


class ChannelPCA(TransformerMixin, BaseEstimator):
    """PCA of each channel's window on its own: (flashes, channels, samples) to (flashes, features).

    Each channel keeps the fewest components that explain `variance_share` of it. A 2-D input is one channel.
    """

    def __init__(self, variance_share: float = 0.95) -> None:
        self.variance_share = variance_share

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        epochs = as_epochs(validate_data(self, X, allow_nd=True, dtype=np.float64))
        centred = (epochs - epochs.mean(axis=0)).swapaxes(0, 1)
        variances, components = np.linalg.eigh(centred.swapaxes(1, 2) @ centred)
        variances, self.components_ = variances[:, ::-1], components[..., ::-1].copy()
        explained_before = np.cumsum(variances, axis=1) - variances
        self.kept_ = explained_before <= self.variance_share * variances.sum(axis=1, keepdims=True)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        epochs = as_epochs(validate_data(self, X, allow_nd=True, dtype=np.float64, reset=False))
        return project_channels(epochs, self.components_, self.kept_)


class RegularisedDiscriminant(BinaryClassifier):
    """Friedman's (1989) RDA for two classes. The decision is a log likelihood ratio, free of class priors.

    `pooling` (λ) moves each class's covariance toward the pooled one, and `shrinkage` (γ) toward a sphere.
    """

    def __init__(self, pooling: float = 0.9, shrinkage: float = 0.1) -> None:
        self.pooling = pooling
        self.shrinkage = shrinkage

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, is_target = self._training_data(X, y)
        (self.gaussians_,) = _gaussians(features, is_target, [self.pooling], [self.shrinkage])
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        return gaussian_log_ratio(self._test_data(X), *self.gaussians_)


def fit_pca_rda(examples: Examples) -> list[QuadraticDecoder]:
    """One decoder for each pair of shrinkages."""
    # Scaling by the weight quietens spoilt epochs, which would otherwise dominate the covariances.
    epochs = examples.epochs * np.sqrt(np.minimum(examples.weights, 1))[:, None, None]
    pca = ChannelPCA().fit(epochs)
    grid = _gaussians(pca.transform(epochs), examples.is_target, POOLINGS, SHRINKAGES)
    return [QuadraticDecoder(pca.components_, pca.kept_, *gaussians) for gaussians in grid]


def _gaussians(
    features: NDArray[np.float64],
    is_target: NDArray[np.bool_],
    poolings: Sequence[float],
    shrinkages: Sequence[float],
) -> Iterator[tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]]:
    """Means, axes and variances of both classes. Shrinking keeps the axes, so it needs no new ones."""
    classes = [features[~is_target], features[is_target]]
    means = np.array([members.mean(axis=0) for members in classes])
    centred = [members - mean for members, mean in zip(classes, means, strict=True)]
    scatters = np.array([members.T @ members for members in centred])
    counts = np.array([len(members) for members in classes])[:, None, None]
    for pooling in poolings:
        blended = (1 - pooling) * scatters + pooling * scatters.sum(axis=0)
        covariances = blended / ((1 - pooling) * counts + pooling * counts.sum())
        variances, axes = np.linalg.eigh(covariances[:1] if pooling == 1 else covariances)
        for shrinkage in shrinkages:
            shrunk = (1 - shrinkage) * variances + shrinkage * variances.mean(axis=1, keepdims=True)
            yield means, axes, np.broadcast_to(np.maximum(shrunk, 1e-12), means.shape)
