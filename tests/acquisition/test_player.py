from contextlib import closing

import mne
import numpy as np
import pytest

from bcityper.acquisition.lsl import LslClock, load_lsl
from bcityper.acquisition.player import Player, open_player
from bcityper.acquisition.timeline import Timeline, Unplaced
from bcityper.clock import AcceleratedClock
from bcityper.recording import BOUNDARY, Recording


def recording_of(rate_hz, seconds, events):
    info = mne.create_info(["T3", "EEG 002", "A2", "STI"], rate_hz, ["eeg", "eeg", "eeg", "stim"])
    volts = np.random.default_rng(0).normal(0, 2e-5, (4, round(seconds * rate_hz)))
    raw = mne.io.RawArray(volts, info, first_samp=77, verbose=False)
    raw.set_annotations(mne.Annotations(list(events), 0.0, list(events.values())))
    return Recording(raw)


@pytest.mark.parametrize(
    ("make_clock", "rate_hz"), [(AcceleratedClock, 128), (AcceleratedClock, 2048), (LslClock, 250)]
)
def test_the_live_path_lands_on_the_recordings_own_samples(make_clock, rate_hz):
    events = {
        0.0: "target",
        0.433: "nontarget",
        0.9: "target",
        1.0: BOUNDARY,
        1.001: "nontarget",
        1.5: "target",
    }
    recording, clock, chunks = recording_of(rate_hz, 2, events), make_clock(), []
    with open_player(recording, clock, chunks.append) as (player, source):
        clock.wait_until(player.end_s)
        assert source.wait_for(recording.raw.n_times, timeout_s=30)
    timeline = Timeline(rate_hz)
    runs = [run for chunk in chunks for run in timeline.add(chunk)]

    assert (list(source.layout.scalp), source.layout.simulated) == (["T7", "EEG 002", "A2"], True)
    volts = source.layout.scalp_volts(np.concatenate([run.samples for run in runs]))
    np.testing.assert_allclose(volts.T, recording.raw.get_data("eeg"), rtol=2e-7)
    assert sum(run.restart for run in runs) == 2
    expected = recording.onsets().tolist()
    expected[2] = Unplaced.LOST  # its window crosses the boundary
    assert [timeline.locate(onset_s, 0, rate_hz // 4) for onset_s in player.onsets_s] == expected


def test_a_served_recording_sends_each_marker_with_its_samples_stamp():
    pylsl, clock = load_lsl(), AcceleratedClock(50.0)
    recording = recording_of(100, 3, {0.5: "target", 2.0: "nontarget"})
    with closing(Player(recording, clock, "played")) as player:
        inlet = pylsl.StreamInlet(
            pylsl.resolve_byprop("name", "played-markers", timeout=30)[0], recover=False
        )
        inlet.open_stream(30)
        player.start()
        clock.wait_until(player.end_s)
        assert [inlet.pull_sample(30) for _ in range(2)] == [(["target"], 50.5), (["nontarget"], 52.0)]
