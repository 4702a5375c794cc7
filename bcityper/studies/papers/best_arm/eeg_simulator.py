"""The paper's EEG simulator, built from its description, and the classifier that turns its EEG into rewards.

The description fixes the electrodes, the noise and the ratio of the two responses. The response's shape and
size, the kernel's width and the amount of training are this module's choices.
"""

from dataclasses import dataclass

import numpy as np

from bcityper.decision.best_arm import Floats, Mask
from bcityper.studies.papers.best_arm.search import Rewards

ELECTRODES = 16
AUTOCORRELATION = 0.9
TARGET_TO_NONTARGET = 5

TIMES_S = np.arange(25) / 32
TARGET_PEAK = 1.0  # in the units of the noise, whose variance is 1 or 2.5
KERNEL_WIDTH = 1.0  # in electrode spacings, on a 4 × 4 grid
TRAINING_FLASHES = 3000
TARGET_SHARE = 1 / 6
POOL_FLASHES = 20_000  # of each class


@dataclass(frozen=True)
class EegSimulator:
    noise_variance: float

    def epochs(self, is_target: Mask, rng: np.random.Generator) -> Floats:
        """(flashes, electrodes, samples). Each flash's noise is independent of the others'."""
        size = np.where(is_target, TARGET_PEAK, TARGET_PEAK / TARGET_TO_NONTARGET)
        p300 = np.exp(-(((TIMES_S - 0.3) / 0.08) ** 2) / 2)  # the same at every electrode
        white = rng.standard_normal((len(is_target), ELECTRODES, len(TIMES_S)))
        noise = np.linalg.cholesky(_spatial_kernel()) @ white @ np.linalg.cholesky(_temporal_kernel()).T
        return size[:, None, None] * p300 + np.sqrt(self.noise_variance) * noise

    def rewards(self, rng: np.random.Generator) -> Rewards:
        """Train stepwise LDA offline, then answer each flash with its score for a new epoch.

        The scores are scaled by a second calibration, since those of the training flashes look too good.
        """
        from bcityper.evidence.estimators import StepwiseLDA  # scikit-learn is slow to import

        labels = np.arange(TRAINING_FLASHES) < TARGET_SHARE * TRAINING_FLASHES
        score = StepwiseLDA().fit(self.epochs(labels, rng), labels).decision_function
        scores = score(self.epochs(labels, rng))
        zero, unit = scores[~labels].mean(), scores[~labels].std()
        pools = (
            np.stack([score(self.epochs(np.full(POOL_FLASHES, c), rng)) for c in (False, True)]) - zero
        ) / unit

        def draw(is_target: Mask, rng: np.random.Generator) -> Floats:
            return pools[is_target.astype(int), rng.integers(POOL_FLASHES, size=is_target.shape)]

        return Rewards(float((scores[labels].mean() - zero) / unit), draw)


def _spatial_kernel() -> Floats:
    places = np.column_stack(np.divmod(np.arange(ELECTRODES), 4))
    squared_distances = ((places[:, None] - places) ** 2).sum(axis=-1)
    return np.exp(-squared_distances / (2 * KERNEL_WIDTH**2))


def _temporal_kernel() -> Floats:
    """The correlations of a stationary AR(1) process."""
    samples = np.arange(len(TIMES_S))
    return AUTOCORRELATION ** np.abs(samples[:, None] - samples)
