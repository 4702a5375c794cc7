"""The files through which a session's process and the console talk, so that neither needs the other alive.

The process holds a lock, which the system frees however it dies, and rewrites one status file.
The console asks for things by making empty files, which even a full disk usually allows.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, get_args

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import ValidationError

from bcityper.console.status import Ending, Status
from bcityper.errors import BcityperError
from bcityper.files import private_folder, write_private
from bcityper.presenter.scene import Key

Wish = Literal["pause", "resume", "stop", "abandon"]

TICK_S = 0.1
HEARTBEAT_S = 2.0
PROBE_S = 0.03  # a second console holds the lock for less than this
BUSY = "A session is already running. Stop it before you start another."
DIED = Ending(
    went_well=False,
    headline="The session ended unexpectedly.",
    details=["All that was recorded until then is kept. You can start again."],
    unexpected=True,
)
ABANDONED = Ending(
    went_well=False,
    headline="The session was ended at once.",
    details=["All but its last second is kept."],
)


class Link:
    _probing = threading.Lock()  # or one request could take another's probe for a session

    def __init__(self, data_dir: Path) -> None:
        self.folder = data_dir / "console"
        self._exchange = self.folder / "session"
        self._status_path = self._exchange / "status.json"

    def lock(self, name: str, timeout_s: float) -> BaseFileLock:
        path = private_folder(self.folder) / f"{name}.lock"
        return FileLock(path, timeout=timeout_s, mode=0o600, poll_interval=0.01)

    def status(self) -> Status | None:
        """Of the running session, or else of the last one. What a dead process left is tidied away."""
        try:
            with self._probing, self.lock("session", PROBE_S):
                status = self._read()
                if status and not status.ending:
                    status = status.ended(DIED)
                    self.conclude(status)
                return status
        except Timeout:
            # Twice, as Windows refuses a file for the instant in which it is replaced.
            return self._read() or self._read() or Status()

    def running(self) -> Status | None:
        status = self.status()
        return status if status and not status.ending else None

    def ask(self, wish: Wish) -> None:
        self._mark(wish)

    def answer(self, alarm: int) -> None:
        self._mark(f"answered-{alarm}")

    def needs_help(self, status: Status) -> bool:
        """Whether the last alarm is unanswered. It outlasts the session, but not into another day."""
        is_answered = (self._exchange / f"answered-{status.alarms}").exists()
        return status.alarms > 0 and status.is_recent and not is_answered

    def take_wishes(self) -> Iterator[Wish]:
        for wish in get_args(Wish):
            with suppress(OSError):  # usually because it was not asked for
                (self._exchange / wish).unlink()
                yield wish

    def write(self, status: Status) -> bool:
        """Whether the disk took it. A sync would make Stop and a call for help wait for a busy disk."""
        try:
            write_private(self._status_path, status.model_dump_json().encode(), sync=False)
        except OSError:
            return False
        return True

    def conclude(self, ended: Status) -> None:
        """Leave nothing that was typed, even on a full disk, or in a write that was cut short."""
        self._remove(".*")
        if not self.write(ended):
            self._remove(self._status_path.name)

    def clear(self) -> None:
        self._remove("*")

    def _remove(self, pattern: str) -> None:
        for path in self._exchange.glob(pattern):
            with suppress(OSError):
                path.unlink()

    def _mark(self, name: str) -> None:
        (private_folder(self._exchange) / name).touch(mode=0o600)

    def _read(self) -> Status | None:
        try:
            return Status.model_validate_json(self._status_path.read_bytes())
        except OSError, ValidationError:
            return None


class Reporter:
    """A session's Monitor. The flashing thread only stores and takes values; a side thread has the disk."""

    def __init__(self, link: Link, **facts: Any) -> None:
        self.ending = DIED
        self._link = link
        self._facts = facts
        self._keys: deque[Key] = deque()
        self._is_over = threading.Event()

    def update(self, **facts: Any) -> None:
        self._facts.update(facts)

    def keys(self) -> list[Key]:
        return [self._keys.popleft() for _ in range(len(self._keys))]

    def notice(self, message: str) -> None:
        self.update(notices=[*self.status().notices, message])

    def status(self) -> Status:
        return Status(**self._facts.copy(), updated_s=time.time())

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Be the one running session. Set `ending` before leaving."""
        try:
            held = self._link.lock("session", timeout_s=2.0).acquire()
        except Timeout as error:
            raise BcityperError(BUSY) from error
        with held:
            self._link.clear()
            thread = threading.Thread(target=self._exchange, name="console link", daemon=True)
            thread.start()
            try:
                yield
            finally:
                self._is_over.set()
                thread.join()
                self._link.conclude(self.status().ended(self.ending))

    def _exchange(self) -> None:
        written, written_s = None, 0.0
        while not self._is_over.is_set():
            for wish in self._link.take_wishes():
                self._grant(wish)
            facts = self._facts.copy()
            is_due = facts != written or time.monotonic() - written_s > HEARTBEAT_S
            if is_due and self._link.write(self.status()):
                written, written_s = facts, time.monotonic()
            self._is_over.wait(TICK_S)

    def _grant(self, wish: Wish) -> None:
        if wish == "abandon":  # the flashing thread is stuck, or it would have heeded "stop"
            self._link.conclude(self.status().ended(ABANDONED))
            os._exit(1)
        elif wish == "stop":
            self.update(stop_asked_s=time.time())
            self._keys.append("escape")
        elif self.status().paused != (wish == "pause"):  # the key toggles, and a double click must not
            self.update(paused=wish == "pause")
            self._keys.append("pause")
