"""Runs each step through the functions that the commands call, and says how it went."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from math import inf

from rich.console import Console

from bcityper.console.advanced import Advanced
from bcityper.console.job import Job
from bcityper.console.link import Reporter
from bcityper.console.status import Ending
from bcityper.console.wording import TASK_NAMES, plain
from bcityper.session.rig import Rig, open_rig
from bcityper.session.signal_check import check_signal
from bcityper.session.store import User

CHECK_LIMIT_S = 1800.0  # a check that was forgotten lets go of the headset
LEAST_GOOD_SHARE = 0.75  # of electrodes; typing goes on without a few


def run(job: Job, reporter: Reporter) -> Ending:
    runners = {"check": _check, "calibrate": _calibrate, "practice": _copy, "copy": _copy, "talk": _talk}
    return runners[job.task](job, reporter)


@contextmanager
def _rig(job: Job, reporter: Reporter) -> Iterator[Rig]:
    with open_rig(job.options, Console(quiet=True), reporter) as rig:
        rig.say = lambda message: reporter.notice(plain(message))
        reporter.update(has_switch=rig.preferences.switch)
        yield rig


def _user(job: Job) -> User:
    return User(job.options.data_dir, job.options.user)


def _check(job: Job, reporter: Reporter) -> Ending:
    with _rig(job, reporter) as rig:
        assert rig.source
        found = check_signal(
            rig.source, rig.presenter, rig.clock, reporter, limit_s=CHECK_LIMIT_S, good_for_s=inf
        )
        if not found.qualities:
            reason = rig.source.problem() or "It needs a few seconds of EEG."
            return Ending(went_well=False, headline="The signal was not judged.", details=[plain(reason)])
    good, total = sum(each.status == "good" for each in found.qualities), len(found.qualities)
    return Ending(
        went_well=good >= LEAST_GOOD_SHARE * total,
        headline="The signal is good." if found.good else f"{good} of {total} electrodes are good.",
        details=found.advice,
    )


def _calibrate(job: Job, reporter: Reporter) -> Ending:
    from bcityper.session.calibrating import calibrate

    protocol = Advanced.of(_user(job)).calibration_protocol(_user(job), job.quick)
    with _rig(job, reporter) as rig:
        assert rig.source
        if check_signal(rig.source, rig.presenter, rig.clock, reporter).escaped:
            return Ending(went_well=False, headline="Calibration was stopped before it began.")
        calibrated = calibrate(rig, protocol, job.resume, check_first=False)
    if calibrated.stopped:
        details = ["What was done is kept, and you can go on from there."]
        return Ending(went_well=False, headline="Calibration was stopped.", details=details)
    worked = calibrated.model_path is not None
    headline = "Calibration worked." if worked else "Calibration did not work."
    return Ending(went_well=worked, headline=headline, details=[plain(calibrated.verdict)])


def _copy(job: Job, reporter: Reporter) -> Ending:
    from bcityper.session.copying import PRACTICE, CopyTask, copy
    from bcityper.session.typing_setup import TypingSetup

    protocol = Advanced.of(_user(job)).typing_protocol(_user(job), job.task)
    task = PRACTICE if job.task == "practice" else CopyTask.of(job.phrase, "", protocol.symbols)
    with _rig(job, reporter) as rig:
        copied = copy(TypingSetup(rig, protocol, rig.user.latest_model(rig.simulated)), task)
    how = {"finished": "is finished", "stopped": "was stopped", "out of time": "ran out of time"}
    speed = f"{copied.summary['characters_per_minute']:.1f} correct characters a minute."
    headline = f"{TASK_NAMES[job.task]} {how[copied.outcome]}."
    return Ending(went_well=copied.outcome == "finished", headline=headline, details=[speed])


def _talk(job: Job, reporter: Reporter) -> Ending:
    from bcityper.presenter.speech import Voice
    from bcityper.session.talking import talk
    from bcityper.session.typing_setup import TypingSetup

    protocol = Advanced.of(_user(job)).typing_protocol(_user(job), job.task)
    with _rig(job, reporter) as rig, closing(Voice()) as voice:
        talked = talk(TypingSetup(rig, protocol, rig.user.latest_model(rig.simulated)), voice)
    details = [f"Messages spoken: {len(talked.messages)}."]
    details += ["The unfinished message is kept for next time."] if talked.text else []
    return Ending(went_well=True, headline="Talking has ended.", details=details)
