"""Flashes are placed on streams whose true sample times the synthetic bridge knows."""

import tracemalloc
from collections import deque
from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.acquisition.source import Chunk
from bcityper.acquisition.synthetic.bridge import Bridge
from bcityper.acquisition.timeline import Timeline, Unplaced

WINDOW = 150
OLD_BRIDGE = ["bursts:9", "jitter:0.002"]
NEW_BRIDGE = ["chunks:9", "jitter:0.002"]
STAMPINGS = pytest.mark.parametrize("stamping", [[], OLD_BRIDGE, NEW_BRIDGE], ids=["exact", "2020", "2025"])


class Outcome:
    """Five flashes a second, placed as a session would. Each sample's value is its true number."""

    def __init__(self, faults, seconds=30, step_s=0.03, change=lambda chunk: chunk, window=WINDOW):
        bridge, timeline = Bridge(0.0, faults=faults), Timeline(300)
        waiting = deque(np.arange(1, seconds - 1.5 - window / 300, 0.2007).tolist())
        self.sent, self.passed, self.restarts, self.errors, self.lost = [], [], [], [], []
        for now_s in np.arange(step_s, seconds, step_s).tolist():
            if not (chunk := bridge.due(now_s)):
                continue
            self.sent += bridge.last_numbers.tolist()
            self._keep(timeline.add(change(replace(chunk, samples=bridge.last_numbers[:, None]))))
            while waiting and (place := timeline.locate(waiting[0], 0, window)) is not Unplaced.PENDING:
                onset_s = waiting.popleft()
                if place is Unplaced.LOST:
                    self.lost.append(onset_s)
                else:  # both ends, so that a window across a gap shows
                    true = round(onset_s * bridge.true_rate_hz)
                    self.errors.append(self.passed[place] - true)
                    self.errors.append(self.passed[place + window - 1] - (true + window - 1))
        self._keep(timeline.flush())
        assert not waiting
        assert self.passed == self.sent
        self.worst = max(map(abs, self.errors))

    def _keep(self, runs):
        for run in runs:
            self.restarts += [int(run.samples[0, 0])] * run.restart
            self.passed += run.samples[:, 0].tolist()

    def lost_only_between(self, start_s, end_s):
        return all(start_s <= onset_s <= end_s for onset_s in self.lost)


def chunk_of(stamps_s, arrived_s=None):
    stamps_s = np.asarray(stamps_s, dtype=float)
    return Chunk(
        np.zeros((len(stamps_s), 1)), stamps_s, 0.0, stamps_s[-1] if arrived_s is None else arrived_s
    )


@pytest.mark.parametrize("stamping", ["bursts:9", "bursts:12", "chunks:9", "chunks:12"])
def test_stamps_in_bursts_give_epochs_within_one_sample(stamping):
    outcome = Outcome([stamping, "jitter:0.003"])
    assert (outcome.lost, outcome.restarts) == ([], [0])
    assert outcome.worst <= 1


def test_the_longest_window_is_whole_under_heavy_jitter():
    outcome = Outcome(["bursts:12", "jitter:0.01"], window=4 * 300)
    assert outcome.lost_only_between(0, 2)
    assert outcome.worst <= 1


def test_a_true_rate_of_299_9_hz_does_not_drift_in_an_hour():
    outcome = Outcome([*OLD_BRIDGE, "rate:299.9"], seconds=3600, step_s=1.0)
    assert (outcome.lost, outcome.restarts) == ([], [0])
    assert outcome.worst <= 1


@pytest.mark.parametrize("rate_hz", [297, 300.09, 302])
def test_a_wrongly_declared_rate_is_learnt(rate_hz):
    outcome = Outcome([*NEW_BRIDGE, f"rate:{rate_hz}"])
    assert outcome.lost_only_between(0, 5)
    assert max(map(abs, outcome.errors[60:])) <= 1


@STAMPINGS
@pytest.mark.parametrize("gap_s", [0.03, 0.2, 5])
def test_epochs_across_lost_samples_give_no_evidence_and_later_ones_are_exact(stamping, gap_s):
    outcome = Outcome([*stamping, f"dropout@15.001+{gap_s}"])
    assert outcome.lost
    assert outcome.lost_only_between(14.45, 15.1 + gap_s)
    assert outcome.restarts == [0, pytest.approx(300 * (15 + gap_s), abs=9 if stamping else 1)]
    assert outcome.worst <= (1 if stamping else 0)


@STAMPINGS
@pytest.mark.parametrize("stall_s", [0.3, 4])
def test_samples_that_only_come_late_cost_no_epoch(stamping, stall_s):
    outcome = Outcome([*stamping, f"stall@10+{stall_s}"])
    assert (outcome.lost, outcome.restarts) == ([], [0])
    assert outcome.worst <= 1


@STAMPINGS
@pytest.mark.parametrize(
    "fault", ["jump:-0.1@15", "jump:-3@15", "jump:-3600@15", "jump:2@15", "repeat@15+0.3"]
)
def test_stamps_that_jump_or_repeat_begin_a_segment_and_drop_no_data(stamping, fault):
    outcome = Outcome([*stamping, fault])
    assert len(outcome.restarts) == 2
    assert outcome.lost_only_between(14.45, 15.4)
    assert outcome.worst <= 1


