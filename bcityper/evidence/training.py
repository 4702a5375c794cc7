"""From labelled recordings to a model."""

from collections.abc import Sequence

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from bcityper.errors import BcityperError
from bcityper.evidence.model import HeldOut, Model
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.scorer import Epocher
from bcityper.progress import Progress, no_progress
from bcityper.recording import TARGET, UNLABELLED, Recording


def train(
    recordings: Recording | Sequence[Recording],
    classifier: str = "auto",
    *,
    preprocessing: Preprocessing | None = None,
    progress: Progress = no_progress,
) -> Model:
    recording = recordings if isinstance(recordings, Recording) else recordings[-1]
    preprocessing = preprocessing or Preprocessing()
    raw = recording.raw.copy().pick("eeg")
    rate_hz = raw.info["sfreq"]
    epocher = Epocher(preprocessing, rate_hz, list(range(len(raw.ch_names))))
    epocher.push(raw.get_data().T, True)
    flashes = zip(recording.onsets(), recording.labels(), strict=True)
    cut = [(epocher.epoch(at), label == TARGET, at / rate_hz) for at, label in flashes if label != UNLABELLED]
    cut = [flash for flash in cut if flash[0] is not None]
    if sum(flash[1] for flash in cut) < 10:
        raise BcityperError(f"{recording.name} has too few labelled flashes. Calibrate for longer.")
    x, y, times = map(np.array, zip(*cut, strict=True))
    lda = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
    scores = cross_val_predict(lda, x, y, cv=KFold(4), method="decision_function")
    line = LogisticRegression().fit(scores[:, None], y)
    slope, offset = line.coef_[0, 0], line.intercept_[0] - np.log(y.mean() / (1 - y.mean()))
    lda.fit(x, y)
    weights = np.append(slope * lda.coef_[0], slope * lda.intercept_[0] + offset)
    auc = float(roc_auc_score(y, scores))
    last = np.maximum.accumulate(np.where(y, times, -60.0))
    held_out = HeldOut(slope * scores + offset, y, times - np.append(-60.0, last[:-1]))
    usable = bool(auc > 0.5 + 3 / np.sqrt(12 * y.sum()))
    channels = tuple(raw.ch_names)
    return Model(
        classifier, channels, rate_hz, auc, recording.simulated, usable, {}, preprocessing, weights, held_out
    )
