import pytest

from bcityper.errors import BcityperError
from bcityper.reports.writing import write_user_report
from bcityper.session.store import User
from tests.reports.pages import store_session, text_of


@pytest.fixture
def user(tmp_path):
    return User(tmp_path, "Ann")


def add(user, task, summary, **header):
    folder = user.folder / "sessions" / f"{len(user.session_folders()):04}"
    return store_session(folder, task, summary=summary, **header)


@pytest.mark.parametrize(
    ("speeds", "verdict"),
    [
        ([5, 6, 7, 9, 10, 11], "has become faster"),
        ([9, 10, 11, 5, 6, 7], "has become slower"),
        ([10, 10, 10, 10, 1, 10], "is steady"),  # one bad day is no trend
        ([5, 20], "too early"),
    ],
)
def test_the_verdict_follows_the_trend(user, speeds, verdict):
    for speed in speeds:
        add(user, "copy", {"characters_per_minute": float(speed)})
    assert verdict in text_of(write_user_report(user))


def test_simulated_sessions_never_flatter_a_real_typist(user):
    add(user, "copy", {"characters_per_minute": 4.0})
    add(user, "copy", {"characters_per_minute": 40.0}, simulated=True)
    text = text_of(write_user_report(user))
    assert "Copy typing 4.0 characters a minute last time; the best is 4.0" in text
    assert "Left out of the figures: 1 simulated session." in text
    assert "Copy typing (simulated) 40.0" in text


def test_a_failed_calibration_comes_first_and_broken_sessions_are_listed(user):
    add(user, "calibrate", {"auc": 0.52, "usable": False})
    add(user, "copy", None)
    for file in add(user, "copy", None).iterdir():
        file.write_bytes(b"?")
    text = text_of(write_user_report(user))
    assert "The latest calibration was not usable" in text
    assert "incomplete" in text
    assert "damaged" in text


def test_a_misspelt_user_is_refused_and_gets_no_folder(user):
    with pytest.raises(BcityperError, match="Ann has no sessions"):
        write_user_report(user)
    assert not user.folder.exists()
