import shutil
from dataclasses import replace

import numpy as np
import pytest

import bcityper
from bcityper.acquisition.player import open_player
from bcityper.clock import AcceleratedClock
from bcityper.decision.protocol import TypingProtocol
from bcityper.decision.stimulus import Stimulus
from bcityper.errors import BcityperError
from bcityper.language.advice import Advice
from bcityper.session.controller import Flash
from bcityper.session.copying import CopyTask, copy
from bcityper.session.decoder import Scoring
from bcityper.session.exact_replay import repeat
from bcityper.session.feed import Feed
from bcityper.session.format import EEG_FILE, HEADER_FILE, Advised, Scored, encode_chunk
from bcityper.session.live_evidence import LiveEvidence
from bcityper.session.reading import read_typing_log
from bcityper.session.replay import replay
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from tests.rigs import USER, Carer, simulated_typing

PHRASE = "a warm drink"


@pytest.fixture(scope="module")
def typed(calibrated_once, tmp_path_factory):
    """A session under each of two protocols."""
    folder = shutil.copytree(calibrated_once, tmp_path_factory.mktemp("typed") / "data")
    sessions = {}
    for protocol in ("copy", "paper"):
        with simulated_typing(folder, protocol, faults=["bursts:9", "rate:299.9"]) as setup:
            sessions[protocol] = copy(setup, CopyTask(PHRASE)).session
    return sessions


def test_every_ratio_comes_out_bit_for_bit_though_the_model_adapts(typed):
    session = StoredSession(typed["copy"])
    repeated = repeat(session, TypingProtocol(**session.header.protocol), session.model())
    assert repeated.ratios == [event.ratio for event in session.events() if isinstance(event, Scored)]


def test_replay_reads_the_eeg_and_not_the_recorded_evidence(typed, tmp_path):
    path = shutil.copytree(typed["copy"], tmp_path / "upside down")
    chunks = [replace(chunk, samples=-chunk.samples) for chunk in StoredSession(path).chunks()]
    (path / EEG_FILE).write_bytes(b"".join(map(encode_chunk, chunks)))
    replayed = replay(path)
    assert not replayed.matches_recording
    assert replayed.typed != replayed.recorded == PHRASE


def test_a_stricter_threshold_says_where_the_flashes_run_out(typed):
    replayed = replay(typed["paper"], stopping={"threshold": 0.99999})
    at = replayed.runs_out_at
    assert replayed.comparisons[at].replayed is None
    assert replayed.typed == replayed.comparisons[at].text_before.rstrip()
    assert f"selection {at + 1} is still undecided" in replayed.verdict()


def test_a_laxer_rule_decides_no_later(typed):
    replayed = replay(typed["paper"], stopping={"rule": "M1-bar", "threshold": 0.6})
    spent = np.array([(each.recorded.inquiries, each.replayed.inquiries) for each in replayed.comparisons])
    assert (spent[:, 1] <= spent[:, 0]).all()
    assert not replayed.matches_recording


def test_another_model_scores_the_same_flashes_its_own_way(typed, calibrated_once):
    recording = bcityper.read_recording(User(calibrated_once, USER).session_folders()[0])
    replayed = replay(typed["paper"], bcityper.train(recording, "shrinkage-lda"))
    own, recorded = (
        np.concatenate([each.ratios for each in log.inquiries])
        for log in (replayed.log, read_typing_log(typed["paper"]))
    )
    assert 0.5 < np.corrcoef(own, recorded)[0, 1] < 0.999


def test_advice_is_recorded_so_that_replay_needs_no_large_model(calibrated):
    class Advisor:
        pending = (Advice("", {"zyx ": 0.9}),)
        problem = "It has stopped."

        def request(self, texts):
            pass

        def collect(self):
            given, self.pending = self.pending, ()
            return given

    carer = Carer()
    with simulated_typing(calibrated, carer=carer) as setup:
        advised = replace(setup, protocol=setup.protocol.changed(language_model="llm"), advisor=Advisor())
        result = copy(advised, CopyTask("zyx"))
    assert result.summary["selections"] == 1
    assert carer.scenes[-1][1].warning == "It has stopped."
    assert sum(isinstance(event, Advised) for event in StoredSession(result.session).events()) == 1
    assert replay(result.session).matches_recording
    assert replay(result.session, rest_flash_s=0.5).matches_recording  # a setting that bears on nothing
    assert not replay(result.session, language_model="default").matches_recording


def test_a_large_model_that_was_never_asked_is_not_passed_off_as_replayed(typed):
    with pytest.raises(BcityperError, match="no advice"):
        replay(typed["copy"], language_model="llm")


def test_a_calibration_has_nothing_to_replay(calibrated_once):
    with pytest.raises(BcityperError, match="calibration"):
        replay(User(calibrated_once, USER).session_folders()[0])


def test_real_eeg_played_over_lsl_gives_the_offline_ratios(shared_data):
    recording = bcityper.read_recording(shared_data / "eeg" / "bnci-8_raw.fif")
    model = bcityper.train(recording.with_flashes(0, 900))
    clock, feed, live = AcceleratedClock(), Feed(), []
    with open_player(recording, clock, feed) as (player, source):
        stream = Scoring(model, source.layout, 0.0).stream
        evidence = LiveEvidence(
            stream, clock, lambda: clock.wait_until(clock.now() + 0.1), lambda answer: None
        )
        with feed.listening(evidence.receive):
            for onset_s in player.onsets_s:
                clock.wait_until(onset_s)
                evidence.expect(Flash(Stimulus("a", "", "a"), onset_s))
                live += evidence.collect(everything=False)
            live += evidence.collect(everything=True)
        evidence.close()
    assert np.count_nonzero(live) > 1780
    assert live == pytest.approx(model.score(recording), abs=1e-3)


def test_a_decoder_that_falls_behind_is_noticed_and_still_scores_the_right_samples(typed):
    session, clock = StoredSession(typed["paper"]), AcceleratedClock()
    first = read_typing_log(typed["paper"]).inquiries[0]
    stream = Scoring(session.model(), session.header.layout, 0.0).stream
    evidence = LiveEvidence(stream, clock, lambda: None, lambda answer: None)
    for event in [event for event in session.events() if event.event == "flash"][: len(first.ratios)]:
        evidence.expect(Flash(event.stimulus(""), event.onset_s))
    clock.wait_until(clock.now() + 60)
    for chunk in session.chunks():
        evidence.receive(chunk)
    assert tuple(evidence.collect(everything=True)) == first.ratios
    assert evidence.is_behind
    evidence.close()


def test_a_model_from_before_the_offset_was_measured_is_not_given_it(typed, tmp_path):
    path = shutil.copytree(typed["copy"], tmp_path / "measured")
    session = StoredSession(path)
    measured = session.header.model_copy(update={"display_offset_s": 0.3})
    (path / HEADER_FILE).write_text(measured.model_dump_json(), encoding="utf-8")
    assert replay(path, session.model()).typed == PHRASE
