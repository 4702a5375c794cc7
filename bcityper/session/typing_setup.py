"""Puts a typing session together, and takes it apart again whatever happens."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter
from rich.console import Console

from bcityper.decision.protocol import TypingProtocol
from bcityper.errors import BcityperError
from bcityper.evidence.model import Model
from bcityper.session.calibration_plan import load_calibration
from bcityper.session.decoder import Decoder, Scoring
from bcityper.session.drawn_evidence import DrawnEvidence, ScorePool
from bcityper.session.format import MODEL_FILE, VOCABULARY_FILE, Task
from bcityper.session.offsets import is_same_screen
from bcityper.session.options import RigOptions
from bcityper.session.reading import read_labelled, read_model
from bcityper.session.rig import STAND_IN_AUC, Monitor, Rig, open_rig
from bcityper.session.run import Run
from bcityper.session.store import User
from bcityper.session.typing import Typing

if TYPE_CHECKING:
    from bcityper.language.advisor import Advisor

UNMEASURED_DELAY = (
    "This model expects flashes timed by their light, but the delay of this set-up has not been measured. "
    "Typing may go badly: run `bcityper timing`, or calibrate here."
)


@dataclass(frozen=True)
class TypingSetup:
    rig: Rig
    protocol: TypingProtocol
    model: Model
    scores: ScorePool | None = None  # these answer the flashes when the rig has no EEG
    advisor: Advisor | None = None

    @contextmanager
    def open(
        self, task: Task, text: str, vocabulary: list[str] | None = None, **header: Any
    ) -> Iterator[Typing]:
        """All that can be refused is refused before a session is stored."""
        rig, model = self.rig, self.model
        if not model.usable:
            raise BcityperError(f"This model cannot type. {model.verdict()}")
        # A model from before the offset was measured has the delay learnt in.
        offset_s = rig.display_offset_s() if model.offset_corrected else 0.0
        if model.offset_corrected and not offset_s and not rig.simulated:
            rig.say(UNMEASURED_DELAY)
        scoring = Scoring(model, rig.source.layout, offset_s) if rig.source else None
        seed = rig.new_seed()
        decoder = Decoder(self.protocol, model, text, seed, vocabulary)
        self._mention_changed_screen()

        with ExitStack() as stack:
            run = stack.enter_context(
                closing(Run(rig, task, self.protocol, offset_s, seed=seed, text=text, **header))
            )
            run.writer.append(MODEL_FILE, model.to_bytes())
            if vocabulary is not None:
                run.writer.append(VOCABULARY_FILE, TypeAdapter(list[str]).dump_json(vocabulary))
            typing = Typing(run, decoder, scoring, self.advisor)
            if scoring:
                typing.evidence = stack.enter_context(run.receiving(scoring.stream, typing.answered))
            else:
                assert self.scores
                typing.evidence = DrawnEvidence(self.scores, "", rig.rng)
            yield typing

    def _mention_changed_screen(self) -> None:
        rig = self.rig
        calibration = next(rig.user.sessions("calibrate", simulated=False), None)
        then = calibration.header.screen if calibration and not rig.simulated else None
        if then and rig.screen and not is_same_screen(then, rig.screen):
            rig.say(
                f"The last calibration ran on {then.describe()}, and this is {rig.screen.describe()}. "
                "If typing goes badly, calibrate again."
            )


@contextmanager
def open_typing(
    options: RigOptions,
    protocol: TypingProtocol,
    console: Console,
    *,
    model_path: Path | None = None,
    advisor: Advisor | None = None,
    monitor: Monitor | None = None,
) -> Iterator[TypingSetup]:
    """The rig, and the user's latest model. A recording as the source brings its own model and scores."""
    model = read_model(model_path) if model_path else None
    scores = None
    if options.recording:
        if model:
            raise BcityperError(
                "A recording as --source is calibrated on its own first half. Leave out --model."
            )
        model, scores = _recorded_typist(options.recording, protocol)
        console.print(
            f"SIMULATION: calibrated on the first half of {options.recording.name} (AUC {model.auc:.2f}). "
            "Each flash is answered by a recorded epoch from its second half.",
            markup=False,
            soft_wrap=True,
        )

    def as_calibrated(user: User) -> float:
        """A model of a strong typist, such as the demo's, takes the usual one's targets for non-targets."""
        return max(STAND_IN_AUC, (model or user.latest_model(simulated=True)).auc)

    with open_rig(options, console, monitor, with_eeg=scores is None, usual_auc=as_calibrated) as rig:
        yield TypingSetup(rig, protocol, model or rig.user.latest_model(rig.simulated), scores, advisor)


def _recorded_typist(path: Path, protocol: TypingProtocol) -> tuple[Model, ScorePool]:
    from bcityper.evidence.training import train

    recording, calibration = read_labelled(path), load_calibration(protocol.calibration)
    half = len(recording.onsets()) // 2
    model = train(
        recording.with_flashes(0, half), calibration.classifier, preprocessing=calibration.preprocessing
    )
    return model, ScorePool.from_recording(recording.with_flashes(half), model)
