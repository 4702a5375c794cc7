from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bcityper
from bcityper.errors import BcityperError
from bcityper.session import calibrating
from bcityper.session.calibrating import calibrate
from bcityper.session.calibration_plan import load_calibration, plan_inquiry
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from tests.rigs import USER, Carer, simulated_rig

STANDARD, PAPER = load_calibration("standard"), load_calibration("paper")


@given(seed=st.integers(0, 10**6))
def test_the_papers_inquiry_has_ten_different_symbols_and_one_target(seed):
    inquiry = plan_inquiry(PAPER, np.random.default_rng(seed))
    assert len(set(inquiry.labels)) == len(inquiry.labels) == 10
    assert inquiry.target in inquiry.labels


def test_standard_inquiries_repeat_targets_and_others_at_short_and_long_gaps():
    rng, gaps, decoys = np.random.default_rng(0), Counter(), 0
    for inquiry in (plan_inquiry(STANDARD, rng) for _ in range(300)):
        others = [label for label in inquiry.labels if label != inquiry.target]
        gaps.update(np.diff([at for at, label in enumerate(inquiry.labels) if label == inquiry.target]))
        decoys += len(set(others)) < len(others)
        assert len(inquiry.labels) == 10
        assert not any(inquiry.target.startswith(label) for label in others)
    assert set(gaps) == {2, 3, 4, 5, 6, 7}
    assert decoys > 100


@pytest.mark.parametrize(("layout", "channels"), [("paper", 16), ("dsi-24", 19)])
@pytest.mark.slow
def test_the_papers_pipeline_calibrates_on_both_layouts(tmp_path, layout, channels):
    with simulated_rig(tmp_path, layout=layout) as rig:
        model = calibrate(rig, PAPER.changed(inquiries=25)).model
    assert (model.classifier, len(model.channels), model.preprocessing.band_hz) == (
        "pca-rda",
        channels,
        (1, 50),
    )
    assert model.usable


def test_training_on_the_stored_session_gives_the_model_that_it_made_live(calibrated):
    user = User(calibrated, USER)
    recording = bcityper.read_recording(user.session_folders()[0])
    assert len(recording.onsets()) == 300
    assert bcityper.train(recording).score(recording) == pytest.approx(user.latest_model().score(recording))


def test_a_strong_typist_is_let_off_early_after_rests(tmp_path):
    carer = Carer()
    with simulated_rig(tmp_path, carer) as rig:
        calibrated = calibrate(rig, STANDARD)
    assert 40 <= calibrated.inquiries < 100
    assert carer.times_s("message", "Rest")
    assert carer.times_s("message", "photosensitive")[-1] < carer.times_s("flash")[0]


def test_a_returning_typist_needs_about_a_minute(calibrated):
    carer = Carer()
    with simulated_rig(calibrated, carer) as rig:
        model = calibrate(rig, load_calibration("quick")).model
    assert model.auc > 0.9
    assert carer.now_s < 90
    assert not carer.times_s("message", "photosensitive")


def test_a_typist_with_no_p300_fails_and_keeps_the_earlier_model(calibrated):
    before = User(calibrated, USER).latest_model_path()
    with simulated_rig(calibrated, auc=0.5) as rig:
        failed = calibrate(rig, load_calibration("quick"))
    assert not failed.model.usable
    assert "will not work" in failed.verdict
    assert User(calibrated, USER).latest_model_path() == before


def test_an_interrupted_calibration_can_be_trained_or_continued(tmp_path, cli):
    protocol = STANDARD.changed(inquiries=24)
    with simulated_rig(tmp_path, Carer([(90, "escape")])) as rig:
        first = calibrate(rig, protocol)
    assert not StoredSession(first.session).complete
    assert bcityper.train(bcityper.read_recording(first.session)).usable

    with simulated_rig(tmp_path, seed=3) as rig:
        second = calibrate(rig, protocol, resume=True)
        with pytest.raises(BcityperError, match="no interrupted calibration"):
            calibrate(rig, protocol, resume=True)
    assert len(bcityper.read_recording(second.session).onsets()) >= 240
    assert second.model.usable
    assert len(second.model.held_out.ratios) > 200
    for sessions in ([second.session], [first.session, second.session]):
        assert cli("train", *sessions)["auc"] == pytest.approx(second.model.auc, abs=1e-3)


def test_an_inquiry_that_loses_the_headset_is_done_again(tmp_path):
    with simulated_rig(tmp_path, faults=["dropout@40+5"]) as rig:
        calibrated = calibrate(rig, STANDARD.changed(inquiries=20))
    recording = bcityper.read_recording(calibrated.session)
    assert len(recording.boundaries()) == 1
    assert len(recording.onsets()) >= 195
    assert calibrated.model.auc > 0.9


@pytest.mark.parametrize(("flash_s", "trained_on"), [(0.25, 2), (0.5, 1)])
def test_earlier_calibrations_count_only_at_a_similar_pace(calibrated, monkeypatch, flash_s, trained_on):
    def refuse(recordings, *_, **__):
        raise BcityperError(len(recordings))

    monkeypatch.setattr(calibrating, "train", refuse)
    with simulated_rig(calibrated) as rig:
        quick = load_calibration("quick").changed(inquiries=1, pace={"flash_s": flash_s})
        assert calibrate(rig, quick).verdict == str(trained_on)