@STAMPINGS
def test_stamps_in_unix_time_are_aligned_all_the_same(stamping):
    outcome = Outcome([*stamping, "unix", "dropout@15+1", "stall@20+1"])
    assert outcome.lost_only_between(14.45, 16.1)
    assert outcome.worst <= 1


def test_stamps_from_another_computer_get_lsls_correction_once():
    def from_afar(chunk):  # with a slow network, so that arrival times would give the wrong answer
        return Chunk(chunk.samples, chunk.stamps_s - 5000, 5000.0, chunk.arrived_s + 0.05)

    outcome = Outcome([], change=from_afar)
    assert (outcome.lost, outcome.worst) == ([], 0)


def test_stamps_that_are_only_counted_follow_the_arrivals_through_drift_and_loss():
    outcome = Outcome(["counter", "rate:299.9", "dropout@60+1"], seconds=90)
    assert outcome.lost_only_between(59.4, 64.5)
    assert outcome.worst <= 4  # arrivals overrule the stamps only once they differ by 10 ms
    assert max(map(abs, outcome.errors[400:])) <= 1


def test_a_consumer_that_falls_behind_still_gets_each_flashs_own_samples():
    def held_up(chunk):
        return replace(chunk, arrived_s=20.0) if 10 < chunk.arrived_s < 20 else chunk

    outcome = Outcome(OLD_BRIDGE, change=held_up)
    assert (outcome.lost, outcome.restarts) == ([], [0])
    assert outcome.worst <= 1


def test_a_flash_is_pending_until_the_last_sample_of_its_window():
    timeline = Timeline(100)
    assert timeline.locate(1.0, 10, 50) is Unplaced.PENDING
    timeline.add(chunk_of(np.arange(149) / 100))
    assert timeline.locate(1.004, 10, 50) is Unplaced.PENDING
    timeline.add(chunk_of([1.49]))
    assert timeline.locate(1.004, 10, 50) == 100
    assert timeline.locate(0.05, 10, 50) is Unplaced.LOST
    assert timeline.time_of(100) == pytest.approx(1.0)
    assert timeline.time_of(150) is None


def test_a_file_without_arrival_times_keeps_its_stamps():
    stamps_s = 1.7e9 + np.r_[np.arange(600), np.arange(900, 1500)] / 300
    timeline = Timeline(300, history_s=inf)
    runs = timeline.add(chunk_of(stamps_s, nan))
    assert [(len(run.samples), run.restart) for run in runs] == [(600, True), (600, True)]
    assert [timeline.time_of(i) for i in (0, 599, 600)] == pytest.approx(stamps_s[[0, 599, 600]], abs=1e-4)


@given(st.lists(st.integers(1, 400), min_size=1, max_size=20))
def test_segments_and_times_do_not_depend_on_chunking(sizes):
    whole = Bridge(0.0, faults=[*OLD_BRIDGE, "dropout@2+0.4", "stall@4+0.5"]).due(6)

    def fit(pieces):
        timeline = Timeline(300)
        runs = [run for piece in pieces if len(piece) for run in timeline.add(chunk_of(piece, nan))]
        starts = np.cumsum([0] + [len(run.samples) for run in runs])
        restarts = [start for start, run in zip(starts, runs, strict=False) if run.restart]
        return restarts, [timeline.time_of(i) for i in range(0, 1500, 7)]

    assert fit(np.split(whole.stamps_s, np.cumsum(sizes))) == fit([whole.stamps_s])


@given(
    st.lists(st.tuples(st.floats(), st.sampled_from([0, 0.01, -0.01, 1]), st.integers(1, 300)), max_size=8)
)
def test_any_stamps_at_all_lose_no_sample(stretches):
    timeline, passed = Timeline(100), 0
    for start_s, step_s, count in stretches:
        passed += sum(len(run.samples) for run in timeline.add(chunk_of(start_s + step_s * np.arange(count))))
        timeline.locate(start_s, 5, 50)
    passed += sum(len(run.samples) for run in timeline.flush())
    assert passed == sum(count for *_, count in stretches)


def test_old_times_are_forgotten_so_that_memory_stays_flat():
    timeline = Timeline(50, history_s=10)
    tracemalloc.start()
    for second in range(600):
        timeline.add(chunk_of(second + np.arange(50) / 50))
        if second == 200:
            before = tracemalloc.get_traced_memory()[0]
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert grown < 30_000  # keeping them all would take 160,000 bytes
    assert timeline.locate(5, 0, 10) is Unplaced.LOST
    assert timeline.locate(591, 0, 10) == 591 * 50


def test_a_real_dsi_bridges_stamps_make_one_straight_segment(shared_data):
    import pyxdf

    path = shared_data / "files/xdf/dsi7.xdf"
    (stream,), _ = pyxdf.load_xdf(
        path, [{"type": "EEG"}], synchronize_clocks=False, dejitter_timestamps=False
    )
    timeline = Timeline(300)
    runs = [
        run for piece in np.array_split(stream["time_stamps"], 3000) for run in timeline.add(chunk_of(piece))
    ]
    assert sum(run.restart for run in runs) == 1
    samples = np.arange(100, 32_900)
    times_s = np.array([timeline.time_of(sample) for sample in samples])
    off_s = times_s - np.polynomial.Polynomial.fit(samples, times_s, 1)(samples)
    assert np.abs(off_s).max() < 0.004  # the stamps themselves are up to 200 ms off
