"""How well each electrode is working, from a few seconds of unfiltered EEG."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy  # scipy.signal takes a second to load, which it then does on first use
from numpy.typing import NDArray

from bcityper.errors import BcityperError

Status = Literal["good", "flat", "railed", "mains", "noisy"]

# A DSI-24 with good contact shows 5 to 12 µV from 1 to 40 Hz, under 3 µV of mains, and offsets under 1 mV.
FLAT_UV = 0.3
NOISY_UV = 40.0
MAINS_UV = 20.0
RAIL_UV = 1000.0
RAILED_SHARE = 0.2  # of samples at the highest or lowest value
SPAN_S = 1.0  # each figure is the median over spans of this length, so that a blink raises no alarm

ADVICE: dict[Status, str] = {
    "good": "",
    "flat": "No signal. Check that the electrode is plugged in and touches the scalp.",
    "railed": "Off the scale. Lift the electrode, seat it again, and give it a few seconds.",
    "mains": "Mains hum. Work the electrode through the hair, and move chargers and cables away.",
    "noisy": "Noisy. Work the electrode through the hair, and ask the typist to relax jaw and brow.",
}


@dataclass(frozen=True)
class ChannelQuality:
    name: str
    status: Status
    rms_uv: float  # from 1 to 40 Hz
    mains_uv: float  # at 50 or 60 Hz

    @property
    def advice(self) -> str:
        return ADVICE[self.status]


def assess(volts: NDArray[np.float64], rate_hz: float, channels: Sequence[str]) -> list[ChannelQuality]:
    """Judge each column of (time, channels). Three seconds or more give steady answers."""
    if len(volts) < max(2, rate_hz * SPAN_S / 2):
        raise BcityperError("Under half a second of EEG is too little to judge. Wait for more to arrive.")
    microvolts = np.where(np.isfinite(volts).all(axis=0), volts, 0.0).astype(float) * 1e6
    span = min(len(volts), round(rate_hz * SPAN_S))
    hz, _, density = scipy.signal.spectrogram(
        microvolts.T, rate_hz, "hann", span, span // 2, detrend="linear"
    )

    def rms_uv(low_hz: float, high_hz: float) -> NDArray[np.float64]:
        return np.median(np.sqrt(density[:, (hz >= low_hz) & (hz <= high_hz)].sum(axis=1) * hz[1]), axis=1)

    eeg, mains = rms_uv(1, 40), np.maximum(rms_uv(48, 52), rms_uv(58, 62))
    return [
        ChannelQuality(name, _status(trace, eeg_uv, mains_uv), float(eeg_uv), float(mains_uv))
        for name, trace, eeg_uv, mains_uv in zip(channels, microvolts.T, eeg, mains, strict=True)
    ]


def dead_status(level_uv: float) -> Status:
    """What to call a channel that stays at one value."""
    return "railed" if abs(level_uv) >= RAIL_UV else "flat"


def _status(trace_uv: NDArray[np.float64], eeg_uv: float, mains_uv: float) -> Status:
    if eeg_uv < FLAT_UV and mains_uv < MAINS_UV:
        return dead_status(float(np.median(trace_uv)))
    if np.isin(trace_uv, [trace_uv.min(), trace_uv.max()]).mean() > RAILED_SHARE:
        return dead_status(float(np.abs(trace_uv).max()))
    if mains_uv > max(MAINS_UV, eeg_uv):
        return "mains"
    return "noisy" if eeg_uv > NOISY_UV else "good"
