import numpy as np
import pandas as pd
import pytest

from bcityper.errors import BcityperError
from bcityper.evidence.quality import assess

SITES = ["P3", "C3", "F3", "Fz", "F4", "C4", "P4", "Cz", "Fp1", "Fp2", "T3", "T5", "O1", "O2", "T6", "T4"]
SECONDS = np.arange(900) / 300
NOISE = np.random.default_rng(0).normal(size=900)


@pytest.fixture(scope="module", params=["rest", "task"])
def dsi_uv(shared_data, request):
    """A real DSI-24 against linked ears, as its live stream is."""
    table = pd.read_csv(shared_data / "files" / "dsi-streamer" / f"{request.param}_raw.csv", comment="#")
    return table[SITES].to_numpy() - table[["A1", "A2"]].to_numpy().mean(axis=1, keepdims=True)


def test_a_well_seated_dsi_24_raises_no_alarm(dsi_uv):
    for start in range(0, len(dsi_uv) - 900, 300):
        assert {each.status for each in assess(dsi_uv[start : start + 900] * 1e-6, 300, SITES)} == {"good"}


@pytest.mark.parametrize(
    ("spoil", "status"),
    [
        (lambda uv: 0.05 * NOISE, "flat"),
        (lambda uv: uv * np.nan, "flat"),
        (lambda uv: uv * 0 - 9000, "railed"),
        (lambda uv: np.clip(uv + 9000 * np.sin(5 * SECONDS), -5000, 5000), "railed"),
        (lambda uv: uv + 60 * np.sin(2 * np.pi * 50 * SECONDS), "mains"),
        (lambda uv: uv + 60 * np.sin(2 * np.pi * 60.1 * SECONDS), "mains"),
        (lambda uv: uv + 120 * NOISE, "noisy"),
        (lambda uv: uv + 200 * np.exp(-(((SECONDS - 1.5) / 0.1) ** 2)), "good"),  # a blink
        (lambda uv: uv + 15_000 + 100 * SECONDS, "good"),  # an offset that drifts
    ],
)
def test_each_fault_is_named_on_its_own_channel(dsi_uv, spoil, status):
    microvolts = dsi_uv[:900].copy()
    microvolts[:, 0] = spoil(microvolts[:, 0])
    first, *others = assess(microvolts * 1e-6, 300, SITES)
    assert (first.name, first.status, bool(first.advice)) == ("P3", status, status != "good")
    assert {each.status for each in others} == {"good"}


def test_amplitudes_are_true_rms_values():
    volts = np.sqrt(2) * (10e-6 * np.sin(2 * np.pi * 10 * SECONDS) + 4e-6 * np.sin(2 * np.pi * 60 * SECONDS))
    (quality,) = assess(volts[:, None], 300, ["Cz"])
    assert (quality.rms_uv, quality.mains_uv) == pytest.approx((10, 4), rel=0.02)


def test_too_little_eeg_is_refused():
    with pytest.raises(BcityperError, match="half a second"):
        assess(np.zeros((30, 1)), 300, ["Cz"])
