"""A simulated photodiode, heard over real LSL."""

from dataclasses import replace

import numpy as np
import pytest

from bcityper.acquisition.synthetic import open_synthetic
from bcityper.clock import AcceleratedClock
from bcityper.errors import BcityperError
from bcityper.presenter.headless import HeadlessPresenter
from bcityper.session.timing import match_pulses, measure_timing, pulse_starts
from tests.presenter.fake_screen import fake_window

SAMPLE_MS = 1000 / 300


@pytest.mark.parametrize(("delay_ms", "stamps"), [(105, "bursts:9"), (20, "chunks:9"), (400, "unix")])
def test_the_diodes_delay_is_found_within_a_sample(delay_ms, stamps):
    clock = AcceleratedClock()
    with open_synthetic(clock, faults=[f"diode:{delay_ms / 1000}", stamps]) as (headset, source):
        timing = measure_timing(source, HeadlessPresenter(clock), 30, lambda s: headset.respond(s, False))
    assert timing.offset.median_ms == pytest.approx(delay_ms, abs=SAMPLE_MS)
    assert timing.offset.count == 9
    assert timing.flash_intervals.median_ms == 200


@pytest.mark.parametrize(
    ("faults", "cause"),
    [([], "no trigger channel"), (["diode:0.1"], "showed 0 of 9"), (["diode:0.1", "dropout@3+60"], "No EEG")],
)
def test_without_light_there_is_no_offset_but_a_reason(faults, cause):
    clock = AcceleratedClock()
    with open_synthetic(clock, faults=faults) as (_, source):
        timing = measure_timing(source, HeadlessPresenter(clock), 30)
    assert timing.offset is None
    assert cause in timing.why_no_offset


def test_dropped_frames_are_reported_and_escape_stops_the_measurement():
    presenter, screen = fake_window(60)
    stalls_s = [0.0, 0.04, 0.0]

    def stall(onset_s):
        screen.clock.wait_until(onset_s + (0.2 + stall_s if (stall_s := stalls_s.pop()) else 0))

    with open_synthetic(screen.clock) as (_, source):
        timing = measure_timing(source, presenter, 10, stall)
        screen.presses = [(screen.clock.now() + 5, "escape")]
        with pytest.raises(BcityperError, match="Escape"):
            measure_timing(source, presenter, 10)
    assert timing.dropped_frames == 3
    assert (timing.flash_intervals.min_ms, timing.flash_intervals.max_ms) == (200, 250)


@pytest.mark.parametrize(("dark", "lit", "noise"), [(0, 1, 0), (16, 17, 0), (5000, 200, 100)])
def test_codes_and_voltages_of_either_polarity_give_the_same_pulses(dark, lit, noise):
    is_lit = np.arange(1000) % 250 >= 200
    trigger = np.where(is_lit, lit, dark) + np.random.default_rng(0).normal(0, noise, 1000)
    assert pulse_starts(trigger).tolist() == [200, 450, 700, 950]


@pytest.mark.parametrize("rate_hz", [1.25, 5, 12, 50, 100])
def test_a_rhythm_that_is_not_the_patch_does_not_pass_for_it(rate_hz):
    lights_s = np.cumsum([3, 4, 3, 5, 4] * 5) * 0.2
    for phase in np.linspace(0, 1, 7):
        pulses_s = (np.arange(30 * rate_hz) + phase) / rate_hz
        assert len(match_pulses(lights_s, pulses_s)) < 0.8 * len(lights_s)


def test_pulses_in_a_backlog_keep_their_times():
    def in_pieces(chunk):
        for part in (slice(at, at + 2) for at in range(0, len(chunk.samples), 2)):
            yield replace(chunk, samples=chunk.samples[part], stamps_s=chunk.stamps_s[part])

    clock = AcceleratedClock()
    with open_synthetic(clock, faults=["diode:0.02"]) as (headset, source):
        read = source.read
        source.read = lambda: [part for chunk in read() for part in in_pieces(chunk)]
        timing = measure_timing(source, HeadlessPresenter(clock), 30, lambda s: headset.respond(s, False))
    assert timing.offset.count == 9
