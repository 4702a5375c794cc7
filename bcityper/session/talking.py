"""Free typing: messages are spoken, kept and learnt from, and a sinking signal brings a recalibration."""

import traceback
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf
from pathlib import Path
from typing import Literal

from bcityper.decision.stimulus import HELP, SPEAK, Selection
from bcityper.errors import BcityperError
from bcityper.language.symbols import capitalise, typable
from bcityper.presenter.scene import Scene
from bcityper.presenter.speech import Voice
from bcityper.session.calibrating import calibrate
from bcityper.session.decline import Decline
from bcityper.session.run import Run, Stopped
from bcityper.session.typing import Typing
from bcityper.session.typing_setup import TypingSetup
from bcityper.session.vocabulary import Vocabulary, transcribe

STAND_IN_SAYS = "hello, how are you?"
OFFER_EVERY_S = 600.0
OFFER_S = 15.0
OFFER = (
    "A recalibration of a minute or so is about to begin.\n"
    "Your text is kept. Press a letter key or the switch to skip it."
)
OLD_MODEL = "Typing goes on with the earlier model."
MAX_FAULTS = 3  # with no selection between them, starting afresh is no cure

_Ending = Literal["over", "decline", "fault"]


@dataclass
class Talked:
    sessions: list[Path] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)
    text: str = ""  # left unfinished; the next talk begins with it


def talk(
    setup: TypingSetup, voice: Voice, script: Sequence[str] = (), limit_s: float | None = None
) -> Talked:
    """Until Escape, or `limit_s`. A simulated typist says the messages of `script`, and then it ends."""
    if not setup.protocol.commands:
        raise BcityperError("This protocol has no command to speak. Use `talk`, or one that extends it.")
    if script and not setup.rig.simulated:
        raise BcityperError("--say is for a simulated typist. Leave it out, or add --source synthetic.")
    if not script and not limit_s and (setup.rig.typist or setup.scores):
        script = [STAND_IN_SAYS]
    return _Talker(setup, voice, script, limit_s).run()


