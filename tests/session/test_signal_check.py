"""The signal check, on EEG that comes over real LSL."""

import numpy as np
import pytest

from bcityper.acquisition.player import open_player
from bcityper.acquisition.source import Chunk, Layout
from bcityper.acquisition.synthetic import open_synthetic
from bcityper.clock import AcceleratedClock
from bcityper.presenter.headless import HeadlessPresenter
from bcityper.recordings.reading import read_foreign
from bcityper.session.signal_check import RecentSignal, advise, check_signal
from tests.presenter.fake_screen import fake_window


def run(faults, **limits):
    clock, scenes = AcceleratedClock(), []
    start_s = clock.now()
    with open_synthetic(clock, faults=faults) as (_, source):
        found = check_signal(source, HeadlessPresenter(clock, scenes.append), clock, **limits)
    return found, scenes, clock.now() - start_s


def test_a_good_signal_takes_a_few_seconds():
    found, scenes, took_s = run([])
    assert found.good
    assert 4 < took_s < 5.5
    assert [e.site for e in scenes[-1].electrodes][:5] == ["Fp1", "Fp2", "F3", "Fz", "F4"]


def test_faults_are_named_and_the_wait_for_their_cure_is_bounded():
    found, scenes, took_s = run(["flat:Cz", "railed:P1", "mains:F3", "noisy:P6"], limit_s=8)
    expected = {"Cz": "flat", "P1": "railed", "F3": "mains", "P6": "noisy"}
    assert {e.site: e.fault for e in scenes[-1].electrodes if e.fault} == expected
    assert {line.split(":")[0] for line in found.advice} == set(expected)
    assert not found.good
    assert took_s == pytest.approx(8, abs=0.3)


def test_it_goes_on_by_itself_once_the_electrode_is_seated():
    found, _, took_s = run(["flat:Cz@0+6"])
    assert found.good
    assert 7 < took_s < 12


def test_a_silent_headset_is_not_judged_by_its_old_eeg():
    found, _, _ = run(["dropout@3.5+60"], limit_s=6)
    assert (found.qualities, found.good) == ([], False)
    assert "No EEG" in found.advice[0]


@pytest.mark.parametrize("key", ["escape", "switch"])
def test_a_key_ends_it(key):
    presenter, screen = fake_window()
    pressed_s = screen.clock.now() + 4
    screen.presses = [(pressed_s, key)]
    with open_synthetic(screen.clock, faults=["flat:Cz"]) as (_, source):
        found = check_signal(source, presenter, screen.clock)
    assert found.escaped == (key == "escape")
    assert screen.clock.now() < pressed_s + 0.3


def recent_signal(microvolts, rate_hz=250):
    names = [f"Ch{column}" for column in range(microvolts.shape[1])]
    scalp = {name: column for column, name in enumerate(names)}
    layout = Layout(stream="s", headset="h", rate_hz=rate_hz, labels=names, scalp=scalp, volts_per_unit=1e-6)
    recent = RecentSignal(layout)
    recent.add([Chunk(microvolts.astype(np.float32), np.zeros(len(microvolts)), 0, 0)])
    return recent


@pytest.mark.parametrize("rate_hz", [64, 250, 2048])
def test_traces_are_in_microvolts_without_the_offset_and_survive_missing_values(rate_hz):
    wave = 5000 + 20 * np.sin(2 * np.pi * 7 * np.arange(4 * rate_hz) / rate_hz)
    recent = recent_signal(np.column_stack([wave, np.full_like(wave, np.nan)]), rate_hz)
    good, missing = recent.electrodes(recent.qualities())
    assert np.std(good.trace_uv) == pytest.approx(20 / np.sqrt(2), rel=0.05)
    assert len(good.trace_uv) < 400
    assert (missing.fault, set(missing.trace_uv)) == ("flat", {0})


def test_when_most_electrodes_are_poor_the_reference_is_suspected():
    first, second = advise(recent_signal(np.zeros((1000, 10))).qualities())
    assert "reference" in first
    assert second.startswith("Ch0, Ch1, Ch2, Ch3, Ch4, Ch5 and 4 more: ")


def test_a_real_dsi_24_passes(shared_data):
    clock = AcceleratedClock()
    recording = read_foreign(shared_data / "files" / "dsi-streamer" / "task_raw.csv")
    with open_player(recording, clock) as (_, source):
        found = check_signal(source, HeadlessPresenter(clock), clock, limit_s=25)
    assert found.good
    assert len(found.qualities) == 19
