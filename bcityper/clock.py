"""The time that flashes and samples share. The real one is `acquisition.lsl.LslClock`."""

from collections.abc import Callable
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds, from an arbitrary start."""

    def wait_until(self, time_s: float) -> None:
        """Return once `now()` has reached `time_s`."""


class AcceleratedClock:
    """Jumps to whatever time is waited for, once its followers have caught up.

    A simulated headset follows it in lockstep, so a run goes as fast as the processor allows,
    and a busy machine changes nothing but the wall time.
    """

    def __init__(self, start_s: float = 1000.0) -> None:
        self._now_s = start_s
        self.followers: list[Callable[[float], None]] = []

    def now(self) -> float:
        return self._now_s

    def wait_until(self, time_s: float) -> None:
        if time_s > self._now_s:
            self._now_s = time_s
            for follow in self.followers:
                follow(time_s)
