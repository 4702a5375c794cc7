import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.errors import BcityperError
from bcityper.evidence.epochs import Epocher
from bcityper.evidence.preprocessing import Preprocessing

PAPER = Preprocessing(band_hz=(1, 50), window_s=(0, 0.5))


def epoch_of_sine(hz, rate_hz=300, preprocessing=PAPER):
    epocher = Epocher(preprocessing, rate_hz, 1)
    epocher.push(1e-6 * np.sin(2 * np.pi * hz * np.arange(8 * rate_hz) / rate_hz)[:, None], restart=True)
    return epocher.cut(np.array([6 * rate_hz])).microvolts[0, 0]


@pytest.mark.parametrize(("hz", "least", "most"), [(10, 0.97, 1.01), (50, 0, 0.001), (60, 0, 0.001)])
def test_the_band_passes_and_both_mains_frequencies_do_not(hz, least, most):
    assert least <= np.abs(epoch_of_sine(hz)).max() <= most


@pytest.mark.parametrize("rate_hz", [128, 250, 1000])
def test_any_rate_gives_the_same_epoch(rate_hz):
    expected = epoch_of_sine(4, 300, Preprocessing())
    assert epoch_of_sine(4, rate_hz, Preprocessing()) == pytest.approx(expected, abs=0.04)


def test_an_electrode_offset_causes_no_transient():
    epocher = Epocher(Preprocessing(), 300, 1)
    epocher.push(np.full((300, 1), 0.3), restart=True)
    assert not epocher.cut(np.array([0])).microvolts.any()


@given(st.lists(st.integers(0, 900), max_size=12), st.integers(0, 899))
def test_chunking_changes_nothing_even_with_a_missing_sample(cuts, missing):
    volts = np.random.default_rng(0).normal(0, 1e-5, (900, 2))
    volts[missing, 0] = np.nan
    results = []
    for chunks in ([volts], np.split(volts, sorted(cuts))):
        epocher = Epocher(Preprocessing(window_s=(-0.1, 0.8)), 300, 2)
        for chunk in chunks:
            epocher.push(chunk, restart=False)
        results.append(epocher.cut(np.arange(30, 660, 60)))
    assert np.array_equal(results[0].microvolts, results[1].microvolts)
    assert np.array_equal(results[0].dead, results[1].dead)


def test_a_window_is_whole_only_within_one_segment():
    epocher = Epocher(Preprocessing(window_s=(-0.1, 0.8)), 300, 1)
    before, after = epocher.window
    for _ in range(2):
        epocher.push(np.ones((600, 1)), restart=True)
    edges = np.array([before, 600 - after, 600 + before, 1200 - after])
    assert epocher.cut(edges).whole.all()
    assert not epocher.cut(edges + np.array([-1, 1, -1, 1])).whole.any()


def test_a_minute_is_kept_and_old_samples_are_let_go():
    epocher = Epocher(Preprocessing(), 100, 1)
    for _ in range(600):
        epocher.push(np.ones((100, 1)), restart=False)
    assert epocher.cut(np.array([30_000, 53_900])).whole.tolist() == [False, True]


def test_a_rate_too_low_for_the_band_is_refused():
    with pytest.raises(BcityperError, match="above 100 Hz"):
        Epocher(PAPER, 64, 1)


@pytest.mark.parametrize("values", [{"band_hz": [20, 1]}, {"window_s": [0.5, 0]}, {"epoch_rate_hz": 900}])
def test_impossible_preprocessing_names_its_key(values):
    with pytest.raises(BcityperError, match=next(iter(values))):
        Preprocessing.checked(values, "protocol")
