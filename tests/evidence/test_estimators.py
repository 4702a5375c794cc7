import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import check_estimator

from bcityper.evidence.estimators import ShrinkageLDA, StepwiseLDA, ToeplitzLDA
from bcityper.evidence.pca_rda import ChannelPCA, RegularisedDiscriminant
from bcityper.evidence.toeplitz import block_toeplitz, lagged_covariances


@pytest.mark.parametrize(
    "kind", [ChannelPCA, RegularisedDiscriminant, ShrinkageLDA, StepwiseLDA, ToeplitzLDA]
)
def test_passes_the_checks_of_scikit_learn(kind):
    check_estimator(kind(), on_skip=None)


def test_each_channel_gets_its_own_pca():
    epochs = np.random.default_rng(0).normal(size=(200, 3, 12)).cumsum(axis=2)
    epochs -= epochs.mean(axis=0)
    expected = np.hstack([PCA(0.9).fit_transform(epochs[:, channel]) for channel in range(3)])
    assert np.abs(ChannelPCA(0.9).fit_transform(epochs)) == pytest.approx(np.abs(expected))


@pytest.mark.parametrize(("pooling", "shrinkage"), [(0, 0), (0.6, 0.2), (1, 0.5)])
def test_rda_is_friedmans_formula(pooling, shrinkage):
    labels = np.arange(90) % 3 == 0
    features = np.random.default_rng(0).normal(size=(90, 4)).cumsum(axis=1) * (1 + labels[:, None])
    classes = features[~labels], features[labels]
    scatters = [len(members) * np.cov(members.T, bias=True) for members in classes]
    densities = []
    for members, scatter in zip(classes, scatters, strict=True):
        blend = ((1 - pooling) * scatter + pooling * sum(scatters)) / (
            (1 - pooling) * len(members) + pooling * 90
        )
        covariance = (1 - shrinkage) * blend + shrinkage * np.trace(blend) / 4 * np.eye(4)
        densities.append(multivariate_normal(members.mean(axis=0), covariance).logpdf(features))
    fitted = RegularisedDiscriminant(pooling, shrinkage).fit(features, labels)
    assert fitted.decision_function(features) == pytest.approx(densities[1] - densities[0])


def test_toeplitz_covariance_finds_which_channel_lags():
    noise = np.random.default_rng(0).normal(size=(3000, 11))
    epochs = np.stack([noise[:, 1:], noise[:, :-1]], axis=1)  # the second repeats the first, a sample later
    expected = np.block([[np.eye(10), 0.9 * np.eye(10, k=1)], [0.9 * np.eye(10, k=-1), np.eye(10)]])
    assert block_toeplitz(lagged_covariances(epochs, np.ones(3000))) == pytest.approx(expected, abs=0.03)


def test_stepwise_keeps_the_informative_features_and_no_copy_of_them():
    labels = np.arange(600) % 4 == 0
    features = np.random.default_rng(0).normal(size=(600, 30))
    features[:, [3, 17]] += labels[:, None]
    features[:, 29] = features[:, 3]
    fitted = StepwiseLDA(p_enter=0.001, p_remove=0.002).fit(features, labels)
    assert set(np.flatnonzero(fitted.decoder_.coefficients)) in ({3, 17}, {17, 29})
