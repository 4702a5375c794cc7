"""Receives a headset's stream in a thread, and gets it back when it is lost."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from bcityper.acquisition.discovery import CONNECT_S, Found
from bcityper.acquisition.lsl import LslClock, load_lsl
from bcityper.acquisition.reconnection import find_again
from bcityper.acquisition.source import Chunk
from bcityper.clock import Clock
from bcityper.errors import BcityperError

SILENCE_S = 0.6  # leaves the session time to pause within a second
SEARCH_AFTER_S = 2.0  # a bridge that hangs, or a pulled cable, closes no connection
POLL_S = 0.05
BUFFER_SAMPLES = 18_000  # a minute of a DSI-24


class LslSource:
    """A Source. `sink` gets every chunk, in the receiving thread, and must not block.

    `read` is for those who only watch. If they fall behind, the oldest chunks make way; the sink has had
    them all the same.
    """

    def __init__(
        self, found: Found, clock: Clock, sink: Callable[[Chunk], None] = lambda chunk: None
    ) -> None:
        self.layout = found.layout
        self.arrival_time: Callable[[], float] = clock.now  # a sender in lockstep knows better
        self._found = found
        self._clock = clock
        self._wall_clock = LslClock()
        self._sink = sink
        self._unread: deque[Chunk] = deque()
        self._unread_samples = 0
        self._received_samples = 0
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._failure: Exception | None = None
        self._inlet: Any = None
        try:
            self._connect(found.info, list(range(len(found.layout.labels))))
        except RuntimeError as error:
            raise BcityperError(
                f"The stream '{self.layout.stream}' was found, but does not send.\n"
                "Restart its program, and let LSL through the firewall (TCP and UDP ports 16571-16604)."
            ) from error
        self._heard_s = clock.now()
        self._thread = threading.Thread(target=self._run, name="EEG inlet", daemon=True)
        self._thread.start()

    def read(self) -> list[Chunk]:
        with self._changed:
            chunks = list(self._unread)
            self._unread.clear()
            self._unread_samples = 0
        return chunks

    def problem(self) -> str | None:
        if self._failure:
            return f"Receiving EEG failed ({self._failure}). Start bcityper again."
        if self._clock.now() - self._heard_s < SILENCE_S:
            return None
        if self._inlet is None:
            return "The headset's program has gone. Start it again, with the same name and channels."
        return "No EEG is arriving. Check that the headset is on, charged and in range."

    def wait_for(self, samples: int, timeout_s: float) -> bool:
        """Wait until so many samples have been passed on in all, or no more will be. False on a timeout."""
        with self._changed:
            return self._changed.wait_for(
                lambda: self._received_samples >= samples or self._closing.is_set(), timeout_s
            )

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _connect(self, info: Any, columns: list[int]) -> None:
        # LSL's own recovery is off: it cannot follow a new source_id, and it hides a loss.
        inlet = load_lsl().StreamInlet(info, recover=False, as_numpy=True)
        inlet.time_correction(CONNECT_S)  # the first estimate takes a while, and later ones no time
        inlet.open_stream(CONNECT_S)
        self._inlet, self._columns, self._uid = inlet, columns, info.uid()
        self._heard_wall_s = self._searched_wall_s = self._wall_clock.now()

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                if not self._receive() and self._search_is_due():
                    self._search()
        except Exception as error:  # nobody else would see it
            self._failure = error
        finally:
            self._inlet = None
            self._closing.set()
            with self._changed:
                self._changed.notify_all()

    def _receive(self) -> bool:
        if self._inlet is None:
            self._closing.wait(POLL_S)
            return False
        try:
            correction_s = self._inlet.time_correction(CONNECT_S)
            samples, stamps_s = self._inlet.pull_chunk(POLL_S, min_samples=1)
            arrived_s = self.arrival_time()
        except RuntimeError:  # pylsl's LostError and TimeoutError
            self._inlet = None
            return False
        if len(stamps_s):
            # Copies, since pylsl's arrays are views of much larger ones.
            samples = np.ascontiguousarray(samples[:, self._columns], dtype=np.float32)
            self._pass_on(Chunk(samples, stamps_s.copy(), correction_s, arrived_s))
        return len(stamps_s) > 0

    def _pass_on(self, chunk: Chunk) -> None:
        self._heard_s, self._heard_wall_s = chunk.arrived_s, self._wall_clock.now()
        self._sink(chunk)
        with self._changed:
            self._unread.append(chunk)
            self._unread_samples += len(chunk.samples)
            while self._unread_samples > BUFFER_SAMPLES:
                self._unread_samples -= len(self._unread.popleft().samples)
            self._received_samples += len(chunk.samples)
            self._changed.notify_all()

    def _search_is_due(self) -> bool:
        if self._inlet is None:
            return not self._closing.is_set()
        quiet_s = self._wall_clock.now() - max(self._heard_wall_s, self._searched_wall_s)
        return quiet_s > SEARCH_AFTER_S and self.problem() is not None

    def _search(self) -> None:
        with suppress(RuntimeError):  # it went away again, so the search goes on
            if again := find_again(self._found, self._uid, self._heard_wall_s):
                stream, columns = again
                if self._inlet is None or stream.info.uid() != self._uid:
                    self._connect(stream.info, columns)
        self._searched_wall_s = self._wall_clock.now()
