"""The formats that MNE reads, with the checks that it leaves out."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError
from bcityper.recordings.limits import MAX_VALUES, blocks, check_count, check_size, damaged, is_packed

if TYPE_CHECKING:
    import mne

PADDING = "BAD_ACQ_SKIP"  # MNE's name for samples that only fill an EDF file's last record

_EDF_SUFFIXES = (".edf", ".bdf")
# MNE goes on with what is left of a file that is cut short, and only warns.
_SIGNS_OF_DAMAGE = r"Invalid tag|Number of records from the header"
# BrainVision states no length, so only its markers tell. One stray marker at the end is common.
_SIGN_OF_SHORT_BRAINVISION = r"Omitted (?!1 )\d+ annotation"


def read_mne_file(path: Path) -> mne.io.BaseRaw:
    import mne

    if path.suffix in (".eeg", ".vmrk") and path.with_suffix(".vhdr").exists():
        path = path.with_suffix(".vhdr")
    options = {"infer_types": True} if path.suffix.lower() in _EDF_SUFFIXES else {}
    return load_checked(path, lambda: mne.io.read_raw(path, verbose="warning", **options))


def load_checked(path: Path, open_raw: Callable[[], mne.io.BaseRaw]) -> mne.io.BaseRaw:
    """Load what `open_raw` opens, unless the file at `path` is damaged or too large."""
    import mne

    if is_packed(path):
        for _ in blocks(path):
            pass
    elif path.is_file():
        check_size(path)
    with warnings.catch_warnings(), mne.utils.catch_logging():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", _SIGNS_OF_DAMAGE)
        if path.suffix.lower() == ".vhdr":
            warnings.filterwarnings("error", _SIGN_OF_SHORT_BRAINVISION)
        try:
            raw = open_raw()
            check_count(path, int(raw.n_times) * len(raw.get_channel_types()), MAX_VALUES, "values")
            raw.load_data(verbose="error")
            if path.suffix.lower() in _EDF_SUFFIXES:
                _check_continuous(path)
        except BcityperError, PermissionError:
            raise
        except Exception as error:  # MNE's readers fail in every way there is
            raise damaged(path, str(error) or type(error).__name__) from error
    return _without_padding(raw)


def _check_continuous(path: Path) -> None:
    """MNE closes up the pauses of an EDF+D file without moving its annotations."""
    import edfio

    with path.open("rb") as file:
        may_pause = file.read(197).endswith(b"DF+D")
    read = edfio.read_edf if path.suffix.lower() == ".edf" else edfio.read_bdf
    if may_pause and not read(path).is_continuous:
        raise BcityperError(
            f"{path} has pauses between its records (EDF+D), which would shift its events.\n"
            "Split it into continuous files, as EDFbrowser's 'Convert EDF+D to EDF+C' does."
        )


def _without_padding(raw: mne.io.BaseRaw) -> mne.io.BaseRaw:
    rate_hz = raw.info["sfreq"]
    for index, note in enumerate(raw.annotations):
        start = round((note["onset"] - raw.first_time) * rate_hz)
        reaches_end = start + note["duration"] * rate_hz > raw.n_times - 1
        if note["description"] == PADDING and reaches_end and start > 0:
            raw.annotations.delete(index)
            return raw.crop(tmax=(start - 1) / rate_hz, verbose="error")
    return raw
