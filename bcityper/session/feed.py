"""Passes the chunks of a source, which outlives sessions, to the session that is running."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bcityper.acquisition.source import Chunk

KEPT_S = 60.0


class Feed:
    """What comes between two sessions goes to the second, whose filter and clock fit then start settled."""

    def __init__(self) -> None:
        self._listener: Callable[[Chunk], None] | None = None
        self._unheard: deque[Chunk] = deque()
        self._lock = threading.Lock()

    def __call__(self, chunk: Chunk) -> None:
        with self._lock:
            if self._listener:
                self._listener(chunk)
                return
            self._unheard.append(chunk)
            while chunk.arrived_s - self._unheard[0].arrived_s > KEPT_S:
                self._unheard.popleft()

    @contextmanager
    def listening(self, listener: Callable[[Chunk], None]) -> Iterator[None]:
        with self._lock:
            while self._unheard:
                listener(self._unheard.popleft())
            self._listener = listener
        try:
            yield
        finally:
            with self._lock:
                self._listener = None
