"""From labelled recordings to a model."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from bcityper.errors import BcityperError
from bcityper.evidence import validation
from bcityper.evidence.calibration_data import CalibrationData, gather
from bcityper.evidence.classifiers import CLASSIFIERS
from bcityper.evidence.decoders import Decoder, Examples, Fit
from bcityper.evidence.model import HeldOut, Model
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.ratios import RatioScale, standard_scores
from bcityper.progress import Progress, no_progress
from bcityper.recording import Recording

FITS = validation.FOLDS + 1


def train(
    recordings: Recording | Sequence[Recording],
    classifier: str = "auto",
    *,
    preprocessing: Preprocessing | None = None,
    progress: Progress = no_progress,
) -> Model:
    """Train on one recording, or on several with the newest last.

    The newest counts most, and the AUC, the verdict and the scale of the ratios are measured on it alone.
    """
    (model,) = compare(recordings, [classifier], preprocessing=preprocessing, progress=progress).values()
    return model


def compare(
    recordings: Recording | Sequence[Recording],
    classifiers: Sequence[str] | None = None,
    *,
    preprocessing: Preprocessing | None = None,
    progress: Progress = no_progress,
) -> dict[str, Model]:
    """A model for each classifier (by default all), from the same epochs and folds, the best AUC first."""
    names = [CLASSIFIERS.canonical(name) for name in classifiers or CLASSIFIERS.names()]
    recordings = [recordings] if isinstance(recordings, Recording) else recordings
    if not recordings:
        raise BcityperError("There is no recording to train on. Name a calibration session or an EEG file.")
    preprocessing = preprocessing or Preprocessing()
    data, fits_done = gather(recordings, preprocessing), count(1)

    def train_one(name: str) -> Model:
        def fit(examples: Examples) -> Sequence[Decoder]:
            candidates = CLASSIFIERS[name].fit(examples)
            progress(next(fits_done), FITS * len(names))
            return candidates

        best, scale, held_out = _cross_validate(fit, data, CLASSIFIERS[name].by_densities)
        return Model(
            classifier=name,
            channels=data.channels,
            rate_hz=float(recordings[-1].raw.info["sfreq"]),
            simulated=recordings[-1].simulated,
            offset_corrected=recordings[-1].offset_corrected,
            reference=recordings[-1].reference,
            bad_channels=data.bad_channels,
            notes=data.notes,
            preprocessing=preprocessing,
            background=data.background,
            decoder=fit(data.examples)[best],
            scale=scale,
            held_out=held_out,
        )

    return {model.classifier: model for model in sorted(map(train_one, names), key=lambda model: -model.auc)}


def _cross_validate(fit: Fit, data: CalibrationData, by_densities: bool) -> tuple[int, RatioScale, HeldOut]:
    """Which candidate is best, the scale for its scores, and honest ratios for the newest recording."""
    newest = slice(-len(data.gaps_s), None)
    is_target, weights = data.examples.is_target[newest], data.examples.weights[newest]
    folds = np.full(len(data.examples.is_target), -1)
    folds[newest] = validation.contiguous_folds(is_target)
    scores = validation.out_of_fold(fit, data.examples, folds)

    best = validation.best_candidate(scores, is_target)
    choices = validation.choices_without_hindsight(scores, is_target, folds[newest])
    scales = {
        each: RatioScale.fit(scores[each], is_target, weights, by_densities) for each in {best, *choices}
    }
    standard, ratios = np.zeros((2, len(is_target)))
    for fold, choice in enumerate(choices):
        within = folds[newest] == fold
        standard[within] = (standard_scores(scores[choice], is_target) * weights)[within]
        ratios[within] = scales[choice](scores[choice], weights)[within]
    return best, scales[best], HeldOut(standard, ratios, is_target, data.gaps_s)
