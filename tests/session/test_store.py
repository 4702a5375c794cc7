import json
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bcityper
from bcityper.errors import BcityperError
from bcityper.files import private_folder
from bcityper.session.copying import CopyTask, copy
from bcityper.session.format import EEG_FILE, EVENTS_FILE, HEADER_FILE, MODEL_FILE
from bcityper.session.listing import list_sessions
from bcityper.session.replay import replay
from bcityper.session.store import User, list_users
from bcityper.session.stored import StoredSession
from tests.rigs import USER, simulated_typing

FILES = [EEG_FILE, EVENTS_FILE, HEADER_FILE, MODEL_FILE]


@pytest.fixture(scope="module")
def whole(calibrated_once, tmp_path_factory):
    folder = shutil.copytree(calibrated_once, tmp_path_factory.mktemp("whole") / "data")
    with simulated_typing(folder) as setup:
        return copy(setup, CopyTask("no thanks")).session


@pytest.fixture(scope="module")
def altered(whole, tmp_path_factory):
    def altered(name, change):
        path = shutil.copytree(whole, tmp_path_factory.mktemp("altered") / "session")
        (path / name).write_bytes(change((path / name).read_bytes()))
        return path

    return altered


@pytest.mark.parametrize(
    "name", ["..", "../x", "a/b", "a\\b", "/etc", "C:", "", "a.", "nul", "a\0b", "x" * 65]
)
def test_a_user_name_cannot_lead_outside_the_data_folder(tmp_path, name):
    with pytest.raises(BcityperError, match="cannot be a user name"):
        User(tmp_path, name)


@pytest.mark.parametrize("name", ["Zoë O'Brien-Smith", "P01", "प्रिया", "李"])
def test_real_names_work_in_any_letter_case(tmp_path, name):
    User(tmp_path, name).create()
    assert [user.name for user in list_users(tmp_path)] == [User(tmp_path, f" {name.upper()}").name] == [name]


@pytest.mark.skipif(os.name == "nt", reason="Windows protects the user's profile by other means")
def test_all_that_is_stored_is_for_its_owner_alone(calibrated_once):
    assert {path.stat().st_mode & 0o077 for path in calibrated_once.rglob("*")} == {0}


def test_a_simulated_model_is_never_offered_for_real_eeg(calibrated_once):
    with pytest.raises(BcityperError, match="no usable model for real EEG"):
        User(calibrated_once, USER).latest_model(simulated=False)


@given(name=st.sampled_from(FILES), share=st.floats(0.05, 0.999))
def test_a_session_cut_off_anywhere_opens_with_all_that_came_before(whole, altered, name, share):
    path = altered(name, lambda content: content[: int(share * len(content))])
    session, original = StoredSession(path), StoredSession(whole)
    events = list(session.events())
    samples, all_samples = (
        sum(len(chunk.samples) for chunk in each.chunks()) for each in (session, original)
    )
    assert session.header == original.header
    assert events == list(original.events())[: len(events)]
    assert samples >= all_samples * (share if name == EEG_FILE else 1) - 600
    assert session.complete == (name in (HEADER_FILE, MODEL_FILE))
    if name == EVENTS_FILE:
        assert replay(path).matches_recording


def test_zeros_after_a_power_cut_cost_nothing(whole, altered):
    for name in (EEG_FILE, EVENTS_FILE):
        assert replay(altered(name, lambda content: content + bytes(8192))).typed == "no thanks"


@given(
    name=st.sampled_from(FILES),
    damage=st.lists(
        st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=8) | st.sampled_from([b"9", b"-"])),
        min_size=1,
    ),
)
def test_a_damaged_session_replays_or_is_refused_in_words(altered, name, damage):
    def change(content):
        content = bytearray(content)
        for share, replacement in damage:
            at = int(share * len(content))
            content[at : at + len(replacement)] = replacement
        return content

    path = altered(name, change)
    try:
        assert replay(path).verdict()
        assert bcityper.read_recording(path).raw.n_times
    except BcityperError as error:
        assert str(error)


def test_changed_samples_are_never_read_as_good(altered):
    path = altered(EEG_FILE, lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:])
    with pytest.raises(BcityperError, match="checksum"):
        bcityper.read_recording(path)


def test_a_later_format_asks_for_an_update(altered):
    with pytest.raises(BcityperError, match="Update bcityper"):
        StoredSession(altered(HEADER_FILE, lambda content: content.replace(b'"format": 1', b'"format": 2')))


def test_a_ruined_session_is_listed_and_hides_no_other(calibrated):
    user = User(calibrated, USER)
    ruined = shutil.copytree(user.session_folders()[0], user.new_session_folder("calibrate"))
    for name in FILES:
        (ruined / name).write_bytes(b"?")
    assert [(each.task, each.complete) for each in list_sessions(user)] == [
        ("calibrate", True),
        ("unknown", False),
    ]


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("rate_hz", 0),
        ("rate_hz", 1e9),
        ("scalp", {"Cz": 99}),
        ("scalp", {"Cz": -1}),
        ("scalp", {}),
        ("started", "0001-01-01T00:00:00+14:00"),
    ],
)
def test_impossible_values_in_a_header_are_refused_in_words(whole, altered, key, value):
    header = json.loads((whole / HEADER_FILE).read_bytes())
    (header if key in header else header["layout"])[key] = value
    path = altered(HEADER_FILE, lambda _: json.dumps(header).encode())
    (path / EVENTS_FILE).write_bytes(b"")  # with the header's copy
    with pytest.raises(BcityperError, match="no valid header"):
        bcityper.read_recording(path)


@pytest.mark.parametrize(
    "event",
    [
        {"event": "flash", "onset_s": 1, "label": "a", "add": "a" * 100_000},
        {"event": "advice", "advice": {"context": 1, "guesses": {}}},
        {"event": "advice", "advice": {"context": "", "guesses": {"a ": 7}}},
    ],
)
def test_impossible_values_in_an_event_are_refused_by_line(altered, event):
    path = altered(
        EVENTS_FILE, lambda content: content.replace(b"\n", f"\n{json.dumps(event)}\n".encode(), 1)
    )
    with pytest.raises(BcityperError, match=r"damaged \(line 2"):
        replay(path)


def test_a_drive_that_is_missing_is_a_disk_error(monkeypatch):
    def missing(path, **_):
        raise FileNotFoundError(path)

    with monkeypatch.context() as patch, pytest.raises(FileNotFoundError):
        patch.setattr(Path, "is_dir", lambda path: False)
        patch.setattr(Path, "mkdir", missing)
        private_folder(Path("data").absolute())
