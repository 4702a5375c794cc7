"""Speech and the call for help. Each sound is made by a process of its own, so none can stall a flash."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bcityper.files import private_folder
from bcityper.presenter.sounds import NO_SPEAKER, NO_VOICE

MAX_CHARACTERS = 2000  # over two minutes of speech
START_TIMEOUT_S = 60.0
TIMEOUT_S_PER_CHARACTER = 0.5

# Windows' voices obey <tags>, those of macOS [[commands]], and eSpeak's obey control characters.
_MARKUP = re.compile(r"[<>\[\]\x00-\x1f]")
_ADVICE = {
    NO_VOICE: "No voice is installed, so nothing is spoken. "
    + {
        "win32": "Add one in Settings > Time & language > Speech.",
        "darwin": "Add one in System Settings > Accessibility > Spoken Content.",
    }.get(sys.platform, "To get one: sudo apt install espeak-ng"),
    NO_SPEAKER: "There is no sound output, for speech or for the call for help. Connect a speaker."
    + (" Linux also needs: sudo apt install libportaudio2" if sys.platform == "linux" else ""),
}
_FAILED = "The last sound could not be played. Check the speaker, the system's voice and the disk."


class Voice:
    """Speaks messages in order. With `wav_folder`, each sound is written there instead of played."""

    def __init__(self, wav_folder: Path | None = None) -> None:
        self._wav_folder = wav_folder and private_folder(wav_folder)
        self._opened = f"{datetime.now(UTC):%Y%m%d-%H%M%S}"  # in the WAVs' names, so earlier ones are kept
        self._numbers = count(1)
        self._problem: str | None = None
        self._messages = ThreadPoolExecutor(1, "speech")
        self._alerts = ThreadPoolExecutor(1, "alert")  # a call for help never queues behind a message
        self._messages.submit(self._make, "probe", "", 0)

    def say(self, text: str) -> None:
        if plain := _MARKUP.sub(" ", text[:MAX_CHARACTERS]).strip():
            self._messages.submit(self._make, "speech", plain, next(self._numbers))

    def alert(self) -> None:
        """Sound a loud alarm, which needs no voice, and then ask for help in words."""
        self._alerts.submit(self._make, "alert", "", next(self._numbers))

    def problem(self) -> str | None:
        """Why the last sound was not heard, and the cure. It is first known about a second after opening."""
        return self._problem

    def close(self) -> None:
        """Wait for what is still to be heard."""
        self._alerts.shutdown()
        self._messages.shutdown()

    def _make(self, sound: str, text: str, number: int) -> None:
        # -P keeps the working folder off the import path. The text is private: it goes by pipe.
        command = [sys.executable, "-P", "-m", "bcityper.presenter.sounds", sound]
        wav = [str(self._wav_folder / f"{self._opened}-{number:04}-{sound}.wav")] if self._wav_folder else []
        try:
            outcome = subprocess.run(
                [*command, *wav],
                input=text.encode("utf-8", "replace"),
                capture_output=True,
                timeout=START_TIMEOUT_S + TIMEOUT_S_PER_CHARACTER * len(text),
            )
        except OSError, subprocess.TimeoutExpired:
            self._problem = _FAILED
        else:
            self._problem = _ADVICE.get(outcome.returncode, _FAILED) if outcome.returncode else None
