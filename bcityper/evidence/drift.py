"""Following a typist's response as it changes, without being told what they meant."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.matched_filter import MatchedFilter

TARGET_SHARE = 0.1  # of flashes, as assumed until a selection settles
MEMORY_FLASHES = 1500  # five minutes of flashing
MAX_CALIBRATION_TARGETS = 200  # so that a long calibration can still be outweighed; it is never forgotten
GUESS_WEIGHT = 0.5  # guesses tend to confirm the filter that made them, so they count less than facts
MAX_UNSETTLED = 3000
RETENTION = 1 - 1 / MEMORY_FLASHES


@dataclass(frozen=True)
class _Seen:
    number: int
    coordinates: NDArray[np.float64]
    weight: float
    guess: float  # how much of a target it has been counted as


class DriftTracker:
    """Online EM: each flash joins the average response by its probability of being a target.

    A settled selection later turns that guess into a fact. The filter for a flash rests on earlier flashes
    only, so a wrong guess weakens the evidence but does not favour any symbol.
    """

    def __init__(self, calibrated: MatchedFilter) -> None:
        self._calibrated = calibrated
        self._target_sum = np.zeros_like(calibrated.average)
        self._targets = 0.0
        self._flashes = 0
        self._unsettled: dict[int, _Seen] = {}

    def decoder(self) -> MatchedFilter:
        """The filter as it now stands."""
        old = self._calibrated
        anchor = min(old.count.item(), MAX_CALIBRATION_TARGETS)
        average = (anchor * old.average + self._target_sum) / (anchor + self._targets)
        return replace(old, average=average, count=np.array(anchor + self._targets))

    def observe(self, onset: int, epoch: NDArray[np.float64], weight: float, ratio: float) -> None:
        self._flashes += 1
        self._target_sum *= RETENTION
        self._targets *= RETENTION
        odds = np.exp(ratio) * TARGET_SHARE / (1 - TARGET_SHARE)
        coordinates = np.einsum("kct,ct->k", self._calibrated.filters, epoch - self._calibrated.baseline)
        seen = self._unsettled[onset] = _Seen(
            self._flashes, coordinates, weight, GUESS_WEIGHT * odds / (1 + odds)
        )
        self._add(seen, seen.guess)
        if len(self._unsettled) > MAX_UNSETTLED:
            del self._unsettled[next(iter(self._unsettled))]

    def settle(self, labels: dict[int, bool]) -> None:
        """Replace guesses by facts. Flashes that are unknown, or already settled, are passed over."""
        for onset in sorted(labels.keys() & self._unsettled.keys()):
            seen = self._unsettled.pop(onset)
            self._add(seen, labels[onset] - seen.guess)

    def _add(self, seen: _Seen, share: float) -> None:
        amount = share * seen.weight * RETENTION ** (self._flashes - seen.number)
        self._target_sum += amount * seen.coordinates
        self._targets += amount
