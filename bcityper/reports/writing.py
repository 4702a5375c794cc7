"""Writes each kind of report, for its owner alone, and never over a file that is not a report."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError
from bcityper.files import write_private
from bcityper.progress import Progress, no_progress
from bcityper.reports.page import SIGNATURE, Page
from bcityper.session.format import EVENTS_FILE
from bcityper.session.listing import list_sessions
from bcityper.session.store import User

if TYPE_CHECKING:
    from bcityper.session.replay import Replay

REPORT_FILE = "report.html"
REPLAY_FILE = "replay.html"
_HEAD_BYTES = 200


def write_report(
    path: str | Path,
    destination: str | Path | None = None,
    *,
    target: Sequence[str] | None = None,
    nontarget: Sequence[str] | None = None,
    stream: str | None = None,
    compare: bool = True,
    progress: Progress = no_progress,
) -> Path:
    """Report on a session or another program's recording: on its typing if it has any, else as a calibration.

    `compare` trains every classifier, which is most of a calibration report's time.
    """
    from bcityper.reports.calibration import calibration_page
    from bcityper.reports.subject import Subject
    from bcityper.reports.typing import typing_page

    path = Path(path)
    destination = _place(path, REPORT_FILE, destination)
    subject = Subject.open(path, target=target, nontarget=nontarget, stream=stream)
    page = typing_page(subject, subject.log) if subject.log else calibration_page(subject, compare, progress)
    return _write(page, destination)


def write_replay_report(
    replay: Replay,
    destination: str | Path | None = None,
    *,
    source: Path | None = None,
    model: Path | None = None,
) -> Path:
    """`source` is the session that was replayed, and `model` the one used in place of its own."""
    from bcityper.reports.replay import replay_page

    destination = _place(source or Path("session"), REPLAY_FILE, destination)
    return _write(replay_page(replay, source, model), destination)


def write_user_report(user: User, destination: str | Path | None = None) -> Path:
    from bcityper.reports.user import user_page

    if not (sessions := list_sessions(user)):
        raise BcityperError(f"{user.name} has no sessions to report on. `bcityper sessions` lists who has.")
    destination = _place(user.folder, REPORT_FILE, destination or user.folder / REPORT_FILE)
    return _write(user_page(user.name, sessions), destination)


def _place(source: Path, name: str, asked: str | Path | None) -> Path:
    """A session of ours keeps its report. Any other goes into the working folder, under a new name."""
    if asked is None:
        asked = source / name if (source / EVENTS_FILE).is_file() else Path.cwd()
    destination = Path(asked)
    if destination.is_dir():
        stem = f"{source.resolve().stem}-{Path(name).stem}"
        choices = (destination / f"{stem}{f'-{number}' * (number > 1)}.html" for number in count(1))
        return next(choice for choice in choices if not choice.exists())
    if destination.suffix.lower() not in (".html", ".htm"):
        raise BcityperError(
            f"{destination} is no name for a report. End it in .html, or name a folder that exists."
        )
    if destination.exists() and not _is_report(destination):
        raise BcityperError(
            f"{destination} exists and is not a bcityper report. Choose another name with --output."
        )
    return destination


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return SIGNATURE.encode() in file.read(_HEAD_BYTES)


def _write(page: Page, destination: Path) -> Path:
    write_private(
        destination, page.html().encode(errors="replace")
    )  # a file's name need not be valid Unicode
    return destination
