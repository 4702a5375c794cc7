"""A BIDS dataset, a folder in one, or one of its EEG files."""

from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError
from bcityper.recordings.limits import MAX_VALUES, check_count
from bcityper.recordings.mne_files import load_checked

if TYPE_CHECKING:
    import mne

DESCRIPTION_FILE = "dataset_description.json"

_SUFFIXES = (".vhdr", ".edf", ".bdf", ".set")
_LISTED_FILES = 3


def bids_files(path: Path) -> list[Path]:
    """The BIDS EEG files that `path` is or holds; none if it lies in no dataset."""
    path = path.absolute()  # not resolved: in a DataLad dataset each file is a link to elsewhere
    if not any((folder / DESCRIPTION_FILE).is_file() for folder in [path, *path.parents][:5]):
        return []
    folders = ("", "eeg/", "ses-*/eeg/", "sub-*/eeg/", "sub-*/ses-*/eeg/")
    found = [file for folder in folders for file in path.glob(f"{folder}*")] if path.is_dir() else [path]
    return sorted(file for file in found if file.match("eeg/sub-*_eeg.*") and file.suffix in _SUFFIXES)


def read_bids(path: Path, files: list[Path]) -> mne.io.BaseRaw:
    """The runs of one task in one sitting, joined. Events and channel types come from the sidecar files."""
    import mne

    if len({tuple(p for p in file.stem.split("_") if not p.startswith("run-")) for file in files}) > 1:
        examples = ", ".join(str(file.relative_to(path.absolute())) for file in files[:_LISTED_FILES])
        raise BcityperError(
            f"{path} holds {len(files)} recordings of different people, sittings or tasks.\n"
            f"Give the folder or file of one, such as {examples}."
        )
    runs: list[mne.io.BaseRaw] = []
    for file in files:
        runs.append(_read_run(file))
        check_count(path, sum(int(run.n_times) * len(run.ch_names) for run in runs), MAX_VALUES, "values")
    for run in runs:
        run.info["bads"] = sorted({name for other in runs for name in other.info["bads"]} & set(run.ch_names))
    try:
        return mne.concatenate_raws(runs, verbose="error")
    except ValueError as error:
        raise BcityperError(f"The runs in {path} differ in channels or rate. Give one run's file.") from error


def _read_run(file: Path) -> mne.io.BaseRaw:
    import mne_bids

    return load_checked(file, lambda: mne_bids.read_raw_bids(mne_bids.get_bids_path_from_fname(file)))
