"""Each kind of report, from real sessions on the synthetic headset, as Chromium shows it."""

import shutil
from pathlib import Path

import pytest

from bcityper.evidence.classifiers import CLASSIFIERS
from bcityper.reports.writing import write_replay_report, write_report, write_user_report
from bcityper.session.calibrating import calibrate
from bcityper.session.copying import CopyTask, copy
from bcityper.session.format import EEG_FILE, MODEL_FILE
from bcityper.session.replay import replay
from bcityper.session.store import User
from tests.reports.pages import store_session, text_of, texts
from tests.rigs import USER, simulated_rig, simulated_typing


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def calibration(data_dir):
    with simulated_rig(data_dir, seed=1) as rig:
        protocol = rig.preferences.calibration_protocol("standard").changed(inquiries=25)
        return calibrate(rig, protocol, check_first=False)


@pytest.fixture(scope="module")
def copied(data_dir, calibration):
    with simulated_typing(data_dir, "paper", faults=["flat:Fz"]) as setup:
        return copy(setup, CopyTask("thank you"))


@pytest.fixture(scope="module")
def reports(data_dir, calibration, copied):
    hasty = replay(copied.session, stopping={"rule": "confidence", "threshold": 0.5})
    return {
        "calibration": write_report(calibration.session),
        "typing": write_report(copied.session),
        "replay": write_replay_report(hasty, source=copied.session),
        "user": write_user_report(User(data_dir, USER)),
    }


@pytest.mark.parametrize(
    ("kind", "pictures"), [("calibration", 6), ("typing", 2), ("replay", 1), ("user", 2)]
)
def test_a_report_shows_offline_is_accessible_and_fits_a_phone(browser, reports, kind, pictures):
    from axe_playwright_python.sync_playwright import Axe

    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(reports[kind].as_uri())
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) >= pictures
    assert all(widths)
    assert [url for url in requests if not url.startswith("data:")] == [reports[kind].as_uri()]
    assert page.locator("script").count() == 0
    assert page.inner_text("body").startswith("SIMULATED.")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert [found["id"] for found in Axe().run(page).response["violations"]] == []


def test_typed_text_and_names_stay_text(browser, tmp_path):
    text = "<img src=x> `a` {{ 1 }} $x^$ &amp;"
    session = store_session(tmp_path / "s", steps=texts(text), phrase=text, user="</title><b>Ann")
    page = browser.new_page()
    page.goto(write_report(session).as_uri())
    assert page.locator(".facts .typed").all_inner_texts()[:2] == [text, text]
    assert "</title><b>Ann" in page.title()
    assert page.locator("b, img[src=x]").count() == 0


def test_the_calibration_report_gives_the_sessions_own_auc_and_every_classifier(reports, calibration):
    text = text_of(reports["calibration"])
    assert f"Response strength {calibration.model.auc:.2f}" in text
    assert all(name in text for name in CLASSIFIERS.names())
    assert "median 200.0 ms" in text


def test_the_typing_report_agrees_with_the_session_and_names_its_failed_electrode(reports, copied):
    text = text_of(reports["typing"])
    assert f"Speed {copied.summary['characters_per_minute']:.1f}" in text
    assert f"of {copied.summary['selections']} selections right" in text
    assert "Fz: No signal." in text


def test_the_replay_report_sets_the_settings_side_by_side(reports):
    assert "Stopping rule margin confidence (changed) Threshold 0.85 0.5 (changed)" in text_of(
        reports["replay"]
    )


def test_the_command_replays_when_it_is_given_a_setting(cli, copied, tmp_path):
    result = cli("report", copied.session, "--threshold", 0.85, "--output", tmp_path / "same.html")
    assert "The replay matches the original" in text_of(Path(result["report"]))


def test_damaged_eeg_is_named_and_the_typing_is_still_reported(copied, tmp_path):
    session = shutil.copytree(copied.session, tmp_path / "s")
    eeg = bytearray((session / EEG_FILE).read_bytes())
    eeg[100] ^= 0xFF
    (session / EEG_FILE).write_bytes(eeg)
    text = text_of(write_report(session))
    assert "is damaged" in text
    assert "typed correctly" in text


@pytest.mark.slow
def test_a_damaged_model_is_trained_again_for_the_report(calibration, tmp_path):
    session = shutil.copytree(calibration.session, tmp_path / "s")
    (session / MODEL_FILE).write_bytes(b"?")
    text = text_of(write_report(session, compare=False))
    assert "trained for the report alone" in text
    assert f"Response strength {calibration.model.auc:.2f}" in text
