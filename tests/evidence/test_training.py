from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from bcityper import load_model
from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.errors import BcityperError
from bcityper.evidence.monitoring import CalibrationStatus, calibration_status
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.training import compare, train
from bcityper.recording import TARGET, UNLABELLED


def auc_on(model, recording):
    return roc_auc_score(recording.labels() == TARGET, model.score(recording))


def test_the_auc_shown_is_what_a_later_session_gets(model, later):
    assert model.usable and "should work" in model.verdict()
    assert model.auc == pytest.approx(auc_on(model, later), abs=0.05)


def test_every_classifier_finds_the_response(calibration, edited):
    steps = []
    few = edited(calibration, lambda raw: raw.pick(["Fz", "Cz", "P1", "P2", "P5", "P6"]))
    models = compare(few, progress=lambda done, total: steps.append(done / total))
    aucs = [model.auc for model in models.values()]
    assert len(aucs) >= 6 and aucs == sorted(aucs, reverse=True) and aucs[-1] > 0.7
    assert steps == sorted(steps) and steps[-1] == 1


@pytest.mark.parametrize("classifier", ["auto", "pca-rda"])
def test_a_typist_with_no_response_fails_and_hears_what_to_check(classifier):
    model = train(synthetic_recording(auc=0.5, inquiries=30), classifier)
    assert not model.usable
    assert "will not work" in model.verdict() and "bcityper check" in model.verdict()
    assert np.percentile(np.abs(model.held_out.ratios), 95) < 1


@pytest.mark.parametrize("name", ["muse-2", "muse-3"])
def test_real_failed_calibrations_are_unusable(real, name):
    assert not train(real(name, "eeg-no-signal")).usable


@pytest.mark.parametrize(
    ("name", "classifier", "bcipy_auc"),
    [("invaders", "auto", 0.859), ("bnci-8", "auto", 0.918), ("bnci-4", "pca-rda", 0.779)],
)
def test_beats_bcipy_on_real_eeg_with_huge_transients(real, name, classifier, bcipy_auc):
    recording = real(name)
    half = len(recording.onsets()) // 2
    model = train(recording.with_flashes(0, half), classifier)
    assert auc_on(model, recording.with_flashes(half)) > bcipy_auc
    assert ({"Oz", "PO8"} <= set(model.bad_channels)) == (name == "bnci-4")


def test_bad_channels_are_named_and_the_rest_still_work():
    faults = ["flat:Cz", "railed:P1", "noisy:F3"]
    model = train(synthetic_recording(auc=0.95, inquiries=40, faults=faults))
    assert model.bad_channels == {"Cz": "flat", "P1": "railed", "F3": "noisy"}
    assert model.usable and "Cz" not in model.channels and "P1 (railed)" in model.verdict()


def test_a_stray_nan_does_not_cost_the_calibration(calibration, model, edited):
    def spoil(raw):
        raw[3, 5000:5003] = np.nan

    assert train(edited(calibration, spoil)).auc == pytest.approx(model.auc, abs=0.01)


def test_unlabelled_flashes_are_ignored(calibration, model, edited):
    mixed = edited(calibration, lambda raw: raw.annotations.append([20.03, 31.07], 0, UNLABELLED))
    assert np.array_equal(train(mixed).held_out.ratios, model.held_out.ratios)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda raw: raw.set_annotations(None), "no flashes"),
        (lambda raw: raw.annotations.delete(np.arange(50, 500)), "5 targets"),
        (lambda raw: raw.annotations.description.sort(), "not spread"),
        (lambda raw: raw.apply_function(lambda volts: volts * np.nan), "NaN"),
        (lambda raw: raw.apply_function(lambda volts: volts * 1e-6), "in volts"),
        (lambda raw: raw.set_channel_types(dict.fromkeys(raw.ch_names, "misc")), "no EEG channels"),
    ],
)
def test_a_recording_that_cannot_train_says_why(calibration, edited, change, message):
    with pytest.raises(BcityperError, match=message):
        train(edited(calibration, change))


def test_a_misspelt_classifier_names_the_nearest(calibration):
    with pytest.raises(BcityperError, match="toeplitz-lda"):
        train(calibration, "toplitz-lda")


def test_epochs_past_the_size_limit_are_refused(calibration, monkeypatch):
    monkeypatch.setattr("bcityper.evidence.calibration_data.MAX_FEATURES", 1000)
    with pytest.raises(BcityperError, match="limit of 1,000"):
        train(calibration, preprocessing=Preprocessing(band_hz=(1, 50)))


def test_an_earlier_session_at_another_rate_and_montage_helps_a_short_one(calibration, later, edited):
    earlier = edited(calibration, lambda raw: raw.resample(250).drop_channels(["Fp1"]))
    short, rest = later.with_flashes(0, 120), later.with_flashes(120)
    helped = train([earlier, short])
    assert auc_on(helped, rest) > auc_on(train(short), rest) + 0.02
    assert len(helped.held_out.ratios) == 120 and "Fp1" in helped.verdict()


def test_a_good_earlier_session_does_not_carry_the_verdict(calibration):
    assert not train([calibration, synthetic_recording(auc=0.5, inquiries=20, seed=2)]).usable


def test_an_earlier_session_without_eeg_is_left_out(calibration, later, edited):
    model = train([edited(calibration, lambda raw: raw.apply_function(lambda volts: volts * 0)), later])
    assert model.usable and "left out" in model.verdict()


def test_simulated_sessions_never_join_a_real_one(calibration, later):
    model = train([calibration, replace(later, simulated=False)])
    assert not model.simulated and "left out" in model.verdict()


def test_calibration_ends_early_only_once_more_would_not_help(calibration):
    strong = synthetic_recording(auc=0.99, inquiries=60)
    assert calibration_status(strong.with_flashes(0, 30)) == CalibrationStatus(None, enough=False)
    assert not calibration_status(strong.with_flashes(0, 200)).enough
    assert calibration_status(strong).enough
    assert not calibration_status(synthetic_recording(auc=0.75, inquiries=60)).enough


def test_a_returning_typist_is_done_in_twenty_targets():
    today = synthetic_recording(auc=0.95, inquiries=20, seed=3)
    assert calibration_status(today, [synthetic_recording(auc=0.95)]).enough


def test_eeg_with_another_reference_is_neither_scored_nor_learnt_from(tmp_path):
    ears, fz, unknown = (replace(synthetic_recording(inquiries=15), reference=r) for r in ("A1+A2", "Fz", ""))
    train([fz, ears]).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert "another reference" in model.verdict()
    assert np.array_equal(model.score(unknown), train(ears).score(ears))
    with pytest.raises(BcityperError, match=r"'A1\+A2'.*'Fz'"):
        model.score(fz)


def test_a_recording_from_before_the_delay_was_measured_is_left_out():
    before = synthetic_recording(inquiries=15)
    after = replace(before, offset_corrected=True)
    model = train([before, after])
    assert "screen delay" in model.verdict()
    assert np.array_equal(model.score(after), train(after).score(after))


def test_the_same_eeg_given_twice_does_not_flatter_the_auc():
    flat = synthetic_recording(auc=0.5, inquiries=30)
    for copy in (flat, flat.with_flashes(100)):
        model = train([copy, flat])
        assert "same EEG" in model.verdict()
        assert model.auc == train(flat).auc
    assert "same EEG" not in train([synthetic_recording(inquiries=30, seed=5), flat]).verdict()