class _Talker:
    def __init__(
        self, setup: TypingSetup, voice: Voice, script: Sequence[str], limit_s: float | None
    ) -> None:
        self._setup = setup
        self._rig = rig = setup.rig
        self._voice = voice
        self._script = deque(script)
        self._is_scripted = bool(script)
        self._end_s = rig.clock.now() + (limit_s or inf)
        self._vocabulary = Vocabulary(rig.user)
        self._decline = Decline(setup.model)
        self._offered_s = -inf
        self._help_calls = self._faults = 0
        self._notice: str | None = None  # for the next session to show
        self._talked = Talked()

    def run(self) -> Talked:
        rig, talked = self._rig, self._talked
        last = next(rig.user.sessions("talk", rig.simulated), None)
        talked.text = _retyped(last.last_text(), self._setup.protocol.symbols) if last else ""
        continues = last.path.name if last and talked.text else None
        try:
            while (ending := self._session(continues)) != "over":
                continues = talked.sessions[-1].name
                if ending == "decline" and not self._recalibrate():
                    break
        except Exception:
            if talked.sessions:  # the typist has just lost their only way to call anyone
                self._voice.alert()
            raise
        return talked

    def _session(self, continues: str | None) -> _Ending:
        talked, said_before = self._talked, len(self._talked.messages)
        with self._setup.open("talk", talked.text, self._learnt_texts(), continues=continues) as typing:
            talked.sessions.append(typing.run.writer.folder)
            typing.run.warnings["notice"], self._notice = self._notice, None
            try:
                ending = self._type(typing)
            except Stopped:
                ending = "over"  # Escape is the usual way to end
            except Exception as error:
                self._survive(error, typing.run)
                return "fault"
            messages = len(talked.messages) - said_before
            typing.run.conclude("finished", {"messages": messages} | typing.summary(typing.characters))
        return ending

    def _learnt_texts(self) -> list[str]:
        try:
            return self._vocabulary.texts(self._rig.simulated)
        except OSError as error:
            self._notice = f"Going on without the learnt words, which cannot be read ({error.strerror})."
            return []

    def _type(self, typing: Typing) -> _Ending:
        typing.begin()
        while not self._is_over():
            if self._accepts_recalibration(typing, self._step(typing)):
                return "decline"
        return "over"

    def _survive(self, error: Exception, run: Run) -> None:
        """The typist cannot restart the program, so a new session takes over, with a new decoder."""
        run.note("fault", "".join(traceback.format_exception(error)))
        self._faults += 1
        if self._faults >= MAX_FAULTS:
            raise error
        self._notice = f"Typing began again after a fault ({type(error).__name__}). The text is kept."

    def _is_over(self) -> bool:
        return self._rig.clock.now() >= self._end_s or (self._is_scripted and not self._script)

    def _step(self, typing: Typing) -> Selection | None:
        if self._script:
            typing.wish_for(self._script[0] + " ", SPEAK)
        typing.run.warnings["voice"] = self._voice.problem()
        selection = typing.inquire(self._scene(typing))
        if selection:  # only now, so that a fault while deciding cannot lose a message unspoken
            self._talked.text, self._faults = selection.text_after, 0
        if selection and selection.command == SPEAK:
            self._speak(typing, selection)
        elif selection and selection.command == HELP:
            self._call_for_help(typing)
        elif selection:
            typing.show_result(selection, self._scene(typing))
        return selection

    def _call_for_help(self, typing: Typing) -> None:
        self._voice.alert()
        self._help_calls += 1
        self._rig.monitor.update(help_calls=self._help_calls)
        typing.run.tell("Calling for help.", 3.0, self._scene(typing))

    def _speak(self, typing: Typing, selection: Selection) -> None:
        message = _written(typing, selection.text_before.strip())
        self._voice.say(message)
        self._talked.messages.append(message)
        self._rig.monitor.update(messages=self._talked.messages[-20:])
        if self._script:
            self._script.popleft()
        try:
            transcribe(self._rig.user, message, self._rig.simulated)
            self._vocabulary.add(selection.text_before, self._rig.simulated)
        except OSError as error:
            typing.run.warnings["transcript"] = f"A message could not be added to the transcript ({error})."
        typing.run.tell(message, max(2.0, typing.speller.protocol.pace.feedback_s))

    def _scene(self, typing: Typing) -> Scene:
        return Scene("blank", text=_written(typing, typing.speller.text), hint=typing.speller.prompt)

    def _accepts_recalibration(self, typing: Typing, selection: Selection | None) -> bool:
        """Silence accepts, since the typist may have no way to say yes."""
        now_s = self._rig.clock.now()
        reason = self._decline.follow(selection, typing.speller.strength, typing.bad_channels, now_s)
        is_possible = self._rig.source and not typing.speller.resting and not self._is_over()
        if not (reason and is_possible) or now_s - self._offered_s < OFFER_EVERY_S:
            return False
        self._offered_s, self._decline = now_s, Decline(self._setup.model)
        typing.run.note("recalibration offered", reason)
        if typing.run.tell(f"{reason} {OFFER}", OFFER_S, self._scene(typing)):
            return False
        typing.run.hold(self._scene(typing))  # a pause asked for meanwhile would end with this session
        return True

    def _recalibrate(self) -> bool:
        """Whether to go on typing. A calibration that fails leaves the old model in place."""
        rig = self._rig
        try:
            calibrated = calibrate(rig, rig.preferences.calibration_protocol("quick"), check_first=False)
        except Exception as error:
            self._notice = f"The recalibration failed ({error}). {OLD_MODEL}"
            return True
        self._talked.sessions.append(calibrated.session)
        if calibrated.model and calibrated.model.usable:
            self._setup = replace(self._setup, model=calibrated.model)
        else:
            self._notice = f"The recalibration found no clear response. {OLD_MODEL}"
        self._offered_s, self._decline = rig.clock.now(), Decline(self._setup.model)
        return not calibrated.stopped


def _written(typing: Typing, text: str) -> str:
    personal = typing.decoder.personal
    return capitalise(text, personal.names if personal else ())


def _retyped(text: str, symbols: str) -> str:
    """`text` as it was, unless the alphabet has changed since."""
    return text if set(text) <= set(symbols) else typable(text, symbols)
