from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.errors import BcityperError
from bcityper.evidence.training import train
from bcityper.recording import BOUNDARY, NONTARGET, TARGET, UNLABELLED


def score_live(model, recording, chunk=300, with_labels=False):
    volts, waiting = recording.raw.get_data().T, list(recording.onsets())
    labels = list(zip(waiting, recording.labels() == TARGET, strict=True))
    scorer, ratios = model.scorer(recording.raw.ch_names, 300, simulated=True), []
    for start in range(0, len(volts), chunk):
        scorer.push(volts[start : start + chunk], restart=start == 0)
        while waiting and waiting[0] + scorer.window[1] <= start + chunk:
            ratios.append(scorer.score(waiting.pop(0)))
            if with_labels and len(ratios) % 10 == 0:
                scorer.learn(dict(labels[len(ratios) - 10 : len(ratios)]))
    return np.array(ratios), scorer


@pytest.fixture(scope="module")
def ratios(model, later):
    return model.score(later)


@pytest.mark.parametrize("chunk", [9, 1001, 18_000])
def test_live_ratios_equal_offline_ones_for_any_chunking(model, later, ratios, chunk):
    assert np.array_equal(score_live(model, later, chunk)[0], ratios)


def test_labels_are_never_read(model, later, ratios, edited):
    blind = edited(later, lambda raw: raw.annotations.rename({TARGET: UNLABELLED, NONTARGET: UNLABELLED}))
    assert np.array_equal(model.score(blind), ratios)


def test_later_samples_do_not_change_earlier_ratios(model, later, ratios, edited):
    cut = model.score(edited(later, lambda raw: raw.crop(tmax=later.onsets()[105] / 300)))
    assert np.array_equal(cut[:101], ratios[:101])
    assert cut[101:].tolist() == [0] * 5


def test_windows_across_a_gap_give_no_evidence(model, later, edited):
    broken = edited(later, lambda raw: raw.annotations.append(later.onsets()[55] / 300 + 0.05, 0, BOUNDARY))
    assert np.flatnonzero(model.score(broken) == 0).tolist() == [51, 52, 53, 54, 55]


def test_channels_are_matched_by_name_in_any_order_case_or_naming(model, later, ratios, edited):
    renamed = replace(model, channels=tuple({"P5": "T5"}.get(name, name) for name in model.channels))

    def shuffle(raw):
        raw.reorder_channels(raw.ch_names[::-1]).rename_channels(
            lambda name: name.lower().replace("p5", "P7")
        )

    assert np.array_equal(renamed.score(edited(later, shuffle)), ratios)


def test_another_rate_is_converted(model, later, ratios, edited):
    converted = model.score(edited(later, lambda raw: raw.resample(250)))
    assert np.corrcoef(converted, ratios)[0, 1] > 0.99


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda raw: raw.drop_channels(["Cz"]), "lacks: Cz"),
        (lambda raw: raw.rename_channels({"Fz": "cz"}), "one site"),
        (lambda raw: raw.apply_function(lambda volts: volts * 1e6), "in volts"),
    ],
)
def test_eeg_that_the_model_does_not_fit_is_refused(model, later, edited, change, message):
    with pytest.raises(BcityperError, match=message):
        model.score(edited(later, change))


def test_a_simulated_model_refuses_real_eeg(model, later):
    with pytest.raises(BcityperError, match="simulated"):
        model.score(replace(later, simulated=False))


@pytest.mark.parametrize("fault", ["flat", "railed", "noisy"])
def test_a_channel_that_fails_is_named_and_typing_goes_on(model, later, ratios, fault):
    faulty = synthetic_recording(auc=0.95, inquiries=30, seed=1, faults=[f"{fault}:Cz@10"])
    without, scorer = score_live(model, faulty)
    is_target = later.labels() == TARGET
    assert scorer.bad_channels() == {"Cz": fault}
    assert roc_auc_score(is_target, without) > roc_auc_score(is_target, ratios) - 0.04
    assert np.sum(without[~is_target] > np.log(20)) <= np.sum(ratios[~is_target] > np.log(20)) + 1


def test_a_channel_that_recovers_is_used_again(model):
    recording = synthetic_recording(auc=0.95, inquiries=6, faults=["railed:Cz@2+5"])
    assert score_live(model, recording)[1].bad_channels() == {}


def blink(channels, rng):
    return np.outer([150 if name.startswith("Fp") else 50 for name in channels], np.hanning(100))


def pop(channels, rng):
    return np.outer(np.array(channels) == rng.choice(channels), 200 * np.exp(-np.arange(200) / 50))


def clench(channels, rng):
    return rng.normal(0, 80, (len(channels), 200))


@pytest.mark.parametrize("artifact", [blink, pop, clench])
def test_an_artifact_never_makes_a_confident_error(model, later, edited, artifact):
    rng, hit = np.random.default_rng(0), np.flatnonzero(later.labels() == NONTARGET)[::9]

    def spoil(raw):
        for start in later.onsets()[hit] + rng.integers(20, 100, len(hit)):
            volts = 1e-6 * artifact(raw.ch_names, rng)
            span = slice(start, start + volts.shape[1])
            raw[:, span] = raw[:, span][0] + volts

    assert model.score(edited(later, spoil))[hit].max() < np.log(10)


def test_settled_labels_follow_drift_and_replay_exactly(model):
    drifting = synthetic_recording(auc=0.95, inquiries=120, seed=1, drift=2)
    is_target = drifting.labels() == TARGET
    followed, _ = score_live(model, drifting, with_labels=True)
    frozen = model.score(drifting, adapt=False)
    assert roc_auc_score(is_target, followed) > roc_auc_score(is_target, frozen) + 0.02
    replayed, _ = score_live(model, drifting.with_flashes(0, 200), chunk=77, with_labels=True)
    assert np.array_equal(replayed, followed[:200])


def test_a_weak_typists_ratios_do_not_creep_while_they_look_away():
    weak = train(synthetic_recording(auc=0.78, inquiries=60))
    away = synthetic_recording(auc=0.78, inquiries=200, seed=1, faults=["away@0"])
    # Honest likelihood ratios average 1 over non-targets.
    assert np.exp(weak.score(away)[-1000:]).mean() == pytest.approx(1, abs=0.15)


def test_labels_for_unknown_flashes_change_nothing(model, later, ratios):
    scorer = model.scorer(later.raw.ch_names, 300, simulated=True)
    scorer.push(later.raw.get_data().T, restart=True)
    scorer.learn({})
    scorer.learn({12345: True})
    assert scorer.score(later.onsets()[0]) == ratios[0]
