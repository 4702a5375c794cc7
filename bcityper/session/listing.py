"""A line about each stored session, without reading its EEG."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bcityper.errors import BcityperError
from bcityper.session.store import User
from bcityper.session.stored import StoredSession


@dataclass(frozen=True)
class Listed:
    path: Path
    user: str
    task: str
    complete: bool
    result: str  # in a few words
    when: str = ""  # local time
    simulated: bool = False
    summary: dict[str, Any] = field(default_factory=dict)


def list_sessions(user: User) -> list[Listed]:
    """Oldest first. A damaged session is listed as such, and hides no other."""
    return [_listed(path, user) for path in user.session_folders()]


def _listed(path: Path, user: User) -> Listed:
    try:
        session = StoredSession(path)
    except (BcityperError, OSError) as error:
        return Listed(path, user.name, "unknown", False, str(error))
    header, complete = session.header, session.complete
    result = _result(session.summary) if complete else "incomplete"
    when = f"{header.local_start:%Y-%m-%d %H:%M}"
    return Listed(path, user.name, header.task, complete, result, when, header.simulated, session.summary)


def _result(summary: dict[str, Any]) -> str:
    if isinstance(speed := summary.get("characters_per_minute"), float):
        return f"{speed:.1f} characters a minute"
    if isinstance(auc := summary.get("auc"), float):
        return f"AUC {auc:.2f}" + ("" if summary.get("usable") else ", not usable")
    return "no model"
