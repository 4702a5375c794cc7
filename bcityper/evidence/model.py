"""A trained model: everything that is needed to turn one typist's EEG into evidence."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from bcityper.errors import BcityperError
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.response import Response
from bcityper.evidence.scorer import Scorer
from bcityper.recording import Recording


@dataclass(frozen=True)
class HeldOut:
    """Each calibration flash, as scored by a classifier that had not seen it."""

    ratios: np.ndarray
    is_target: np.ndarray
    gaps_s: np.ndarray  # since the last target


@dataclass(frozen=True)
class Model:
    classifier: str
    channels: tuple[str, ...]
    rate_hz: float
    auc: float
    simulated: bool
    usable: bool
    bad_channels: dict[str, str]
    preprocessing: Preprocessing
    weights: np.ndarray
    held_out: HeldOut

    @property
    def response(self) -> Response:
        return Response.from_auc(self.auc)

    def verdict(self) -> str:
        return f"Typing {'should' if self.usable else 'will not'} work (AUC {self.auc:.2f})."

    def scorer(self, channels: Sequence[str], rate_hz: float, simulated: bool) -> Scorer:
        if self.simulated and not simulated:
            raise BcityperError("This model was trained on simulated EEG. Calibrate with the headset.")
        if missing := set(self.channels) - set(channels):
            raise BcityperError(f"The model needs the channels {sorted(missing)}. Calibrate again.")
        return Scorer(self, [list(channels).index(name) for name in self.channels], rate_hz)

    def score(self, recording: Recording) -> np.ndarray:
        raw = recording.raw
        scorer = self.scorer(raw.ch_names, raw.info["sfreq"], recording.simulated)
        onsets, ratios = recording.onsets(), []
        edges = [0, *recording.boundaries(), raw.n_times]
        for start, stop in zip(edges, edges[1:], strict=False):
            scorer.push(raw.get_data(start=start, stop=stop).T, True)
            ratios += [scorer.score(onset) for onset in onsets[(onsets >= start) & (onsets < stop)]]
        return np.array(ratios)

    def save(self, path: str | Path) -> None:
        facts = {k: v for k, v in vars(self).items() if k not in ("weights", "held_out")}
        facts["preprocessing"] = self.preprocessing.model_dump()
        arrays = {"weights": self.weights, **vars(self.held_out)}
        Path(path).write_bytes(save(arrays, {"model": json.dumps(facts)}))
