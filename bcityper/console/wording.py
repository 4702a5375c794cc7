"""The program's messages and names, put for someone who has no terminal."""

import re

from bcityper.decision.stimulus import DELETE_LABEL, SPACE_LABEL
from bcityper.errors import BcityperError

TASK_NAMES = {
    "check": "Signal check",
    "calibrate": "Calibration",
    "practice": "Practice",
    "copy": "Copy typing",
    "talk": "Talking",
    "unknown": "Damaged session",
}

_SENTENCE_END = re.compile(r"(?<=[.?])\s+")
_FOR_A_TERMINAL = re.compile(r"(^|\s)--[a-z]|`bcityper ")


def plain(message: str) -> str:
    """Without the later sentences that name a flag or a command. The first gives the cause."""
    cause, *advice = _SENTENCE_END.split(message.strip())
    return " ".join([cause, *(each for each in advice if not _FOR_A_TERMINAL.search(each))])


def explain(error: Exception) -> str:
    if isinstance(error, BcityperError):
        return plain(str(error))
    if isinstance(error, OSError):
        return f"The disk or the system refused ({error}). Check that there is room, and try again."
    return f"This is a fault in bcityper. Please report it: {type(error).__name__}: {error}"


def spelt_out(label: str) -> str:
    """A stimulus's label, with words for the two signs that a newcomer would not know."""
    return {SPACE_LABEL: "(space)", DELETE_LABEL: "(delete)"}.get(label, label)
