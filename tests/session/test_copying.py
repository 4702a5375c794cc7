from dataclasses import replace

import numpy as np
import pytest

import bcityper
from bcityper.errors import BcityperError
from bcityper.language.symbols import LETTERS
from bcityper.session.copying import PRACTICE, CopyTask, copy
from bcityper.session.format import Decided, Scored
from bcityper.session.live_evidence import LiveEvidence
from bcityper.session.preferences import Preferences
from bcityper.session.reading import read_typing_log
from bcityper.session.replay import replay
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from bcityper.session.vocabulary import Vocabulary
from tests.rigs import USER, Carer, simulated_typing

PHRASE = "pass the quince"


def copied(data_dir, task=None, protocol="copy", carer=None, **options):
    with simulated_typing(data_dir, protocol, carer, **options) as setup:
        return copy(setup, task or CopyTask(PHRASE))


def events(result, kind):
    return [event for event in StoredSession(result.session).events() if isinstance(event, kind)]


@pytest.mark.parametrize("protocol", ["copy", "paper", "bcipy", "words"])
def test_each_protocol_types_the_phrase_and_replays_exactly(calibrated, protocol):
    result = copied(calibrated, CopyTask("thank you"), protocol)
    replayed = replay(result.session)
    assert result.summary["typed"].startswith("thank you")
    assert (replayed.typed, replayed.matches_recording) == (result.summary["typed"], True)
    assert Vocabulary(User(calibrated, USER)).texts() == []


def test_a_typist_with_no_p300_does_not_get_the_phrase_typed(calibrated):
    result = copied(calibrated, CopyTask(PHRASE, limit_s=120), auc=0.5)
    assert result.outcome == "out of time"
    assert result.summary["correct_characters"] <= 2


def test_letter_by_letter_each_letter_has_one_selection_after_the_true_context(calibrated):
    task = CopyTask.of("OKAY", "IT_", LETTERS)
    result = copied(calibrated, CopyTask(task.phrase, task.text, letter_by_letter=True), "paper")
    contexts = [each.text_before for each in read_typing_log(result.session).inquiries if each.is_selection]
    assert contexts == ["it ", "it o", "it ok", "it oka"]
    right = sum(map(str.__eq__, result.summary["typed"][3:], "okay", strict=True))
    assert right == result.summary["correct_characters"] >= 2
    assert replay(result.session).matches_recording


def test_the_replay_of_single_letters_keeps_their_mistakes(calibrated):
    result = copied(calibrated, CopyTask("xqzja", letter_by_letter=True), "paper", auc=0.5)
    replayed = replay(result.session)
    assert replayed.typed == replayed.recorded == result.summary["typed"] != "xqzja"
    assert len(replay(result.session, stopping={"threshold": 0.999}).typed) == 5
    cut = copied(calibrated, CopyTask("xqzja", letter_by_letter=True, limit_s=1), "paper", auc=0.5)
    assert replay(cut.session).typed == cut.summary["typed"] == ""


def test_practice_gives_a_lesson_and_says_what_to_watch_for(calibrated):
    carer = Carer()
    assert copied(calibrated, PRACTICE, carer=carer).summary["correct"]
    assert carer.times_s("message", "count it") < carer.times_s("prompt", "h") < carer.times_s("flash")
    assert all("or for < if" in scene.hint for _, scene in carer.scenes if scene.kind == "flash")


@pytest.mark.parametrize(("protocol", "hint"), [("copy", "the"), ("paper", "e")])
def test_hints_and_results_start_where_the_flashes_do(calibrated, protocol, hint):
    carer = Carer(react=lambda scene: "escape" if scene.kind == "feedback" else None)
    copied(calibrated, CopyTask("hi there", "hi th", guided=True), protocol, carer)
    prompt, *flashes, result = [
        s.centre for _, s in carer.scenes if s.kind in ("prompt", "flash", "feedback")
    ]
    assert prompt == hint
    assert any(flash.startswith(hint) for flash in flashes)
    assert result.startswith(hint)


