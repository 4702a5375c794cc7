import io
import zipfile
from pathlib import Path

import pytest

from bcityper.session.format import EVENTS_FILE, HEADER_FILE
from bcityper.session.store import User
from tests.console.visiting import words
from tests.rigs import USER
from tests.waiting import until

HISTORY = f"users/{USER}/history"


@pytest.fixture
def copied(calibrated, cli):
    return Path(cli("copy", "hi", "--user", USER, "--source", "synthetic", "--accelerated")["session"])


def test_a_session_is_listed_reported_replayed_exported_and_deleted(copied, client, data_dir):
    here = f"{HISTORY}/{copied.name}"
    listing = words(client.get(HISTORY))
    assert listing.index("Copy typing SIMULATED") < listing.index("Calibration SIMULATED")

    for path in (f"{here}/report", f"users/{USER}/report"):
        report = client.get(path)
        assert report.status_code == 200
        assert report.headers["content-security-policy"].startswith("sandbox; default-src 'none';")

    assert "every decision is as recorded" in words(client.get(f"{here}/replay"))
    cautious = {"rule": "confidence", "threshold": "0.9999999999", "language_model": "uniform"}
    assert "undecided" in words(client.get(f"{here}/replay", params=cautious))
    assert "Threshold: it should be less than 1" in words(client.get(f"{here}/replay?threshold=2"))

    tables = zipfile.ZipFile(io.BytesIO(client.post(f"{here}/export", data={"file_format": "csv"}).content))
    assert any(name.endswith("selections.csv") for name in tables.namelist())
    edf = client.post(f"{here}/export", data={"file_format": "edf", "anonymise": "on"})
    assert edf.content.startswith(b"0       ")
    assert copied.name[:8] not in edf.headers["content-disposition"]
    until(lambda: not any((data_dir / "console" / "scratch").iterdir()))

    assert "cannot be undone" in words(client.get(f"{here}/delete"))
    assert copied.exists()
    client.post(f"{here}/delete")
    assert len(User(data_dir, USER).session_folders()) == 1
    assert client.get(here).status_code == 404


def test_a_session_that_a_command_is_recording_cannot_be_deleted(calibrated, client):
    (session,) = User(calibrated, USER).session_folders()
    events = session / EVENTS_FILE
    events.write_bytes(b"".join(events.read_bytes().splitlines(keepends=True)[:-1]))  # not yet ended
    for path in (f"{HISTORY}/{session.name}/delete", f"users/{USER}/delete"):
        events.touch()
        assert "nothing was deleted" in words(client.post(path))
    assert session.exists()

    client.post(f"users/{USER}/headset", data={"source": "synthetic"})
    assert "Go on calibrating" in words(client.get(f"users/{USER}"))


def test_a_damaged_session_is_listed_and_can_be_deleted(client, data_dir):
    session = User(data_dir, USER).new_session_folder("copy")
    session.mkdir(parents=True)
    (session / HEADER_FILE).write_text("{", encoding="utf-8")
    assert "Damaged session" in words(client.get(HISTORY))
    assert client.get(f"{HISTORY}/{session.name}").status_code == 200
    client.post(f"{HISTORY}/{session.name}/delete")
    assert not session.exists()
