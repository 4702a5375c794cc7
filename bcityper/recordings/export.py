"""Write a recording in a standard format. Nothing is overwritten, and nothing is left half written."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError, suggest
from bcityper.files import draft_beside, private_folder
from bcityper.recording import Recording
from bcityper.recordings.anonymising import ANONYMOUS, anonymised
from bcityper.recordings.bids_reading import DESCRIPTION_FILE
from bcityper.recordings.bids_writing import write_bids
from bcityper.recordings.edf_writing import write_edf
from bcityper.recordings.events import FLAGS, Event, events_of, set_events
from bcityper.recordings.tidy import inert, write_tables
from bcityper.recordings.typing_log import TypingLog

if TYPE_CHECKING:
    import mne

ENDINGS = {"bids": "_bids", "fif": "_raw.fif", "edf": ".edf", "csv": "_tables"}  # of default names

_FIF_MACHINE_ID = slice(20, 28)  # in the file's first tag


def export_recording(
    recording: Recording,
    log: TypingLog | None,
    destination: Path,
    file_format: str,
    *,
    anonymise: bool = False,
    subject: str | None = None,
) -> Recording:
    """Write a file (fif, edf) or a folder (bids, csv), and give back what went into it."""
    file_format = format_of(destination, file_format)
    check_destination(destination, file_format)
    if anonymise:
        recording, log = anonymised(recording, was_typing=log is not None), None
    if _is_dataset(destination, file_format):
        write_bids(_marked(recording), destination, subject)
        return recording
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = private_folder(draft_beside(destination))
    try:
        draft = scratch / destination.name
        if file_format == "csv":
            write_tables(recording, log, draft)
        elif file_format == "bids":
            write_bids(_marked(recording), draft, subject)
        elif file_format == "edf":
            write_edf(_marked(recording), draft)
        else:
            _write_fif(_marked(recording), draft, anonymise)
        _publish(scratch, destination)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return recording


def format_of(destination: Path | None, asked: str | None) -> str:
    suffix = destination.suffix.lower().removeprefix(".") if destination else ""
    file_format = (asked or suffix or "bids").lower()
    if file_format not in ENDINGS:
        raise BcityperError(f"There is no export --format '{file_format}'. {suggest(file_format, ENDINGS)}")
    return file_format


def default_destination(source: Path, file_format: str, anonymise: bool) -> Path:
    """In the working folder. A source's name often holds the typist's, or the date."""
    return Path(
        (ANONYMOUS if anonymise else source.resolve().stem.removesuffix("_raw")) + ENDINGS[file_format]
    )


def check_destination(destination: Path, file_format: str) -> None:
    if file_format in ("fif", "edf") and destination.suffix != f".{file_format}":
        raise BcityperError(
            f"The name {destination.name!r} must end in .{file_format}, or others cannot open it."
        )
    if not _is_dataset(destination, file_format):
        check_free(destination)


def _is_dataset(destination: Path, file_format: str) -> bool:
    return file_format == "bids" and (destination / DESCRIPTION_FILE).is_file()


def check_free(path: Path) -> None:
    is_taken = any(path.iterdir()) if path.is_dir() else path.exists()
    if is_taken or path.is_symlink():
        raise BcityperError(f"{path} already exists, and nothing is ever overwritten. Give another name.")


def _publish(scratch: Path, destination: Path) -> None:
    """Move the drafts into place, for their owner alone. MNE splits a FIF of over 2 GB into several."""
    moves = {draft: destination.with_name(draft.name) for draft in scratch.iterdir()}
    for path in moves.values():
        check_free(path)
    for draft, path in moves.items():
        draft.chmod(0o700 if draft.is_dir() else 0o600)
        if path.is_dir():
            path.rmdir()  # it is empty
        draft.rename(path)


def _marked(recording: Recording) -> mne.io.BaseRaw:
    """A copy that says whether it is simulated, with events that are safe in a table."""
    import mne

    # Not raw.copy(), which remembers its file: mne-bids would copy that in place of these samples.
    raw = mne.io.RawArray(recording.raw.get_data(), recording.raw.info, verbose="error")
    events = [e._replace(name=inert(e.name).strip() or "unnamed") for e in events_of(recording.raw)]
    set_events(raw, [Event(0.0, name) for name, flag in FLAGS.items() if getattr(recording, flag)] + events)
    return raw


def _write_fif(raw: mne.io.BaseRaw, path: Path, anonymise: bool) -> None:
    parts = raw.save(path, verbose="error")
    for part in map(Path, parts if anonymise else ()):
        # MNE signs every file, in several places, with this computer's network address.
        content = part.read_bytes()
        part.write_bytes(content.replace(content[_FIF_MACHINE_ID], bytes(8)))
