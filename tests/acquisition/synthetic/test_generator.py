import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import welch
from sklearn.metrics import roc_auc_score

import bcityper
from bcityper.acquisition.synthetic import EegGenerator, Fault, open_synthetic, synthetic_recording
from bcityper.clock import AcceleratedClock
from bcityper.errors import BcityperError


def added_by(flashes, site="Pz", seconds=3, **options):
    """What flashes add to the same background."""
    quiet, shown = (EegGenerator(layout="dsi-24", **options) for _ in range(2))
    for onset_s, is_target in flashes:
        shown.respond(onset_s, is_target)
    return (shown.read(300 * seconds) - quiet.read(300 * seconds))[:, quiet.labels.index(site)]


@given(st.lists(st.integers(0, 900), max_size=8))
def test_the_eeg_does_not_depend_on_how_it_is_read(sizes):
    def generator():
        made = EegGenerator(seed=3, faults=["noisy:Cz@2+4", "clench@4.5", "flat:Fz@1+1", "pop:P1@4.9"])
        made.respond(4.8, True)
        return made

    in_pieces = generator()
    pieces = [in_pieces.read(size) for size in [*sizes, 2000]]
    assert np.array_equal(np.concatenate(pieces), generator().read(sum(sizes) + 2000))


def test_the_background_has_a_one_over_f_slope_alpha_mains_blinks_and_spatial_correlation():
    generator = EegGenerator(layout="dsi-24")
    eeg = dict(zip(generator.labels, generator.read(300 * 120).T, strict=True))
    _, central = welch(eeg["Cz"], 300, nperseg=300)  # a bin for each hertz
    _, occipital = welch(eeg["O1"], 300, nperseg=300)
    assert np.log(central[30] / central[3]) / np.log(10) == pytest.approx(-1, abs=0.25)
    assert occipital[10] > 2 * occipital[7]
    assert central[60] > 3 * central[55]
    assert eeg["Fp1"].max() > 1.5 * eeg["Pz"].max()
    assert np.corrcoef(eeg["Cz"], eeg["C3"])[0, 1] > np.corrcoef(eeg["T4"], eeg["T3"])[0, 1] + 0.2


def test_every_flash_evokes_a_visual_response_and_only_a_target_a_p300():
    nontarget, target = added_by([(1, False)], "O1"), added_by([(1, True)]) - added_by([(1, False)])
    assert not nontarget[:300].any()
    assert np.argmin(nontarget) / 300 == pytest.approx(1.165, abs=0.01)
    assert np.argmax(target) / 300 == pytest.approx(1.33, abs=0.06)
    assert np.array_equal(added_by([(1, True)], auc=0.5), added_by([(1, False)], auc=0.5))


def test_the_p300_shrinks_when_targets_come_close_together():
    def second_p300(gap_s):
        first = (3 - gap_s, True)
        return (added_by([first, (3, True)], seconds=4) - added_by([first, (3, False)], seconds=4)).max()

    assert second_p300(0.2) < 0.6 * second_p300(2.5)


def test_a_typist_who_looks_away_does_not_respond():
    assert not added_by([(1, True)], faults=["away@0.5+1"]).any()


def test_drift_delays_the_p300():
    steady, drifted = (added_by([(2, True)], auc=0.99, faults=faults) for faults in ([], ["drift:2@0+1"]))
    assert (np.argmax(drifted) - np.argmax(steady)) / 300 == pytest.approx(0.1, abs=0.01)


def test_the_photodiode_lights_after_its_delay():
    assert np.flatnonzero(added_by([(1, False)], "TRG", faults=["diode:0.11"]))[0] == 333
    assert EegGenerator(faults=["diode"]).labels[-1] == "TRG"


@pytest.mark.parametrize(
    ("fault", "shows"),
    [
        ("flat:cz", lambda uv: not uv.any()),
        ("railed:Cz", lambda uv: np.ptp(uv) == 0 and uv[0] > 1000),
        ("noisy:Cz", lambda uv: uv.std() > 100),
        ("mains:Cz", lambda uv: np.argmax(np.abs(np.fft.rfft(uv))) == 60),
        ("pop:Cz", lambda uv: uv[0] > 500 > 100 > uv[-1]),
        ("clench", lambda uv: np.diff(uv).std() > 50),
    ],
)
def test_a_fault_shows_from_its_start_to_its_end(fault, shows):
    generator = EegGenerator(faults=[f"{fault}@1+1"])
    faulty, clean = (one.read(900)[:, generator.scalp["Cz"]] for one in (generator, EegGenerator()))
    assert shows(faulty[300:600])
    assert np.flatnonzero(faulty != clean)[[0, -1]] == pytest.approx([300, 599], abs=1)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"auc": 0.3}, "from 0.5"),
        ({"auc": float("nan")}, "from 0.5"),
        ({"layout": "dsi24"}, "Did you mean 'dsi-24'"),
        ({"faults": ["dropuot@3"]}, "Did you mean 'dropout'"),
        ({"faults": ["dropout:3"]}, "takes no value"),
        ({"faults": ["dropout@soon"]}, "must be a number"),
        ({"faults": ["rate:1e9"]}, "between 270"),
        ({"faults": ["flat:Oz"]}, "no electrode Oz"),
        ({"faults": ["@"]}, "KIND"),
    ],
)
def test_bad_options_are_refused_with_the_reason(options, reason):
    with pytest.raises(BcityperError, match=reason):
        EegGenerator(**options)


def test_a_fault_is_read_from_its_text():
    assert Fault.parse("Jump:-2.5@10+3") == Fault("jump", start_s=10, duration_s=3, size=-2.5)


@pytest.mark.parametrize(("auc", "within"), [(0.5, 0.08), (0.85, 0.06), (0.99, 0.015)])
def test_strength_is_about_the_auc_of_the_default_classifier(auc, within):
    model = bcityper.train(synthetic_recording(auc, seed=1))
    fresh = synthetic_recording(auc, seed=2)
    assert roc_auc_score(fresh.labels() == "target", model.score(fresh)) == pytest.approx(auc, abs=within)


def test_the_headset_sends_the_generators_eeg_in_lockstep_and_nothing_else():
    clock, chunks, expected = AcceleratedClock(0.0), [], EegGenerator(seed=4)
    with open_synthetic(clock, chunks.append, seed=4) as (headset, _):
        for flash in range(1, 11):
            clock.wait_until(flash * 0.2 + 0.001)
            assert sum(len(chunk.samples) for chunk in chunks) == flash * 60 + 1
            for typist in (headset, expected):
                typist.respond(clock.now(), flash == 3)
    assert np.array_equal(np.concatenate([chunk.samples for chunk in chunks]), expected.read(601))
    assert clock.followers == []
