"""The classifiers by name. Each imports scikit-learn only when it is trained, so that typing starts fast."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.decoders import Decoder, Examples, Fit, LinearDecoder, QuadraticDecoder
from bcityper.evidence.matched_filter import MatchedFilter, fit_matched_filter
from bcityper.registry import Registry


@dataclass(frozen=True)
class Classifier:
    fit: Fit
    decoder: Callable[..., Decoder]  # makes one again from its arrays
    by_densities: bool = False  # ratios follow the class densities of the scores, not a straight line

    @classmethod
    def from_estimator(cls, make_estimator: Callable[[], Any]) -> Self:
        """Wrap any deterministic scikit-learn classifier of (flashes, channels, samples).

        With pickle ruled out, the model file holds the examples, and the estimator is fitted again from them.
        """

        @dataclass(frozen=True)
        class Refitted:
            epochs: NDArray[np.float32]
            is_target: NDArray[np.bool_]

            @cached_property
            def _estimator(self) -> Any:
                return make_estimator().fit(self.epochs.astype(float), self.is_target.astype(int))

            def decide(self, epochs: NDArray[np.float64]) -> NDArray[np.float64]:
                if hasattr(self._estimator, "decision_function"):
                    return self._estimator.decision_function(epochs)
                return self._estimator.predict_proba(epochs)[:, 1]

        return cls(lambda given: [Refitted(given.epochs.astype(np.float32), given.is_target)], Refitted)


def _linear(estimator_name: str) -> Classifier:
    def fit(examples: Examples) -> list[LinearDecoder]:
        from bcityper.evidence import estimators

        return [getattr(estimators, estimator_name)().fit(examples.epochs, examples.is_target).decoder_]

    return Classifier(fit, LinearDecoder)


def _fit_pca_rda(examples: Examples) -> list[QuadraticDecoder]:
    from bcityper.evidence.pca_rda import fit_pca_rda

    return fit_pca_rda(examples)


def _xdawn_tangent() -> Any:
    from pyriemann.estimation import XdawnCovariances
    from pyriemann.tangentspace import TangentSpace
    from sklearn.pipeline import make_pipeline

    from bcityper.evidence.estimators import ShrinkageLDA

    covariances = XdawnCovariances(
        nfilter=4, classes=[1], estimator=_shrunk_covariances, xdawn_estimator="oas"
    )
    return make_pipeline(covariances, TangentSpace(metric="logeuclid"), ShrinkageLDA())


def _shrunk_covariances(epochs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The OAS estimate for all epochs at once, where pyriemann would call scikit-learn for each."""
    centred = epochs - epochs.mean(axis=-1, keepdims=True)
    size, samples = epochs.shape[-2:]
    sample = centred @ centred.swapaxes(-1, -2) / samples
    power = np.trace(sample, axis1=-2, axis2=-1)[..., None, None] / size
    square = np.mean(sample**2, axis=(-2, -1), keepdims=True)
    share = np.minimum(1, (square + power**2) / ((samples + 1) * (square - power**2 / size)))
    return (1 - share) * sample + share * power * np.eye(size)


CLASSIFIERS: Registry[Classifier] = Registry(
    "classifier",
    {
        "auto": Classifier(lambda examples: [fit_matched_filter(examples)], MatchedFilter),
        "pca-rda": Classifier(_fit_pca_rda, QuadraticDecoder, by_densities=True),
        "toeplitz-lda": _linear("ToeplitzLDA"),
        "shrinkage-lda": _linear("ShrinkageLDA"),
        "stepwise-lda": _linear("StepwiseLDA"),
        "xdawn-tangent": Classifier.from_estimator(_xdawn_tangent),
    },
    aliases={"rda": "pca-rda", "swlda": "stepwise-lda", "xdawn": "xdawn-tangent"},
)
