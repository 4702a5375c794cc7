import csv
import json
import os
import uuid
from datetime import UTC, datetime

import mne
import numpy as np
import pytest
from bids_validator import BIDSValidator
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.stimulus import Stimulus
from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings.export import ENDINGS, export_recording
from bcityper.recordings.reading import read_foreign
from bcityper.recordings.tidy import inert
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog
from tests.recordings.files import plain_raw, streamer_rows, write_copy_phrase, write_rows

SAMPLE_FORMATS = ["fif", "edf", "bids"]
EVENTS = [
    (0, "nontarget"),
    (257, "target"),
    (900, "BAD boundary"),
    (1001, "flash"),
    (1200, "café"),
    (2599, "target"),
]
STEPS = [("", "AZ<", "Z"), ("Z", "XQ_", "Z"), ("Z", "XQ_", "ZX"), ("ZX", "B<C", "Z")]


def export(folder, recording, file_format, log=None, **options):
    destination = folder / f"sortie é{ENDINGS[file_format]}"
    export_recording(recording, log, destination, file_format, **options)
    return destination


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def everything_in(path):
    files = [path] if path.is_file() else [file for file in path.rglob("*") if file.is_file()]
    return b"\n".join(file.name.encode() + b"\n" + file.read_bytes() for file in files)


@pytest.mark.parametrize("rate", [256.0, 299.93])
@pytest.mark.parametrize("file_format", SAMPLE_FORMATS)
def test_reading_back_gives_the_same_samples_and_events(tmp_path, file_format, rate):
    raw = plain_raw(EVENTS, names=("Fz", "Cz", "Pz", "F7"), rate=rate)
    raw.set_channel_types({"F7": "misc"}, on_unit_change="ignore")
    raw.apply_function(lambda values: values * 0, picks="Fz")
    original = Recording(raw, simulated=rate == 256, offset_corrected=rate != 256)
    again = read_foreign(export(tmp_path, original, file_format))
    step = np.ptp(raw.get_data()) / 2**16 if file_format == "edf" else 1e-11
    np.testing.assert_allclose(again.raw.get_data(), raw.get_data(), rtol=0, atol=step)
    assert (again.raw.ch_names, again.raw.get_channel_types()) == (raw.ch_names, raw.get_channel_types())
    assert again.raw.info["sfreq"] == pytest.approx(rate, rel=1e-6)
    assert again.raw.annotations.description.tolist() == [name for _, name in EVENTS]
    assert (again.onsets().tolist(), again.boundaries().tolist()) == ([0, 257, 1001, 2599], [900])
    assert (again.simulated, again.offset_corrected) == (original.simulated, original.offset_corrected)


@pytest.mark.parametrize("file_format", SAMPLE_FORMATS)
def test_trigger_codes_and_the_reference_survive_without_being_applied_twice(tmp_path, file_format):
    path = write_rows(tmp_path / "a.csv", streamer_rows(codes={60: 1, 120: 2, 300: 255}))
    original = read_foreign(path, target=["2"], nontarget=["1"])
    again = read_foreign(export(tmp_path, original, file_format))
    np.testing.assert_allclose(again.raw.get_data(), original.raw.get_data(), atol=1e-8, rtol=1e-6)
    assert again.raw.annotations.description.tolist() == ["eyes open", "nontarget", "target", "255"]
    assert again.raw.info["meas_date"] == datetime(2018, 4, 20, 11, 36, 13, tzinfo=UTC)


def test_bids_is_valid_and_grows_by_subjects_and_runs(tmp_path):
    recording = Recording(plain_raw(EVENTS))
    for subject in ("01", "01", "ann"):
        root = export(tmp_path, recording, "bids", subject=subject)
    names = [file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file()]
    assert [name for name in names if not BIDSValidator().is_bids(f"/{name}")] == []
    assert sorted(file.stem for file in root.rglob("*.vhdr")) == [
        "sub-01_task-p300_run-01_eeg",
        "sub-01_task-p300_run-02_eeg",
        "sub-ann_task-p300_run-01_eeg",
    ]
    assert json.loads((root / "dataset_description.json").read_text())["GeneratedBy"][0]["Name"] == "bcityper"
    for subject in (None, "../x"):
        with pytest.raises(BcityperError, match="--subject"):
            export(tmp_path, recording, "bids", subject=subject)


@pytest.mark.parametrize("file_format", ENDINGS)
def test_nothing_is_overwritten(tmp_path, file_format):
    taken = tmp_path / f"sortie é{ENDINGS[file_format]}"
    taken.write_text("mine")
    with pytest.raises(BcityperError, match="already exists"):
        export(tmp_path, Recording(plain_raw()), file_format)
    assert (list(tmp_path.iterdir()), taken.read_text()) == ([taken], "mine")


def test_an_export_that_fails_leaves_nothing(tmp_path):
    raw = plain_raw().apply_function(lambda values: values * np.nan, picks="Cz")
    with pytest.raises(BcityperError, match=r"(?s)'Cz'.*--format fif"):
        export(tmp_path, Recording(raw), "edf")
    assert not list(tmp_path.iterdir())


