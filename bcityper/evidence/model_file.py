"""Model files: arrays and JSON in the safetensors format, so that opening one never runs code."""

import json
from pathlib import Path

from safetensors import safe_open

from bcityper.evidence.model import HeldOut, Model
from bcityper.evidence.preprocessing import Preprocessing


def load_model(path: str | Path) -> Model:
    with safe_open(path, "np") as file:
        facts, arrays = json.loads(file.metadata()["model"]), file.get_tensors()
    facts |= {"preprocessing": Preprocessing(**facts["preprocessing"]), "channels": tuple(facts["channels"])}
    return Model(**facts, weights=arrays.pop("weights"), held_out=HeldOut(**arrays))
