"""The calibration session: prompted inquiries, an early end when more would not help, then training."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from math import isclose
from pathlib import Path

import numpy as np

from bcityper.errors import BcityperError
from bcityper.evidence.classifiers import CLASSIFIERS
from bcityper.evidence.model import Model
from bcityper.evidence.monitoring import calibration_status
from bcityper.evidence.training import train
from bcityper.pace import Pace
from bcityper.presenter.scene import Scene
from bcityper.recording import Recording
from bcityper.session.calibration_plan import CalibrationProtocol, plan_inquiry
from bcityper.session.controller import Controller, Flash
from bcityper.session.flash_stream import Answer, FlashStream
from bcityper.session.format import MODEL_FILE, Flashed, Noted
from bcityper.session.live_evidence import LiveEvidence
from bcityper.session.reading import readable
from bcityper.session.recording_builder import RecordingBuilder
from bcityper.session.rig import Rig
from bcityper.session.run import Run, Stopped
from bcityper.session.signal_check import check_signal
from bcityper.session.stored import StoredSession

INSTRUCTION = "You will be shown what to watch for. Count it silently each time it flashes."
CHECK_EVERY = 10  # inquiries between looks at whether more would help
SIMILAR_PACE = 0.35  # beyond it, the responses to neighbouring flashes overlap in another way
INQUIRY_DONE = "inquiry done"


@dataclass(frozen=True)
class Calibrated:
    session: Path
    inquiries: int
    stopped: bool
    verdict: str
    model: Model | None = None
    model_path: Path | None = None  # among the user's models, where only usable ones go


def calibrate(
    rig: Rig, protocol: CalibrationProtocol, resume: bool = False, check_first: bool = True
) -> Calibrated:
    assert rig.source
    CLASSIFIERS.canonical(protocol.classifier)  # a misspelling must not wait for the typist's work
    offset_s = rig.display_offset_s()
    interrupted = _interrupted(rig, offset_s) if resume else []
    begun = readable(interrupted[-1:])
    earlier = readable(islice(_usable(rig, protocol, offset_s), protocol.earlier_sessions))[::-1]
    done = sum(isinstance(e, Noted) and e.what == INQUIRY_DONE for s in interrupted for e in s.events())
    if check_first and check_signal(rig.source, rig.presenter, rig.clock).escaped:
        raise BcityperError("Stopped by Escape at the signal check, so nothing was recorded.")

    continues = interrupted[-1].path.name if interrupted else None
    with closing(Run(rig, "calibrate", protocol, offset_s, seed=rig.new_seed(), continues=continues)) as run:
        return _Calibration(run, protocol, earlier, begun, done).run()


class _Calibration:
    def __init__(
        self,
        run: Run,
        protocol: CalibrationProtocol,
        earlier: list[Recording],
        begun: list[Recording],
        done: int,
    ) -> None:
        header = run.header
        assert header.layout
        self._run = run
        self._protocol = protocol
        self._earlier = earlier
        self._begun = begun  # the parts of this calibration from before it was interrupted
        self._done = done
        self._rng = np.random.default_rng(header.seed)
        self._builder = RecordingBuilder(header.layout, run.writer.folder.name, bool(header.display_offset_s))
        self._stream = FlashStream(header.layout, self._builder, header.display_offset_s)
        self._answers: list[Answer] = []
        self._targets: list[bool] = []

    def run(self) -> Calibrated:
        run, folder = self._run, self._run.writer.folder
        try:
            with run.receiving(self._stream, self._answers.append) as evidence:
                self._collect(evidence)
        except Stopped:
            run.conclude("stopped", {"inquiries": self._done})
            verdict = "Stopped. Run the same command with --resume to go on, or train on what there is."
            return Calibrated(folder, self._done, True, verdict)

        self._stream.finish()
        try:
            model = run.work("Well done. Learning your response…", self._train)
        except BcityperError as error:
            run.conclude("finished", {"inquiries": self._done, "usable": False})
            return Calibrated(folder, self._done, False, str(error))
        run.writer.append(MODEL_FILE, model.to_bytes())
        run.conclude("finished", {"inquiries": self._done, "auc": model.auc, "usable": model.usable})
        run.rig.monitor.update(auc=model.auc)
        return Calibrated(folder, self._done, False, model.verdict(), model, self._keep(model))

    def _collect(self, evidence: LiveEvidence) -> None:
        run, protocol = self._run, self._protocol
        run.begin(INSTRUCTION)
        while True:
            scene = Scene("blank", progress=min(1.0, self._done / protocol.inquiries))
            run.hold(scene)
            if not self._inquire(evidence, scene):
                continue
            self._done += 1
            run.note(INQUIRY_DONE)
            if self._done >= protocol.inquiries or self._has_enough(evidence):
                run.show(scene, 0.3)  # the last windows close
                return
            if self._done % protocol.rest_every == 0:
                run.rest(protocol.rest_s, scene)

    def _inquire(self, evidence: LiveEvidence, scene: Scene) -> bool:
        """Whether the inquiry went through undisturbed."""
        run, protocol, rig = self._run, self._protocol, self._run.rig
        inquiry = plan_inquiry(protocol, self._rng)

        def flashed(flash: Flash) -> None:
            is_target = flash.stimulus.label == inquiry.target
            rig.announce_flash(flash, is_target)
            self._targets.append(is_target)
            run.writer.add_event(Flashed.of(flash.stimulus, flash.onset_s, is_target))

        rig.announce_prompt(inquiry.target)
        run.show(Scene("prompt", inquiry.target, progress=scene.progress), protocol.prompt_s)
        Controller(run, evidence, protocol.pace, flashed, run.interrupted).run_inquiry(inquiry, scene)
        run.show(scene, 0.0)  # returns when the pause is over, and with it the last window
        return inquiry.is_over

    def _has_enough(self, evidence: LiveEvidence) -> bool:
        first = self._protocol.min_inquiries
        if first is None or self._done < min(first, 2 * CHECK_EVERY) or (self._done - first) % CHECK_EVERY:
            return False
        with evidence.caught_up():
            so_far = self._so_far()
        try:
            status = calibration_status(so_far, self._earlier)
        except BcityperError:  # such as no working electrode; training will say so
            return False
        self._run.rig.monitor.update(auc=status.auc)
        self._run.note("auc", f"{status.auc:.3f}" if status.auc else "")
        return status.enough and self._done >= first

    def _so_far(self) -> Recording:
        return Recording.joined([*self._begun, self._builder.build(self._answers, self._targets)])

    def _train(self) -> Model:
        recordings = [*self._earlier, self._so_far()]
        return train(recordings, self._protocol.classifier, preprocessing=self._protocol.preprocessing)

    def _keep(self, model: Model) -> Path | None:
        try:
            return self._run.rig.user.add_model(model) if model.usable else None
        except OSError as error:
            self._run.rig.say(f"Warning: the model could not be saved ({error.strerror}). Check the disk.")
            return None


def _interrupted(rig: Rig, offset_s: float) -> list[StoredSession]:
    """The last calibration, if it broke off, after those that it went on from."""
    last = next(rig.user.sessions("calibrate", rig.simulated), None)
    if last is None or last.complete:
        raise BcityperError(f"{rig.user.name} has no interrupted calibration. Leave out --resume.")
    then, now = last.header, rig.source and rig.source.layout
    same_eeg = (
        then.layout
        and now
        and (list(then.layout.scalp), then.layout.rate_hz) == (list(now.scalp), now.rate_hz)
    )
    if not same_eeg or bool(then.display_offset_s) != bool(offset_s):
        raise BcityperError(
            "The interrupted calibration had other channels, rate or timing. Leave out --resume."
        )
    return [*last.earlier_parts(), last]


def _usable(rig: Rig, protocol: CalibrationProtocol, offset_s: float) -> Iterator[StoredSession]:
    """Earlier calibrations that worked, with today's headset, timing and pace; newest first."""
    assert rig.source
    for session in rig.user.sessions("calibrate", rig.simulated):
        then = session.header
        with suppress(BcityperError):
            flash_s = Pace.checked(then.protocol.get("pace"), str(session.path)).flash_s
            if (
                session.summary.get("usable")
                and then.layout
                and then.layout.headset == rig.source.layout.headset  # each kind has its own delay
                and bool(then.display_offset_s) == bool(offset_s)
                and isclose(flash_s, protocol.pace.flash_s, rel_tol=SIMILAR_PACE)
            ):
                yield session
