"""What was shown and decided in a typing session, whichever program ran it."""

from dataclasses import dataclass
from os.path import commonprefix

from bcityper.decision.stimulus import Stimulus


@dataclass(frozen=True)
class LoggedInquiry:
    """`flashes`, `onsets_s` and `ratios` run parallel to `stimuli`. Times count from the first sample."""

    stimuli: tuple[Stimulus, ...]
    flashes: tuple[int | None, ...]  # the index of each among the Recording's flashes; None if lost
    onsets_s: tuple[float, ...]
    ratios: tuple[float, ...]  # natural-log likelihood ratios as recorded; empty if none were
    text_before: str
    text_after: str
    command: str | None
    candidates: tuple[tuple[str, float], ...]  # the leading labels and their posteriors afterwards
    end_s: float
    prior: tuple[tuple[str, float], ...] = ()  # the leading labels before it; empty if not recorded

    @property
    def is_selection(self) -> bool:
        return self.text_after != self.text_before or self.command is not None

    def is_correct(self, phrase: str) -> bool:
        """Whether its selection neither deleted something right nor added something wrong."""
        before, after, message = self.text_before, self.text_after, phrase + " "
        kept = shared_length(before, after)
        deleted_right = shared_length(before, message) > kept
        return not deleted_right and (len(after) == kept or message.startswith(after))


@dataclass(frozen=True)
class TypingLog:
    phrase: str | None  # None in free typing
    initial_text: str
    inquiries: tuple[LoggedInquiry, ...]
    letter_by_letter: bool = False  # each selection started from the true context, whatever came before

    @property
    def typed(self) -> str:
        return self.inquiries[-1].text_after if self.inquiries else self.initial_text


def shared_length(text: str, other: str) -> int:
    """Of their common start. Mostly one begins with the other, which is much quicker to tell."""
    shorter, longer = sorted((text, other), key=len)
    return len(shorter if longer.startswith(shorter) else commonprefix([text, other]))
