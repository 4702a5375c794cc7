"""Linear discriminants as scikit-learn estimators, on (flashes, channels, samples) or (flashes, features)."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg, stats
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.covariance import ledoit_wolf
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from bcityper.evidence.decoders import LinearDecoder
from bcityper.evidence.toeplitz import block_toeplitz, class_means, lagged_covariances, taper

TINY = 1e-9


def as_epochs(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """(flashes, channels, samples), taking a 2-D array as one channel."""
    return values.reshape(len(values), -1, values.shape[-1])


class BinaryClassifier(ClassifierMixin, BaseEstimator, ABC):
    """What scikit-learn asks of any classifier of two classes."""

    @abstractmethod
    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]: ...

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        is_target = self.decision_function(X) > 0
        return self.classes_[is_target.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        values, labels = validate_data(self, X, y, allow_nd=True, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported. Got {len(self.classes_)} class(es).")
        return values, labels == self.classes_[1]

    def _test_data(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return validate_data(self, X, allow_nd=True, dtype=np.float64, reset=False)


class LinearDiscriminant(BinaryClassifier):
    """Decides by a weighted sum, which is zero midway between the classes."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        values, is_target = self._training_data(X, y)
        epochs = as_epochs(values)
        means = class_means(epochs, is_target, np.ones(len(epochs)))
        coefficients = self._solve(epochs - means[is_target.astype(int)], means[1] - means[0], is_target)
        self.decoder_ = LinearDecoder(coefficients, np.array(-means.mean(axis=0).ravel() @ coefficients))
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        values = self._test_data(X)
        return self.decoder_.decide(values)

    @abstractmethod
    def _solve(
        self, residuals: NDArray[np.float64], difference: NDArray[np.float64], is_target: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        """Coefficients, from epochs less their class's mean and the difference between those means."""


class ShrinkageLDA(LinearDiscriminant):
    """LDA with Ledoit and Wolf's covariance."""

    def _solve(
        self, residuals: NDArray[np.float64], difference: NDArray[np.float64], is_target: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        covariance, _ = ledoit_wolf(residuals.reshape(len(residuals), -1), assume_centered=True)
        return _solve_with_ridge(covariance, difference, TINY)


class ToeplitzLDA(LinearDiscriminant):
    """LDA with a tapered block-Toeplitz covariance (Sosulski and Tangermann 2022)."""

    def __init__(self, ridge: float = 0.02) -> None:
        self.ridge = ridge

    def _solve(
        self, residuals: NDArray[np.float64], difference: NDArray[np.float64], is_target: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        lagged = lagged_covariances(residuals, np.ones(len(residuals)))
        return _solve_with_ridge(block_toeplitz(lagged * taper(len(lagged))), difference, self.ridge)


class StepwiseLDA(LinearDiscriminant):
    """LDA on features chosen by stepwise regression, with the settings of Krusienski et al. (2008)."""

    def __init__(self, p_enter: float = 0.1, p_remove: float = 0.15, max_features: int = 60) -> None:
        self.p_enter = p_enter
        self.p_remove = p_remove
        self.max_features = max_features

    def _solve(
        self, residuals: NDArray[np.float64], difference: NDArray[np.float64], is_target: NDArray[np.bool_]
    ) -> NDArray[np.float64]:
        noise, labels = residuals.reshape(len(residuals), -1), is_target - is_target.mean()
        chosen = self._select(noise + np.outer(labels, difference), labels)
        coefficients = np.zeros(difference.size)
        if chosen:
            covariance = noise[:, chosen].T @ noise[:, chosen] / len(noise)
            coefficients[chosen] = _solve_with_ridge(covariance, difference.ravel()[chosen], TINY)
        return coefficients

    def _select(self, features: NDArray[np.float64], labels: NDArray[np.float64]) -> list[int]:
        products, with_labels, total = features.T @ features, labels @ features, labels @ labels
        chosen: list[int] = []
        for _ in range(4 * self.max_features):  # entering and removing could otherwise go round for ever
            inverse = np.linalg.inv(products[np.ix_(chosen, chosen)])
            slopes = inverse @ with_labels[chosen]
            error, freedom = max(total - slopes @ with_labels[chosen], TINY), len(labels) - len(chosen) - 1
            losses = slopes**2 / np.diag(inverse)
            if chosen and stats.f.sf(losses.min() * freedom / error, 1, freedom) > self.p_remove:
                del chosen[losses.argmin()]
                continue
            novelty = np.diag(products) - np.sum(products[chosen] * (inverse @ products[chosen]), axis=0)
            novelty[novelty <= 1e-6 * np.diag(products)] = np.inf  # chosen already, or a copy of such
            gains = (with_labels - slopes @ products[chosen]) ** 2 / novelty
            statistic = gains.max() * (freedom - 1) / max(error - gains.max(), TINY)
            if len(chosen) == self.max_features or not stats.f.sf(statistic, 1, freedom - 1) < self.p_enter:
                break
            chosen.append(int(gains.argmax()))
        return chosen


def _solve_with_ridge(
    covariance: NDArray[np.float64], difference: NDArray[np.float64], ridge: float
) -> NDArray[np.float64]:
    floor = ridge * np.diag(covariance).mean() + TINY
    return linalg.cho_solve(
        linalg.cho_factor(covariance + floor * np.eye(len(covariance))), difference.ravel()
    )
