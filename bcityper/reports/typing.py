"""The report on a typing session."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from typing import TYPE_CHECKING, Self

import numpy as np

from bcityper.decision.stimulus import SPEAK
from bcityper.errors import BcityperError
from bcityper.evidence.calibration_data import MIN_PER_CLASS
from bcityper.language.symbols import LETTERS
from bcityper.recordings.typing_log import TypingLog
from bcityper.reports.drawing import BLUE, FULL_WIDTH_IN, INK, ORANGE, picture
from bcityper.reports.electrodes import electrode_advice, electrodes_section, judge_electrodes
from bcityper.reports.page import (
    Cell,
    Facts,
    Page,
    Picture,
    Section,
    Tile,
    Tone,
    Typed,
    Verdict,
    counted,
    duration,
)
from bcityper.reports.scores import score_pictures
from bcityper.reports.selection_table import selections_section
from bcityper.reports.selections import (
    Selected,
    bits_per_selection,
    characters_gained,
    selections_of,
    start_s,
)
from bcityper.reports.subject import Subject, protocol_facts, subtitle_of
from bcityper.reports.timing import timing_section

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNRELIABLE_BELOW = 0.7  # accuracy, at which corrections take about half of all selections
UNRELIABLE = (
    "Many selections were mistakes. Check the electrodes with `bcityper check`, then calibrate again."
)
INCOMPLETE = "This session broke off before its end. The figures cover what was recorded."
WITH_PAUSES = "The time runs from the first flash to the last decision, with any pauses."


@dataclass(frozen=True)
class Typing:
    log: TypingLog
    selections: list[Selected]
    typed: str
    seconds: float
    characters_per_minute: float
    choices: int  # the symbols and backspace

    @classmethod
    def of(cls, subject: Subject, log: TypingLog) -> Self:
        """A session's own summary comes first: it alone knows how long the pauses were."""
        summary, selections = subject.summary, selections_of(log)
        seconds = summary.get("seconds", log.inquiries[-1].end_s - start_s(log) if log.inquiries else 0.0)
        gained = max([0, *characters_gained(log, selections)[-1:]])
        speed = summary.get("characters_per_minute", 60 * gained / seconds if seconds else 0.0)
        symbols = subject.session.header.protocol.get("symbols", LETTERS) if subject.session else LETTERS
        return cls(log, selections, summary.get("typed", log.typed), seconds, speed, len(symbols) + 1)

    @property
    def right(self) -> int:
        return sum(not each.wrong for each in self.selections)

    @property
    def messages(self) -> list[str]:
        return [each.text_before.strip() for each in self.log.inquiries if each.command == SPEAK]


def typing_page(subject: Subject, log: TypingLog) -> Page:
    typing, remarks = Typing.of(subject, log), [INCOMPLETE] * subject.incomplete
    try:
        electrodes = judge_electrodes(subject)
        remarks += electrode_advice(electrodes)
    except BcityperError as error:  # damaged EEG takes nothing from what was typed
        electrodes, remarks = [], [*remarks, str(error)]
    sections = [
        _text_section(typing, has_pauses="seconds" not in subject.summary),
        selections_section(typing.selections, is_copy=log.phrase is not None),
        _evidence_section(log),
        electrodes_section(electrodes),
        timing_section(subject),
        subject.about(**(protocol_facts(subject.session.header.protocol) if subject.session else {})),
    ]
    return Page(
        "Free typing report" if log.phrase is None else "Copy typing report",
        subtitle_of(subject.path),
        subject.simulated,
        _verdict(typing, remarks),
        _tiles(typing) if typing.selections else [],
        [section for section in sections if section],
    )


def _verdict(typing: Typing, remarks: list[str]) -> Verdict:
    phrase, time = typing.log.phrase, duration(typing.seconds)
    tone: Tone = "good"
    if not typing.selections:
        tone, headline = "caution", f"Nothing was selected in {time}"
    elif phrase is None:
        tone = "good" if typing.messages else "plain"
        headline = f"{counted(len(typing.messages), 'message')} spoken in {time}"
    elif typing.typed.startswith(phrase):
        headline = f"The phrase was typed correctly in {time}"
    else:
        tone, headline = "caution", f"After {time}, the text was not yet the phrase"
    if typing.right < UNRELIABLE_BELOW * len(typing.selections):
        return Verdict("caution", headline, [UNRELIABLE, *remarks])
    return Verdict(tone, headline, remarks)


