import numpy as np
import pytest

from bcityper import Speller, read_recording
from bcityper.decision.protocol import load_protocol
from bcityper.evidence.response import Response
from bcityper.session.drawn_evidence import ScorePool
from bcityper.studies.typing.bench import Bench, Tally
from bcityper.studies.typing.phrases import EVERYDAY_PHRASES
from bcityper.studies.typing.study import Outcome, recommend, run_study
from bcityper.studies.typing.typists import Typist


def constant_typist(target, nontarget):
    return Typist("", Response(3.0), ScorePool(np.array([nontarget]), (np.array([target]),) * 3, 1.0))


def test_the_clock_charges_flashes_pauses_and_feedback():
    protocol = load_protocol("bcipy").changed(symbols="abc ", max_ratio=1000)
    typist = constant_typist(6.0, -6.0)
    tally = Bench(Speller(protocol, typist), typist, np.random.default_rng(0)).type("cab")
    # Each letter takes one inquiry: four symbols, and backspace from the second on.
    assert (tally.flashes, tally.targets, tally.selections, tally.wrong_selections) == (14, 3, 3, 0)
    assert tally.seconds == pytest.approx(14 * 0.2 + 3 * (1.5 + 1.0))


def test_a_phrase_is_given_up_after_three_minutes_a_character():
    typist = constant_typist(-1.0, -1.0)
    tally = Bench(Speller("copy", typist), typist, np.random.default_rng(0)).type("a")
    assert (tally.characters, tally.unfinished) == (0, 1)
    assert 180 <= tally.seconds < 188


def test_a_typist_has_the_auc_that_was_asked_for():
    scores = Typist.from_auc(0.8).scores
    assert np.mean(scores.targets[-1][:, None] > scores.nontargets) == pytest.approx(0.8, abs=0.001)


def outcome(seconds, wrong=0):
    return Outcome(
        "", "", tuple(Tally(characters=10, seconds=each, wrong_selections=wrong) for each in seconds)
    )


def test_the_interval_covers_the_true_speed_95_times_in_100():
    rng = np.random.default_rng(0)
    outcomes = [outcome(rng.gamma(9, 30 / 9, 20)) for _ in range(400)]
    assert np.mean([abs(each.total.cpm - 20) < each.margin_cpm for each in outcomes]) == pytest.approx(
        0.95, abs=0.03
    )


def test_only_a_clear_and_careful_gain_is_recommended():
    usual, lucky = outcome([30, 40, 50]), outcome([35, 30, 52])
    better, careless = outcome([24, 32, 40]), outcome([10, 10, 10], wrong=1)
    assert recommend([usual, lucky, careless]) is usual
    assert recommend([usual, lucky, better, careless]) is better


def test_on_real_eeg_copy_is_over_twice_as_fast_as_bcipys_policy_with_the_same_models(shared_data):
    typist = Typist.from_recording(read_recording(shared_data / "eeg" / "gtec-3_raw.fif"), "gtec-3")
    conditions = {
        "copy": load_protocol("copy"),
        "bcipy": load_protocol("bcipy").changed(language_model="default"),
    }
    ours, theirs = (each.total for each in run_study([typist], conditions, EVERYDAY_PHRASES[:6]))
    assert ours.cpm > 2 * theirs.cpm
    assert ours.targets <= ours.flashes / 4
    assert ours.wrong_per_character <= 0.05
