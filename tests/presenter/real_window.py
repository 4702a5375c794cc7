"""Run as a process by test_screen.py: drives a real window and prints what happened as JSON."""

import json
import os
import subprocess
import sys
import time

import numpy as np
from PIL import ImageGrab

from bcityper.presenter.appearance import Appearance
from bcityper.presenter.painter import Painter
from bcityper.presenter.scene import Scene
from bcityper.presenter.screen import PsychopyScreen
from bcityper.presenter.window import WindowPresenter
from tests.presenter.fake_screen import composed


class WallClock:
    now = staticmethod(time.perf_counter)

    def wait_until(self, time_s):
        time.sleep(max(0, time_s - self.now()))


def keys_until_escape(presenter):
    presenter.show(Scene("message", "Waiting for Escape"), 60)
    return presenter.keys()


def main():
    contacts = []
    sys.addaudithook(
        lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and contacts.append(event)
    )
    look = Appearance()
    screen = PsychopyScreen(look)
    presenter = WindowPresenter(WallClock(), look, True, screen)
    seen = {"setup": presenter.setup.model_dump(), "home": os.environ["HOME"]}

    scene = Scene("flash", "WORLD", phrase="hello world", text="hello x", progress=0.5, warning="Pz is flat")
    presenter.show(scene, 0.2)
    expected = composed(
        Painter(look, screen.size_px, True).paint(scene), screen.size_px, look.background_colour
    )
    seen["pixel_error"] = int(np.abs(np.asarray(ImageGrab.grab(), int) - np.asarray(expected)).max())

    seen["onsets_s"] = [presenter.show(Scene("flash", letter), 0.2).onset_s for letter in "ABCDEF"]

    for number in range(300):
        presenter.show(Scene("flash", f"W{number}"), 0)
    from pyglet import gl

    seen["textures"] = sum(gl.glIsTexture(name) for name in range(2000))

    leaving = ["alt+Tab", "Super_L"]  # for another window, so not the switch
    subprocess.run(["xdotool", "key", "space", "p", "x", *leaving, "Return", "Escape"], check=True)
    seen["keys"] = keys_until_escape(presenter)
    screen._window.winHandle.dispatch_event("on_close")  # Xvfb has no window manager, so no close button
    seen["keys_on_close"] = keys_until_escape(presenter)
    presenter.close()
    print(json.dumps(seen | {"contacts": contacts}))


if __name__ == "__main__":
    main()
