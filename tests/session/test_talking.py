import json
import os
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest

from bcityper.acquisition.timeline import Timeline, Unplaced
from bcityper.errors import BcityperError
from bcityper.session import talking
from bcityper.session.decline import Decline
from bcityper.session.decoder import Decoder, Scoring
from bcityper.session.format import EVENTS_FILE, Decided, Flashed, Noted
from bcityper.session.preferences import Preferences
from bcityper.session.reading import read_typing_log
from bcityper.session.replay import replay
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from bcityper.session.talking import talk
from bcityper.session.typing import Typing
from bcityper.session.vocabulary import Vocabulary
from tests.rigs import USER, Carer, Listener, simulated_typing


def talked(data_dir, script, carer=None, limit_s=900, voice=None, **options):
    with simulated_typing(data_dir, "talk", carer, **options) as setup:
        return talk(setup, voice or Listener(), script, limit_s)


def events(path, kind):
    return [event for event in StoredSession(path).events() if isinstance(event, kind)]


def test_messages_are_spoken_with_capitals_kept_learnt_and_replayed(calibrated):
    voice, user = Listener(), User(calibrated, USER)
    result = talked(calibrated, ["i'm in room 4.", "yes"], voice=voice)
    assert voice.heard == result.messages == ["I'm in room 4.", "Yes"]
    assert "I'm in room 4." in (user.folder / "transcript.txt").read_text(encoding="utf-8")
    assert Vocabulary(user).texts() == ["i'm in room 4.", "yes"]
    assert Vocabulary(user).texts(simulated=False) == []
    assert {flash.target for flash in events(result.sessions[0], Flashed)} == {None}

    Vocabulary(user).erase()
    replayed = replay(result.sessions[0])
    assert (replayed.typed, replayed.matches_recording) == ("i'm in room 4.\nyes", True)


def flashes_for_the_name(data_dir):
    """From "call " until the name stands, so that neither the first word nor [speak] counts."""
    with simulated_typing(data_dir, "talk") as setup:
        with setup.open("talk", "call "):
            pass  # leaves the unfinished text that the next talk begins with
        result = talk(setup, Listener(), ["call oyelaran"], limit_s=900)
    inquiries = read_typing_log(result.sessions[0]).inquiries
    return sum(len(each.stimuli) for each in takewhile(lambda e: "oyelaran" not in e.text_before, inquiries))


def test_an_imported_name_takes_far_fewer_flashes(calibrated, tmp_path):
    before = flashes_for_the_name(calibrated)
    learnt = Vocabulary(User(calibrated, USER))
    learnt.erase()
    (tmp_path / "family.txt").write_text("Please call Oyelaran.\nWhere is Oyelaran?\n", encoding="utf-8")
    assert (learnt.import_file(tmp_path / "family.txt"), learnt.import_file(tmp_path / "family.txt")) == (
        2,
        0,
    )
    assert 0 < flashes_for_the_name(calibrated) < before / 3
    assert "Call Oyelaran" in (User(calibrated, USER).folder / "transcript.txt").read_text(encoding="utf-8")

    assert learnt.learnt_words() == {"oyelaran": 3}
    assert learnt.forget("OYELARAN") == 3
    assert "yelaran" not in "".join(learnt.texts())


def test_a_conversation_in_the_real_window_with_a_slip_and_a_look_away(calibrated, display):
    Vocabulary(User(calibrated, USER)).add("Where is Ana?")
    ended = subprocess.run(
        [sys.executable, "-m", "tests.session.talking_in_a_window", calibrated],
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | {"DISPLAY": display},
    )
    assert ended.returncode == 0, ended.stderr
    seen = json.loads(ended.stdout)
    assert any(text.startswith("Can") for text, _ in seen["scenes"])
    assert any("[wake]" in hint for _, hint in seen["scenes"])
    assert seen["heard"] == ["Call Ana.", "I need 2."]
    assert replay(Path(seen["session"])).matches_recording


def test_unfinished_text_is_there_at_the_next_start(calibrated):
    stop = Carer(react=lambda scene: "escape" if scene.kind == "flash" and len(scene.text) > 3 else None)
    first = talked(calibrated, ["open the window please"], stop)
    second = talked(calibrated, ["open the window please"], seed=4)
    assert StoredSession(second.sessions[0]).header.text == first.text != ""
    assert second.messages == ["Open the window please"]


def test_looking_away_types_nothing_and_leads_to_a_rest(calibrated):
    carer = Carer()
    result = talked(calibrated, [], carer, limit_s=180)
    assert (result.text, result.messages, carer.facts["resting"]) == ("", [], True)
    assert "[wake]" in carer.scenes[-1][1].hint


def test_a_call_for_help_sounds_the_alert_and_reaches_the_monitor(calibrated, monkeypatch):
    monkeypatch.setattr(Typing, "wish_for", lambda self, *wish: setattr(self, "_wish", ("", "help")))
    carer, voice = Carer(react=lambda scene: "escape" if "Calling" in scene.centre else None), Listener()
    talked(calibrated, ["unused"], carer, voice=voice)
    assert (voice.heard, carer.facts["help_calls"]) == (["ALERT"], 1)


@pytest.mark.parametrize("has_switch", [True, False])
def test_a_key_undoes_only_for_a_typist_who_has_a_switch(calibrated, has_switch):
    Preferences(switch=has_switch).save(User(calibrated, USER))
    presses = iter(["switch"])
    carer = Carer(react=lambda scene: next(presses, None) if scene.kind == "flash" and scene.text else None)
    result = talked(calibrated, ["good night"], carer)
    undone = [event.text for event in events(result.sessions[0], Decided) if event.command == "undo"]
    assert undone == [""] * has_switch
    assert result.messages == ["Good night"]
    assert replay(result.sessions[0]).matches_recording
    assert replay(result.sessions[0], rest_flash_s=0.5).matches_recording  # a setting that bears on nothing


