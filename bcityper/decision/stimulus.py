"""What a flash offers the typist."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stimulus:
    """A plain value, so that one read back from a session equals the one that was flashed."""

    label: str  # what is shown
    text_before: str
    text_after: str  # the text if this were chosen; shorter for a deletion
    command: str | None = None  # such as "speak"

    @property
    def added_characters(self) -> int:
        return max(0, len(self.text_after) - len(self.text_before))

    def is_wanted(self, message: str, command: str | None = None) -> bool:
        """Whether it is a target for someone who wants `message` typed, and then `command`.

        For simulated typists and for labelling stored flashes. The decoder never calls it.
        """
        if self.command is not None:
            return self.command == command and self.text_before.strip() == message.strip()
        if not message.startswith(self.text_before):
            return len(self.text_after) < len(self.text_before)
        return self.added_characters > 0 and message.startswith(self.text_after)
