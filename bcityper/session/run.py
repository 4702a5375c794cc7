"""A session in progress: it records, heeds keys, holds through pauses and shows what is wrong."""

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from math import inf
from typing import Any

import numpy as np

from bcityper.acquisition.lsl import LslClock
from bcityper.acquisition.source import Chunk
from bcityper.clock import AcceleratedClock
from bcityper.presenter.appearance import PHOTOSENSITIVITY_NOTICE
from bcityper.presenter.scene import Key, Scene, Shown
from bcityper.session.flash_stream import Answer, FlashStream
from bcityper.session.format import Ended, Header, Noted, Outcome, Task
from bcityper.session.live_evidence import LiveEvidence
from bcityper.session.rig import Rig
from bcityper.session.writer import SessionWriter
from bcityper.settings import Settings

TICK_S = 0.2
READY_S = 2.0  # for the typist, the sample clock and the filter, after a break
INSTRUCTION_S, REMINDER_S = 4.0, 0.9
PAUSED = "Paused. Press P to go on, or Escape to stop."
BEHIND = "This computer is falling behind the EEG. Close other programs."
ADRIFT = "The EEG has too many gaps or wrong times. Bring the headset nearer, or restart its program."


class Stopped(Exception):
    """Escape was pressed."""


class Run:
    """It is the controller's presenter, so that every scene carries the warnings and looks for Escape."""

    def __init__(
        self, rig: Rig, task: Task, protocol: Settings, display_offset_s: float, **header: Any
    ) -> None:
        self.rig = rig
        self.header = Header(
            program=f"bcityper {version('bcityper')}",
            task=task,
            user=rig.user.name,
            started=datetime.now(UTC),
            simulated=rig.simulated,
            layout=rig.source.layout if rig.source else None,
            screen=rig.screen,
            display_offset_s=display_offset_s,
            protocol=protocol.model_dump(mode="json"),
            **header,
        )
        self.warnings: dict[str, str | None] = {}  # by topic; each stays until it is set to None
        self.held_s = 0.0  # spent in pauses and waiting for the headset
        self.late_flashes = 0
        self._is_first = next(rig.user.sessions(None, rig.simulated), None) is None
        self._is_paused = self._key_was_pressed = False
        self._scene = Scene("blank")
        self._live: LiveEvidence | None = None
        self._ending: tuple[Outcome, dict[str, Any]] | None = None
        self.writer = SessionWriter(rig.user.new_session_folder(task), self.header)
        rig.monitor.update(session=str(self.writer.folder), task=task, simulated=rig.simulated)

    @contextmanager
    def receiving(self, stream: FlashStream, on_answer: Callable[[Answer], None]) -> Iterator[LiveEvidence]:
        """Meanwhile each chunk of EEG goes to the disk and to `stream`."""
        live = self._live = LiveEvidence(stream, self.rig.clock, self._wait_for_eeg, on_answer)

        def receive(chunk: Chunk) -> None:
            self.writer.add_chunk(chunk)
            live.receive(chunk)

        try:
            with self.rig.feed.listening(receive):
                yield live
        finally:
            live.close()

    def begin(self, instruction: str, scene: Scene | None = None) -> None:
        if isinstance(self.rig.clock, LslClock):
            gc.freeze()  # a collection that went through all the libraries' objects would cost a frame
        if self._is_first:
            self.tell(PHOTOSENSITIVITY_NOTICE, 4.0 if self.rig.simulated else 20.0)
        self.tell(instruction, INSTRUCTION_S if self._is_first else REMINDER_S, scene)

    def show(
        self,
        scene: Scene,
        duration_s: float,
        on_flip: Callable[[float], None] | None = None,
        *,
        hold: bool = True,
    ) -> Shown:
        self._scene, warning = scene, self._warning()
        shown = self.rig.presenter.show(replace(scene, warning=warning), duration_s, on_flip, hold=hold)
        if scene.kind == "flash" and shown.dropped_frames:
            self.late_flashes += 1
            self.note("late flash", f"{shown.dropped_frames} frames")
        elif scene.kind != "flash":
            message = scene.centre if scene.kind == "message" else ""
            self.rig.monitor.update(
                phrase=scene.phrase,
                text=scene.text,
                progress=scene.progress,
                message=message,
                warning=warning,
            )
        for key in self.rig.presenter.keys() + self.rig.monitor.keys():
            self._heed(key)
        return shown

    @property
    def switched(self) -> bool:
        """Whether a typist who has a switch has pressed it since `take_switch`."""
        return self._key_was_pressed and self.rig.preferences.switch

    def take_switch(self) -> bool:
        switched, self._key_was_pressed = self.switched, False
        return switched

    def interrupted(self) -> bool:
        return self._reason_to_hold() is not None

    def hold(self, scene: Scene) -> None:
        """Wait out a pause or the loss of the headset, saying which it is."""
        start_s, reason, ready_s = self.rig.clock.now(), None, -inf
        pressed_before = self._key_was_pressed
        while (present := self._reason_to_hold()) or self.rig.clock.now() < ready_s:
            if present != reason:
                self.note("paused" if present else "resumed", present or "")
            reason, ready_s = present, self.rig.clock.now() + READY_S if present else ready_s
            self.show(replace(scene, kind="message", centre=present or "Get ready."), TICK_S)
        self._key_was_pressed = pressed_before  # a carer who tries keys to go on must not undo a selection
        self.held_s += self.rig.clock.now() - start_s

    def tell(self, message: str, duration_s: float, scene: Scene | None = None) -> bool:
        """Show a message for a while, and say whether a key cut it short."""
        end_s, self._key_was_pressed = self.rig.clock.now() + duration_s, False
        while self.rig.clock.now() < end_s and not self._key_was_pressed:
            self.show(replace(scene or Scene("message"), kind="message", centre=message), TICK_S)
        was_cut_short, self._key_was_pressed = self._key_was_pressed, False
        return was_cut_short

    def rest(self, duration_s: float, scene: Scene) -> None:
        start_s = self.rig.clock.now()
        self.tell("Rest your eyes.", duration_s - READY_S, scene)
        self.tell("Get ready.", min(duration_s, READY_S), scene)
        self.held_s += self.rig.clock.now() - start_s

    def work[T](self, message: str, job: Callable[[], T]) -> T:
        """Do something slow while the window stays alive. Escape waits, so that no result is lost."""
        scene = Scene("message", message)
        self.rig.monitor.update(message=message)
        self.rig.presenter.show(scene, TICK_S)
        if isinstance(self.rig.clock, AcceleratedClock):  # whose time would race ahead
            return job()
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(job)
            while not result.done():
                self.rig.presenter.show(scene, TICK_S)
            return result.result()

    def note(self, what: str, detail: str = "") -> None:
        self.writer.add_event(Noted(at_s=self.rig.clock.now(), what=what, detail=detail))

    def conclude(self, outcome: Outcome, summary: dict[str, Any]) -> None:
        """Without this call, the session is stored as incomplete."""
        timing: dict[str, Any] = {"late_flashes": self.late_flashes}
        if self._live and self._live.delays_s and isinstance(self.rig.clock, LslClock):
            timing["evidence_delay_p99_ms"] = round(1000 * float(np.percentile(self._live.delays_s, 99)), 2)
        self._ending = outcome, summary | timing

    def close(self) -> None:
        if self._ending:
            outcome, summary = self._ending
            self.writer.add_event(Ended(outcome=outcome, eeg_bytes=self.writer.eeg_bytes, summary=summary))
        self.writer.close()
        if self.writer.problem:
            self.rig.say(f"Warning: {self.writer.problem} {self.writer.folder} is incomplete.")
        if isinstance(self.rig.clock, LslClock):
            gc.unfreeze()
            gc.collect()  # or the next session would freeze the last one's garbage

    def _heed(self, key: Key) -> None:
        if key == "escape":
            self.rig.presenter.show(Scene("blank"), 0.0)
            raise Stopped
        if key == "pause" or (key == "space" and not self.rig.preferences.switch):
            self._is_paused = not self._is_paused
            self.rig.monitor.update(paused=self._is_paused)
        else:
            self._key_was_pressed = True

    def _source_problem(self) -> str | None:
        return self.rig.source.problem() if self.rig.source else None

    def _reason_to_hold(self) -> str | None:
        return PAUSED if self._is_paused else self._source_problem()

    def _warning(self) -> str:
        behind = BEHIND if self._live and self._live.is_behind else None
        adrift = ADRIFT if self._live and self._live.is_adrift else None
        warnings = (self._source_problem() or adrift, self.writer.problem, behind, *self.warnings.values())
        return "  ".join(warning for warning in warnings if warning)

    def _wait_for_eeg(self) -> None:
        if problem := self._source_problem():
            self.show(replace(self._scene, kind="message", centre=problem), TICK_S)
        else:
            self.rig.clock.wait_until(self.rig.clock.now() + 0.03)
