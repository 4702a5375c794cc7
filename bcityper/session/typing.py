"""The loop of a typing session, shared by copy typing, practice and free typing."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, Any

from bcityper.decision.informative import lead_in
from bcityper.decision.stimulus import DELETE_LABEL, SPEAK, Selection, Stimulus
from bcityper.presenter.scene import Scene
from bcityper.session.controller import Controller, Flash
from bcityper.session.decoder import Decision, Decoder, Scoring
from bcityper.session.drawn_evidence import DrawnEvidence
from bcityper.session.edits import edit_label
from bcityper.session.flash_stream import Answer
from bcityper.session.format import Advised, Decided, Edited, Enough, Flashed, Scored
from bcityper.session.live_evidence import LiveEvidence
from bcityper.session.run import Run

if TYPE_CHECKING:
    from bcityper.language.advisor import Advisor

INSTRUCTION = f"Watch for whatever continues your text, or for {DELETE_LABEL} if the text is wrong."
LESSON_S = 7.0


class Typing:
    """Runs inquiries, and records each call on the decoder in its order, so that replay can repeat them."""

    evidence: LiveEvidence | DrawnEvidence

    def __init__(self, run: Run, decoder: Decoder, scoring: Scoring | None, advisor: Advisor | None) -> None:
        self.run = run
        self.decoder = decoder
        self.speller = decoder.speller
        self.selections = self.flashes = self.characters = 0
        self.bad_channels: dict[str, str] = {}
        self._scoring = scoring
        self._advisor = advisor
        self._wish: tuple[str, str | None] | None = None
        self._abandoned: deque[bool] = deque()
        self._start_s = run.rig.clock.now()
        self._rested_at_s = 0.0  # of `seconds`

    @property
    def seconds(self) -> float:
        """Spent typing, pauses and rests aside."""
        return self.run.rig.clock.now() - self._start_s - self.run.held_s

    def summary(self, characters: int) -> dict[str, Any]:
        """The figures of the session so far, with so many characters to its credit."""
        return {
            "seconds": round(self.seconds, 2),
            "characters_per_minute": round(60 * max(0, characters) / max(self.seconds, 1.0), 2),
            "selections": self.selections,
            "flashes": self.flashes,
        }

    def begin(self, scene: Scene | None = None, lessons: Iterable[str] = ()) -> None:
        self.run.begin(INSTRUCTION, scene)
        for lesson in lessons:
            self.run.tell(lesson, LESSON_S)
        self._start_s = self.run.rig.clock.now()

    def wish_for(self, message: str, command: str | None = None) -> None:
        """What a simulated typist wants, and what labels a copy task's flashes. The decoder is not told."""
        self._wish = message, command
        self.run.rig.announce_prompt(message)
        if isinstance(self.evidence, DrawnEvidence):
            self.evidence.message, self.evidence.command = message, command

    def inquire(self, scene: Scene) -> Selection | None:
        """One inquiry under `scene`, and what came of it. A press of the switch ends it, and decides."""
        run, speller = self.run, self.speller
        self._rest_if_due(scene)
        run.hold(scene)
        self._take_advice()
        if not run.switched:
            controller = Controller(
                run,
                self.evidence,
                speller.protocol.pace,
                self._flashed,
                lambda: run.interrupted() or run.switched,
            )
            controller.run_inquiry(self, scene, speller.flash_s if speller.resting else None)
        by_switch = run.take_switch()
        decision = self.decoder.decide(by_switch)
        self._record(decision, by_switch)
        self._adapt()
        return decision.selection

    def show_result(self, selection: Selection, scene: Scene) -> None:
        """`scene` holds the text as it now is."""
        label = self.label(selection.text_before, selection.text_after, selection.command)
        self.run.show(replace(scene, kind="feedback", centre=label), self.speller.protocol.pace.feedback_s)

    def label(self, before: str, after: str, command: str | None = None) -> str:
        """A change of the text as this protocol would flash it."""
        protocol = self.speller.protocol
        has_lead_in = protocol.query == "informative" and not command and after.startswith(before)
        return lead_in(before, protocol.reach) * has_lead_in + edit_label(before, after, command)

    def set_text(self, text: str) -> None:
        self.decoder.set_text(text)
        self.run.writer.add_event(Edited(text=text))

    def next_flash(self) -> Stimulus | None:
        stimulus = self.speller.next_flash()
        if stimulus is None:
            self.run.writer.add_event(Enough())
        return stimulus

    def answered(self, answer: Answer) -> None:
        assert self._scoring
        self._scoring.remember(answer)
        self._abandoned.append(answer.abandoned)

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None:
        abandoned = self._abandoned.popleft() if self._scoring else False
        self.run.writer.add_event(Scored(ratio=log_likelihood_ratio, abandoned=abandoned))
        self.speller.observe(stimulus, log_likelihood_ratio)

    def _flashed(self, flash: Flash) -> None:
        is_target = self._wish is not None and flash.stimulus.is_wanted(*self._wish)
        self.flashes += 1
        self.run.rig.announce_flash(flash, is_target)
        label = None if self.run.header.phrase is None else is_target
        self.run.writer.add_event(Flashed.of(flash.stimulus, flash.onset_s, label))

    def _record(self, decision: Decision, by_switch: bool) -> None:
        speller, rig, selection = self.speller, self.run.rig, decision.selection
        command = selection.command if selection else None
        self.run.writer.add_event(
            Decided(
                at_s=rig.clock.now(),
                text=speller.text,
                by_switch=by_switch,
                command=command,
                prior=decision.prior,
                candidates=decision.posterior,
            )
        )
        if selection:
            self.selections += 1
            self.characters += (
                0 if command == SPEAK else len(selection.text_after) - len(selection.text_before)
            )
        speed = self.summary(self.characters)["characters_per_minute"]
        rig.monitor.update(
            candidates=self.decoder.leading, characters_per_minute=speed, resting=speller.resting
        )

    def _adapt(self) -> None:
        if self._advisor:
            self._advisor.request(self.speller.wanted_advice())
            self.run.warnings["advisor"] = self._advisor.problem
        if self._scoring and isinstance(self.evidence, LiveEvidence):
            with self.evidence.caught_up():
                self._scoring.learn_from(self.speller)
                self.bad_channels = dict(self._scoring.scorer.bad_channels())
            named = ", ".join(f"{site} ({reason})" for site, reason in self.bad_channels.items())
            self.run.warnings["channels"] = f"Going on without {named}." if named else None

    def _take_advice(self) -> None:
        for advice in self._advisor.collect() if self._advisor else ():
            self.run.writer.add_event(Advised(advice=advice))
            self.speller.advise(advice)

    def _rest_if_due(self, scene: Scene) -> None:
        preferences = self.run.rig.preferences
        if self.speller.resting:
            self._rested_at_s = self.seconds
        is_due = self.seconds - self._rested_at_s > 60 * (preferences.rest_every_min or inf)
        if is_due and not self.run.switched:  # the rest would swallow the press
            self.run.rest(preferences.rest_s, scene)
            self._rested_at_s = self.seconds
