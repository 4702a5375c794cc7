"""The process that makes one sound for `Voice`. Its exit status says what was missing."""

import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

NO_VOICE = 3
NO_SPEAKER = 4

WORDS_PER_MINUTE = 160
SYNTHESIS_S = 10.0  # the longest message takes under one
HELP_WORDS = "Help, please. I need help."
ALARM_RATE_HZ = 22_050
ALARM_TONES_HZ = (960, 720) * 6
ALARM_TONE_S = 0.3

Sound = tuple[NDArray[np.float64], int]  # samples from -1 to 1, and their rate


def alarm() -> Sound:
    """Two tones in turn at full scale, with the overtone that small speakers carry best."""
    time_s = np.arange(round(ALARM_TONE_S * ALARM_RATE_HZ)) / ALARM_RATE_HZ
    without_clicks = np.minimum(1, np.minimum(time_s, ALARM_TONE_S - time_s) / 0.01)
    phases = 2 * np.pi * np.outer(ALARM_TONES_HZ, time_s)
    samples = (without_clicks * (np.sin(phases) + np.sin(3 * phases) / 3)).ravel()
    return samples / np.abs(samples).max(), ALARM_RATE_HZ


def spoken(text: str) -> Sound:
    """By way of a file, because pyttsx3's own playback does not tell when nothing was heard."""
    import soundfile

    with TemporaryDirectory(prefix="bcityper-") as scratch:
        path = Path(scratch, "speech.wav")
        try:
            _synthesise(text, path)
        except Exception:  # each system's driver fails in its own way
            sys.exit(NO_VOICE)
        samples, rate_hz = soundfile.read(path)
    return samples, rate_hz


def _synthesise(text: str, path: Path) -> None:
    import pyttsx3

    engine, idle = pyttsx3.init(), threading.Event()
    idle.set()
    engine.connect("started-utterance", lambda name: idle.clear())
    engine.connect("finished-utterance", lambda name, completed: idle.set())
    engine.setProperty("rate", WORDS_PER_MINUTE)
    engine.save_to_file(text, str(path))
    engine.runAndWait()
    # eSpeak's driver returns before the file is written, and says nothing if it cannot be.
    if not idle.wait(SYNTHESIS_S):
        sys.exit(1)


def play(sound: Sound, wav: str | None) -> None:
    if wav:
        import soundfile

        soundfile.write(wav, *sound)
        return
    try:
        import sounddevice

        sounddevice.play(*sound, blocking=True)
    except Exception:  # PortAudio is missing, or has no device
        sys.exit(NO_SPEAKER)


def main(sound: str, wav: str | None = None) -> None:
    if sound == "speech":
        play(spoken(sys.stdin.buffer.read().decode("utf-8")), wav)
    elif sound == "alert":
        play(alarm(), wav)
        play(spoken(HELP_WORDS), wav and wav.removesuffix(".wav") + "-words.wav")
    else:  # a silent probe
        if not wav:
            play((np.zeros(100), ALARM_RATE_HZ), None)
        spoken("ready")


if __name__ == "__main__":
    main(*sys.argv[1:])
