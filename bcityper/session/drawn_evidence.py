"""Answers flashes with scores drawn from recorded EEG, as a typist who wants a given message would."""

from collections import deque
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.evidence.validation import auc
from bcityper.recording import NONTARGET, TARGET, Recording
from bcityper.session.controller import Flash

if TYPE_CHECKING:
    from bcityper.evidence.model import Model

GAP_EDGES_S = (0.45, 0.9)  # a target is answered by one that came about as soon after the last
SMALLEST_GROUP = 8
DELAY_FLASHES = 5  # a flash's score is known when the fifth after it is chosen


def target_gaps_s(recording: Recording) -> NDArray[np.float64]:
    """For each target the time since the one before. It is infinite for the first, and for other flashes."""
    is_target = recording.labels() == TARGET
    gaps_s = np.full(len(is_target), inf)
    gaps_s[is_target] = np.diff(recording.onsets()[is_target] / recording.raw.info["sfreq"], prepend=-inf)
    return gaps_s


@dataclass(frozen=True)
class ScorePool:
    """Log likelihood ratios to draw from: of non-targets, and of targets by the gap before them."""

    nontargets: NDArray[np.float64]
    targets: tuple[NDArray[np.float64], ...]
    auc: float

    @classmethod
    def grouped(cls, ratios: NDArray, is_target: NDArray[np.bool_], gaps_s: NDArray) -> Self:
        """`gaps_s` is, for each flash, the time since the last target."""
        if is_target.all() or not is_target.any():
            raise BcityperError("Simulated typing needs both target and non-target flashes to draw from.")
        group = np.searchsorted(GAP_EDGES_S, gaps_s, side="right")
        groups = [ratios[is_target & (group == number)] for number in range(len(GAP_EDGES_S) + 1)]
        targets = tuple(own if len(own) >= SMALLEST_GROUP else ratios[is_target] for own in groups)
        return cls(ratios[~is_target], targets, auc(ratios, is_target))

    @classmethod
    def from_recording(cls, recording: Recording, model: Model) -> Self:
        """The model must not have been trained on these flashes."""
        labels = recording.labels()
        known = np.isin(labels, [TARGET, NONTARGET])
        return cls.grouped(
            model.score(recording)[known], labels[known] == TARGET, target_gaps_s(recording)[known]
        )

    def draw(self, is_target: bool, gap_s: float, rng: np.random.Generator) -> float:
        scores = self.targets[sum(gap_s >= edge for edge in GAP_EDGES_S)] if is_target else self.nontargets
        return float(scores[rng.integers(len(scores))])


@dataclass
class DrawnEvidence:
    """The typist wants `message` and then `command`. Both may be changed between inquiries."""

    scores: ScorePool
    message: str
    rng: np.random.Generator
    command: str | None = None
    looking: bool = True
    flashes: int = 0
    targets: int = 0
    _last_target_s: float = -inf
    _waiting: deque[float] = field(default_factory=deque)

    def expect(self, flash: Flash) -> None:
        is_target = self.looking and flash.stimulus.is_wanted(self.message, self.command)
        self._waiting.append(self.scores.draw(is_target, flash.onset_s - self._last_target_s, self.rng))
        self.flashes += 1
        if is_target:
            self.targets += 1
            self._last_target_s = flash.onset_s

    def collect(self, everything: bool) -> list[float]:
        still_open = 0 if everything else DELAY_FLASHES - 1
        return [self._waiting.popleft() for _ in range(len(self._waiting) - still_open)]
