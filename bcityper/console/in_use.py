"""Keeps a running session's files from being deleted under it."""

import time
from pathlib import Path

from bcityper.console.status import Status
from bcityper.errors import BcityperError
from bcityper.session.format import EEG_FILE, EVENTS_FILE
from bcityper.session.store import User
from bcityper.session.stored import StoredSession

QUIET_S = 10.0  # a running session writes every second


def refuse_if_in_use(user: User, running: Status | None, session: Path | None = None) -> None:
    """Of one session, or of any of the user's. It may have been started from a terminal."""
    is_ours = running is not None and running.user in (user.name, "")
    if running and is_ours and (session is None or running.session in (session, None)):
        raise BcityperError(f"{user.name} has a session running, so nothing was deleted. Stop it first.")
    if any(map(_is_being_written, [session] if session else user.session_folders())):
        raise BcityperError(
            f"{user.name} has a session that was recording just now, so nothing was deleted. "
            f"Stop it, wait {QUIET_S:g} seconds, and try again."
        )


def _is_being_written(folder: Path) -> bool:
    files = [folder / name for name in (EEG_FILE, EVENTS_FILE) if (folder / name).exists()]
    if not any(abs(time.time() - file.stat().st_mtime) < QUIET_S for file in files):
        return False
    try:
        return StoredSession(folder).ending is None
    except BcityperError:  # damaged, which a running session is not
        return False
