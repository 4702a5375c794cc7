import os
from pathlib import Path

import pytest

from bcityper.errors import BcityperError
from bcityper.reports.writing import write_report
from tests.recordings.files import write_copy_phrase
from tests.reports.pages import store_session


@pytest.fixture
def session(tmp_path):
    return store_session(tmp_path / "une séance", phrase="hi")


def test_a_session_keeps_one_report_that_only_its_owner_reads(session):
    assert write_report(session) == write_report(session) == session / "report.html"
    assert os.name == "nt" or (session / "report.html").stat().st_mode & 0o077 == 0


def test_a_foreign_recordings_report_takes_a_free_name_in_the_working_folder(tmp_path, monkeypatch):
    write_copy_phrase(tmp_path / "old", "HI", [("", "AB", "")])
    before = set((tmp_path / "old").iterdir())
    monkeypatch.chdir(tmp_path)
    Path("old-report.html").write_text("mine", encoding="utf-8")
    assert write_report("old").name == "old-report-2.html"
    assert Path("old-report.html").read_text(encoding="utf-8") == "mine"
    assert set((tmp_path / "old").iterdir()) == before


@pytest.mark.parametrize(("name", "reason"), [("notes.html", "not a bcityper report"), ("eeg.fif", ".html")])
def test_no_other_file_is_overwritten(session, tmp_path, name, reason):
    (tmp_path / name).write_text("mine", encoding="utf-8")
    with pytest.raises(BcityperError, match=reason):
        write_report(session, tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--threshold", "0.9"], "need a recording"),
        (["nowhere", "--user", "Ann"], "not both"),
        (["nowhere"], "does not exist"),
        ([], "no sessions"),
    ],
)
def test_the_command_says_what_is_wrong(cli, words, reason):
    result = cli("report", *words)
    assert result["exit"] == 1
    assert reason in result["error"]
