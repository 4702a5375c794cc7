"""Flashes and prompts as an LSL stream, for other programs. Anyone on the network can read an outlet."""

import json
import uuid
from collections.abc import Mapping
from typing import Any

from bcityper.acquisition.description import MAKER, Description
from bcityper.acquisition.discovery import ANSWER_S
from bcityper.acquisition.lsl import load_lsl

SESSION_MARKERS = "bcityper-markers"


def open_marker_outlet(name: str) -> Any:
    source_id = uuid.uuid4().hex
    return Description(
        name, "Markers", 0, 1, manufacturer=MAKER, source_id=source_id, numeric=False
    ).open_outlet()


class MarkerOutlet:
    """Each marker is one JSON object, stamped with its onset."""

    def __init__(self) -> None:
        self._outlet = open_marker_outlet(SESSION_MARKERS)
        self._prompt: str | None = None

    def prompt(self, text: str, onset_s: float) -> None:
        """The typist is asked for `text`: a calibration's symbol, or the whole phrase to copy."""
        self._prompt = text
        self._push({"event": "prompt"}, onset_s)

    def publish(self, stimulus: Mapping[str, Any], onset_s: float) -> None:
        """A flash, given as the fields of its Stimulus."""
        self._push({"event": "flash", "stimulus": dict(stimulus)}, onset_s)

    def close(self) -> None:
        self._outlet = None

    def _push(self, marker: dict[str, Any], onset_s: float) -> None:
        # Each repeats the prompt, for those who began to listen after it.
        self._outlet.push_sample([json.dumps(marker | {"prompt": self._prompt})], onset_s)


class MarkerWatcher:
    """Follows one session's markers at a time, as sessions come and go."""

    def __init__(self) -> None:
        self._lsl = load_lsl()
        self._inlet: Any = None

    def next_marker(self, wait_s: float) -> tuple[str, float] | None:
        """A marker and its onset on our clock, if one comes within about `wait_s`."""
        try:
            if self._inlet is None:
                self._connect(wait_s)
                return None
            marker, onset_s = self._inlet.pull_sample(wait_s)
            return (marker[0], onset_s + self._inlet.time_correction(ANSWER_S)) if marker else None
        except RuntimeError:  # pylsl's LostError and TimeoutError: the session is over
            self._inlet = None
            return None

    def _connect(self, wait_s: float) -> None:
        for info in self._lsl.resolve_byprop("name", SESSION_MARKERS, timeout=wait_s)[:1]:
            self._inlet = self._lsl.StreamInlet(info, recover=False)
            self._inlet.open_stream(ANSWER_S)
            self._inlet.time_correction(ANSWER_S)
