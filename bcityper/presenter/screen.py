"""The PsychoPy window itself: it shows sprites, flips, and hears keys."""

import os
import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from bcityper.errors import BcityperError
from bcityper.presenter.appearance import Appearance
from bcityper.presenter.lettering import Sprite
from bcityper.presenter.scene import Key

WINDOWED_SHARE = 0.8  # of the screen's width and height


class Screen(Protocol):
    size_px: tuple[int, int]  # of the window
    monitor_px: tuple[int, int]

    def draw(self, sprites: Sequence[Sprite]) -> None:
        """Make the next frame ready, out of sight."""

    def flip(self, on_flip: Callable[[], None]) -> None:
        """Show it, at the next refresh if the screen has vertical sync, and call `on_flip` at once."""

    def keys(self) -> list[Key]: ...

    def close(self) -> None: ...


def has_screen() -> bool:
    """Whether there is a desktop to open a window on."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


@cache
def load_psychopy() -> None:
    """It takes a second or more, so a caller with something to wait for may do it ahead of the window."""
    with _failures_in_words(), TemporaryDirectory(prefix="bcityper-") as scratch:
        import pyglet

        pyglet.options["debug_gl"] = False  # or every OpenGL call is followed by a check
        import pyglet.window

        _import_psychopy(scratch)
        from psychopy import logging, visual  # noqa: F401

    logging.console.setLevel(logging.ERROR)


class PsychopyScreen:
    def __init__(self, appearance: Appearance) -> None:
        load_psychopy()
        with _failures_in_words():
            monitor = _monitor(appearance.screen)
            self._window = _open_window(appearance, monitor)
        if sys.platform == "darwin" and int(platform.mac_ver()[0].partition(".")[0]) < 14:
            # Each flip would wait for ever on a display link, which PsychoPy cannot make before macOS 14.
            vars(self._window.backend).pop("refreshEventHandlerMacOS", None)
        width, height = self._window.frameBufferSize
        self.size_px = (int(width), int(height))
        self.monitor_px = (monitor.width, monitor.height)
        self._textures: dict[Sprite, Any] = {}
        self._keys: list[Key] = []
        # PsychoPy's own handlers miss keys that have no name, and let the window be closed under it.
        self._window.winHandle.on_key_press = self._on_key
        self._window.winHandle.on_text = lambda text: None
        self._window.winHandle.on_close = lambda: self._keys.append("escape")

    def draw(self, sprites: Sequence[Sprite]) -> None:
        from pyglet import gl

        self._textures = {sprite: self._textures.get(sprite) or _texture(sprite) for sprite in sprites}
        width, height = self.size_px
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glLoadIdentity()
        gl.glOrtho(0, width, height, 0, -1, 1)  # pixels from the top left, as in Pillow
        gl.glColor4f(1, 1, 1, 1)
        for sprite, texture in self._textures.items():
            texture.blit(sprite.left, sprite.top)
        gl.glFinish()  # so that the flip has nothing left to do

    def flip(self, on_flip: Callable[[], None]) -> None:
        self._window.callOnFlip(on_flip)
        self._window.flip(clearBuffer=False)
        if sys.platform == "linux":  # a typist presses no keys; elsewhere PsychoPy keeps the screen awake
            from pyglet.libs.x11.xlib import XResetScreenSaver

            XResetScreenSaver(self._window.winHandle.display._display)

    def keys(self) -> list[Key]:
        self._window.winHandle.dispatch_events()
        pressed, self._keys = self._keys, []
        return pressed

    def close(self) -> None:
        self._textures = {}
        self._window.close()

    def _on_key(self, symbol: int, modifiers: int) -> None:
        from pyglet.window import key

        meanings: dict[int, Key] = {key.ESCAPE: "escape", key.SPACE: "space", key.P: "pause"}
        # A carer who goes to another window, by Alt+Tab or the like, must not undo a selection.
        system_keys = (key.LALT, key.RALT, key.LOPTION, key.ROPTION, key.LCOMMAND, key.RCOMMAND)
        is_shortcut = modifiers & (key.MOD_ALT | key.MOD_OPTION | key.MOD_COMMAND | key.MOD_WINDOWS)
        if symbol in meanings:
            self._keys.append(meanings[symbol])
        elif not is_shortcut and symbol not in (*system_keys, key.LWINDOWS, key.RWINDOWS):
            self._keys.append("switch")


def _texture(sprite: Sprite) -> Any:
    from pyglet.image import ImageData

    return ImageData(*sprite.image.size, "RGBA", sprite.image.tobytes()).get_texture()


def _monitor(number: int) -> Any:
    import pyglet

    monitors = pyglet.canvas.get_display().get_screens()
    if number > len(monitors):  # PsychoPy would take the first without a word
        raise BcityperError(
            f"There is no screen {number}: this computer has {len(monitors)}. Connect it, or set screen to 1."
        )
    return monitors[number - 1]


def _open_window(appearance: Appearance, monitor: Any) -> Any:
    from psychopy import visual

    share = 1 if appearance.fullscreen else WINDOWED_SHARE
    return visual.Window(
        size=(round(share * monitor.width), round(share * monitor.height)),
        fullscr=appearance.fullscreen,
        allowGUI=not appearance.fullscreen,
        screen=appearance.screen - 1,
        color=appearance.background_colour,
        colorSpace="hex",
        title="bcityper",
        checkTiming=False,  # its measurement is slow, and cannot be relied on
        autoLog=False,
    )


@contextmanager
def _failures_in_words() -> Iterator[None]:
    try:
        yield
    except BcityperError:
        raise
    except Exception as error:  # pyglet, OpenGL and the drivers share no narrower class
        raise BcityperError(
            f"The window could not open ({str(error).strip() or type(error).__name__}).\n"
            "It needs a desktop with OpenGL 2 (on Debian: apt install libgl1 libglu1-mesa). "
            "Or add --headless."
        ) from error


def _import_psychopy(scratch: str) -> None:
    """On import PsychoPy makes folders in the home folder, and loads preferences and packages from them."""
    ours = {"HOME": scratch, "APPDATA": scratch, "USERPROFILE": scratch, "PSYCHOPYNOPACKAGES": "1"}
    theirs = {name: os.environ[name] for name in ours if name in os.environ}
    os.environ.update(ours)
    try:
        import psychopy.monitors  # noqa: F401
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)
