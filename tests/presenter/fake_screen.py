"""A screen on an accelerated clock, with whatever vertical sync a test wants."""

from math import floor

from PIL import Image

from bcityper.clock import AcceleratedClock
from bcityper.presenter.appearance import Appearance
from bcityper.presenter.window import WindowPresenter


class FakeScreen:
    size_px = monitor_px = (640, 360)

    def __init__(self, clock, rate_hz=60.0, flip_s=lambda: 0.001):
        self.clock = clock
        self.rate_hz = rate_hz  # None: no vertical sync
        self.flip_s = flip_s  # how long the work of a flip takes
        self.frames = []  # (time, sprites) of every flip
        self.presses = []  # (time, key)

    def draw(self, sprites):
        self._sprites = sprites

    def flip(self, on_flip):
        time_s = self.clock.now() + self.flip_s()
        self.clock.wait_until((floor(time_s * self.rate_hz) + 1) / self.rate_hz if self.rate_hz else time_s)
        self.frames.append((self.clock.now(), self._sprites))
        on_flip()

    def keys(self):
        due = [key for time_s, key in self.presses if time_s <= self.clock.now()]
        del self.presses[: len(due)]
        return due

    def close(self):
        pass


def fake_window(rate_hz=60.0, clock=None, **more):
    screen = FakeScreen(clock or AcceleratedClock(), rate_hz, **more)
    return WindowPresenter(screen.clock, Appearance(), False, screen), screen


def composed(sprites, size_px, background):
    picture = Image.new("RGB", size_px, background)
    for sprite in sprites:
        picture.paste(sprite.image, (sprite.left, sprite.top), sprite.image)
    return picture
