"""The parts of BciPy's JSON files that we use: devices.json, parameters.json and session.json."""

import json
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    FiniteFloat,
    TypeAdapter,
    ValidationError,
    field_validator,
)

from bcityper.errors import BcityperError
from bcityper.recordings.limits import damaged, read_bytes

MAX_FILE_BYTES = 50_000_000  # 10,000 inquiries

Text = Annotated[str, Field(max_length=10_000)]


class Device(BaseModel):
    name: str
    content_type: str = "EEG"
    status: str = "active"
    excluded_from_analysis: list[str] = []
    static_offset: FiniteFloat | None = None


class Parameter(BaseModel):
    value: Any


class Inquiry(BaseModel):
    stimuli: list[str]
    current_text: Text = ""
    next_display_state: Text | None = None
    phrase: Text | None = Field(None, validation_alias=AliasChoices("target_text", "copy_phrase"))
    lm_evidence: list[float] = []
    eeg_evidence: list[float] = []
    likelihood: list[float] = []  # in truth the posterior

    @field_validator("stimuli", mode="before")
    @classmethod
    def _unwrapped(cls, given: Any) -> Any:
        return given[0] if isinstance(given, list) and given and isinstance(given[0], list) else given

    @property
    def symbols(self) -> list[str]:
        return [symbol for symbol in self.stimuli if symbol != "+"]


class Session(BaseModel):
    symbol_set: list[str] = [*ascii_uppercase, "<", "_"]  # 1.x does not record it
    series: dict[int, dict[int, Inquiry]] = Field({}, validation_alias=AliasChoices("series", "epochs"))

    @property
    def inquiries(self) -> list[Inquiry]:
        return [inquiry for _, series in sorted(self.series.items()) for _, inquiry in sorted(series.items())]

    @property
    def priors(self) -> list[list[float]]:
        """For each inquiry, the posterior of the one before; in a new series, the language model's."""
        priors = []
        for _, series in sorted(self.series.items()):
            inquiries = [inquiry for _, inquiry in sorted(series.items())]
            priors += [first.lm_evidence for first in inquiries[:1]] + [
                one.likelihood for one in inquiries[:-1]
            ]
        return priors


def read_devices(path: Path) -> list[Device]:
    return _read(path, TypeAdapter(list[Device]))


def read_parameters(path: Path) -> dict[str, str]:
    """Each parameter's value as text, which is how BciPy stores them."""
    parameters = _read(path, TypeAdapter(dict[str, Parameter]))
    return {name: str(parameter.value).strip() for name, parameter in parameters.items()}


def read_session(path: Path) -> Session:
    return _read(path, TypeAdapter(Session))


def _read[T](path: Path, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_python(json.loads(read_bytes(path, MAX_FILE_BYTES)))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise BcityperError(
            f"{path} is not as BciPy writes it: at {where:.80}, {first['msg'].lower()}. Use BciPy's own file."
        ) from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, str(error)) from error
