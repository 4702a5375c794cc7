"""A trained model: everything that is needed to turn one typist's EEG into evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError
from bcityper.evidence import validation
from bcityper.evidence.artifacts import Background
from bcityper.evidence.channels import references_differ
from bcityper.evidence.decoders import Decoder
from bcityper.evidence.epochs import in_pieces
from bcityper.evidence.gap_effect import measure_response
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.ratios import RatioScale
from bcityper.evidence.response import Response
from bcityper.evidence.scorer import Scorer
from bcityper.evidence.verdict import verdict
from bcityper.files import write_private
from bcityper.recording import Recording


@dataclass(frozen=True)
class HeldOut:
    """Each flash of the calibration, as scored by a classifier that had not seen it."""

    # The AUC comes from the scores, since the ratios' scale was fitted to these very labels.
    scores: NDArray[np.float64]
    ratios: NDArray[np.float64]
    is_target: NDArray[np.bool_]
    gaps_s: NDArray[np.float64]  # since the last target


@dataclass(frozen=True, eq=False)
class Model:
    classifier: str
    channels: tuple[str, ...]  # those in use
    rate_hz: float  # of the calibration
    simulated: bool
    offset_corrected: bool  # whether the onsets that it was trained on included a photodiode offset
    reference: str  # of the calibration's EEG; empty if unknown
    bad_channels: dict[str, str]  # "flat", "railed" or "noisy", by name
    notes: tuple[str, ...]  # what training left out, and why
    preprocessing: Preprocessing
    background: Background = field(repr=False)
    decoder: Decoder = field(repr=False)
    scale: RatioScale = field(repr=False)
    held_out: HeldOut = field(repr=False)

    @cached_property
    def auc(self) -> float:
        return validation.auc(self.held_out.scores, self.held_out.is_target)

    @property
    def usable(self) -> bool:
        """Whether the calibration showed a response that chance does not explain."""
        return validation.beats_chance(self.auc, self.held_out.is_target)

    @cached_property
    def response(self) -> Response:
        return measure_response(self.held_out.ratios, self.held_out.is_target, self.held_out.gaps_s)

    def verdict(self) -> str:
        """In plain words: whether typing will work, and what to check."""
        return " ".join([verdict(self.auc, self.usable, self.bad_channels), *self.notes])

    def scorer(
        self,
        channels: Sequence[str],
        rate_hz: float,
        simulated: bool,
        reference: str = "",
        *,
        adapt: bool = True,
    ) -> Scorer:
        """A fresh scorer for EEG with these columns. With `adapt`, it follows the typist's drift."""
        if self.simulated and not simulated:
            raise BcityperError(
                "This model was trained on simulated EEG, so it cannot be used on real EEG. "
                "Run `bcityper calibrate` with the headset on."
            )
        if references_differ(self.reference, reference):
            raise BcityperError(
                f"This model's reference is {self.reference!r}, and this EEG's is {reference!r}. "
                "Start the headset's program with the same reference, or run `bcityper calibrate`."
            )
        return Scorer(self, channels, rate_hz, adapt)

    def score(self, recording: Recording, *, adapt: bool = True) -> NDArray[np.float64]:
        """One natural-log likelihood ratio per flash, in time order, just as live typing gets them."""
        raw = recording.raw
        scorer = self.scorer(
            raw.ch_names, raw.info["sfreq"], recording.simulated, recording.reference, adapt=adapt
        )
        ratios = []
        for volts, restart, onsets in in_pieces(recording, list(range(len(raw.ch_names))), scorer.window[1]):
            scorer.push(volts, restart)
            ratios += [scorer.score(onset) for onset in onsets]
        if not any(ratios) and set(self.channels) <= set(scorer.bad_channels()):
            raise BcityperError(
                f"Every channel of {recording.name} is flat, or far larger or smaller than at calibration. "
                "Check its electrodes, and that it is in volts."
            )
        return np.array(ratios)

    def to_bytes(self) -> bytes:
        from bcityper.evidence.model_file import encode

        return encode(self)

    def save(self, path: str | Path) -> None:
        write_private(Path(path), self.to_bytes())
