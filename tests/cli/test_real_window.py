"""The whole loop in a real PsychoPy window, in real time, with real keys."""

import json
import os
import subprocess
import time

import numpy as np

from bcityper.session.format import Flashed, Noted
from bcityper.session.run import PAUSED
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from tests.rigs import USER
from tests.waiting import until

# The earlier calibration lets a short one do.
BRISK = (
    "extends: quick\ninquiries: 9\nmin_inquiries: null\nprompt_s: 0.2\npace: {fixation_s: 0.1, pause_s: 0.2}"
)


class Window:
    def __init__(self, program, display, data_dir, *words):
        self._user, self._environment = User(data_dir, USER), os.environ | {"DISPLAY": display}
        self._earlier = len(self._user.session_folders())
        flags = [
            "--user",
            USER,
            "--source",
            "synthetic",
            "--auc",
            "0.99",
            "--seed",
            "3",
            "--no-report",
            "--json",
        ]
        self._process = subprocess.Popen(
            [*program, *words, *flags, "--data-dir", data_dir], env=self._environment, stdout=subprocess.PIPE
        )

    def events(self, kind):
        folders = self._user.session_folders()[self._earlier :]
        return [
            event for path in folders for event in StoredSession(path).events() if isinstance(event, kind)
        ]

    def wait_for(self, condition):
        until(lambda: self._process.poll() is not None or condition())
        assert self._process.poll() is None

    def press(self, key):
        subprocess.run(["xdotool", "mousemove", "600", "400", "key", key], env=self._environment, check=True)

    def result(self):
        try:
            return json.loads(self._process.communicate(timeout=180)[0])
        finally:
            self._process.kill()


def test_the_window_calibrates_pauses_types_and_escapes(program, display, calibrated, cli, tmp_path):
    (tmp_path / "brisk.yaml").write_text(BRISK)
    window = Window(program, display, calibrated, "calibrate", "--protocol", tmp_path / "brisk.yaml")
    window.wait_for(lambda: window.events(Flashed))
    window.press("space")
    window.wait_for(lambda: any(note.detail == PAUSED for note in window.events(Noted)))
    time.sleep(0.5)
    window.press("p")
    assert window.result()["usable"]
    notes = window.events(Noted)  # on a busy machine, late EEG may have brought pauses of its own
    paused_s = next(note.at_s for note in notes if note.detail == PAUSED)
    resumed_s = next(note.at_s for note in notes if note.what == "resumed" and note.at_s > paused_s)
    onsets_s = np.array([flash.onset_s for flash in window.events(Flashed)])
    assert not ((onsets_s > paused_s) & (onsets_s < resumed_s)).any()

    (tmp_path / "phrases.txt").write_text("yes\nthis one is never finished")
    window = Window(program, display, calibrated, "copy", "--phrases", tmp_path / "phrases.txt")
    window.wait_for(lambda: len(User(calibrated, USER).session_folders()) == 4)
    window.press("Escape")
    typed, escaped = window.result()["phrases"]
    assert (typed["correct"], escaped["outcome"]) == (True, "stopped")
    assert StoredSession(User(calibrated, USER).session_folders()[2]).header.screen.width_px == 1280
    assert cli("replay", typed["session"])["matches_recording"]
