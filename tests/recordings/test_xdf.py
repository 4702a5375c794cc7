import gzip
import struct

import numpy as np
import pytest

from bcityper.errors import BcityperError
from bcityper.recordings.reading import read_foreign
from tests.recordings.files import RATE, true_samples, write_xdf, xdf_stream


def eeg(index, name="amp", start=100.0, labels=("Cz", "T3", "TRG"), kind="EEG", **options):
    """Its first channel holds each sample's true number."""
    values = np.zeros((len(index), len(labels) or 8))
    values[:, 0] = index
    return xdf_stream(name, kind, RATE, start + np.asarray(index) / RATE, values, labels, **options)


MARKERS = xdf_stream("task", "Markers", 0, [101.0, 103.0, 108.0], ["Target", "NonTarget", "NonTarget"])
NO_MARKERS = xdf_stream("unused", "Markers", 0, [], [])


def test_every_marker_stream_is_kept_and_empty_streams_are_skipped(tmp_path):
    codes = xdf_stream("box", "Codes", 0, [102.0], np.array([[7.0]]))
    streams = eeg([], "idle"), NO_MARKERS, eeg(range(3000)), MARKERS, codes
    recording = read_foreign(write_xdf(tmp_path / "a.xdf", *streams))
    assert recording.raw.get_channel_types() == ["eeg", "eeg", "stim"]
    assert recording.raw.annotations.description.tolist() == ["target", "7", "nontarget", "nontarget"]
    assert true_samples(recording) == [300, 900, 2400]


def test_a_short_dropout_and_another_clock_shift_no_marker(tmp_path):
    index = np.setdiff1d(range(3000), range(1200, 1290))
    stream = eeg(index, start=7100.0, offsets=[(7100 + t, -7000) for t in (0, 5, 10)])
    recording = read_foreign(write_xdf(tmp_path / "a.xdf", stream, MARKERS))
    assert (true_samples(recording), recording.boundaries().tolist()) == ([300, 900, 2400], [1200])


def test_a_bridge_that_was_started_again_gives_one_recording(tmp_path):
    recording = read_foreign(write_xdf(tmp_path / "a.xdf", eeg(range(2000, 3000)), eeg(range(1200)), MARKERS))
    assert (true_samples(recording), recording.boundaries().tolist()) == ([300, 900, 2400], [1200])


def test_two_headsets_are_never_chosen_between(tmp_path):
    path = write_xdf(tmp_path / "a.xdf", eeg(range(900), "left"), eeg(range(600), "right"))
    with pytest.raises(BcityperError, match=r"(?s)'left'.*'right'.*--stream"):
        read_foreign(path)
    assert read_foreign(path, stream="right").raw.n_times == read_foreign(path, stream="2").raw.n_times == 600


def test_units_and_labels_follow_the_headset_profiles(tmp_path):
    packed = tmp_path / "a.xdf.gz"
    packed.write_bytes(gzip.compress(write_xdf(tmp_path / "a.xdf", eeg(range(600), unit="mV")).read_bytes()))
    assert read_foreign(packed).raw.get_data("Cz")[0, 5] == pytest.approx(5e-3)
    unlabelled = write_xdf(tmp_path / "b.xdf", eeg(range(600), labels=()))
    assert read_foreign(unlabelled).raw.ch_names[:2] == ["Ch1", "Ch2"]
    assert read_foreign(unlabelled, headset="openbci").raw.ch_names[:2] == ["Fp1", "Fp2"]
    with pytest.raises(BcityperError, match="counts"):
        read_foreign(write_xdf(tmp_path / "c.xdf", eeg(range(600), unit="counts")))


def test_a_chunk_that_claims_billions_of_samples_is_refused(tmp_path):
    header, (tag, samples), *_ = MARKERS
    path = write_xdf(
        tmp_path / "a.xdf", [header, (tag, b"\x04" + struct.pack("<I", 2**32 - 1) + samples[5:])]
    )
    with pytest.raises(BcityperError, match="cannot hold"):
        read_foreign(path)


def test_a_real_dsi_7_keeps_its_sensors_and_markers(shared_data):
    raw = read_foreign(shared_data / "files/xdf/dsi7.xdf").raw
    assert raw.copy().pick("eeg").ch_names == ["S2", "F4", "C4", "S3", "S1", "C3", "F3"]
    assert raw.get_data("S2")[0, 0] == pytest.approx(20.769e-6)
    assert sum("boundary" not in name for name in raw.annotations.description) == 258
    assert raw.annotations[0]["onset"] == pytest.approx(10219.585 - 10203.830, abs=0.05)


def test_markers_after_a_real_clock_reset_fall_on_their_samples(shared_data):
    import pyxdf

    path = shared_data / "files/xdf/clock_resets.xdf"
    markers, samples = (
        stream["time_stamps"] for stream in pyxdf.load_xdf(path, dejitter_timestamps=False)[0]
    )
    recording = read_foreign(path)
    placed = [
        round(note["onset"] * 100)
        for note in recording.raw.annotations
        if "boundary" not in note["description"]
    ]
    assert np.abs(samples[placed] - markers).max() < 0.05  # its sender's rate wanders by several per cent
    assert 12876 in recording.boundaries()


def test_a_real_file_of_empty_streams_says_that_it_has_no_eeg(shared_data):
    with pytest.raises(BcityperError, match="no EEG stream with samples"):
        read_foreign(shared_data / "files/xdf/empty_streams.xdf")
