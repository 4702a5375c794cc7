"""Where a typist stands on the way from putting the headset on to talking."""

from dataclasses import dataclass

from bcityper.console.status import Status, Step
from bcityper.session.store import User


@dataclass(frozen=True)
class Standing:
    checked: bool
    calibrated: bool
    practised: bool
    can_resume: bool  # the last calibration broke off
    is_new: bool  # to flashing, so the carer must be warned

    @property
    def next_step(self) -> Step:
        if not self.checked:
            return "check"
        if not self.calibrated:
            return "calibrate"
        return "talk" if self.practised else "practice"


def standing(user: User, simulated: bool, last: Status | None) -> Standing:
    """Simulated and real sessions count apart. `last` is the console's last session, whoever's it was."""
    sessions = list(user.sessions(None, simulated))
    calibration = next((each for each in sessions if each.header.task == "calibrate"), None)
    return Standing(
        checked=last is not None and (last.user, last.simulated) == (user.name, simulated) and _had_eeg(last),
        calibrated=user.latest_model_path(simulated) is not None,
        practised=any(each.header.task != "calibrate" and each.complete for each in sessions),
        can_resume=calibration is not None and not calibration.complete,
        is_new=not sessions,
    )


def _had_eeg(last: Status) -> bool:
    """Whether it shows that the headset is on and working."""
    worked = last.session is not None or bool(last.ending and last.ending.went_well)
    return worked and last.is_recent
