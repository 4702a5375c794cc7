"""The calibrations that a user names, to stand in for a study's simulated typists."""

from collections.abc import Sequence
from pathlib import Path

import bcityper
from bcityper.errors import BcityperError
from bcityper.evidence.model import Model
from bcityper.progress import Progress, no_progress
from bcityper.session.reading import read_labelled


def load_calibrations(paths: Sequence[Path], progress: Progress = no_progress) -> dict[str, Model]:
    """A model for each path, by name. A recording or a session is trained on, and a model file is read."""
    for path in paths:
        if not path.exists():
            raise BcityperError(f"{path} does not exist. Give a model file, a recording or a session folder.")
    names = [path.name for path in paths]
    models = {}
    for done, path in enumerate(paths):
        progress(done, len(paths))
        is_model = path.suffix.lower() == ".safetensors"
        model = bcityper.load_model(path) if is_model else bcityper.train(read_labelled(path))
        if (
            not model.usable
        ):  # drawn again and again, its scores' chance differences would pass for a response
            raise BcityperError(f"{path} shows no usable response (AUC {model.auc:.2f}). Leave it out.")
        models[path.name if names.count(path.name) == 1 else str(path)] = model
    return models
