"""Copy typing: whole phrases with deletions, single letters in context, and the guided practice."""

from dataclasses import dataclass, replace
from os.path import commonprefix
from pathlib import Path
from typing import Any

from bcityper.decision.stimulus import DELETE_LABEL, SPACE_LABEL
from bcityper.errors import BcityperError
from bcityper.language.symbols import normalise_phrase
from bcityper.presenter.scene import Kind, Scene
from bcityper.session.edits import first_letter
from bcityper.session.format import Outcome, Task
from bcityper.session.rig import Rig
from bcityper.session.run import Stopped
from bcityper.session.typing import INSTRUCTION, Typing
from bcityper.session.typing_setup import TypingSetup

LIMIT_S_PER_CHARACTER = 180.0
MAX_CHARACTERS = 20_000

PRACTICE_LESSON = (
    "Letters and words will flash in the middle.\nKeep your eyes there, and blink in the pauses.",
    "Whenever something continues your text, count it silently.\nA letter counts, and so does a word.",
    "A word is shown from its start, even if you have typed some of it.\nTHE and THERE_ both continue TH.",
    f"{SPACE_LABEL} is a space. If the text is wrong, watch for {DELETE_LABEL} to delete.",
)


@dataclass(frozen=True)
class CopyTask:
    phrase: str  # the whole text that is wanted
    text: str = ""  # given at the start
    letter_by_letter: bool = False  # one selection a letter, right or wrong, each after the true context
    guided: bool = False
    limit_s: float | None = None
    continues: str | None = None

    @classmethod
    def of(cls, phrase: str, context: str, symbols: str) -> CopyTask:
        """From what a person typed at the command line. `_` may stand for a space, as on the screen."""
        if SPACE_LABEL not in symbols:
            phrase, context = phrase.replace(SPACE_LABEL, " "), context.replace(SPACE_LABEL, " ")
        if len(context + phrase) > MAX_CHARACTERS:
            raise BcityperError(f"A phrase may have up to {MAX_CHARACTERS:,} characters. Give a shorter one.")
        whole = normalise_phrase(context + phrase if phrase.strip() else phrase, symbols)
        given = normalise_phrase(context, symbols) + " " * context[-1].isspace() if context.strip() else ""
        return cls(whole, given)

    @classmethod
    def interrupted(cls, rig: Rig) -> CopyTask:
        """The user's last copy task, from where it broke off."""
        last = next(rig.user.sessions("copy", rig.simulated), None)
        if last is None or last.complete or last.header.phrase is None:
            raise BcityperError(f"{rig.user.name} has no interrupted copy task. Leave out --resume.")
        return cls(last.header.phrase, last.last_text(), continues=last.path.name)


PRACTICE = CopyTask("hi there", guided=True)


@dataclass(frozen=True)
class Copied:
    session: Path
    outcome: Outcome
    summary: dict[str, Any]


def copy(setup: TypingSetup, task: CopyTask) -> Copied:
    name: Task = "practice" if task.guided else "copy"
    setup.protocol.require_typable(task.phrase)  # a resumed one may come from another protocol
    with setup.open(name, task.text, phrase=task.phrase, continues=task.continues) as typing:
        copier = _Copier(typing, task)
        try:
            outcome = copier.run()
        except Stopped:
            outcome = "stopped"
        summary = copier.summary()
        typing.run.conclude(outcome, summary)
    return Copied(typing.run.writer.folder, outcome, summary)


class _Copier:
    def __init__(self, typing: Typing, task: CopyTask) -> None:
        self._typing = typing
        self._task = task
        self._given = len(commonprefix([task.text, task.phrase]))
        self._limit_s = task.limit_s or LIMIT_S_PER_CHARACTER * max(1, len(task.phrase) - self._given)
        self._letters = ""  # as selected, letter by letter

    def run(self) -> Outcome:
        typing, task = self._typing, self._task
        typing.wish_for(task.phrase + " ")
        typing.begin(replace(self._scene(), hint=""), PRACTICE_LESSON if task.guided else ())
        while not typing.speller.text.startswith(task.phrase):
            if typing.seconds > self._limit_s:
                return "out of time"
            self._step()
        return "finished"

    def summary(self) -> dict[str, Any]:
        task, typing = self._task, self._typing
        if task.letter_by_letter:
            typed = task.text + self._letters
            correct = sum(map(str.__eq__, self._letters, task.phrase[self._given :], strict=False))
        else:
            typed = typing.speller.text
            correct = max(0, len(commonprefix([typed, task.phrase])) - self._given)
        return {
            "phrase": task.phrase,
            "typed": typed.rstrip(" "),
            "correct": typed.startswith(task.phrase),
            "correct_characters": correct,
            **typing.summary(correct),
        }

    def _step(self) -> None:
        typing, before = self._typing, self._typing.speller.text
        if self._task.guided:
            typing.run.show(self._scene("prompt", self._next_label()), 1.5)
        if selection := typing.inquire(self._scene()):
            typing.show_result(selection, self._scene())
            if self._task.letter_by_letter:
                self._letters += first_letter(before, selection.text_after)
                typing.set_text(self._task.phrase[: len(before) + 1])

    def _next_label(self) -> str:
        text, phrase = self._typing.speller.text, self._task.phrase
        return self._typing.label(text, phrase[: len(text) + 1] if phrase.startswith(text) else text[:-1])

    def _scene(self, kind: Kind = "blank", centre: str = "") -> Scene:
        text, phrase = self._typing.speller.text, self._task.phrase
        progress = len(commonprefix([text, phrase])) / len(phrase)
        return Scene(kind, centre, phrase, text, progress, hint=INSTRUCTION if self._task.guided else "")
