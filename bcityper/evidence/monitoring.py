"""Telling, while a calibration runs, how it is going and whether it can stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import cast

from bcityper.evidence.calibration_data import EARLIER_WEIGHT, NothingToLearn
from bcityper.evidence.matched_filter import MatchedFilter
from bcityper.evidence.response import Response
from bcityper.evidence.training import train
from bcityper.recording import Recording

MIN_TARGETS_TODAY = 20  # fewer say too little about today's AUC, whatever came before
MIN_TARGETS = 40  # fewer can give a high AUC by luck
# An average of n targets has noise in about this many coordinates, so d′² = D² / (1 + COORDINATES / (n D²)).
COORDINATES = 80
MORE_TARGETS = 30  # a minute or two of calibration
WORTHWHILE_AUC = 0.006


@dataclass(frozen=True)
class CalibrationStatus:
    auc: float | None  # None until there are enough flashes to measure it
    enough: bool  # there is a response, and more flashes would hardly improve the model


def calibration_status(recording: Recording, earlier: Sequence[Recording] = ()) -> CalibrationStatus:
    """How the default classifier does on the flashes so far, helped by earlier sessions (oldest first)."""
    try:
        model = train([*earlier, recording])
    except NothingToLearn:
        return CalibrationStatus(None, enough=False)
    today = int(model.held_out.is_target.sum())
    # Earlier sessions are discounted in case the response has changed. Today's AUC already shows if it has.
    in_all = today + max(0, float(cast(MatchedFilter, model.decoder).count) - today) / EARLIER_WEIGHT
    is_measured = model.usable and today >= MIN_TARGETS_TODAY and in_all >= MIN_TARGETS
    return CalibrationStatus(model.auc, is_measured and _auc_to_gain(model.auc, in_all) < WORTHWHILE_AUC)


def _auc_to_gain(auc: float, targets: float) -> float:
    """What MORE_TARGETS would add, by the learning curve of a linear discriminant."""
    now = Response.from_auc(auc).d_prime ** 2
    ceiling = (now + sqrt(now**2 + 4 * now * COORDINATES / targets)) / 2
    later = ceiling / (1 + COORDINATES / ((targets + MORE_TARGETS) * ceiling))
    return NormalDist().cdf(sqrt(later / 2)) - auc
