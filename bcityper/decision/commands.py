"""The commands of free typing: which are on offer, how likely each is, and what it does to the text."""

from dataclasses import dataclass, replace

from bcityper.decision.stimulus import ASK_TO_CLEAR, CLEAR, DELETE_WORD, HELP, REST, SPEAK, WAKE, Selection

RARE = 0.002
SPEAK_AFTER_WORD = 0.08
SPEAK_WITHIN_WORD = 0.01
CONFIRMS = 0.2
WAKES = 0.7  # the others who return from a rest simply go on with their text

PROMPTS = {CLEAR: "Watch for [clear] again to erase the text.", REST: "Resting. Watch for [wake] to go on."}


@dataclass
class Commands:
    enabled: bool
    mode: str | None = None  # REST while resting, CLEAR while waiting for its confirmation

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
        was_confirming, self.mode = self.mode == CLEAR, None
        if selection.command == CLEAR and not was_confirming:
            self.mode = CLEAR
            return replace(selection, command=ASK_TO_CLEAR)
        if selection.command == REST:
            self.mode = REST
        if selection.command in (SPEAK, CLEAR):
            return replace(selection, text_after="")
        if selection.command == DELETE_WORD:
            words = selection.text_before.rstrip()
            return replace(selection, text_after=words[: words.rfind(" ") + 1])
        return selection
