import json
import math
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bcityper.errors import BcityperError
from bcityper.recordings.bcipy_log import has_bcipy_log, read_bcipy_log
from bcityper.recordings.reading import read_foreign
from tests.recordings.files import (
    FIRST_STAMP,
    RATE,
    true_samples,
    version_2_triggers,
    write_bcipy,
    write_copy_phrase,
)

FLASHES = [
    ("K", "prompt", 1),
    ("+", "fixation", 2),
    ("K", "target", 3),
    ("_", "nontarget", 9),
    ("<", "nontarget", 15),
]
TRUE_SAMPLES = [930, 2730, 4530]  # with the default static offset of 0.1 s
STEPS = [
    ("", "AH<", "H"),
    ("H", "XI_", "HX"),
    ("HX", "B<C", "H"),
    ("H", "_AB", "H"),
    ("H", "IA<", "HI"),
    ("HI", "A_B", "HI_"),
]


@pytest.mark.parametrize("packed", [False, True])
def test_a_session_opens_in_volts_with_modern_site_names(tmp_path, packed):
    recording = read_foreign(write_bcipy(tmp_path / "séance un", version_2_triggers(*FLASHES), packed=packed))
    assert recording.name == "séance un"
    assert recording.raw.copy().pick("eeg").ch_names == ["Cz", "T7", "F7"]
    assert recording.raw.get_data("T7")[0, 0] == pytest.approx(-1.5e-6)
    assert true_samples(recording) == TRUE_SAMPLES
    assert recording.labels().tolist() == ["target", "nontarget", "nontarget"]
    assert {"prompt K", "fixation"} < set(recording.raw.annotations.description)
    assert (recording.simulated, recording.offset_corrected) == (False, True)


@settings(max_examples=12)
@given(start=st.integers(1200, 2000), length=st.integers(10, 500), burst=st.sampled_from([1, 9, 12]))
def test_a_dropout_shifts_no_later_flash(tmp_path_factory, start, length, burst):
    def on_arrival(index):
        return FIRST_STAMP + np.ceil(index / burst) * burst / RATE

    lost = np.arange(start, start + length)
    triggers = version_2_triggers(*FLASHES)
    recording = read_foreign(
        write_bcipy(tmp_path_factory.mktemp("s"), triggers, lost=lost, stamps=on_arrival)
    )
    assert np.abs(np.subtract(true_samples(recording), TRUE_SAMPLES)).max() <= 1
    assert len(recording.boundaries()) == 1


def test_a_flash_in_a_dropout_is_not_a_flash(tmp_path):
    recording = read_foreign(write_bcipy(tmp_path, version_2_triggers(*FLASHES), lost=range(2600, 2900)))
    assert true_samples(recording) == [930, 4530]
    assert recording.boundaries().tolist() == [2600]
    assert "nontarget (no EEG)" in recording.raw.annotations.description


def test_the_device_gives_the_static_offset_and_the_channels_in_use(tmp_path):
    devices = [
        {"name": "DSI-VR300", "static_offset": 0.3, "status": "passive"},
        {"name": "DSI-24", "static_offset": 0.0, "excluded_from_analysis": ["F7", "TRG"]},
    ]
    triggers = [*version_2_triggers(*FLASHES), "starting_offset_EYETRACKER offset -77.0"]
    recording = read_foreign(write_bcipy(tmp_path, triggers, devices=devices))
    assert true_samples(recording) == [900, 2700, 4500]
    assert recording.raw.copy().pick("eeg").ch_names == ["Cz", "T7"]


def test_a_session_on_fake_data_is_marked_simulated(tmp_path):
    parameters = {"fake_data": {"value": "true"}}
    assert read_foreign(write_bcipy(tmp_path, version_2_triggers(*FLASHES), parameters=parameters)).simulated


