"""Flash timing on screens that behave well and badly."""

from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.presenter.scene import LEAD_S, Scene
from tests.presenter.fake_screen import fake_window


def flash(presenter, screen, count, thinking_s=(0.0,)):
    """An inquiry whose flashes each take a while to choose. Gives the intervals and the drops."""
    presenter.show(Scene("fixation"), 0.5)
    shown = []
    for letter, delay_s in islice(zip(cycle("ABC"), cycle(thinking_s)), count):
        screen.clock.wait_until(screen.clock.now() + delay_s)
        shown.append(presenter.show(Scene("flash", letter), 0.2))
    return np.diff([s.onset_s for s in shown]), [s.dropped_frames for s in shown]


@pytest.mark.parametrize(("rate_hz", "frames"), [(30, 6), (59.94, 12), (75, 15), (144, 29), (240, 48)])
@given(thinking_s=st.lists(st.floats(0, LEAD_S - 0.002), min_size=1, max_size=6))
def test_flashes_last_whole_frames_however_long_the_next_takes_to_choose(rate_hz, frames, thinking_s):
    presenter, screen = fake_window(rate_hz)
    intervals_s, drops = flash(presenter, screen, 6, thinking_s)
    assert presenter.setup.rate_hz == pytest.approx(rate_hz)
    assert intervals_s == pytest.approx(frames / rate_hz)
    assert not any(drops)


def test_the_onset_is_that_of_the_first_frame_that_shows_the_stimulus():
    presenter, screen = fake_window()
    heard = []
    presenter.show(Scene("blank"), 0.5)
    shown = presenter.show(
        Scene("flash", "A"), 0.2, lambda time_s: heard.append((time_s, screen.clock.now()))
    )
    first_s = next(time_s for time_s, sprites in screen.frames if sprites)
    assert heard == [(first_s, first_s)]
    assert shown.onset_s == first_s
    assert screen.clock.now() == pytest.approx(first_s + 0.2 - LEAD_S)


@pytest.mark.parametrize("flip_s", [0.001, 0.004, 1 / 65], ids=["quick", "like 250 Hz", "like 65 Hz"])
def test_flashes_last_200_ms_without_vertical_sync(flip_s):
    presenter, screen = fake_window(None, flip_s=lambda: flip_s)
    intervals_s, drops = flash(presenter, screen, 20, thinking_s=(0, 0.05, 0.02))
    assert presenter.setup.rate_hz is None
    assert intervals_s == pytest.approx(0.2)
    assert not any(drops)


def test_a_variable_frame_rate_is_paced_by_the_clock_and_does_not_drift():
    rng = np.random.default_rng(0)
    presenter, screen = fake_window(None, flip_s=lambda: rng.uniform(0.005, 0.016))
    intervals_s, _ = flash(presenter, screen, 100)
    assert presenter.setup.rate_hz is None
    assert intervals_s == pytest.approx(0.2, abs=0.011)
    assert intervals_s.sum() == pytest.approx(99 * 0.2, abs=0.011)


@pytest.mark.parametrize("rate_hz", [None, 30, 144])
def test_a_change_of_rate_in_mid_session_is_followed(rate_hz):
    presenter, screen = fake_window(60)
    flash(presenter, screen, 5)
    screen.rate_hz = rate_hz
    during_s, _ = flash(presenter, screen, 10)
    after_s, _ = flash(presenter, screen, 10)
    presenter.show(Scene("message", "Rest"), 2)
    assert during_s == pytest.approx(0.2, abs=0.034)
    assert after_s == pytest.approx(0.2, abs=0.002)
    assert presenter.setup.rate_hz == pytest.approx(rate_hz)


def test_counting_starts_once_a_busy_start_is_over():
    rng = np.random.default_rng(0)
    presenter, screen = fake_window(60, flip_s=lambda: rng.uniform(0, 0.05))
    assert presenter.setup.rate_hz is None
    screen.flip_s = lambda: 0.001
    flash(presenter, screen, 2)
    assert presenter.setup.rate_hz == pytest.approx(60)


@pytest.mark.parametrize(("rate_hz", "late_s"), [(60, 3 / 60), (None, 0.053)])
def test_a_delayed_flash_gets_its_true_onset_and_its_full_time_and_is_reported(rate_hz, late_s):
    presenter, screen = fake_window(rate_hz)
    stall_s = LEAD_S + (0.04 if rate_hz else 0.053)
    intervals_s, drops = flash(presenter, screen, 4, thinking_s=(0, 0, stall_s, 0))
    assert intervals_s == pytest.approx([0.2, 0.2 + late_s, 0.2], abs=0.0031)
    assert drops == [0, 0, 3, 0]


@pytest.mark.parametrize("rate_hz", [60, None])
@given(press_s=st.floats(0.6, 1.5))
def test_nothing_flashes_after_escape(rate_hz, press_s):
    presenter, screen = fake_window(rate_hz)
    pressed_s = screen.clock.now() + press_s
    screen.presses = [(pressed_s, "escape")]
    flash(presenter, screen, 10)
    last_lit_s, dark_s = max(
        (time_s, next_s)
        for (time_s, sprites), (next_s, _) in zip(screen.frames, screen.frames[1:], strict=False)
        if sprites
    )
    assert last_lit_s < pressed_s + 0.02
    assert dark_s < pressed_s + 0.04
    assert not screen.frames[-1][1]
    assert presenter.keys() == ["escape"]


def test_escape_cuts_a_long_wait_short_and_other_keys_do_not():
    presenter, screen = fake_window()
    start_s = screen.clock.now()
    screen.presses = [(start_s + 1, "pause"), (start_s + 2, "switch"), (start_s + 3, "escape")]
    presenter.show(Scene("message", "Rest"), 60)
    assert presenter.keys() == ["pause", "switch", "escape"]
    assert presenter.show(Scene("message", "Stopped"), 1).onset_s == pytest.approx(start_s + 3, abs=0.05)
    assert presenter.keys() == []


def test_a_stimulus_flashed_twice_running_goes_dark_in_between():
    presenter, screen = fake_window()
    first, second = (presenter.show(Scene("flash", "A"), 0.2) for _ in range(2))
    dark = [s for s, sprites in screen.frames if first.onset_s < s < second.onset_s and not sprites]
    assert len(dark) == 3
    assert second.onset_s - first.onset_s == pytest.approx(0.2)
