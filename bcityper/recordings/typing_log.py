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
        """Whether its selection brought the text nearer to `phrase`, by the characters to delete and type."""
        return _distance(self.text_after, phrase) < _distance(self.text_before, phrase)


@dataclass(frozen=True)
class TypingLog:
    phrase: str | None  # None in free typing
    initial_text: str
    inquiries: tuple[LoggedInquiry, ...]

    @property
    def typed(self) -> str:
        return self.inquiries[-1].text_after if self.inquiries else self.initial_text


def _distance(text: str, phrase: str) -> int:
    return len(text) + len(phrase) - 2 * len(commonprefix([text, phrase]))
