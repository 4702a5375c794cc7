"""Evidence from a live stream, worked out in a thread as soon as each flash's last sample arrives."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bcityper.acquisition.source import Chunk
from bcityper.clock import Clock
from bcityper.session.controller import Flash
from bcityper.session.flash_stream import Answer, FlashStream

PATIENCE_S = 4.0  # for the EEG of an inquiry's last flash
BEHIND_S = 1.0
ADRIFT_FLASHES = 40  # in a row without a place in the EEG; one dropout costs far fewer


class LiveEvidence:
    """`wait` lets a little time pass. `on_answer` hears of each answer as the controller takes it."""

    def __init__(
        self, stream: FlashStream, clock: Clock, wait: Callable[[], None], on_answer: Callable[[Answer], None]
    ) -> None:
        self.delays_s: deque[float] = deque(maxlen=10_000)  # from a window's last chunk to its ratio
        self._stream = stream
        self._clock = clock
        self._wait = wait
        self._on_answer = on_answer
        self._chunks: deque[Chunk] = deque()
        self._lock = threading.Lock()
        self._arrival = threading.Event()
        self._unplaced = 0
        self._closing = False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._keep_decoding, name="decoder", daemon=True)
        self._thread.start()

    @property
    def is_behind(self) -> bool:
        return bool(self.delays_s) and self.delays_s[-1] > BEHIND_S

    @property
    def is_adrift(self) -> bool:
        return self._unplaced >= ADRIFT_FLASHES

    def receive(self, chunk: Chunk) -> None:
        self._chunks.append(chunk)
        self._arrival.set()

    def expect(self, flash: Flash) -> None:
        self._stream.expect(flash.onset_s)

    def collect(self, everything: bool) -> list[float]:
        deadline_s = self._clock.now() + PATIENCE_S
        while True:
            with self.caught_up():
                if everything and self._clock.now() >= deadline_s:
                    self._stream.abandon()
                if not (everything and self._stream.is_waiting):
                    answers = list(self._stream.answers)
                    self._stream.answers.clear()
                    break
            self._wait()
        for answer in answers:
            self._unplaced = self._unplaced + 1 if answer.sample is None else 0
            self._on_answer(answer)
        return [answer.ratio for answer in answers]

    @contextmanager
    def caught_up(self) -> Iterator[None]:
        """Decode all that has arrived, then keep the thread away from the stream and its consumer."""
        with self._lock:
            if self._failure:
                raise self._failure
            while self._chunks:
                chunk, answered = self._chunks.popleft(), len(self._stream.answers)
                self._stream.add(chunk)
                if len(self._stream.answers) > answered:
                    self.delays_s.append(self._clock.now() - chunk.arrived_s)
            yield

    def close(self) -> None:
        self._closing = True
        self._arrival.set()
        self._thread.join()

    def _keep_decoding(self) -> None:
        try:
            while not self._closing:
                self._arrival.wait()
                self._arrival.clear()
                with self.caught_up():
                    pass
        except Exception as error:  # raised again in the controller's thread
            self._failure = error
