"""A typing log as its selections, each judged right or wrong, and the measures of typing that follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import log2

from bcityper.decision.stimulus import ASK_TO_CLEAR, CLEAR, SPEAK
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog, shared_length
from bcityper.session.edits import edit_label


@dataclass(frozen=True)
class Selected:
    inquiries: Sequence[LoggedInquiry]  # the last made the selection
    seconds: float  # since the selection before
    deleted: int  # characters
    added: int
    wrong: bool = False

    @property
    def last(self) -> LoggedInquiry:
        return self.inquiries[-1]

    @property
    def label(self) -> str:
        label = edit_label(self.last.text_before, self.last.text_after, self.last.command)
        return (
            f"{label[0]}×{self.deleted} {label[1:]}".strip()
            if self.deleted > 1 and not self.last.command
            else label
        )

    @property
    def first_step(self) -> str:
        """Its label among the candidates, which are single symbols and commands."""
        if self.last.command == ASK_TO_CLEAR:
            return edit_label("", "", CLEAR)
        return self.label if self.last.command else self.label[0]

    def posteriors(self) -> list[dict[str, float]]:
        """Before its first inquiry, and after each, as far as they were recorded."""
        stages = [self.inquiries[0].prior, *(inquiry.candidates for inquiry in self.inquiries)]
        return [dict(stage) for stage in stages if stage]


def selections_of(log: TypingLog) -> list[Selected]:
    """With a phrase to copy, a mistake is a step away from it. Without, it is what was deleted later."""
    selections = list(_grouped(log))
    if log.phrase is None:
        return _judged_by_hindsight(selections, len(log.initial_text))
    return [replace(each, wrong=not each.last.is_correct(log.phrase)) for each in selections]


def characters_gained(log: TypingLog, selections: Sequence[Selected]) -> list[int]:
    """After each selection: the correct characters so far; in free typing, all that were not deleted."""
    if log.phrase is not None:
        given = shared_length(log.initial_text, log.phrase)
        return [shared_length(each.last.text_after, log.phrase) - given for each in selections]
    totals = [0]
    for each in selections:
        totals.append(totals[-1] + each.added - each.deleted)
    return totals[1:]


def start_s(log: TypingLog) -> float:
    return next((inquiry.onsets_s[0] for inquiry in log.inquiries if inquiry.onsets_s), 0.0)


def bits_per_selection(accuracy: float, choices: int) -> float:
    """Wolpaw's formula, which takes all choices, and all mistakes, to be equally likely."""
    error = 1 - accuracy
    if accuracy <= 1 / choices:
        return 0.0
    lost = -accuracy * log2(accuracy) - error * log2(error / (choices - 1)) if error else 0.0
    return log2(choices) - lost


def _grouped(log: TypingLog) -> Iterator[Selected]:
    first, since_s = 0, start_s(log)
    for stop, inquiry in enumerate(log.inquiries, start=1):
        if inquiry.is_selection:
            # Speaking empties the text, but deletes nothing.
            before = inquiry.text_after if inquiry.command == SPEAK else inquiry.text_before
            kept = shared_length(before, inquiry.text_after)
            deleted, added = len(before) - kept, len(inquiry.text_after) - kept
            yield Selected(log.inquiries[first:stop], inquiry.end_s - since_s, deleted, added)
            first, since_s = stop, inquiry.end_s


def _judged_by_hindsight(selections: list[Selected], given: int) -> list[Selected]:
    undone: set[int | None] = set()
    authors: list[int | None] = [None] * given  # which selection wrote each character of the text
    for number, each in enumerate(selections):
        kept = len(each.last.text_after) - each.added
        undone.update(authors[kept : kept + each.deleted])
        authors[kept:] = [number] * each.added
    return [replace(each, wrong=number in undone) for number, each in enumerate(selections)]
