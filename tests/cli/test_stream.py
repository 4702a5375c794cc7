import subprocess
from contextlib import closing
from dataclasses import asdict

import numpy as np
import pytest

from bcityper.acquisition.discovery import find_headset
from bcityper.acquisition.inlet import LslSource
from bcityper.acquisition.lsl import LslClock
from bcityper.acquisition.markers import MarkerOutlet
from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.decision.stimulus import Stimulus


def test_its_typist_answers_the_prompted_flashes_of_a_session_in_another_process(program):
    clock, chunks = LslClock(), []
    command = [*program, "stream", "--auc", "1", "--seed", "1", "--fault", "diode:0", "--seconds", "120"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server, closing(MarkerOutlet()) as markers:
        try:
            with closing(LslSource(find_headset(wait_s=60), clock, chunks.append)) as source:
                assert markers.wait_for_listener(60)
                first_s = clock.now() + 2  # ahead of time, so that a busy machine cannot make them late
                onsets_s = first_s + 0.6 * np.arange(8)
                markers.prompt("b", first_s - 1)
                for onset_s, symbol in zip(onsets_s, "abababab", strict=True):
                    markers.publish(asdict(Stimulus(symbol, "", symbol)), onset_s)
                while not chunks or chunks[-1].stamps_s[-1] < onsets_s[-1] + 0.5:
                    assert server.poll() is None
                    clock.wait_until(clock.now() + 0.1)
        finally:
            server.terminate()
    assert source.layout.simulated
    uv = np.concatenate([chunk.samples for chunk in chunks])
    onsets = np.searchsorted(np.concatenate([chunk.stamps_s for chunk in chunks]), onsets_s)
    assert uv[onsets + 2, source.layout.trigger_column].all()
    parietal = uv[:, source.layout.scalp["P1"]]
    p300 = np.array([parietal[onset + 85 : onset + 115].mean() for onset in onsets])
    assert p300[1::2].mean() > p300[::2].mean() + 10


def test_it_plays_a_recording_for_as_long_as_asked(cli, tmp_path):
    synthetic_recording(inquiries=1).raw.crop(2.4).save(tmp_path / "one_raw.fif", verbose=False)
    result = cli("stream", tmp_path / "one_raw.fif", "--seconds", 0.5)
    assert result["stream"] == "bcityper-player"
    assert result["samples"] > 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [(["--auc", 2], "AUC"), (["--fault", "fire"], "no fault"), (["missing.fif"], "missing.fif")],
)
def test_bad_input_is_a_clear_error(cli, arguments, reason):
    result = cli("stream", *arguments, "--seconds", 0)
    assert result["exit"] == 1
    assert reason in result["error"]
