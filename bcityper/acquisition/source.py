"""The seam through which EEG enters."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from bcityper.acquisition.description import MAX_CHANNELS, RATE_LIMITS_HZ
from bcityper.settings import Settings


class Layout(Settings):
    """What a stream's columns hold. Stored with each session."""

    stream: str
    headset: str  # the name of the profile that was applied
    rate_hz: float = Field(ge=RATE_LIMITS_HZ[0], le=RATE_LIMITS_HZ[1])  # nominal
    labels: tuple[str, ...] = Field(max_length=MAX_CHANNELS)  # of every column, as the stream declares them
    scalp: dict[str, int] = Field(min_length=1)  # site -> column, for the columns that are scalp EEG
    volts_per_unit: float
    trigger_column: int | None = None
    simulated: bool = False
    reference: str = ""  # as the stream declares it, if it does

    @model_validator(mode="after")
    def _has_its_columns(self) -> Self:
        if not {*self.scalp.values(), self.trigger_column} <= {*range(len(self.labels)), None}:
            raise ValueError("it names a column that the stream lacks")
        return self

    def scalp_volts(self, samples: NDArray[np.float32]) -> NDArray[np.float64]:
        """Raw samples (time, columns) as scalp EEG (time, sites) in volts."""
        return samples[:, list(self.scalp.values())].astype(np.float64) * self.volts_per_unit


@dataclass(frozen=True)
class Chunk:
    """Samples exactly as they arrived. Live decoding and replay both start from these."""

    samples: NDArray[np.float32]  # (time, columns)
    stamps_s: NDArray[np.float64]  # raw, on the sender's clock
    correction_s: float  # LSL's estimate of what to add to the sender's clock to get ours
    arrived_s: float  # on our clock; NaN for a file that does not say


class Source(Protocol):
    layout: Layout

    def read(self) -> list[Chunk]:
        """All that has arrived since the last call. Never waits."""

    def problem(self) -> str | None:
        """Why no EEG is arriving, in plain words; None while it is."""

    def close(self) -> None: ...