@pytest.mark.parametrize("fault", ["dropout@5+6", "relaunch@5+6"])
def test_losing_the_headset_pauses_within_a_second_and_typing_goes_on(calibrated, fault):
    carer = Carer()
    result = copied(calibrated, carer=carer, faults=[fault])
    assert not [time_s for time_s in carer.times_s("flash") if 6 < time_s < 11]
    assert 5 < next(time_s for time_s, scene in carer.scenes if scene.warning) <= 6.01
    assert result.summary["correct"]
    assert any(event.ratio == 0 for event in events(result, Scored))
    assert replay(result.session).matches_recording


def test_late_eeg_is_waited_for_and_each_flash_counts_once(calibrated):
    result = copied(calibrated, faults=["stall@3+1.5"])
    ratios = [event.ratio for event in events(result, Scored)]
    assert len(ratios) == result.summary["flashes"]
    assert np.count_nonzero(ratios) == len(ratios)
    assert replay(result.session).matches_recording


def test_a_computer_that_falls_behind_is_named_on_the_screen(calibrated, monkeypatch):
    monkeypatch.setattr(LiveEvidence, "is_behind", property(lambda _: True, lambda *_: None), raising=False)
    copied(calibrated, CopyTask("hi"), carer=(carer := Carer()))
    assert any("falling behind" in scene.warning for _, scene in carer.scenes)


@pytest.mark.slow
def test_a_ten_minute_pause_resumes_on_fresh_data_and_the_recording_is_whole(calibrated):
    carer = Carer([(3, "space"), (603, "pause")])
    result = copied(calibrated, carer=carer)
    recording = bcityper.read_recording(result.session)
    assert not [time_s for time_s in carer.times_s("flash") if 3.5 < time_s < 603]
    assert result.summary["correct"]
    assert result.summary["seconds"] < carer.now_s - 595
    assert recording.raw.times[-1] == pytest.approx(carer.now_s, abs=1.5)
    assert not len(recording.boundaries())


def test_a_channel_that_fails_is_named_and_typing_goes_on(calibrated):
    carer = Carer()
    assert copied(calibrated, carer=carer, faults=["flat:Cz@4"]).summary["correct"]
    assert "Cz (flat)" in carer.facts["warning"]


def test_escape_stops_at_once_and_resume_keeps_the_text(calibrated):
    carer = Carer(react=lambda scene: "escape" if scene.kind == "flash" and scene.text else None)
    first = copied(calibrated, carer=carer)
    assert [scene.kind for _, scene in carer.scenes[-3:]] == ["fixation", "flash", "blank"]
    assert not StoredSession(first.session).complete
    assert replay(first.session).matches_recording

    with simulated_typing(calibrated, seed=5) as setup:
        task = CopyTask.interrupted(setup.rig)
        assert task.text == events(first, Decided)[-1].text != ""
        assert copy(setup, task).summary["correct"]
        with pytest.raises(BcityperError, match="no interrupted"):
            CopyTask.interrupted(setup.rig)


def test_comfort_options_set_the_pace_the_inquiry_length_and_the_rests(calibrated):
    Preferences(flash_s=0.3, inquiry_length=6, rest_every_min=0.5).save(User(calibrated, USER))
    carer = Carer()
    copied(calibrated, carer=carer)
    kinds = "".join("f" if scene.kind == "flash" else " " for _, scene in carer.scenes)
    assert max(map(len, kinds.split())) == 6
    assert np.diff(carer.times_s("flash")).min() == pytest.approx(0.3)
    assert carer.times_s("message", "Rest")


def test_a_model_for_other_channels_is_refused_before_anything_is_stored(calibrated):
    with pytest.raises(BcityperError, match="channels"):
        copied(calibrated, layout="dsi-24")
    assert len(User(calibrated, USER).session_folders()) == 1


def test_the_text_stays_up_while_late_eeg_is_waited_for(calibrated):
    carer = Carer()
    copied(calibrated, CopyTask("it is so", "it "), carer=carer, faults=["dropout@8+6"])
    waiting = [scene for _, scene in carer.scenes if "No EEG" in scene.centre]
    assert waiting
    assert all(scene.text for scene in waiting)


def test_a_model_that_expects_a_measured_delay_says_when_there_is_none(calibrated):
    said = []
    with simulated_typing(calibrated) as setup:
        setup.rig.say = said.append
        setup.rig.source.layout = setup.rig.source.layout.changed(simulated=False)
        model = replace(setup.model, simulated=False, offset_corrected=True)
        with replace(setup, model=model).open("copy", ""):
            assert "bcityper timing" in said[0]