def _tiles(typing: Typing) -> list[Tile]:
    selections, is_copy = typing.selections, typing.log.phrase is not None
    tally = f"{typing.right:,} of {counted(len(selections), 'selection')}"
    corrections = [each.deleted for each in selections if each.deleted]
    accuracy, per_minute = typing.right / len(selections), 60 * len(selections) / max(typing.seconds, 1e-3)
    as_text = typing.characters_per_minute * log2(typing.choices - 1)
    return [
        Tile("Speed", f"{typing.characters_per_minute:.1f}", "correct " * is_copy + "characters a minute"),
        Tile(
            "Accuracy",
            f"{accuracy:.0%}",
            f"{tally} right" if is_copy else f"{tally} never deleted. Only the typist knows what was meant.",
        ),
        Tile("Corrections", f"{len(corrections):,}", f"{counted(sum(corrections), 'character')} deleted"),
        Tile(
            "Information transfer",
            f"{per_minute * bits_per_selection(accuracy, typing.choices):.1f}",
            f"bits a minute, by Wolpaw's formula; {as_text:.1f} counted as finished text",
        ),
    ]


def _text_section(typing: Typing, has_pauses: bool) -> Section:
    log = typing.log
    facts: dict[str, Cell] = {} if log.phrase is None else {"Phrase": Typed(log.phrase)}
    if log.initial_text:
        facts["Text at the start"] = Typed(log.initial_text)
    if typing.messages:
        facts["Spoken"] = Typed("\n".join(typing.messages))
    facts["Text at the end"] = Typed(typing.typed) if typing.typed else "none"
    flashes = counted(sum(len(inquiry.stimuli) for inquiry in log.inquiries), "flash", "flashes")
    facts["Effort"] = f"{flashes} in {counted(len(log.inquiries), 'inquiry', 'inquiries')}"
    progress = [_progress(log, typing.selections)] if typing.selections else []
    return Section("Text", [Facts(facts), *[WITH_PAUSES] * has_pauses, *progress])


def _progress(log: TypingLog, selections: Sequence[Selected]) -> Picture:
    minutes = np.cumsum([each.seconds for each in selections]) / 60
    gained = np.array(characters_gained(log, selections))
    mistakes = np.array([each.wrong for each in selections])
    corrections = np.array([each.deleted > 0 for each in selections])
    measure = "Characters" if log.phrase is None else "Correct characters"

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.step([0, *minutes], [0, *gained], where="post", color=BLUE, label=measure)
        for chosen, marker, colour, label in (
            (mistakes, "X", ORANGE, "Mistake"),
            (corrections, "<", INK, "Deletion"),
        ):
            if chosen.any():
                axes.plot(minutes[chosen], gained[chosen], marker, color=colour, label=label)
        axes.set(xlabel="Minutes from the first flash", ylabel=measure)
        axes.locator_params("y", integer=True)
        figure.legend(loc="outside upper right", ncols=3)

    return picture(
        draw,
        (FULL_WIDTH_IN, 2.8),
        f"{measure} over time, reaching {gained[-1]} after {duration(60 * minutes[-1])}.",
        "A tall step is a predicted word. A long flat stretch is a hard letter, a correction or a rest.",
    )


def _evidence_section(log: TypingLog) -> Section | None:
    """Only a phrase tells which flashes were targets."""
    if log.phrase is None:
        return None
    message = log.phrase + " "
    scored = [inquiry for inquiry in log.inquiries if inquiry.ratios]
    ratios = np.array([ratio for inquiry in scored for ratio in inquiry.ratios])
    is_target = np.array([each.is_wanted(message) for inquiry in scored for each in inquiry.stimuli], bool)
    if min(is_target.sum(), (~is_target).sum()) < MIN_PER_CLASS:
        return None
    introduction = (
        f"The scores as they were given live, to {is_target.sum():,} targets and {(~is_target).sum():,} "
        "other flashes. An AUC well under the calibration's means that the signal has changed."
    )
    return Section("Scores", [introduction, score_pictures(ratios, is_target)])
