"""The settings forms, as data. The settings classes do the checking; this puts their keys into words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from bcityper.console.wording import plain
from bcityper.decision.stopping import STOPPING_RULES
from bcityper.errors import BcityperError
from bcityper.pace import Pace
from bcityper.settings import builtin_files


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    hint: str = ""
    kind: Literal["number", "text", "color", "checkbox", "lines", "choice"] = "number"
    choices: dict[str, str] = field(default_factory=dict)  # value -> label


COMFORT = {
    "Pace": (
        Field("flash_s", "Time for each flash", f"In seconds, from 0.1 to 2. Usually {Pace().flash_s:g}."),
        Field("blink_pause_s", "Pause to blink", f"In seconds, up to 30. Usually {Pace().pause_s:g}."),
        Field("inquiry_length", "Most flashes between pauses", "From 2 to 100. Fewer suits dry eyes."),
        Field("rest_every_min", "Time between rests", "In minutes. Leave it empty for no rests."),
        Field("rest_s", "Length of a rest", "In seconds."),
    ),
    "Letters": (
        Field("letter_size", "Letter size", "As a share of the screen's height, from 0.03 to 0.4."),
        Field("font", "Font", "The name of an installed font.", "text"),
        Field("letter_colour", "Letter colour", kind="color"),
        Field("accent_colour", "Prompt colour", kind="color"),
        Field("background_colour", "Background colour", kind="color"),
    ),
    "The typist's screen": (
        Field("screen", "Screen number", "With two screens, use 2, and keep this page on the first."),
        Field("screen_height_cm", "Screen height", "In centimetres. It sets the largest safe flash."),
        Field("distance_cm", "Distance from the eyes", "In centimetres."),
        Field(
            "fullscreen", "Fill the screen", "With one screen, turn this off to see this page.", "checkbox"
        ),
    ),
    "Talking": (
        Field("quick_phrases", "Quick phrases", "One on each line. Each can be chosen whole.", "lines"),
        Field("switch", "The typist has a switch", "Pressing it confirms or undoes.", "checkbox"),
    ),
}
COMFORT_FIELDS = [each for group in COMFORT.values() for each in group]


def _choice(key: str, label: str, hint: str, names: Iterable[str], unset: str = "") -> Field:
    return Field(key, label, hint, "choice", ({"": unset} if unset else {}) | {name: name for name in names})


_THRESHOLD = Field("threshold", "Threshold", "From 0.5 to under 1. Higher is surer but slower.")
ADVANCED = (
    _choice("calibration", "Calibration protocol", "Usually standard.", builtin_files("calibration")),
    _choice("protocol", "Typing protocol", "For practice and copy typing.", builtin_files("protocols")),
    _choice(
        "rule", "Stopping rule", "When to make a selection.", STOPPING_RULES.names(), "The protocol's own"
    ),
    _THRESHOLD,
)
REPLAY = (
    _choice("protocol", "Typing protocol", "", builtin_files("protocols"), "As recorded"),
    _choice("rule", "Stopping rule", "", STOPPING_RULES.names(), "As recorded"),
    _choice("language_model", "Language model", "", ("default", "uniform"), "As recorded"),
    _THRESHOLD,
)
_FORMATS = {
    "bids": "BIDS dataset (zip)",
    "fif": "FIF, for MNE",
    "edf": "EDF, for clinical viewers (16 bits)",
    "csv": "CSV tables of flashes and selections (zip)",
}
EXPORT = (
    Field("file_format", "Format", kind="choice", choices=_FORMATS),
    Field(
        "anonymise",
        "Anonymise",
        "Leave out names, dates, typed text and the flashes that spell it.",
        "checkbox",
    ),
)

_ORIGIN_AND_PATH = re.compile(r"^(Preferences|Settings): ((appearance|stopping|pace)(\.|: ))?")


def filled_in(fields: Iterable[Field], form: dict[str, str]) -> dict[str, str]:
    """The fields that are not empty. A choice must be one of those offered, and never a file's path."""
    values = {}
    for each in fields:
        if value := form.get(each.key, "").strip():
            if each.choices and value not in each.choices:
                raise BcityperError(f"{each.key}: choose one from the list.")
            values[each.key] = value
    return values


def complaint(error: BcityperError, fields: Iterable[Field]) -> tuple[str | None, str]:
    """The key of the field at fault, if the error tells, and its message with labels for keys."""
    labels = {each.key: each.label for each in fields}
    message = _ORIGIN_AND_PATH.sub("", plain(str(error)))
    message = re.sub(r"^quick(_phrases(\.\d+)?:| phrase)", "quick_phrases:", message)
    message = re.sub(r", unable to parse string as an? \w+", "", message).replace("Input should", "it should")
    faulty = next((key for key in labels if re.match(rf"{key}\b", message)), None)
    return faulty, re.sub(r"^\w+(?=:)|\b[a-z]+(_[a-z]+)+\b", lambda key: labels.get(key[0], key[0]), message)
