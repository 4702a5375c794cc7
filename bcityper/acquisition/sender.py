"""Sends simulated or recorded EEG through a real LSL outlet, on either clock."""

import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, Protocol

import numpy as np

from bcityper.acquisition.description import MAKER, PRIVATE_PREFIX, Description
from bcityper.acquisition.discovery import CONNECT_S, examine, pick
from bcityper.acquisition.inlet import LslSource
from bcityper.acquisition.lsl import load_lsl
from bcityper.acquisition.source import Chunk
from bcityper.clock import AcceleratedClock, Clock
from bcityper.errors import BcityperError

TICK_S = 0.01
LOCKSTEP_S = 0.5  # a long wait is taken in such steps
PATIENCE_S = 60.0


class Feed(Protocol):
    kind: str  # the headset profile that recognises it
    rate_hz: float  # as declared

    def labels(self, now_s: float) -> tuple[str, ...] | None:
        """Of the columns, "" where there is none. None while the stream is down."""

    def due(self, now_s: float) -> Chunk | None:
        """What is to have been sent by now, and was not yet. `arrived_s` is when the last of it is due."""


class Sender:
    """The outlet is open from the beginning, and samples flow from `start()`.

    Without a name it is private: other runs of bcityper leave it alone.
    """

    def __init__(self, clock: Clock, feed: Feed, name: str | None) -> None:
        self.name = name or PRIVATE_PREFIX + uuid.uuid4().hex[:12]
        self.sent_samples = 0
        self._clock = clock
        self._feed = feed
        self._outlet: Any = None
        self._labels: tuple[str, ...] | None = None
        self._receiver: LslSource | None = None
        self._followed_s = self._delivered_s = clock.now()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="EEG outlet", daemon=True)
        self._open_or_close(clock.now())

    def start(self) -> None:
        if isinstance(self._clock, AcceleratedClock):
            self._followed_s = self._clock.now()
            self._clock.followers.append(self._follow)
        else:
            self._thread.start()

    def has_listener(self) -> bool:
        outlet = self._outlet
        return bool(outlet and outlet.have_consumers())

    @contextmanager
    def connected(self, sink: Callable[[Chunk], None]) -> Iterator[LslSource]:
        """A source that receives this very outlet. An accelerated clock then waits for it."""
        if self._outlet is None:
            raise BcityperError("The synthetic headset is off from the start. Give a time, like relaunch@10.")
        infos = load_lsl().resolve_byprop("uid", self._outlet.get_info().uid(), timeout=CONNECT_S)
        streams = [examine(info, own=True) for info in infos]
        if not (found := pick(streams, self.name)):
            raise BcityperError(
                "LSL cannot reach a stream on this same computer.\n"
                "Let Python through the firewall, or close some of the other LSL programs."
            )
        with closing(LslSource(found, self._clock, sink)) as source:
            self._outlet.wait_for_consumers(PATIENCE_S)
            if isinstance(self._clock, AcceleratedClock):
                source.arrival_time = lambda: self._delivered_s
                self._receiver, self.sent_samples = source, 0
            try:
                yield source
            finally:
                self._receiver = None

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        if isinstance(self._clock, AcceleratedClock) and self._follow in self._clock.followers:
            self._clock.followers.remove(self._follow)
        self._outlet = None

    def _run(self) -> None:
        while not self._closing.wait(TICK_S):
            self._send(self._clock.now())

    def _follow(self, now_s: float) -> None:
        for step_s in [*np.arange(self._followed_s + LOCKSTEP_S, now_s, LOCKSTEP_S).tolist(), now_s]:
            self._send(step_s)
            if self._receiver and not self._receiver.wait_for(self.sent_samples, PATIENCE_S):
                raise BcityperError("Simulated EEG stopped coming through LSL. Start again.")
        self._followed_s = now_s

    def _send(self, now_s: float) -> None:
        self._open_or_close(now_s)
        chunk = self._feed.due(now_s)
        if chunk and self._outlet:
            self._delivered_s = chunk.arrived_s
            self._outlet.push_chunk(chunk.samples, chunk.stamps_s.tolist())
            self.sent_samples += len(chunk.samples)

    def _open_or_close(self, now_s: float) -> None:
        labels = self._feed.labels(now_s)
        if labels == self._labels:
            return
        self._labels, self._outlet = labels, None
        if labels:
            self._outlet = self._describe(labels).open_outlet()
            if self._receiver:
                self._outlet.wait_for_consumers(PATIENCE_S)

    def _describe(self, labels: tuple[str, ...]) -> Description:
        return Description(
            self.name,
            "EEG",
            self._feed.rate_hz,
            len(labels),
            labels if any(labels) else (),
            units=("microvolts",) * len(labels),
            types=("EEG",) * len(labels),
            manufacturer=f"{MAKER} {self._feed.kind}",
            source_id=uuid.uuid4().hex,  # new at each launch, as from the DSI bridge
        )
