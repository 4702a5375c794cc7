from contextlib import closing

import numpy as np
import pytest

from bcityper.acquisition.discovery import find_headset, list_streams, pick
from bcityper.acquisition.inlet import BUFFER_SAMPLES, LslSource
from bcityper.acquisition.lsl import LslClock
from bcityper.acquisition.reconnection import find_again
from bcityper.acquisition.synthetic import EegGenerator, open_synthetic
from bcityper.clock import AcceleratedClock
from tests.waiting import until


def joined(chunks):
    return np.concatenate([chunk.samples for chunk in chunks])


def test_samples_and_raw_stamps_reach_both_the_sink_and_the_reader(outlets, dsi):
    outlets.open(1, dsi("Cz Pz TRG"))
    chunks = []
    with closing(LslSource(find_headset(wait_s=30), LslClock(), chunks.append)) as source:
        outlets[1].wait_for_consumers(30)
        outlets[1].push_chunk([[1, 2, 0], [3, 4, 1]], [1.7e9, 5.0])
        assert source.wait_for(2, timeout_s=30)
        assert joined(source.read()).tolist() == joined(chunks).tolist() == [[1, 2, 0], [3, 4, 1]]
        assert source.read() == []
    assert np.concatenate([chunk.stamps_s for chunk in chunks]).tolist() == [1.7e9, 5.0]


def test_a_reader_that_falls_behind_gets_the_newest_and_the_sink_misses_nothing():
    clock, chunks = AcceleratedClock(), []
    with open_synthetic(clock, chunks.append) as (_, source):
        clock.wait_until(clock.now() + 100)
        unread = joined(source.read())
        assert source.problem() is None
    assert len(joined(chunks)) == 30_001
    assert BUFFER_SAMPLES - 300 < len(unread) <= BUFFER_SAMPLES
    assert np.array_equal(unread, joined(chunks)[-len(unread) :])


@pytest.mark.parametrize("fault", ["dropout@2+3", "relaunch@2+3"])
def test_silence_is_reported_within_a_second_and_only_while_it_lasts(fault):
    clock = AcceleratedClock(0.0)
    with open_synthetic(clock, faults=[fault]) as (_, source):
        problems = []
        for time_s in (1.99, 2.9, 4.9, 5.1):
            clock.wait_until(time_s)
            problems.append(bool(source.problem()))
    assert problems == [False, True, True, False]


def test_a_bridge_that_returns_with_a_new_source_id_and_channel_order_is_taken_up_again():
    clock, chunks = AcceleratedClock(100.0), []
    with open_synthetic(clock, chunks.append, faults=["relaunch@1.001+2", "reorder"]):
        clock.wait_until(105)
    stamps_s = np.concatenate([chunk.stamps_s for chunk in chunks])
    numbers = np.round((stamps_s - 100) * 300).astype(int)
    assert numbers.tolist() == [*range(301), *range(901, 1501)]
    assert np.array_equal(joined(chunks), EegGenerator().read(1501)[numbers])


def test_a_bridge_that_hangs_is_left_for_its_replacement(outlets, dsi):
    outlets.open("hung", dsi("Cz Pz"))
    with closing(LslSource(find_headset(wait_s=30), LslClock())) as source:
        outlets.open("new", dsi("Pz Cz", source_id="second"))
        until(outlets["new"].have_consumers)
        outlets["new"].push_sample([2, 1])
        assert joined(until(source.read)).tolist() == [[1, 2]]


def test_a_failing_sink_is_a_problem_and_not_a_silent_end():
    def sink(chunk):
        raise ValueError("no room")

    clock = AcceleratedClock()
    with open_synthetic(clock, sink) as (_, source):
        clock.wait_until(clock.now() + 0.1)
        assert "no room" in source.problem()


class TestOnlyTheSameHeadsetIsTakenUpAgain:
    @pytest.fixture
    def lose(self, outlets, monkeypatch):
        """Connect to the outlet "ours" and close it. Gives a search for it, once `count` streams are up."""
        monkeypatch.setattr("bcityper.acquisition.reconnection.SEARCH_S", 0.3)

        def seen(count):
            return until(lambda: len(streams := list_streams(wait_s=0.3)) == count and streams)

        def lose(later_s=0.0):
            found = pick(seen(len(outlets)), "first")
            del outlets["ours"]
            lost_s = LslClock().now() + later_s
            return lambda: seen(len(outlets)) and find_again(found, found.info.uid(), lost_s)

        return lose

    def test_not_a_simulation_nor_another_name_rate_montage_or_reference(self, outlets, dsi, lose):
        outlets.open("ours", dsi("Cz Pz"))
        search = lose()
        outlets.open(1, dsi("Cz Pz", manufacturer="bcityper synthetic"))
        outlets.open(2, dsi("Cz Pz", name="Next bed"))
        outlets.open(3, dsi("Cz Pz", rate_hz=600))
        outlets.open(4, dsi("Cz Oz"))
        outlets.open(5, dsi("Cz Pz", serial_number="2"))
        outlets.open(6, dsi("Cz Pz", reference="Fz"))
        assert search() is None
        outlets.open("back", dsi("Oz Pz Cz", source_id="second"))
        assert until(search)[1] == [2, 1]

    def test_not_one_that_was_running_alongside(self, outlets, dsi, lose):
        outlets.open("ours", dsi())
        search = lose(later_s=600)
        outlets.open("neighbour", dsi(source_id="other"))
        assert search() is None

    def test_not_its_twin_relaunched(self, outlets, dsi, lose):
        outlets.open("ours", dsi())
        outlets.open("twin", dsi(source_id="twin"))
        search = lose()
        outlets.open("twin", dsi(source_id="twin again"))
        assert search() is None
