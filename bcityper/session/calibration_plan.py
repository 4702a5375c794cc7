"""Calibration protocols, and the inquiries that they call for."""

from dataclasses import dataclass, field
from pathlib import Path
from string import ascii_lowercase
from typing import Annotated

import numpy as np
from pydantic import Field

from bcityper.decision.stimulus import Stimulus
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.pace import CHARACTERS_PER_FLASH, Pace
from bcityper.settings import Settings, load_settings

SYMBOLS = (*ascii_lowercase, "_", "<")
_WORD_SHARE = 0.3
_REPEAT_SHARE = 0.7
_SOON_SHARE = 0.3  # of repeats: enough to measure the weaker response without diluting the strong one
_USUAL_GAP_S = 1.0


class CalibrationProtocol(Settings):
    inquiries: int = Field(100, ge=1, le=2000)
    min_inquiries: int | None = Field(None, ge=1)  # None never ends early
    flashes: int = Field(10, ge=4, le=25)
    repeats: bool = True
    words: tuple[Annotated[str, Field(min_length=1, max_length=CHARACTERS_PER_FLASH)], ...] = ()
    prompt_s: float = Field(1.0, ge=0.2, le=30)
    rest_every: int = Field(20, ge=1)
    rest_s: float = Field(10, ge=0, le=600)
    earlier_sessions: int = Field(0, ge=0, le=20)
    pace: Pace = Pace()
    classifier: str = "auto"
    preprocessing: Preprocessing | None = None  # None takes the classifier's own


def load_calibration(name: str | Path) -> CalibrationProtocol:
    return load_settings(CalibrationProtocol, name, "calibration")


@dataclass
class PlannedInquiry:
    """Flashes fixed in advance, around one symbol or word that the typist is told to watch for."""

    target: str
    labels: list[str]
    _shown: int = field(default=0, init=False)

    @property
    def is_over(self) -> bool:
        return self._shown == len(self.labels)

    def next_flash(self) -> Stimulus | None:
        if self.is_over:
            return None
        self._shown += 1
        label = self.labels[self._shown - 1]
        return Stimulus(label, "", label)

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None:
        """There is no model yet, and the plan does not change."""


def plan_inquiry(protocol: CalibrationProtocol, rng: np.random.Generator) -> PlannedInquiry:
    pool = list(dict.fromkeys(SYMBOLS + protocol.words))
    word_weight = _WORD_SHARE / max(1, len(protocol.words))
    weights = np.array([(1 - _WORD_SHARE) / len(SYMBOLS) if x in SYMBOLS else word_weight for x in pool])
    target, *others = [pool[i] for i in rng.choice(len(pool), len(pool), False, weights / weights.sum())]
    # Someone who watches for "the" would start at "t" too.
    labels = [x for x in others if not (x.startswith(target) or target.startswith(x))][: protocol.flashes]

    places = _places(protocol, rng)
    if protocol.repeats:
        # Another stimulus repeats too, so that a repeat does not give the target away.
        decoys = [place for place in _places(protocol, rng) if place not in places]
        for place in decoys:
            labels[place] = labels[decoys[0]]
    for place in places:
        labels[place] = target
    return PlannedInquiry(target, labels)


def _places(protocol: CalibrationProtocol, rng: np.random.Generator) -> list[int]:
    """Where one stimulus goes in an inquiry: once, or twice with a gap such as typing gives, or sooner."""
    count = protocol.flashes
    if not protocol.repeats or rng.random() > _REPEAT_SHARE:
        return [int(rng.integers(count))]
    usual = min(max(3, round(_USUAL_GAP_S / protocol.pace.flash_s)), count - 1)
    gap = rng.integers(2, usual) if rng.random() < _SOON_SHARE else rng.integers(usual, min(usual + 3, count))
    first = int(rng.integers(count - gap))
    return [first, first + int(gap)]
