"""Model files: arrays and JSON in the safetensors format, so that opening one never runs code."""

import hashlib
import json
from dataclasses import fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from safetensors import SafetensorError
from safetensors.numpy import load, save

from bcityper.errors import BcityperError
from bcityper.evidence.artifacts import Background
from bcityper.evidence.classifiers import CLASSIFIERS
from bcityper.evidence.model import HeldOut, Model
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.ratios import RatioScale
from bcityper.settings import Settings

FORMAT = 1
MAX_FILE_BYTES = 256_000_000
MAX_JSON_BYTES = 100_000
MAX_CHANNELS = 1000
MAX_RATIO = 20.0  # the log of far more flashes than any calibration has
PARTS = ("background", "decoder", "scale", "held_out")

Arrays = dict[str, NDArray[Any]]


class _Facts(Settings):
    classifier: str = Field(max_length=100)
    channels: tuple[str, ...] = Field(min_length=1, max_length=MAX_CHANNELS)
    rate_hz: float = Field(gt=0)
    simulated: bool
    offset_corrected: bool
    reference: str = ""
    bad_channels: dict[str, Literal["flat", "railed", "noisy"]]
    notes: tuple[str, ...]
    preprocessing: Preprocessing


def encode(model: Model) -> bytes:
    facts = _Facts(**{name: getattr(model, name) for name in _Facts.model_fields})
    text = json.dumps({"format": FORMAT, **facts.model_dump()})
    arrays: Arrays = {"facts": np.frombuffer(text.encode(), np.uint8)}
    for name in PARTS:
        part = getattr(model, name)
        arrays |= {
            f"{name}.{each.name}": np.array(getattr(part, each.name), order="C") for each in fields(part)
        }
    content = save(arrays | {"checksum": _checksum(arrays)})
    if len(content) > MAX_FILE_BYTES:
        raise BcityperError(f"The model is over {MAX_FILE_BYTES:,} bytes. Train with another classifier.")
    return content


def load_model(path: str | Path) -> Model:
    """Read a model that `Model.save` wrote."""
    path = Path(path)
    if not path.is_file():
        raise BcityperError(f"There is no model file at {path}. Make one with `bcityper calibrate`.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise BcityperError(f"{path} is over {MAX_FILE_BYTES:,} bytes, too large to be a model.")
    try:
        with np.errstate(over="raise", divide="raise", invalid="raise"):
            return _checked(_decode(path.read_bytes(), path))
    except (SafetensorError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise BcityperError(
            f"{path} is damaged, or is not a bcityper model. Train it again with `bcityper train`."
        ) from error


def _decode(content: bytes, path: Path) -> Model:
    _require(int.from_bytes(content[:8], "little") <= MAX_JSON_BYTES, "the header is too long")
    arrays = load(content)
    _require(np.array_equal(arrays.pop("checksum"), _checksum(arrays)), "the checksum is wrong")
    _require(all(np.isrealobj(each) and np.isfinite(each).all() for each in arrays.values()), "not numbers")
    _require(arrays["facts"].nbytes <= MAX_JSON_BYTES, "the facts are too long")
    values = dict(json.loads(arrays["facts"].tobytes()))
    if values.pop("format") != FORMAT:
        raise BcityperError(f"{path} is from another version of bcityper. Upgrade, or train it again.")
    facts = _Facts.checked(values, str(path))

    def part(name: str) -> Arrays:
        return {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{name}.")}

    return Model(
        **dict(facts),
        background=Background(**part("background")),
        decoder=CLASSIFIERS[facts.classifier].decoder(**part("decoder")),
        scale=RatioScale(**part("scale")),
        held_out=HeldOut(**part("held_out")),
    )


def _checked(model: Model) -> Model:
    """A checksum shows only that the file is as written. This finds what would fail later, during typing."""
    background, scale, held_out = model.background, model.scale, model.held_out
    channels, samples = len(model.channels), len(model.preprocessing.times_s())
    shapes = [np.shape(array) for array in vars(background).values()]
    _require(shapes == [(channels,), (2, channels, channels), (3,), (channels, samples)], "wrong shapes")
    _require(background.amplitudes_uv.min() > 0 and background.usual_powers.min() > 0, "no usual amplitude")
    np.linalg.cholesky(background.covariances)
    _require(
        scale.limits.shape == (2,) and 0 < scale.limits.min() <= scale.limits.max() < MAX_RATIO, "limits"
    )
    _require(len({array.shape for array in vars(held_out).values()}) == 1, "uneven flashes")
    _require(held_out.is_target.dtype == bool and held_out.is_target.ndim == 1, "labels are not labels")
    _require(0 < held_out.is_target.mean() < 1 and model.response.d_prime >= 0, "a class is missing")
    _require(np.isfinite(_ratios_for_noise(model)).all(), "the decoder gives no ratio")
    return model


def _ratios_for_noise(model: Model) -> list[float]:
    rate_hz, seconds = 500, 5  # enough for any band and window
    noise = np.random.default_rng(0).normal(size=(rate_hz * seconds, len(model.channels)))
    scorer = model.scorer(model.channels, rate_hz, simulated=True)
    scorer.push(noise * model.background.amplitudes_uv * 4e-6)  # the filter passes about a quarter
    return [scorer.score(rate_hz + delay) for delay in range(2)]  # the second has adapted to the first


def _checksum(arrays: Arrays) -> NDArray[np.uint8]:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode() + array.tobytes())
    return np.frombuffer(digest.digest(), np.uint8)


def _require(condition: bool | np.bool_, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
