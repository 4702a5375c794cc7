from dataclasses import replace

import mne
import pytest

from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.evidence.training import train
from bcityper.recording import Recording


@pytest.fixture(scope="package")
def calibration():
    return synthetic_recording(auc=0.95, inquiries=50)


@pytest.fixture(scope="package")
def later():
    """The same typist on another day."""
    return synthetic_recording(auc=0.95, inquiries=30, seed=1)


@pytest.fixture(scope="package")
def model(calibration):
    return train(calibration)


@pytest.fixture(scope="package")
def edited():
    """A copy of a recording, after `change` has worked on its MNE object."""

    def edited(recording, change):
        raw = recording.raw.copy()
        with mne.use_log_level("error"):
            change(raw)
        return replace(recording, raw=raw)

    return edited


@pytest.fixture(scope="package")
def real(shared_data):
    def real(name, folder="eeg"):
        path = shared_data / folder / f"{name}_raw.fif"
        return Recording(mne.io.read_raw_fif(path, preload=True, verbose="error"), name)

    return real
