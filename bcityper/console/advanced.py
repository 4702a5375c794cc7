"""The protocols and the stopping rule that the console uses for one user, where a command has flags."""

from pathlib import Path
from typing import Self

import yaml

from bcityper.decision.protocol import TypingProtocol
from bcityper.files import write_private
from bcityper.session.calibration_plan import CalibrationProtocol
from bcityper.session.preferences import Preferences
from bcityper.session.store import User
from bcityper.settings import Settings, read_yaml


class Advanced(Settings):
    calibration: str = "standard"
    protocol: str = "copy"  # of practice and copy typing; talking needs the commands of its own
    rule: str | None = None  # None leaves it to the protocol
    threshold: float | None = None

    @classmethod
    def of(cls, user: User) -> Self:
        path = _path(user)
        return cls.checked(read_yaml(path), str(path)) if path.exists() else cls()

    def save(self, user: User) -> None:
        """Refuses what no session could use."""
        self.calibration_protocol(user)
        self.typing_protocol(user, "copy")
        write_private(_path(user), yaml.safe_dump(self.model_dump(exclude_defaults=True), encoding="utf-8"))

    def calibration_protocol(self, user: User, quick: bool = False) -> CalibrationProtocol:
        return Preferences.of(user).calibration_protocol("quick" if quick else self.calibration)

    def typing_protocol(self, user: User, task: str) -> TypingProtocol:
        return Preferences.of(user).typing_protocol(
            "talk" if task == "talk" else self.protocol,
            stopping={"rule": self.rule, "threshold": self.threshold},
        )


def _path(user: User) -> Path:
    return user.folder / "console.yaml"
