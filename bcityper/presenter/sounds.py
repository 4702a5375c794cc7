"""The process that makes one sound for `Voice`. Its exit status says what was missing."""

import sys
import threading
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

NO_VOICE = 3
NO_SPEAKER = 4

WORDS_PER_MINUTE = 160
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


def spoken(text: str, scratch: Path) -> Sound:
    """By way of a file, because pyttsx3's own playback does not tell when nothing was heard."""
    import soundfile

    path = scratch / "speech.wav"
    try:
        import pyttsx3

        engine = pyttsx3.init()
        engine.setProperty("rate", WORDS_PER_MINUTE)
        idle = threading.Event()
        idle.set()
        engine.connect("started-utterance", lambda name: idle.clear())
        engine.connect("finished-utterance", lambda name, completed: idle.set())
        engine.save_to_file(text, str(path))
        engine.runAndWait()
        idle.wait()  # eSpeak's driver returns after 10 ms, whether or not the file has been written
        samples, rate_hz = soundfile.read(path)
    except Exception:  # each system's driver fails in its own way
        sys.exit(NO_VOICE)
    return samples, rate_hz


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


def main(sound: str, scratch: str, wav: str | None = None) -> None:
    if sound == "speech":
        play(spoken(sys.stdin.buffer.read().decode("utf-8"), Path(scratch)), wav)
    elif sound == "alert":
        play(alarm(), wav)
        play(spoken(HELP_WORDS, Path(scratch)), wav and wav.removesuffix(".wav") + "-words.wav")
    else:  # a silent probe
        if not wav:
            play((np.zeros(100), ALARM_RATE_HZ), None)
        spoken("ready", Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