@pytest.mark.parametrize("declined", [False, True])
def test_failing_electrodes_bring_a_recalibration_that_keeps_the_text(calibrated, declined):
    carer = Carer(react=lambda scene: "switch" if declined and "recalibration" in scene.centre else None)
    faults = [f"flat:{site}@12" for site in ("Fp1", "Fp2", "F3", "F4")]
    result = talked(calibrated, ["please ask ngozi to move my left arm"], carer, faults=faults)
    headers = [StoredSession(path).header for path in result.sessions]
    assert carer.times_s("message", "recalibration")
    assert [header.task for header in headers] == (["talk"] if declined else ["talk", "calibrate", "talk"])
    assert declined or headers[2].text == StoredSession(result.sessions[0]).last_text() != ""
    assert result.messages == ["Please ask ngozi to move my left arm"]


def test_a_protocol_that_cannot_speak_is_refused(calibrated):
    with (
        simulated_typing(calibrated, "copy") as setup,
        pytest.raises(BcityperError, match="no command to speak"),
    ):
        talk(setup, Listener())


def test_a_damaged_last_session_still_gives_its_last_text(calibrated):
    stop = Carer(react=lambda scene: "escape" if scene.kind == "flash" and len(scene.text) > 3 else None)
    first = talked(calibrated, ["open the window please"], stop)
    lines = (path := first.sessions[0] / EVENTS_FILE).read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[:2], bytes(500), *lines[2:]]))
    assert talked(calibrated, [], limit_s=1).text == first.text != ""


def test_a_vocabulary_that_cannot_be_read_does_not_stop_talk(calibrated):
    (User(calibrated, USER).folder / "vocabulary.txt").mkdir()
    carer = Carer()
    assert talked(calibrated, ["yes"], carer).messages == ["Yes"]
    assert "without the learnt words" in carer.scenes[0][1].warning


def test_a_message_is_not_joined_to_a_last_line_that_an_editor_left_open(tmp_path):
    (user := User(tmp_path)).create()
    (user.folder / "vocabulary.txt").write_bytes(b"call Ngozi")
    Vocabulary(user).add("yes")
    assert Vocabulary(user).texts() == ["call Ngozi", "yes"]


def test_a_fault_at_the_moment_of_speaking_neither_loses_nor_repeats_the_message(calibrated, monkeypatch):
    decide, faults = Decoder.decide, [ZeroDivisionError("once")]

    def failing(decoder, by_switch):
        decision = decide(decoder, by_switch)
        if faults and decision.selection and decision.selection.command == "speak":
            raise faults.pop()
        return decision

    monkeypatch.setattr(Decoder, "decide", failing)
    carer, voice = Carer(), Listener()
    broken, next_one = map(StoredSession, talked(calibrated, ["good night"], carer, voice=voice).sessions)
    assert voice.heard == ["Good night"]
    assert (next_one.header.text.strip(), next_one.header.continues) == ("good night", broken.path.name)
    assert (broken.complete, next_one.complete) == (False, True)
    assert "ZeroDivisionError: once" in events(broken.path, Noted)[-1].detail
    assert "after a fault" in carer.scenes[-1][1].warning


def test_a_fault_that_keeps_coming_back_ends_talk_with_the_alert(calibrated, monkeypatch):
    monkeypatch.setattr(Scoring, "remember", lambda scoring, answer: 1 / 0)
    voice = Listener()
    with pytest.raises(ZeroDivisionError):
        talked(calibrated, ["yes"], voice=voice)
    assert voice.heard == ["ALERT"]


def test_typing_goes_on_after_a_recalibration_that_breaks_but_not_during_a_pause(calibrated, monkeypatch):
    reasons, began_s = iter(["It is time."]), []
    carer = Carer(presses=[(15, "pause"), (60, "pause")])

    def broken(*_, **__):
        began_s.append(carer.now_s)
        raise MemoryError("no room")

    monkeypatch.setattr(Decline, "follow", lambda *_: next(reasons, None))
    monkeypatch.setattr(talking, "calibrate", broken)
    assert talked(calibrated, ["good night"], carer).messages == ["Good night"]
    assert began_s[0] > 60
    assert "recalibration failed (no room)" in carer.scenes[-1][1].warning


def test_keys_tried_during_a_pause_undo_nothing_and_the_pause_brings_no_rest(calibrated):
    Preferences(switch=True, rest_every_min=3).save(User(calibrated, USER))
    pauses = iter(["pause"])
    carer = Carer(
        presses=[(199, "space"), (200, "pause")],
        react=lambda scene: next(pauses, None) if scene.kind == "feedback" else None,
    )
    result = talked(calibrated, ["good night"], carer)
    assert carer.times_s("message", "Paused")[-1] > 199
    assert "undo" not in [event.command for event in events(result.sessions[0], Decided)]
    assert not carer.times_s("message", "Rest your eyes")


def test_eeg_that_arrives_but_cannot_be_timed_is_pointed_out(calibrated, monkeypatch):
    monkeypatch.setattr(Timeline, "locate", lambda *_: Unplaced.LOST)
    carer = Carer()
    assert talked(calibrated, ["yes"], carer, limit_s=60).text == ""
    assert "gaps or wrong times" in carer.scenes[-1][1].warning
