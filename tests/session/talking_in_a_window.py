"""Run as a process by test_talking.py: a conversation in a real window, on the accelerated clock.

Prints the result, and the text and hint of each scene, as JSON.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from bcityper.presenter import window
from bcityper.presenter.appearance import Appearance
from bcityper.session.talking import talk
from bcityper.session.typing import Typing
from tests.rigs import Listener, simulated_typing

MESSAGES = ["call ana.", "i need 2."]
SLIP = "can"  # which the typist goes for at first
AWAY = "away@40+90"


class WatchedWindow(window.WindowPresenter):
    def __init__(self, clock):
        super().__init__(clock, Appearance(fullscreen=False), simulated=True)
        self.scenes = []

    def show(self, scene, *timing, **options):
        self.scenes.append((scene.text, scene.hint))
        return super().show(scene, *timing, **options)


def main():
    window.KEY_POLL_S = 1.0  # each poll is a step of the synthetic headset
    voice, wish_for = Listener(), Typing.wish_for

    with (
        simulated_typing(Path(sys.argv[1]), "talk", auc=0.99, faults=[AWAY]) as setup,
        closing(WatchedWindow(setup.rig.clock)) as shown,
    ):

        def slipping_once(typing, message, command):
            has_slipped = any(text.lower().startswith(SLIP) for text, _ in shown.scenes)
            wish_for(typing, message if has_slipped else f"{SLIP} ", command)

        setup.rig.presenter, Typing.wish_for = shown, slipping_once
        (session,) = talk(setup, voice, MESSAGES, limit_s=900).sessions
    print(json.dumps({"session": str(session), "heard": voice.heard, "scenes": shown.scenes}))


if __name__ == "__main__":
    main()
