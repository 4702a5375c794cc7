import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load, save
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from bcityper.errors import BcityperError
from bcityper.evidence import model_file
from bcityper.evidence.classifiers import CLASSIFIERS, Classifier
from bcityper.evidence.model_file import load_model
from bcityper.evidence.pca_rda import ChannelPCA
from bcityper.evidence.preprocessing import Preprocessing
from bcityper.evidence.training import train


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("models") / "model.safetensors"


@pytest.fixture(scope="module")
def short(later, edited):
    return edited(later, lambda raw: raw.crop(tmax=6))


def with_valid_checksum(arrays):
    arrays = {name: array for name, array in arrays.items() if name != "checksum"}
    return save(arrays | {"checksum": model_file._checksum(arrays)})


@pytest.mark.parametrize("classifier", ["auto", "pca-rda", "toeplitz-lda", "my-own"])
def test_a_model_comes_back_with_its_own_preprocessing(later, short, path, classifier, monkeypatch):
    own = Classifier.from_estimator(lambda: make_pipeline(ChannelPCA(), GaussianNB()))
    monkeypatch.setattr(CLASSIFIERS, "_parts", dict(CLASSIFIERS._parts))
    CLASSIFIERS.register("my-own", own)
    preprocessing = Preprocessing(band_hz=(1, 10), window_s=(-0.1, 0.6))
    model = train(replace(later, offset_corrected=True), classifier, preprocessing=preprocessing)
    model.save(path)
    loaded = load_model(path)
    assert (loaded.preprocessing, loaded.offset_corrected, loaded.simulated) == (preprocessing, True, True)
    assert (loaded.verdict(), loaded.response) == (model.verdict(), model.response)
    assert np.array_equal(loaded.score(short), model.score(short)) and loaded.score(short).any()


def test_loading_needs_no_heavy_library(model, path):
    model.save(path)
    code = "import sys, bcityper; bcityper.load_model(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, path], text=True).split()
    assert not {"sklearn", "pyriemann", "mne"} & set(modules)


@settings(max_examples=100)
@given(st.integers(0, 3000) | st.integers(0, 700_000), st.integers(0, 255))
def test_any_truncation_or_changed_byte_is_refused(model, path, at, flip):
    content = bytearray(model.to_bytes())
    content[at] ^= flip
    path.write_bytes(content if flip else content[:at])
    with pytest.raises(BcityperError, match="damaged"):
        load_model(path)


SPOILERS = [
    lambda array: array * 0,
    lambda array: array * -1.0,
    lambda array: array * 1e300,
    lambda array: array * 1e-300,
    lambda array: array * np.nan,
    lambda array: array[None],
    lambda array: array.ravel()[:1],
    lambda array: array.ravel()[:0],
    lambda array: array.ravel()[::-1].reshape(array.shape),
    lambda array: array.astype(bool),
    lambda array: array.astype(np.int64),
    lambda array: array.astype(np.complex64),
]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_crafted_arrays_are_refused_or_give_bounded_ratios(model, short, path):
    arrays = load(model.to_bytes())
    for name in arrays:
        for spoil in SPOILERS:
            path.write_bytes(with_valid_checksum(arrays | {name: np.array(spoil(arrays[name]), order="C")}))
            with suppress(BcityperError):
                assert np.all(np.abs(load_model(path).score(short)) < model_file.MAX_RATIO), name


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format": 1', b'"format": 2', "another version"),
        (b'"auto"', b'"os.system"', "no classifier called"),
        (b"0.9]", b"1e9]", "window_s"),
        (b'"Cz", ', b"", "damaged"),
        (b'"notes": []', b'"notes": ' + b"[" * 50_000, "damaged"),
    ],
    ids=["version", "classifier", "window", "channels", "nesting"],
)
def test_crafted_facts_are_refused(model, path, old, new, message):
    arrays = load(model.to_bytes())
    arrays["facts"] = np.frombuffer(arrays["facts"].tobytes().replace(old, new), np.uint8)
    path.write_bytes(with_valid_checksum(arrays))
    with pytest.raises(BcityperError, match=message):
        load_model(path)


def test_a_pickle_a_huge_file_and_a_folder_are_refused(tmp_path):
    (tmp_path / "pickle").write_bytes(pickle.dumps({"auc": 1}))
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(model_file.MAX_FILE_BYTES + 1)
    for name, message in {
        "pickle": "not a bcityper model",
        "huge": "too large",
        ".": "no model file",
    }.items():
        with pytest.raises(BcityperError, match=message):
            load_model(tmp_path / name)
