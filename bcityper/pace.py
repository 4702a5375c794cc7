"""How long each part of an inquiry lasts. The defaults are the benchmark's clock."""

from math import ceil

from pydantic import Field

from bcityper.settings import Settings

CHARACTERS_PER_FLASH = 13  # what a reader takes in at one glance


class Pace(Settings):
    flash_s: float = Field(0.2, ge=0.1, le=2.0)  # onset to onset
    fixation_s: float = Field(0.5, ge=0.0, le=10.0)  # the cross before an inquiry
    pause_s: float = Field(1.0, ge=0.0, le=30.0)  # after an inquiry: the time to blink
    feedback_s: float = Field(1.0, ge=0.0, le=30.0)  # more, when the text changed

    def duration_s(self, added_characters: int) -> float:
        """How long a stimulus that adds so many characters stays up."""
        return self.flash_s * max(1, ceil(added_characters / CHARACTERS_PER_FLASH))
