"""The real PsychoPy window, under Xvfb, which has no vertical sync."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bcityper.presenter.screen import has_screen


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | environment,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.fixture(scope="module")
def seen(display, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    outcome = python("-m", "tests.presenter.real_window", DISPLAY=display, HOME=str(home))
    assert outcome.returncode == 0, outcome.stderr
    return json.loads(outcome.stdout) | {"given_home": home, "stderr": outcome.stderr}


def test_the_screen_shows_the_painted_scene(seen):
    assert seen["pixel_error"] <= 2


def test_flashes_are_not_hurried_by_the_lack_of_vertical_sync(seen):
    assert (seen["setup"]["width_px"], seen["setup"]["height_px"]) == (1280, 720)
    assert np.diff(seen["onsets_s"]).min() > 0.175  # a busy machine may make them longer


def test_new_words_leave_no_textures_behind(seen):
    assert 0 < seen["textures"] < 20


def test_keys_and_the_close_button_are_heard(seen):
    assert seen["keys"] == ["space", "pause", "switch", "switch", "escape"]
    assert seen["keys_on_close"] == ["escape"]


def test_psychopy_contacts_nobody_prints_nothing_and_leaves_the_home_folder_alone(seen):
    assert seen["contacts"] == []
    assert seen["stderr"] == ""
    assert seen["home"] == str(seen["given_home"])
    assert not list(seen["given_home"].glob(".psychopy*"))


@pytest.mark.parametrize(
    ("screen", "cause"), [(1, "could not open"), (2, "no screen 2: this computer has 1")]
)
def test_a_window_that_cannot_open_says_why(display, screen, cause):
    code = f"from bcityper.presenter.screen import *; PsychopyScreen(Appearance(screen={screen}))"
    error = python("-c", code, DISPLAY=display if screen == 2 else "").stderr.split("BcityperError: ")[-1]
    assert cause in error
    assert len(error.splitlines()) <= 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_there_is_no_screen_without_a_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert not has_screen()
