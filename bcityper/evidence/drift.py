"""Following a typist's EEG as it changes, without being told what they meant."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.matched_filter import MatchedFilter

TARGET_SHARE = 0.1  # of flashes, as assumed until a selection settles
GUESS_WEIGHT = 0.5  # guesses tend to confirm the filter that made them, so they count less than facts
MEMORY_FLASHES = 1500  # five minutes of flashing
RETENTION = 1 - 1 / MEMORY_FLASHES
# The calibration is never forgotten, but counts for no more than this, so that it can be outweighed.
CALIBRATION_TARGETS = 200
CALIBRATION_NONTARGETS = 200
MAX_UNSETTLED = 2000


@dataclass(frozen=True)
class _Seen:
    number: int
    deviation: NDArray[np.float64]  # from the calibration's baseline
    weight: float
    shares: NDArray[np.float64]  # how much it has been counted as a non-target, and as a target


class DriftTracker:
    """Online EM: each flash joins the mean target and non-target epochs by its probability of being either.

    A settled selection later turns that guess into a fact. Both means must move: if only the targets' took
    up a change that is common to all flashes, every flash would come to look like a target.
    """

    def __init__(self, calibrated: MatchedFilter) -> None:
        self._calibrated = calibrated
        self._sums = np.zeros((2, *calibrated.baseline.shape))  # of non-targets, and of targets
        self._counts = np.zeros(2)
        self._flashes = 0
        self._unsettled: dict[int, _Seen] = {}

    def decoder(self) -> MatchedFilter:
        """The filter as it now stands."""
        old, (nontargets, targets) = self._calibrated, self._counts
        shift = self._sums[0] / (nontargets + CALIBRATION_NONTARGETS)
        response_sum = np.tensordot(old.filters, self._sums[1] - targets * shift)
        anchor = min(old.count.item(), CALIBRATION_TARGETS)
        average = (anchor * old.average + response_sum) / (anchor + targets)
        new = replace(old, baseline=old.baseline + shift, average=average, count=np.array(anchor + targets))
        # Only the direction adapts. Non-targets then score as at calibration, so their ratios stay true.
        growth = np.linalg.norm(new.response()) / np.linalg.norm(old.response())
        return replace(new, average=average / growth)

    def observe(self, onset: int, epoch: NDArray[np.float64], weight: float, ratio: float) -> None:
        self._flashes += 1
        self._sums *= RETENTION
        self._counts *= RETENTION
        odds = np.exp(ratio) * TARGET_SHARE / (1 - TARGET_SHARE)
        shares = np.array([1, GUESS_WEIGHT * odds]) / (1 + odds)
        seen = self._unsettled[onset] = _Seen(
            self._flashes, epoch - self._calibrated.baseline, weight, shares
        )
        self._add(seen, shares)
        if len(self._unsettled) > MAX_UNSETTLED:
            del self._unsettled[next(iter(self._unsettled))]

    def settle(self, labels: dict[int, bool]) -> None:
        """Replace guesses by facts. Flashes that are unknown, or already settled, are passed over."""
        for onset in sorted(labels.keys() & self._unsettled.keys()):
            seen = self._unsettled.pop(onset)
            self._add(seen, np.array([not labels[onset], labels[onset]]) - seen.shares)

    def _add(self, seen: _Seen, shares: NDArray[np.float64]) -> None:
        amounts = shares * seen.weight * RETENTION ** (self._flashes - seen.number)
        self._sums += np.multiply.outer(amounts, seen.deviation)
        self._counts += amounts
