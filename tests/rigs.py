"""Sessions on the synthetic headset, over real LSL on the accelerated clock, with a carer at the keys."""

import io
from contextlib import contextmanager

from rich.console import Console

from bcityper.presenter.headless import HeadlessPresenter
from bcityper.session.options import RigOptions
from bcityper.session.rig import open_rig
from bcityper.session.typing_setup import TypingSetup

USER = "Zoë"
STRONG = 0.97


class Carer:
    """A Monitor that sees every scene, and presses keys at given seconds or when `react` says so."""

    def __init__(self, presses=(), react=lambda scene: None):
        self.presses, self.react = list(presses), react
        self.scenes, self.facts, self.now_s, self._due = [], {}, 0.0, []

    def see(self, now_s, scene):
        self.now_s = now_s
        self.scenes.append((now_s, scene))
        self._due += filter(None, [self.react(scene)])

    def update(self, **facts):
        self.facts |= facts

    def keys(self):
        while self.presses and self.presses[0][0] <= self.now_s:
            self._due.append(self.presses.pop(0)[1])
        due, self._due = self._due, []
        return due

    def times_s(self, kind, containing=""):
        return [time_s for time_s, scene in self.scenes if scene.kind == kind and containing in scene.centre]


class Listener:
    """In the voice's place. tests/cli has the real one write a WAV."""

    def __init__(self):
        self.heard = []
        self.say = self.heard.append

    def alert(self):
        self.heard.append("ALERT")

    def problem(self):
        return None


@contextmanager
def simulated_rig(data_dir, carer=None, **options):
    options = {"user": USER, "source": "synthetic", "accelerated": True, "auc": STRONG, "seed": 2} | options
    with open_rig(RigOptions(data_dir, **options), Console(file=io.StringIO()), carer) as rig:
        if carer:
            start_s = rig.clock.now()
            rig.presenter = HeadlessPresenter(
                rig.clock, lambda scene: carer.see(rig.clock.now() - start_s, scene)
            )
        yield rig


@contextmanager
def simulated_typing(data_dir, protocol="copy", carer=None, **options):
    with simulated_rig(data_dir, carer, **options) as rig:
        yield TypingSetup(rig, rig.preferences.typing_protocol(protocol), rig.user.latest_model())
