"""The calibrations that a user names, to stand in for a study's simulated typists."""

from collections.abc import Sequence
from pathlib import Path

import bcityper
from bcityper.errors import BcityperError
from bcityper.evidence.model import Model
from bcityper.progress import Progress, no_progress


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
        model = bcityper.load_model(path) if is_model else bcityper.train(bcityper.read_recording(path))
        models[path.name if names.count(path.name) == 1 else str(path)] = model
    return models