def test_version_1_is_timed_from_its_calibration_trigger(tmp_path):
    triggers = [
        "calibration_trigger calib 40.0",
        "K first_pres_target 41.0",
        "K target 42.0",
        "B nontarget 50.0",
        "offset offset_correction 4.0",  # the 1200th row, which is sample 1500 after the first dropout
    ]
    lost = [*range(600, 900), *range(3000, 3150)]
    folder = write_bcipy(
        tmp_path, triggers, lost=lost, parameters={"static_trigger_offset": {"value": ".05"}}
    )
    samples = folder / "raw_data.csv"
    samples.write_text(samples.read_text().replace("1800.0,-1.5,2.25,0.5,0.0", "1800.0,-1.5,2.25,0.5,K"))
    assert true_samples(read_foreign(folder)) == [1500 + 615, 1500 + 3015]


def test_version_1_copy_phrase_labels_come_from_the_phrase(tmp_path):
    # As 1.5 wrote them: the first three types are each one place out, and the target is missed.
    triggers = [
        "calibration_trigger fixation 0.0",
        "+ nontarget 1.0",
        "H nontarget 1.5",
        "< target 1.7",
        "offset offset_correction 2.0",
    ]
    inquiry = {
        "stimuli": [["+", "H", "<"]],
        "current_text": "",
        "copy_phrase": "HI",
        "next_display_state": "H",
    }
    folder = write_bcipy(tmp_path, triggers, session={"epochs": {"1": {"0": inquiry}}})
    recording = read_foreign(folder)
    assert (true_samples(recording), recording.labels().tolist()) == ([1080, 1140], ["target", "nontarget"])
    assert read_bcipy_log(folder).typed == "h"


@pytest.mark.parametrize(
    "restyle",
    [
        lambda line: line.replace(" ", "\t"),
        lambda line: line.replace(".", ",").replace(" ", ";"),
        lambda line: ",".join(f'"{cell}"' for cell in line.split()) + ",",
        lambda line: f"  {line.upper()} \r\n",
        lambda line: line.replace("nontarget", "Non-Target").replace("starting", "My session\nstarting"),
    ],
)
def test_triggers_saved_another_way_give_the_same_flashes(tmp_path, restyle):
    recording = read_foreign(write_bcipy(tmp_path, map(restyle, version_2_triggers(*FLASHES))))
    assert true_samples(recording) == TRUE_SAMPLES
    assert recording.labels().tolist() == ["target", "nontarget", "nontarget"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("K target 3\nB non target 4\n", "line 2"),
        ("K target 3\nB nontargt 4\n", "line 2.*Did you mean 'nontarget'"),
        ("starting_offset offset\nK target 3\n", "line 1"),
        ("K target 1e999\n", "line 1"),
        ("K target 12.5\nB nontarget 1", "cut short"),
        ("K target 5003\n", "5003 to 5003 s after the first sample"),
        ("calibration_trigger calib 1\nK target 3\n", "offset_correction"),
        ("starting_offset offset 1\nstarting_offset offset 2\n", "two sessions"),
        ("a shopping list\n", "line 1"),
    ],
)
def test_doubtful_triggers_are_refused_with_the_cause(tmp_path, text, message):
    write_bcipy(tmp_path, [], seconds=15)
    (tmp_path / "triggers.txt").write_text(text)
    with pytest.raises(BcityperError, match=message):
        read_foreign(tmp_path)


@pytest.mark.parametrize("stamps", [lambda i: i / 256, lambda i: -i / RATE, lambda i: i * 0 + 1.7e9])
def test_stamps_that_contradict_the_rate_are_refused(tmp_path, stamps):
    with pytest.raises(BcityperError, match="claims 300 Hz"):
        read_foreign(write_bcipy(tmp_path, ["K target 3"], stamps=stamps))


@pytest.mark.parametrize("content", ["{", "[" * 100_000, '{"series": {"1": {"0": {"stimuli": 5}}}}', "[]"])
def test_a_damaged_session_file_is_named(tmp_path, content):
    write_bcipy(tmp_path, ["K target 1"], seconds=2)
    (tmp_path / "session.json").write_text(content)
    with pytest.raises(BcityperError, match=r"session\.json"):
        read_bcipy_log(tmp_path)


