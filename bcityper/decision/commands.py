"""The commands of free typing: which are on offer, what each does to the text, and when to rest."""

from dataclasses import dataclass, replace

from bcityper.decision.posterior import Posterior
from bcityper.decision.stimulus import (
    ASK_TO_CLEAR,
    CLEAR,
    DELETE_WORD,
    HELP,
    REST,
    SPEAK,
    WAKE,
    Selection,
    without_last_word,
)

# The prior of each command.
RARE = 0.002
SPEAK_AFTER_WORD = 0.08
SPEAK_WITHIN_WORD = 0.01
CONFIRMS = 0.2
WAKES = 0.8  # the others who return from a rest simply go on with their text

NOT_CONFIRMED = 0.02
IDLE = 0.05  # an inquiry is idle when the typist is this unlikely to be looking
LEAST_IDLE_INQUIRIES = 5
IDLE_EVIDENCE = 30  # in inquiries × d′²: a weak typist who waits for a rare letter must not be put to rest

PROMPTS = {CLEAR: "Watch for [clear] again to erase the text.", REST: "Resting. Watch for [wake] to go on."}


@dataclass
class Commands:
    enabled: bool
    mode: str | None = None  # REST while resting, CLEAR while waiting for its confirmation
    _idle_inquiries: int = 0

    def priors(self, text: str) -> dict[str, float]:
        if not self.enabled:
            return {}
        if self.mode == REST:
            return {WAKE: WAKES}
        priors = {REST: RARE, HELP: RARE}
        if text.strip():
            priors[SPEAK] = SPEAK_WITHIN_WORD if text[-1].isalnum() else SPEAK_AFTER_WORD
            priors[DELETE_WORD] = RARE
            priors[CLEAR] = CONFIRMS if self.mode == CLEAR else RARE
        return priors

    def carry_out(self, selection: Selection) -> Selection:
        """Follow any selection, and give a command its effect on the text."""
        was_confirming, self.mode, self._idle_inquiries = self.mode == CLEAR, None, 0
        if selection.command == CLEAR and not was_confirming:
            self.mode = CLEAR
            return replace(selection, command=ASK_TO_CLEAR)
        if selection.command == REST:
            self.mode = REST
        if selection.command in (SPEAK, CLEAR):
            return replace(selection, text_after="")
        if selection.command == DELETE_WORD:
            return replace(selection, text_after=without_last_word(selection.text_before))
        return selection

    def wait(self, posterior: Posterior, text: str, d_prime: float) -> None:
        """Follow an inquiry that selected nothing. It may start a rest, or let a confirmation lapse."""
        self._idle_inquiries = self._idle_inquiries + 1 if posterior.looking < IDLE else 0
        mode = self.mode
        if self.enabled and self._idle_inquiries >= max(LEAST_IDLE_INQUIRIES, IDLE_EVIDENCE / d_prime**2):
            self.mode = REST
        elif mode == CLEAR and (posterior.of_commands()[CLEAR] < NOT_CONFIRMED or self._idle_inquiries):
            self.mode = None
        if self.mode != mode:
            posterior.offer(self.priors(text))
