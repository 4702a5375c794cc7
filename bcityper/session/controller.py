"""One inquiry, from the fixation cross to its last evidence. Calibration, typing and simulation run on it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bcityper.decision.stimulus import Stimulus
from bcityper.pace import Pace
from bcityper.presenter.scene import Presenter, Scene


@dataclass(frozen=True)
class Flash:
    stimulus: Stimulus
    onset_s: float
    dropped_frames: int = 0


class Chooser(Protocol):
    """Picks the flashes: a speller, or a calibration plan."""

    def next_flash(self) -> Stimulus | None: ...

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None: ...


class Evidence(Protocol):
    """Answers flashes with log likelihood ratios, from EEG or from a simulated typist."""

    def expect(self, flash: Flash) -> None: ...

    def collect(self, everything: bool) -> list[float]:
        """The ratios that have become known, in flash order; 0 for a lost epoch. `everything` waits."""


@dataclass
class Controller:
    presenter: Presenter
    evidence: Evidence
    pace: Pace
    on_flip: Callable[[Stimulus, float], None] = lambda stimulus, onset_s: None
    interrupted: Callable[[], bool] = lambda: False

    def run_inquiry(self, chooser: Chooser, scene: Scene, flash_s: float | None = None) -> None:
        """Flash until `chooser` has had enough, over the text of `scene`, and give it all the evidence."""
        pace = self.pace.changed(flash_s=flash_s) if flash_s else self.pace
        waiting: deque[Stimulus] = deque()

        def deliver(everything: bool) -> None:
            for ratio in self.evidence.collect(everything):
                chooser.observe(waiting.popleft(), ratio)

        self.presenter.show(replace(scene, kind="fixation", centre=""), pace.fixation_s)
        while not self.interrupted() and (stimulus := chooser.next_flash()) is not None:
            shown = self.presenter.show(
                replace(scene, kind="flash", centre=stimulus.label),
                pace.duration_s(stimulus.added_characters),
                partial(self.on_flip, stimulus),
            )
            waiting.append(stimulus)
            self.evidence.expect(Flash(stimulus, shown.onset_s, shown.dropped_frames))
            deliver(everything=False)
        # The last windows close during the pause, so waiting for them and deciding cost no extra time.
        self.presenter.show(replace(scene, kind="blank", centre=""), pace.pause_s, hold=False)
        deliver(everything=True)
