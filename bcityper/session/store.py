"""The data folder: users, and each one's sessions and models."""

import re
import secrets
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError, suggest
from bcityper.files import private_folder, write_private
from bcityper.session.stored import StoredSession

if TYPE_CHECKING:
    from bcityper.evidence.model import Model

GUEST = "guest"  # whose folder is used when no user is named
_NAME = re.compile(r"\w([\w .'-]{0,62}\w)?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


def list_users(data_dir: Path) -> list[User]:
    return [User(data_dir, name) for name in _user_names(data_dir)]


class User:
    """One person's folder. Every run writes under a name of its own, so two at once cannot collide."""

    def __init__(self, data_dir: Path, name: str | None = None) -> None:
        name = GUEST if name is None else unicodedata.normalize("NFC", name.strip())
        if not _is_valid(name):
            raise BcityperError(
                f"{name!r:.80} cannot be a user name. Use up to 64 letters and digits, "
                "with spaces, dots, hyphens or apostrophes between them."
            )
        # Windows and macOS take "Ann" and "ann" for one folder, so every system does.
        self.name = next((n for n in _user_names(data_dir) if n.casefold() == name.casefold()), name)
        self.data_dir = data_dir
        self.folder = data_dir / "users" / self.name

    def create(self) -> None:
        private_folder(self.folder)

    def require_known(self) -> None:
        """For work that a misspelt name would only seem to do."""
        if not self.folder.is_dir():
            names = _user_names(self.data_dir)
            next_step = suggest(self.name, names) if names else "Check --data-dir."
            raise BcityperError(f"There is no user called '{self.name}' in {self.data_dir}. {next_step}")

    def delete(self) -> None:
        shutil.rmtree(self.folder)

    def new_session_folder(self, task: str) -> Path:
        return self.folder / "sessions" / _unique_name(task)

    def session_folders(self) -> list[Path]:
        """Oldest first."""
        return sorted(path for path in self.folder.glob("sessions/[0-9]*") if path.is_dir())

    def sessions(self, task: str | None, simulated: bool) -> Iterator[StoredSession]:
        """The readable sessions of one task or of any, on simulated or on real EEG, newest first."""
        for path in reversed(self.session_folders()):
            with suppress(BcityperError, OSError):
                session = StoredSession(path)
                if task in (None, session.header.task) and session.header.simulated == simulated:
                    yield session

    def add_model(self, model: Model) -> Path:
        """Make `model` the one that typing uses from now on. Earlier ones are kept."""
        path = self.folder / "models" / f"{_unique_name(_kind(model.simulated))}.safetensors"
        write_private(path, model.to_bytes())
        return path

    def latest_model_path(self, simulated: bool | None = None) -> Path | None:
        """The newest model trained on that kind of EEG. With None, real comes before simulated."""
        for kind in (False, True) if simulated is None else (simulated,):
            if paths := list(self.folder.glob(f"models/[0-9]*-{_kind(kind)}-*.safetensors")):
                return max(paths)
        return None

    def latest_model(self, simulated: bool | None = None) -> Model:
        from bcityper.evidence.model_file import load_model

        path = self.latest_model_path(simulated)
        if path is None:
            eeg = "" if simulated is None else f" for {_kind(simulated)} EEG"
            user = "" if self.name == GUEST else f' --user "{self.name}"'
            source = " --source synthetic" if simulated else ""
            raise BcityperError(
                f"{self.name} has no usable model{eeg}. Run `bcityper calibrate{user}{source}` first."
            )
        return load_model(path)


def _user_names(data_dir: Path) -> list[str]:
    return sorted(path.name for path in data_dir.glob("users/*") if path.is_dir() and _is_valid(path.name))


def _is_valid(name: str) -> bool:
    letters = "".join(c for c in name if not unicodedata.category(c).startswith("M"))  # \w lacks vowel signs
    return len(name.encode(errors="replace")) < 200 and bool(
        _NAME.fullmatch(letters) and not _WINDOWS_DEVICE.fullmatch(name)
    )


def _kind(simulated: bool) -> str:
    return "simulated" if simulated else "real"


def _unique_name(kind: str) -> str:
    """Sorts by time. UTC, so that a change of clocks cannot reorder sessions."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3] + f"-{kind}-{secrets.token_hex(2)}"
