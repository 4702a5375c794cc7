"""Open another program's recording, whatever its format."""

from collections.abc import Sequence
from pathlib import Path

from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings import bcipy_session, dsi_streamer
from bcityper.recordings.bids_reading import bids_files, read_bids
from bcityper.recordings.channels import apply_profile, name_channels
from bcityper.recordings.csv_header import read_header
from bcityper.recordings.events import events_of, labelled, trigger_events
from bcityper.recordings.limits import MAX_EVENTS, check_count
from bcityper.recordings.mne_files import read_mne_file
from bcityper.recordings.xdf import read_xdf

_FORMATS = "a BciPy session, DSI-Streamer CSV, XDF, BIDS, FIF, EDF, BDF, BrainVision, GDF or EEGLAB"
_FOLDER_FORMATS = (".mff", ".ds", ".mefd")  # which MNE opens


def read_foreign(
    path: str | Path,
    *,
    target: Sequence[str] | None = None,
    nontarget: Sequence[str] | None = None,
    stream: str | None = None,
    headset: str | None = None,
) -> Recording:
    """The recording at `path`, loaded, in volts.

    `target` and `nontarget` name the events that are flashes, where a file does not use the usual names.
    `stream` names the EEG stream of an XDF file that has several. `headset` is a profile that names channels.
    """
    path = Path(path)
    if not path.exists():
        raise BcityperError(f"{path} does not exist. Give the path of {_FORMATS}.")
    unpacked = Path(path.stem) if path.suffix.lower() == ".gz" else path
    name, suffix = unpacked.stem.removesuffix("_raw"), unpacked.suffix.lower()
    if suffix in (".xdf", ".xdfz"):
        recording = read_xdf(path, name, stream, headset)
    else:
        is_folder = path.is_dir() and suffix not in _FOLDER_FORMATS
        recording = _read_folder(path) if is_folder else _read_file(path, name, suffix)
        if headset:
            apply_profile(recording.raw, headset)
    if "eeg" not in recording.raw.get_channel_types():
        names = ", ".join(recording.raw.ch_names)
        raise BcityperError(
            f"{path} has no scalp EEG among its channels ({names:.200}). Give an EEG recording."
        )
    events = events_of(recording.raw) + trigger_events(recording.raw)
    check_count(path, len(events), MAX_EVENTS, "events")
    return labelled(recording, events, _names(target), _names(nontarget))


def _read_folder(folder: Path) -> Recording:
    if samples := bcipy_session.sample_file(folder):
        return bcipy_session.read_bcipy_session(samples).recording
    if files := bids_files(folder):
        return _read_bids(folder, files)
    if any((folder / name).exists() for name in bcipy_session.COMPANION_FILES):
        raise BcityperError(
            f"{folder} looks like a BciPy session without its EEG. Put its raw_data.csv there."
        )
    inside = ", ".join(sorted(entry.name for entry in folder.iterdir())) or "nothing"
    raise BcityperError(f"The folder {folder} is not a recording; it holds {inside:.200}.\nGive {_FORMATS}.")


def _read_file(path: Path, name: str, suffix: str) -> Recording:
    if path.name in bcipy_session.COMPANION_FILES:
        return _read_folder(path.parent)
    if files := bids_files(path):
        return _read_bids(path, files)
    if suffix in (".csv", ".tsv", ".txt"):
        return _read_text(path, name)
    raw = read_mne_file(path)
    if dsi_streamer.is_dsi_edf(raw):
        return dsi_streamer.from_dsi_edf(raw, name)
    name_channels(raw)
    return Recording(raw, name)


def _read_text(path: Path, name: str) -> Recording:
    if header := read_header(path, dsi_streamer.TIME_COLUMN):
        return dsi_streamer.read_dsi_csv(header, name)
    if read_header(path, bcipy_session.COUNTER_COLUMN):
        return bcipy_session.read_bcipy_session(path).recording
    raise BcityperError(
        f"{path} has neither DSI-Streamer's column names ('Time,P3,...') nor BciPy's ('timestamp,P3,...').\n"
        "Use the file as it was recorded, or save it as CSV in UTF-8."
    )


def _read_bids(path: Path, files: list[Path]) -> Recording:
    raw = read_bids(path, files)
    name = files[0].stem.removesuffix("_eeg")
    name_channels(raw)
    return Recording(raw, name if len(files) == 1 else name.partition("_run-")[0])


def _names(given: Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given or ()]