def test_a_copy_phrase_session_becomes_a_typing_log(tmp_path):
    folder = write_copy_phrase(tmp_path, "HI_YOU", STEPS, lost=range(1420, 1460))
    log, recording = read_bcipy_log(folder), read_foreign(folder)
    assert (log.phrase, log.initial_text, log.typed) == ("hi you", "", "hi ")
    assert [inquiry.flashes for inquiry in log.inquiries[:3]] == [(0, 1, 2), (3, None, 4), (5, 6, 7)]
    correction = log.inquiries[2]
    assert [stimulus.text_after for stimulus in correction.stimuli] == ["hxb", "h", "hxc"]
    assert correction.onsets_s == pytest.approx((7.6, 7.8, 8.0))
    assert correction.ratios == pytest.approx((math.log(0.5), math.log(8), math.log(0.5)))
    assert correction.candidates[0] == ("<", pytest.approx(8 / 34))
    assert [i.is_correct(log.phrase) for i in log.inquiries if i.is_selection] == [
        True,
        False,
        True,
        True,
        True,
    ]
    for inquiry in log.inquiries:
        for stimulus, flash in zip(inquiry.stimuli, inquiry.flashes, strict=True):
            assert flash is None or stimulus.is_wanted(log.phrase) == (recording.labels()[flash] == "target")


def test_an_inquiry_turned_down_at_its_preview_has_no_flashes(tmp_path):
    path = write_copy_phrase(tmp_path, "HI_YOU", STEPS[:2]) / "session.json"
    session = json.loads(path.read_text())
    skipped = {"stimuli": [["+", "Q", "Z"]], "current_text": "H", "target_text": "HI_YOU", "eeg_evidence": []}
    session["series"]["1"]["1"] = skipped
    path.write_text(json.dumps(session))
    assert [inquiry.flashes for inquiry in read_bcipy_log(tmp_path).inquiries] == [(0, 1, 2), (), (3, 4, 5)]


def test_a_log_from_another_session_is_refused(tmp_path):
    folder = write_copy_phrase(tmp_path / "a", "HI_YOU", STEPS[:2])
    shutil.copy(write_copy_phrase(tmp_path / "b", "HI_YOU", STEPS[1:3]) / "session.json", folder)
    with pytest.raises(BcityperError, match="inquiry 1"):
        read_bcipy_log(folder)


def test_real_calibration_triggers_fall_where_bcipy_puts_them(tmp_path, shared_data):
    real = shared_data / "files/bcipy/calibration"
    lines = (real / "triggers.txt").read_text().splitlines()
    folder = write_bcipy(tmp_path, lines, seconds=540)
    shutil.copy(real / "devices.json", folder)
    recording = read_foreign(folder)
    seconds = np.array([float(line.split()[2]) for line in lines if "target" in line]) + 0.9032278 + 0.1
    assert np.abs(recording.onsets() - seconds * RATE).max() <= 0.51
    assert (recording.labels() == "target").sum() == 100
    assert not has_bcipy_log(folder)


def test_a_real_session_file_is_understood(tmp_path, shared_data):
    session = json.loads((shared_data / "files/bcipy/copy-phrase/session.json").read_text())
    inquiries = [inquiry for series in session["series"].values() for inquiry in series.values()]
    flashes = [(s, "nontarget", 1 + 4 * n + t) for n, one in enumerate(inquiries) for s, t in one["triggers"]]
    log = read_bcipy_log(write_bcipy(tmp_path, version_2_triggers(*flashes), seconds=32, session=session))
    assert (log.phrase, len(log.inquiries), log.inquiries[-1].flashes[-1]) == ("hello world", 7, 69)
    assert log.inquiries[0].stimuli[0].text_after == "g"
    assert log.inquiries[0].ratios[0] == pytest.approx(math.log(0.9332784168303235))
    assert [log.inquiries[i].prior[0] for i in (0, 4)] == [("<", 0.05)] * 2
    assert log.inquiries[1].prior == log.inquiries[0].candidates
