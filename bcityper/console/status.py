"""What a session's process tells the console."""

import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bcityper.presenter.scene import Electrode

Step = Literal["check", "calibrate", "practice", "copy", "talk"]

PATIENCE_S = 10.0  # a session reports, and heeds a stop, well within this
RECENT_S = 2 * 3600  # after that, the headset has probably been off


class Ending(BaseModel):
    went_well: bool
    headline: str
    details: list[str] = []
    unexpected: bool = False


class Summary(BaseModel):
    """What may stay on the disk when the session is over, so it holds no typed text."""

    user: str = ""  # empty if the process could not write at all
    task: Step | None = None
    simulated: bool = False
    session: Path | None = None
    updated_s: float = 0.0  # since the epoch
    help_calls: int = 0
    ending: Ending | None = None


class Status(Summary):
    """The names are those that a session passes to its Monitor."""

    paused: bool = False
    stop_asked_s: float | None = None
    has_switch: bool = False
    resting: bool = False
    message: str = "Starting…"  # on the typist's screen
    warning: str = ""
    notices: list[str] = []
    progress: float | None = None
    auc: float | None = None
    phrase: str = ""
    text: str = ""
    messages: list[str] = []  # spoken, oldest first
    candidates: list[tuple[str, float]] = []
    characters_per_minute: float | None = None
    electrodes: list[Electrode] = []
    advice: list[str] = []

    @property
    def is_recent(self) -> bool:
        return time.time() - self.updated_s < RECENT_S

    @property
    def is_cut_off(self) -> bool:
        """The typist was at work, and is left with no way to call."""
        return self.session is not None and self.ending is not None and self.ending.unexpected

    @property
    def alarms(self) -> int:
        return self.help_calls + self.is_cut_off

    @property
    def is_stale(self) -> bool:
        return time.time() - self.updated_s > PATIENCE_S

    @property
    def will_not_stop(self) -> bool:
        return self.stop_asked_s is not None and time.time() - self.stop_asked_s > PATIENCE_S

    def ended(self, ending: Ending) -> Status:
        return Status(**self.model_dump(include=set(Summary.model_fields)) | {"ending": ending})
