"""From volts to epochs: a causal filter that keeps its state, and windows cut at the flashes."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from bcityper.settings import Settings


class Preprocessing(Settings):
    """Stated in hertz and seconds, so that one model serves streams of any rate."""

    band_hz: tuple[float, float] = (0.5, 16.0)
    notch_hz: tuple[float, ...] = Field((50.0, 60.0), max_length=8)  # both, so no country needs a setting
    window_s: tuple[float, float] = (0.0, 0.8)  # from the onset
    epoch_rate_hz: float = Field(40.0, ge=5.0, le=500.0)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if not 0.01 <= self.band_hz[0] < self.band_hz[1] <= 200:
            raise ValueError("band_hz must be a low and a higher frequency, from 0.01 to 200")
        return self

    def times_s(self) -> np.ndarray:
        return np.arange(*self.window_s, 1 / self.epoch_rate_hz)
