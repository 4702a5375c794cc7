import shutil
import sys
import wave

import numpy as np
import pytest

from bcityper.presenter.speech import Voice


@pytest.fixture
def installed_voice(require):
    require(sys.platform != "linux" or shutil.which("espeak-ng"), "espeak-ng is not installed")


@pytest.fixture
def without(tmp_path, monkeypatch):
    """Make a library fail to load in the sound's process, as it does when its system package is missing."""

    def without(module):
        (tmp_path / f"{module}.py").write_text("raise OSError('library not found')", encoding="utf-8")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    return without


def heard(path):
    """Its length in seconds and its loudness, where 1 is full scale."""
    with wave.open(str(path)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
        return len(samples) / file.getframerate(), np.sqrt(np.mean(samples**2))


def test_messages_are_spoken_in_order_and_stay_text(tmp_path, installed_voice, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voice = Voice(tmp_path)
    voice.say("Yes")
    voice.say("  ")
    voice.say("--help $(touch made) <silence msec='60000'/> [[slnc 60000]] café")
    voice.close()
    assert sorted(path.name[-15:] for path in tmp_path.iterdir()) == ["0001-speech.wav", "0002-speech.wav"]
    (short_s, loudness), (long_s, _) = map(heard, sorted(tmp_path.iterdir()))
    assert 0.2 < short_s < 2 < long_s < 20
    assert loudness > 0.01
    assert voice.problem() is None


def test_a_long_message_is_spoken_whole(tmp_path, installed_voice):
    voice = Voice(tmp_path)
    voice.say("Please open the window for me now. " * 40)
    voice.close()
    (speech,) = tmp_path.iterdir()
    assert heard(speech)[0] > 60


def test_with_no_voice_the_call_for_help_is_still_loud_and_the_cure_is_named(tmp_path, without):
    without("pyttsx3")
    voice = Voice(tmp_path / "new")
    voice.say("hello")
    voice.alert()
    voice.close()
    (alarm,) = tmp_path.glob("new/*.wav")
    length_s, loudness = heard(alarm)
    assert length_s > 3
    assert loudness > 0.7
    assert "No voice is installed" in voice.problem()


def test_a_missing_speaker_is_noticed_before_anything_is_said(without):
    without("sounddevice")
    voice = Voice()
    voice.close()
    assert "no sound output" in voice.problem()


def test_the_alarm_needs_no_temporary_folder(tmp_path, monkeypatch):
    full_disk = "import tempfile\ndef refuse(*_): raise OSError(28, 'full')\ntempfile.mkdtemp = refuse"
    (tmp_path / "sitecustomize.py").write_text(full_disk, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    voice = Voice(tmp_path / "heard")
    voice.alert()
    voice.close()
    (alarm,) = tmp_path.glob("heard/*.wav")
    assert heard(alarm)[0] > 3
    assert "disk" in voice.problem()
