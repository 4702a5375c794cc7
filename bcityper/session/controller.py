"""One inquiry, from the fixation cross to its last evidence. Calibration, typing and simulation run on it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from bcityper.decision.stimulus import Stimulus
from bcityper.pace import Pace
from bcityper.presenter.scene import Display, Scene


@dataclass(frozen=True)
class Flash:
    stimulus: Stimulus
    onset_s: float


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
    presenter: Display
    evidence: Evidence
    pace: Pace
    on_flash: Callable[[Flash], None] = lambda flash: None
    interrupted: Callable[[], bool] = lambda: False

    def run_inquiry(self, chooser: Chooser, scene: Scene, flash_s: float | None = None) -> None:
        """Flash until `chooser` has had enough, over the text of `scene`, and give it all the evidence."""
        pace = self.pace.changed(flash_s=flash_s) if flash_s else self.pace
        waiting: deque[Stimulus] = deque()

        def flipped(stimulus: Stimulus, onset_s: float) -> None:
            flash = Flash(stimulus, onset_s)
            waiting.append(stimulus)
            self.evidence.expect(flash)
            self.on_flash(flash)

        def deliver(everything: bool) -> None:
            for ratio in self.evidence.collect(everything):
                chooser.observe(waiting.popleft(), ratio)

        self.presenter.show(replace(scene, kind="fixation", centre=""), pace.fixation_s)
        while not self.interrupted() and (stimulus := chooser.next_flash()) is not None:
            self.presenter.show(
                replace(scene, kind="flash", centre=stimulus.label),
                pace.duration_s(stimulus.added_characters),
                partial(flipped, stimulus),
            )
            deliver(everything=False)
        # The last windows close during the pause, so waiting for them and deciding cost no extra time.
        self.presenter.show(replace(scene, kind="blank", centre=""), pace.pause_s, hold=False)
        deliver(everything=True)
