"""Files of format version 1, made by the synthetic headset. Every later release must open them, whole."""

import json
from pathlib import Path

import numpy as np
import pytest

import bcityper
from bcityper.session.stored import StoredSession

FOLDER = Path(__file__).parent / "fixtures" / "format-1"
SESSION = FOLDER / "session"


def stored(kind, field):
    lines = (SESSION / "events.jsonl").read_text(encoding="utf-8").splitlines()
    return [event[field] for event in map(json.loads, lines) if event.get("event") == kind]


def test_the_session_opens_with_every_sample_and_flash():
    recording = bcityper.read_recording(SESSION)
    assert StoredSession(SESSION).complete
    assert recording.raw.get_data().shape == (16, 5323)
    assert (recording.labels() == "target").tolist() == stored("flash", "target")


def test_the_session_replays(cli):
    replayed = cli("replay", SESSION)
    assert (replayed["typed"], replayed["matches_recording"]) == ("hello world", True)


def test_the_model_scores_as_it_did():
    model = bcityper.load_model(FOLDER / "model.safetensors")
    ratios = model.score(bcityper.read_recording(SESSION))
    assert model.auc == pytest.approx(0.9888, abs=1e-4)
    # After the first inquiry the live model also learnt from the settled selections.
    np.testing.assert_allclose(ratios[:20], stored("evidence", "ratio")[:20], atol=1e-6)
