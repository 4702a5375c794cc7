import base64
import re

import mne
import numpy as np
import pytest

from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.recording import Recording
from bcityper.reports.electrodes import judge_electrodes
from bcityper.reports.evoked import TIMES_MS, Evoked
from bcityper.reports.scores import auc_interval
from bcityper.reports.subject import Subject
from bcityper.reports.timing import flash_intervals_ms
from bcityper.reports.writing import write_report
from tests.reports.pages import store_session, text_of

RATE_HZ = 100


def bump_recording(channels=("Fz", "Cz", "Pz"), flashes=300, bump_uv=8.0, seed=0):
    """White noise with a flash each second. Each fifth is a target: a bump at 300 ms on the last channel."""
    volts = np.random.default_rng(seed).normal(0, 10e-6, (len(channels), RATE_HZ * (flashes + 2)))
    onsets_s, is_target = np.arange(1, flashes + 1), np.arange(flashes) % 5 == 0
    bump = bump_uv * 1e-6 * np.exp(-0.5 * ((np.arange(RATE_HZ) / RATE_HZ - 0.3) / 0.04) ** 2)
    for onset_s in onsets_s[is_target]:
        volts[-1, onset_s * RATE_HZ : (onset_s + 1) * RATE_HZ] += bump
    raw = mne.io.RawArray(volts, mne.create_info(list(channels), RATE_HZ, "eeg"), verbose="error")
    raw.set_annotations(mne.Annotations(onsets_s, 0, np.where(is_target, "target", "nontarget")))
    return Recording(raw)


def report_on(recording, folder, **options):
    recording.raw.save(folder / "eeg_raw.fif", verbose="error")
    return write_report(folder / "eeg_raw.fif", folder, **{"compare": False} | options)


def test_the_evoked_response_has_the_place_time_and_size_that_were_put_in():
    recording = bump_recording(bump_uv=100)
    recording.raw[2, 130:140] = 0.003  # a pop in the first target
    evoked = Evoked.measure(recording, ["Fz", "Pz"])
    assert evoked.clearest() == [1, 0]
    assert TIMES_MS[evoked.difference_uv[1].argmax()] == pytest.approx(300 + 25, abs=15)
    assert 78 < evoked.difference_uv[1].max() < 100  # the high-pass takes about a sixth off


def test_with_no_response_the_intervals_cover_zero_19_times_in_20():
    channels = [f"E{number}" for number in range(32)]
    average = Evoked.measure(bump_recording(channels, bump_uv=0), channels).target
    assert np.mean(np.abs(average.mean_uv) < 1.96 * average.error_uv) == pytest.approx(0.95, abs=0.025)


def test_the_aucs_interval_is_as_wide_as_its_spread_over_repeated_calibrations():
    rng, is_target = np.random.default_rng(0), np.arange(300) < 50
    scores = rng.normal(1.2 * is_target, 1, (400, 300))
    areas = (scores[:, is_target, None] > scores[:, None, ~is_target]).mean(axis=(1, 2))
    low, high = auc_interval(areas.mean(), is_target)
    assert high - low == pytest.approx(2 * 1.96 * areas.std(), rel=0.2)


def test_an_electrode_that_fails_halfway_is_named(tmp_path):
    recording = synthetic_recording(inquiries=20, faults=["flat:Cz@40"])
    electrodes = judge_electrodes(Subject(tmp_path, None, None, recording))
    (bad,) = [each for each in electrodes if not each.is_good]
    assert (bad.quality.name, bad.quality.status) == ("Cz", "flat")
    assert bad.good_share == pytest.approx(40 / recording.raw.times[-1], abs=0.1)


def test_pauses_are_left_out_of_the_flash_intervals_but_a_late_flash_is_not():
    assert flash_intervals_ms(np.array([0, 0.2, 0.4, 0.65, 3, 3.2])) == pytest.approx([200, 200, 250, 200])


def test_no_response_gives_no_speed_and_says_what_to_check(tmp_path):
    text = text_of(report_on(bump_recording(bump_uv=0), tmp_path))
    assert "typing will not work" in text
    assert "bcityper check" in text
    assert "Expected speed None" in text
    assert "There are no scalp maps" in text


def test_a_channels_name_stays_text_in_a_figure(tmp_path):
    report = report_on(bump_recording([r"$\oops$ <b>"], bump_uv=0), tmp_path)
    figure = base64.b64decode(re.search(r'base64,([^"]+)', report.read_text(encoding="utf-8"))[1]).decode()
    assert r">$\oops$ &lt;b&gt;<" in figure


def test_a_recording_without_flashes_gets_channel_quality_and_the_reason(tmp_path):
    recording = bump_recording(flashes=20)
    recording.raw.set_annotations(None)
    text = text_of(report_on(recording, tmp_path))
    assert "has no flashes" in text
    assert "Electrodes 3 of 3" in text


def test_too_few_flashes_are_explained(tmp_path):
    assert "has 4 targets and 16 non-targets" in text_of(report_on(bump_recording(flashes=20), tmp_path))


def test_a_calibration_that_broke_off_before_any_eeg_has_a_report(tmp_path):
    text = text_of(write_report(store_session(tmp_path / "s", "calibrate")))
    assert "This calibration gave no model" in text
    assert "calibrate --resume" in text


def test_a_real_failed_calibration_is_called_one_by_every_classifier(shared_data, tmp_path):
    text = text_of(write_report(shared_data / "eeg-no-signal" / "muse-2_raw.fif", tmp_path))
    assert "typing will not work" in text
    assert "✓ usable" not in text
