"""The window's twin: the same timing on any clock, with no screen."""

from collections.abc import Callable
from math import inf

from bcityper.clock import Clock
from bcityper.presenter.scene import LEAD_S, Key, Scene, Shown


class HeadlessPresenter:
    def __init__(self, clock: Clock, draw: Callable[[Scene], None] = lambda scene: None) -> None:
        self._clock = clock
        self._draw = draw
        self._due_s = -inf

    def show(
        self,
        scene: Scene,
        duration_s: float,
        on_flip: Callable[[float], None] | None = None,
        *,
        hold: bool = True,
    ) -> Shown:
        self._clock.wait_until(self._due_s)
        onset_s = self._clock.now()
        if on_flip:
            on_flip(onset_s)
        self._draw(scene)
        self._due_s = onset_s + duration_s
        if hold:
            self._clock.wait_until(self._due_s - LEAD_S)
        return Shown(onset_s)

    def keys(self) -> list[Key]:
        return []

    def close(self) -> None:
        """There is nothing to release."""
