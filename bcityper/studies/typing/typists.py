"""Simulated typists: what the speller is told of one, and the scores with which they answer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy.special import ndtri

from bcityper.errors import BcityperError
from bcityper.evidence.response import Response
from bcityper.recording import Recording
from bcityper.session.drawn_evidence import ScorePool

if TYPE_CHECKING:
    from bcityper.evidence.model import Model

_QUANTILES = ndtri((np.arange(2000) + 0.5) / 2000)
_TYPICAL_GAPS_S = (0.3, 0.7, 1.5)  # one for each group of targets


@dataclass(frozen=True)
class Typist:
    name: str
    response: Response
    scores: ScorePool
    usable: bool = True  # whether the calibration found a response

    @classmethod
    def from_auc(cls, auc: float) -> Self:
        """Gaussian scores, with the usual loss for targets that come close together."""
        if not 0.55 <= auc < 1:
            raise BcityperError(f"A typist's AUC must be at least 0.55 and under 1, not {auc:g}.")
        response = Response.from_auc(auc)
        nontargets = response.d_prime * _QUANTILES - response.d_prime**2 / 2
        targets = tuple(nontargets + response.d_prime**2 * response.gain(gap_s) for gap_s in _TYPICAL_GAPS_S)
        return cls(f"AUC {auc:g}", response, ScorePool(nontargets, targets, auc))

    @classmethod
    def from_model(cls, model: Model, name: str = "typist") -> Self:
        """The person who calibrated `model`, answering with its cross-validated scores."""
        held_out = model.held_out
        scores = ScorePool.grouped(held_out.ratios, held_out.is_target, held_out.gaps_s)
        return cls(name, model.response, scores, model.usable)

    @classmethod
    def from_recording(cls, recording: Recording, name: str, classifier: str = "auto") -> Self:
        """Calibrated on the first half of the flashes, and answering with the scores of the second."""
        from bcityper.evidence.training import train

        half = len(recording.onsets()) // 2
        model = train(recording.with_flashes(0, half), classifier)
        scores = ScorePool.from_recording(recording.with_flashes(half), model)
        return cls(name, model.response, scores, model.usable)