def test_tables_hold_each_flash_and_selection(tmp_path, cli):
    session = write_copy_phrase(tmp_path / "session", "ZQ", STEPS, lost=range(1420, 1460))
    result = cli("export", session, tmp_path / "tables", "--format", "CSV")
    flashes, selections = rows(tmp_path / "tables/flashes.csv"), rows(tmp_path / "tables/selections.csv")
    assert (result["exit"], len(flashes)) == (0, 12)
    columns = ("sample", "onset_s", "label", "inquiry", "stimulus", "text_after")
    assert [flashes[1][name] for name in columns] == ["540", "1.8", "target", "1", "z", "z"]
    assert [flashes[4][name] for name in columns] == ["", "4.8", "target", "2", "q", "zq"]
    assert float(flashes[1]["log_likelihood_ratio"]) == pytest.approx(np.log(8))
    assert [
        (row["text_after"], row["inquiries"], row["duration_s"], row["correct"]) for row in selections
    ] == [
        ("z", "1", "0.9", "True"),
        ("zx", "2", "6.0", "False"),
        ("z", "1", "3.0", "True"),
    ]
    assert os.name == "nt" or (tmp_path / "tables").stat().st_mode & 0o077 == 0


def test_typed_text_and_markers_never_become_formulas(tmp_path):
    stimulus = Stimulus.adding("=1+1;=2", '\n"@x')
    inquiry = LoggedInquiry((stimulus,), (0,), (1.0,), (), "=1+1;=2", stimulus.text_after, None, (), 2.0)
    recording = Recording(plain_raw([(256, "flash"), (300, "=cmd|x\tnext")]))
    tables = export(tmp_path, recording, "csv", TypingLog("-2+3", "=1+1;=2", (inquiry,)))
    (flash,), (selection,) = rows(tables / "flashes.csv"), rows(tables / "selections.csv")
    assert (flash["stimulus"], flash["text_before"], selection["phrase"]) == ("' \"@x", "'=1+1;=2", "'-2+3")
    (events,) = export(tmp_path, recording, "bids").rglob("*_events.tsv")
    assert "\t'=cmd|x next\t" in events.read_text()


@given(st.text("=+-@＝ \t\r\nab1'"))
def test_inert_text_is_one_line_that_starts_no_formula(text):
    assert not inert(text).lstrip().startswith(tuple("=+-@＝"))
    assert len(inert(text).splitlines()) <= 1
    assert inert(inert(text)) == inert(text)


@pytest.mark.parametrize("file_format", ENDINGS)
def test_anonymising_leaves_out_who_and_when_but_keeps_a_calibration(tmp_path, file_format):
    raw = plain_raw(
        [(256, "target"), (300, "Zelda sneezed"), (512, "nontarget")], names=("Cz", "Pz", "Zelda")
    )
    raw.set_channel_types({"Zelda": "misc"}, on_unit_change="ignore")
    raw.set_meas_date(datetime(2031, 3, 17, tzinfo=UTC))
    raw.info["subject_info"] = {"first_name": "Zelda", "his_id": "Zelda7"}
    raw.info["description"] = raw.info["experimenter"] = "Zelda"
    path = export(tmp_path, Recording(raw, "Zelda 2031", simulated=True), file_format, anonymise=True)
    content = everything_in(path)
    for private in (b"Zelda", b"2031-", b"-2031", b"17.03.31", os.fsencode(tmp_path)):
        assert private not in content
    if file_format != "csv":
        again = read_foreign(path)
        assert (again.labels().tolist(), again.simulated) == (["target", "nontarget"], True)
        assert again.raw.info["meas_date"] is None or again.raw.info["meas_date"].year <= 1985


def test_an_anonymous_fif_does_not_name_the_computer(tmp_path, monkeypatch):
    monkeypatch.setattr(uuid, "getnode", lambda: 0x0A1B2C3D4E5F)
    recording = Recording(plain_raw())
    named, anonymous = (
        export(tmp_path / "a", recording, "fif"),
        export(tmp_path / "b", recording, "fif", anonymise=True),
    )
    machine = mne.io.read_info(named, verbose="error")["file_id"]["machid"].astype(">i4").tobytes()
    assert any(machine)
    assert machine not in anonymous.read_bytes()


@pytest.mark.parametrize("file_format", ENDINGS)
def test_anonymising_a_typing_session_leaves_no_flash_and_no_text(tmp_path, cli, monkeypatch, file_format):
    session = write_copy_phrase(tmp_path / "Zelda_17_Mar", "ZQ", STEPS)
    monkeypatch.chdir(tmp_path)
    result = cli("export", session / "raw_data.csv", "--format", file_format, "--anonymize")
    assert (result["path"], result["flashes"]) == (f"anonymous{ENDINGS[file_format]}", 0)
    if file_format == "csv":
        assert [rows(table) for table in (tmp_path / result["path"]).iterdir()] == [[], []]
    else:
        again = read_foreign(result["path"])
        assert (again.raw.ch_names, again.raw.n_times, len(again.raw.annotations)) == (
            ["Cz", "T7", "F7"],
            4500,
            0,
        )


def test_unlabelled_flashes_count_as_typing_even_without_a_log(tmp_path):
    recording = Recording(plain_raw(EVENTS))
    assert not len(read_foreign(export(tmp_path, recording, "fif", anonymise=True)).onsets())


def test_the_command_takes_its_format_from_the_suffix_and_maps_events(tmp_path, cli):
    path = write_rows(tmp_path / "a.csv", streamer_rows(codes={60: 1, 120: 2}))
    result = cli("export", path, tmp_path / "new/a.edf", "--target", "2", "--nontarget", "1")
    assert (result["format"], result["flashes"]) == ("edf", 2)
    assert "Did you mean 'edf'" in cli("export", path, "--format", "edff")["error"]
    assert "must end in .fif" in cli("export", path, tmp_path / "b.edf", "--format", "fif")["error"]


def test_the_command_says_when_edf_is_too_coarse(tmp_path, cli):
    raw = plain_raw()
    raw[1, :10] = 0.65535  # volts: an amplifier's start-up transient
    raw.save(tmp_path / "a_raw.fif", verbose="error")
    assert "10.0 µV" in cli("export", tmp_path / "a_raw.fif", tmp_path / "a.edf")["notes"][0]
