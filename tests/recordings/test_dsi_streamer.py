import gzip

import numpy as np
import pytest

from bcityper.acquisition.description import Description
from bcityper.acquisition.profiles import load_profile
from bcityper.errors import BcityperError
from bcityper.recordings.reading import read_foreign
from tests.recordings.files import STREAMER_CHANNELS, noise, streamer_rows, write_rows

CODES = {60: 1, 120: 2, 400: 1}
HEADER = 6  # the index of the row of names


def check(recording):
    written = dict(zip(STREAMER_CHANNELS, noise(len(STREAMER_CHANNELS), 600) * 1e-6, strict=True))
    ears = (written["A1"] + written["A2"]) / 2
    assert sorted(recording.raw.copy().pick("eeg").ch_names) == ["Cz", "P3", "Pz", "T7"]
    expected = [written["P3"] - ears, written["T3"] - ears, -ears]
    np.testing.assert_allclose(recording.raw.get_data(["P3", "T7", "Pz"]), expected, atol=1e-12)
    assert recording.onsets().tolist() == [60, 120, 400]
    assert recording.labels().tolist() == ["nontarget", "target", "nontarget"]
    assert "eyes open" in recording.raw.annotations.description
    assert not len(recording.boundaries())


def read(path):
    return read_foreign(path, target=["2"], nontarget=["1"])


def test_pz_is_restored_and_the_reference_is_the_live_streams(tmp_path):
    recording = read(write_rows(tmp_path / "prüfung 1_raw.csv", streamer_rows(codes=CODES)))
    check(recording)
    assert (recording.raw.info["line_freq"], recording.raw.info["meas_date"].year) == (50, 2018)


def commas(rows):
    return [[cell.replace(".", ",") for cell in row] for row in rows]


def with_column(rows, name, value):
    return [*rows[:HEADER], [name, *rows[HEADER]], *([value, *row] for row in rows[HEADER + 1 :])]


@pytest.mark.parametrize(
    ("restyle", "separator", "ending"),
    [
        (commas, ";", "\r\n"),
        (commas, ",", "\r\n"),
        (lambda rows: [[f'"{cell}"' for cell in row] for row in commas(rows)], ",", "\n"),
        (lambda rows: rows, "\t", "\r"),
        (lambda rows: rows, ", ", "\r\r\n"),
        (lambda rows: [["\ufeffMy study"], [], *rows[:50], [""] * 14, *rows[50:], []], ",", "\n"),
        (lambda rows: [[cell.lower() for cell in row] for row in rows], ",", "\n"),
        (lambda rows: [[cell for cell in row if cell] for row in rows], ",", "\n"),
        (lambda rows: [[cell.replace("X1", "X1:LEOG") for cell in row] for row in rows], ",", "\n"),
        (lambda rows: with_column(rows, "Pz", "0.0"), ",", "\n"),
        (lambda rows: with_column(rows, "Checked by", "me"), ",", "\n"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, restyle, separator, ending):
    check(read(write_rows(tmp_path / "run.CSV", restyle(streamer_rows(codes=CODES)), separator, ending)))


@pytest.mark.parametrize(
    ("typed", "kept"), [('"blink', "blink"), ("blink, cough", "blink, cough"), ('"two\nlines"', "two\nlines")]
)
def test_a_comment_with_a_stray_quote_or_comma_costs_no_samples(tmp_path, typed, kept):
    rows = streamer_rows(codes=CODES)
    rows[300][-1] = typed
    check(recording := read(write_rows(tmp_path / "run.csv", rows)))
    assert kept in recording.raw.annotations.description


def test_another_encoding_is_read_alike_or_named(tmp_path):
    path = write_rows(tmp_path / "run.csv", streamer_rows(codes=CODES))
    text = path.read_text(encoding="utf-8")
    assert "uV" in text
    path.write_text(text.replace("uV", "µV"), encoding="cp1252")
    check(read(path))
    path.write_text(text, encoding="utf-16")
    with pytest.raises(BcityperError, match="UTF-8"):
        read(path)


def test_rows_are_whole_across_the_pieces_of_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr("bcityper.recordings.limits._BLOCK_BYTES", 4099)
    rows = streamer_rows(codes=CODES)
    packed = tmp_path / "run.csv.gz"
    packed.write_bytes(gzip.compress(write_rows(tmp_path / "run.csv", rows).read_bytes().rstrip()))
    check(read(packed))
    rows[500][2] = "n/a"
    with pytest.raises(BcityperError, match="line 501: 'Cz' holds 'n/a'"):
        read(write_rows(tmp_path / "run.csv", rows))


def test_a_small_headset_is_referenced_to_its_linked_ears_channel(tmp_path):
    rows = streamer_rows()
    rows[HEADER][1:8] = ["S1", "F4", "C4", "LE", "F3", "C3", "S2"]
    raw = read_foreign(write_rows(tmp_path / "run.csv", rows)).raw.pick("eeg")
    assert raw.ch_names == ["S1", "F4", "C4", "F3", "C3", "S2", "Pz"]
    np.testing.assert_allclose(raw.get_data("Pz")[0], noise(7, 600)[3] * -1e-6)


@pytest.mark.parametrize("count", [1, 256])
def test_lost_samples_leave_a_boundary(tmp_path, count):
    path = write_rows(tmp_path / "run.csv", streamer_rows(lost=range(100, 100 + count)))
    assert read_foreign(path).boundaries().tolist() == [100]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows[: HEADER + 1], "no samples"),
        (lambda rows: rows[2:], "Sample_Frequency"),
        (lambda rows: rows[: HEADER + 1] + rows[:HEADER:-1], "sorted"),
        (lambda rows: [*rows, [*rows[-1][:3], "7.5", *rows[-1][3:-1], "x"]], "line 608: 15 values"),
        (lambda rows: with_column(rows, "Cz", "1.0"), "2 channels called 'Cz'"),
        (lambda rows: with_column(rows, "Oz", ""), "line 8: 'Oz' holds ''"),
        (lambda rows: [[cell.replace("A2", "Oz") for cell in row] for row in rows], "ear channels"),
        (lambda rows: [[cell.replace("uV", "counts") for cell in row] for row in rows], "unit"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, spoil, message):
    with pytest.raises(BcityperError, match=message):
        read_foreign(write_rows(tmp_path / "run.csv", spoil(streamer_rows())))


def test_the_csv_and_edf_of_one_real_run_agree(shared_data):
    csv, edf = (
        read_foreign(shared_data / f"files/dsi-streamer/task_raw.{s}").raw.pick("eeg") for s in ("csv", "edf")
    )
    assert csv.ch_names == edf.ch_names
    assert len(csv.ch_names) == 19
    np.testing.assert_allclose(csv.get_data()[:, : edf.n_times], edf.get_data(), atol=0.7e-6)  # two EDF steps
    assert csv.get_data("Pz")[0, 0] == pytest.approx(-(319.5 + 135.3) / 2 * 1e-6)


def test_a_file_has_the_sites_that_the_live_stream_has(shared_data):
    labels = "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG"
    live = Description("WS-default", "EEG", 300, 24, tuple(labels.split()))
    raw = read_foreign(shared_data / "files/dsi-streamer/rest_raw.csv").raw.pick("eeg")
    assert set(raw.ch_names) == set(load_profile("dsi-24").layout(live, "dsi-24").scalp)
