"""Flashes and prompts as an LSL stream, for other programs. Anyone on the network can read an outlet."""

import uuid
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from bcityper.acquisition.description import MAKER, Description
from bcityper.acquisition.discovery import ANSWER_S
from bcityper.acquisition.lsl import load_lsl

SESSION_MARKERS = "bcityper-markers"


class Marker(BaseModel):
    """Sent as one JSON object, stamped with its onset."""

    event: Literal["prompt", "flash"]
    prompt: str | None  # every flash repeats it, for those who began to listen late
    stimulus: dict[str, Any] | None = None


def open_marker_outlet(name: str) -> Any:
    stream = Description(name, "Markers", 0, 1, manufacturer=MAKER, source_id=uuid.uuid4().hex, numeric=False)
    return stream.open_outlet()


class MarkerOutlet:
    def __init__(self) -> None:
        self._outlet = open_marker_outlet(SESSION_MARKERS)
        self._prompt: str | None = None

    def wait_for_listener(self, timeout_s: float) -> bool:
        """Markers that are sent before a program listens never reach it."""
        return self._outlet.wait_for_consumers(timeout_s)

    def prompt(self, text: str, onset_s: float) -> None:
        """The typist is asked for `text`: a calibration's symbol, or the whole phrase to copy."""
        self._prompt = text
        self._push(Marker(event="prompt", prompt=text), onset_s)

    def publish(self, stimulus: Mapping[str, Any], onset_s: float) -> None:
        """A flash, given as the fields of its Stimulus."""
        self._push(Marker(event="flash", prompt=self._prompt, stimulus=dict(stimulus)), onset_s)

    def close(self) -> None:
        self._outlet = None

    def _push(self, marker: Marker, onset_s: float) -> None:
        self._outlet.push_sample([marker.model_dump_json()], onset_s)


class MarkerWatcher:
    """Follows one session's markers at a time, as sessions come and go."""

    def __init__(self) -> None:
        self._lsl = load_lsl()
        self._inlet: Any = None

    def next_marker(self, wait_s: float) -> tuple[Marker, float] | None:
        """A marker and its onset on our clock, if one comes within about `wait_s`."""
        try:
            if self._inlet is None:
                self._connect(wait_s)
            elif (pulled := self._inlet.pull_sample(wait_s))[0]:
                (text,), onset_s = pulled
                return Marker.model_validate_json(text), onset_s + self._inlet.time_correction(ANSWER_S)
        except RuntimeError:  # pylsl's LostError and TimeoutError: the session is over
            self._inlet = None
        except ValidationError:  # not one of ours, so nothing that the typist would see
            pass
        return None

    def _connect(self, wait_s: float) -> None:
        for info in self._lsl.resolve_byprop("name", SESSION_MARKERS, timeout=wait_s)[:1]:
            self._inlet = self._lsl.StreamInlet(info, recover=False)
            self._inlet.open_stream(ANSWER_S)
            self._inlet.time_correction(ANSWER_S)
