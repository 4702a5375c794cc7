"""What a flash offers the typist, and what comes of an inquiry."""

from dataclasses import dataclass
from typing import Self

SPACE_LABEL = "_"
DELETE_LABEL = "<"

SPEAK = "speak"
DELETE_WORD = "delete word"
CLEAR = "clear"
REST = "rest"
HELP = "help"
WAKE = "wake"
UNDO = "undo"  # by the switch
ASK_TO_CLEAR = "ask to clear"  # what the first choice of CLEAR comes to


@dataclass(frozen=True)
class Stimulus:
    """A plain value, so that one read back from a session equals the one that was flashed."""

    label: str  # what is shown
    text_before: str
    text_after: str  # the text if this were chosen; shorter for a deletion, and the same for a command
    command: str | None = None  # such as "speak"

    @classmethod
    def adding(cls, text: str, addition: str, lead_in: str = "") -> Self:
        """`lead_in` is shown before the addition: the part of its word that is typed already."""
        return cls((lead_in + addition).replace(" ", SPACE_LABEL), text, text + addition)

    @classmethod
    def deleting(cls, text: str) -> Self:
        return cls(DELETE_LABEL, text, text[:-1])

    @classmethod
    def commanding(cls, text: str, command: str) -> Self:
        # Brackets tell the command from the same word offered as text.
        return cls(f"[{command}]", text, text, command)

    @property
    def added_characters(self) -> int:
        return max(0, len(self.text_after) - len(self.text_before))

    @property
    def deletes(self) -> bool:
        return len(self.text_after) < len(self.text_before)

    def is_wanted(self, message: str, command: str | None = None) -> bool:
        """Whether it is a target for someone who wants `message` typed, and then `command`.

        For simulated typists and for labelling stored flashes. The decoder never calls it.
        """
        if self.command == WAKE:
            return command != REST
        if command is not None and self.text_before.strip() == message.strip():
            return self.command == command
        if not message.startswith(self.text_before):
            return self.deletes
        return self.added_characters > 0 and message.startswith(self.text_after)


@dataclass(frozen=True)
class Selection:
    """A change of the text, or a command. After SPEAK, `text_before` is the finished message."""

    text_before: str
    text_after: str
    command: str | None
    probability: float


def without_last_word(text: str) -> str:
    return text[: text.rstrip().rfind(" ") + 1]
