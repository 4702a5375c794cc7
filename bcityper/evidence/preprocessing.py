"""What is done to EEG before a classifier sees it. A model carries its own copy of these settings."""

from math import ceil
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from bcityper.settings import Settings

MIN_EPOCH_SAMPLES = 8
MAX_EPOCH_SAMPLES = 256
OVERSAMPLING = 2.5  # samples for each cycle of the band's upper edge


class Preprocessing(Settings):
    """Stated in hertz and seconds, so that one model serves streams of any rate."""

    band_hz: tuple[float, float] = (0.5, 16.0)
    # Both mains frequencies, so that no country needs a setting.
    notch_hz: tuple[Annotated[float, Field(ge=10, le=1000)], ...] = Field(default=(50.0, 60.0), max_length=8)
    window_s: tuple[float, float] = (0.0, 0.9)  # from the onset
    epoch_rate_hz: float | None = Field(default=None, ge=5, le=1000)  # None: just enough for the band

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if not (0.01 <= self.band_hz[0] <= 10 and self.band_hz[0] < self.band_hz[1] <= 200):
            raise ValueError("band_hz must be a low edge (0.01 to 10) and a higher one (up to 200)")
        if not (-1 <= self.window_s[0] < self.window_s[1] <= 3 and self.window_s[1] > 0):
            raise ValueError("window_s must be a start (from -1) and a later end (after 0, up to 3)")
        if not MIN_EPOCH_SAMPLES <= len(self.times_s()) <= MAX_EPOCH_SAMPLES:
            raise ValueError(
                f"an epoch would have {len(self.times_s())} samples, but needs {MIN_EPOCH_SAMPLES} to "
                f"{MAX_EPOCH_SAMPLES}. Change window_s or epoch_rate_hz"
            )
        return self

    def times_s(self) -> NDArray[np.float64]:
        """When each sample of an epoch is taken, from the onset."""
        rate_hz = self.epoch_rate_hz or OVERSAMPLING * self.band_hz[1]
        start_s, end_s = self.window_s
        return start_s + np.arange(ceil(round((end_s - start_s) * rate_hz, 6))) / rate_hz
