"""Scenes in a real window, timed by counting frames, or by the clock where that is unsound."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from bcityper.clock import Clock
from bcityper.presenter.appearance import Appearance
from bcityper.presenter.painter import Painter
from bcityper.presenter.refresh import Refresh, ScreenSetup
from bcityper.presenter.scene import LEAD_S, Key, Scene, Shown
from bcityper.presenter.screen import PsychopyScreen, Screen

NOMINAL_FRAME_S = 1 / 60  # the unit of lateness on a screen with no steady rate
OVERSLEEP_S = 0.002
KEY_POLL_S = 0.01
TIME_TO_MEASURE_S = 0.3
OPENING_MEASUREMENTS = 3  # at most; a window's first frames are often uneven


class WindowPresenter:
    """Open and use it on the main thread, which is the only one that macOS lets draw."""

    def __init__(
        self, clock: Clock, appearance: Appearance, simulated: bool, screen: Screen | None = None
    ) -> None:
        self._clock = clock
        self._appearance = appearance
        self._screen = screen or PsychopyScreen(appearance)
        try:
            self._painter = Painter(appearance, self._screen.size_px, simulated)
        except Exception:
            self._screen.close()
            raise
        self._scene = Scene("blank")
        self._due_s = -inf
        self._lag_s = 0.0
        self._keys: list[Key] = []
        self.refresh = Refresh(clock, self._flip_again)
        for _ in range(OPENING_MEASUREMENTS):
            if not self.refresh.period_s:
                self.refresh.measure()

    @property
    def setup(self) -> ScreenSetup:
        width, height = self._screen.monitor_px
        return ScreenSetup(
            screen=self._appearance.screen,
            width_px=width,
            height_px=height,
            fullscreen=self._appearance.fullscreen,
            rate_hz=1 / self.refresh.period_s if self.refresh.period_s else None,
        )

    def show(
        self,
        scene: Scene,
        duration_s: float,
        on_flip: Callable[[float], None] | None = None,
        *,
        hold: bool = True,
    ) -> Shown:
        sprites = self._painter.paint(scene)
        if scene.kind == self._scene.kind == "flash" and scene.centre == self._scene.centre:
            self._clear_centre()  # with no gap, a repeated stimulus would have no onset to see
        self.refresh.flip_until(self._due_s - self._frame_s, self._escaped)
        self._screen.draw(sprites)
        self._wait_until(self._due_s - 0.9 * self._frame_s)  # early in the last frame; the flip waits it out
        if self._escaped() and scene.kind == "flash":
            scene = replace(scene, kind="blank")
            self._screen.draw(self._painter.paint(scene))
        self._scene = scene
        asked_s = self._clock.now()
        shown = self._schedule(asked_s, self._flip(on_flip), duration_s)
        if hold:
            self._hold_until(self._due_s - LEAD_S)
        return shown

    def keys(self) -> list[Key]:
        self._escaped()
        pressed, self._keys = self._keys, []
        return pressed

    def close(self) -> None:
        self._screen.close()

    @property
    def _frame_s(self) -> float:
        """How long a flip may wait for the screen: not at all, as far as is known, when the clock paces."""
        return self.refresh.period_s or 0.0

    def _schedule(self, asked_s: float, onset_s: float, duration_s: float) -> Shown:
        """Set when the scene whose flip took from `asked_s` to `onset_s` is over, and say how late it was."""
        late_s = max(0.0, onset_s - self._due_s) if self._due_s > -inf else 0.0
        if self._frame_s:
            self._due_s = onset_s + max(1, round(duration_s / self._frame_s)) * self._frame_s
            return Shown(onset_s, round(late_s / self._frame_s))
        dropped = max(0, int((late_s - self._lag_s) / NOMINAL_FRAME_S))
        # The next flip will take a moment too. Asking that much sooner stops the moments from adding up.
        self._lag_s = min(late_s, onset_s - asked_s + OVERSLEEP_S, NOMINAL_FRAME_S)
        self._due_s = onset_s + duration_s - self._lag_s
        return Shown(onset_s, dropped)

    def _hold_until(self, time_s: float) -> None:
        if (
            not self._frame_s
            and self._scene.kind != "flash"
            and time_s > self._clock.now() + TIME_TO_MEASURE_S
        ):
            self.refresh.measure(time_s)  # a busy moment or a changed screen need not end counting for good
        self.refresh.flip_until(time_s - self._frame_s / 2, self._escaped)
        self._wait_until(time_s)
        if self._escaped() and self._scene.kind == "flash":
            self._clear_centre()

    def _wait_until(self, time_s: float) -> None:
        while not self._escaped() and (now_s := self._clock.now()) < time_s:
            self._clock.wait_until(min(time_s, now_s + KEY_POLL_S))

    def _escaped(self) -> bool:
        """Whether an Escape is waiting to be read. It ends the present scene's time."""
        self._keys += self._screen.keys()
        if "escape" in self._keys:
            self._due_s = -inf
        return "escape" in self._keys

    def _clear_centre(self) -> None:
        self._scene = replace(self._scene, kind="blank")
        self._flip_again()

    def _flip_again(self) -> float:
        self._screen.draw(self._painter.paint(self._scene))
        return self._flip()

    def _flip(self, on_flip: Callable[[float], None] | None = None) -> float:
        stamps_s = []

        def stamp() -> None:
            stamps_s.append(self._clock.now())
            if on_flip:
                on_flip(stamps_s[0])

        self._screen.flip(stamp)
        return stamps_s[0]
