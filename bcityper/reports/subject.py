"""The session or other program's file that a report is about."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings.typing_log import TypingLog
from bcityper.reports.page import Cell, Facts, Section, Typed, duration
from bcityper.session.format import MODEL_FILE
from bcityper.session.reading import read_recording, read_typing_log, session_log
from bcityper.session.stored import StoredSession, is_session

if TYPE_CHECKING:
    from bcityper.evidence.model import Model


@dataclass(frozen=True)
class Subject:
    path: Path
    session: StoredSession | None  # None for another program's file
    log: TypingLog | None  # None unless something was being typed
    recording: Recording | None = None  # never loaded for a typing session of ours, which may last all day
    why_no_eeg: str = ""

    @classmethod
    def open(cls, path: Path, **choices: Any) -> Self:
        """`choices` are those of `read_recording`."""
        if not is_session(path):
            recording = read_recording(path, **choices)
            return cls(path, None, read_typing_log(path), recording)
        session = StoredSession(path)
        if session.header.task != "calibrate":
            return cls(path, session, session_log(session, [], None))
        try:
            return cls(path, session, None, read_recording(path))
        except BcityperError as error:  # the rest of the session is still worth a report
            return cls(path, session, None, why_no_eeg=str(error))

    @property
    def simulated(self) -> bool:
        if self.session:
            return self.session.header.simulated
        return bool(self.recording and self.recording.simulated)

    @property
    def incomplete(self) -> bool:
        return self.session is not None and not self.session.complete

    @property
    def summary(self) -> dict[str, Any]:
        return self.session.summary if self.session else {}

    def stored_model(self) -> Model | None:
        """None if there is none, or it is damaged: the EEG can give another."""
        try:
            return self.session.model() if self.session and (self.path / MODEL_FILE).is_file() else None
        except BcityperError:
            return None

    def about(self, **more: Cell) -> Section:
        facts: dict[str, Cell] = {"Name": Typed(self.path.resolve().name)}
        if self.session:
            header = self.session.header
            facts["Recorded by"] = header.program
            facts["Headset"] = header.layout.headset if header.layout else "none"
        if self.recording:
            raw = self.recording.raw
            facts["EEG"] = f"{duration(raw.n_times / raw.info['sfreq'])} at {raw.info['sfreq']:g} Hz"
        return Section("About this recording", [Facts(facts | more)])


def subtitle_of(path: Path) -> str:
    """Who and when, or else the file's name."""
    if not is_session(path):
        return path.resolve().name
    header = StoredSession(path).header
    return f"{header.user} · {header.local_start:%Y-%m-%d %H:%M}"


def protocol_facts(protocol: dict[str, Any]) -> dict[str, Cell]:
    """The settings that decide what is typed, from a typing protocol as a session stores it."""
    stopping = protocol["stopping"]
    return {
        "Stopping rule": stopping["rule"],
        "Threshold": f"{stopping['threshold']:g}",
        "Most inquiries a selection": str(stopping["max_inquiries"] or "no limit"),
        "Language model": Path(protocol["language_model"]).name,
        "Evidence after a selection": "kept" if protocol["keep_evidence"] else "dropped",
    }
