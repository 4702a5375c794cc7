"""A speller with a simulated typist in front of it, on the controller that live sessions use."""

from collections.abc import Callable
from dataclasses import astuple, dataclass

import numpy as np

from bcityper.clock import AcceleratedClock
from bcityper.decision.speller import Speller
from bcityper.decision.stimulus import Selection
from bcityper.language.advice import Advice
from bcityper.presenter.headless import HeadlessPresenter
from bcityper.presenter.scene import Scene
from bcityper.session.controller import Controller
from bcityper.session.drawn_evidence import DrawnEvidence
from bcityper.studies.typing.typists import Typist

GIVE_UP_S = 180.0  # for each character of a phrase

Adviser = Callable[[str], Advice]


@dataclass(frozen=True)
class Tally:
    """What typing came to. Tallies add up."""

    characters: int = 0  # correct ones
    seconds: float = 0.0
    flashes: int = 0
    targets: int = 0
    selections: int = 0
    wrong_selections: int = 0
    unfinished: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(own + theirs for own, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def cpm(self) -> float:
        return 60 * self.characters / self.seconds

    @property
    def wrong_per_character(self) -> float:
        return self.wrong_selections / max(self.characters, 1)


class Bench:
    def __init__(
        self, speller: Speller, typist: Typist, rng: np.random.Generator, adviser: Adviser | None = None
    ) -> None:
        self.speller = speller
        self.typist = DrawnEvidence(typist.scores, "", rng)
        self._adviser = adviser
        self._clock = AcceleratedClock(0.0)
        self._controller = Controller(HeadlessPresenter(self._clock), self.typist, speller.protocol.pace)

    @property
    def seconds(self) -> float:
        return self._clock.now()

    def inquire(self) -> Selection | None:
        """One inquiry with its pause, and the feedback if something was selected."""
        speller, presenter = self.speller, self._controller.presenter
        if self._adviser:
            for context in speller.wanted_advice():
                speller.advise(self._adviser(context))
        self._controller.run_inquiry(speller, Scene("blank"), speller.flash_s if speller.resting else None)
        if selection := speller.end_inquiry():
            presenter.show(Scene("feedback"), speller.protocol.pace.feedback_s, hold=False)
        presenter.show(Scene("blank"), 0.0)  # lets the last scene run its time
        return selection

    def type(self, phrase: str, most_s: float | None = None) -> Tally:
        """Go on until the text starts with `phrase`. The typist takes it to be followed by a space."""
        message = self.typist.message = phrase + " "
        start_s, flashes, targets = self.seconds, self.typist.flashes, self.typist.targets
        selections, end_s = [], start_s + (most_s or GIVE_UP_S * len(phrase))
        while not self.speller.text.startswith(phrase) and self.seconds < end_s:
            if selection := self.inquire():
                selections.append(selection)
        return Tally(
            characters=sum(self.speller.text.startswith(phrase[: end + 1]) for end in range(len(phrase))),
            seconds=self.seconds - start_s,
            flashes=self.typist.flashes - flashes,
            targets=self.typist.targets - targets,
            selections=len(selections),
            wrong_selections=sum(_is_wrong(selection, message) for selection in selections),
            unfinished=int(not self.speller.text.startswith(phrase)),
        )


def _is_wrong(selection: Selection, message: str) -> bool:
    """It is a command, or it leaves something new that does not belong, or it deletes from a correct text."""
    before, after = selection.text_before, selection.text_after
    if selection.command:
        return True
    return message.startswith(before) if before.startswith(after) else not message.startswith(after)
