"""A line for each selection, with how its posterior moved."""

from collections.abc import Sequence
from math import ceil

from bcityper.reports.page import Badge, Cell, Section, Table, Trace, Typed
from bcityper.reports.selections import Selected

CONTEXT_CHARACTERS = 16
COLUMNS = ("No.", "After", "Selected", "Result", "Inquiries", "Seconds", "Posterior", "Rival")
INTRODUCTION = (
    "`_` is a space and `<` deletes. The solid line is the probability of the selection's first symbol, from "
    "0 to 100%, inquiry by inquiry; the dashed line is its strongest rival. Only the five likeliest symbols "
    "are recorded, so any other is drawn at 0."
)


def selections_section(selections: Sequence[Selected], is_copy: bool) -> Section | None:
    right, wrong = ("right", "wrong") if is_copy else ("kept", "deleted later")
    rows = [
        (
            str(number),
            context(each.last.text_before),
            Typed(each.label),
            Badge("bad", wrong) if each.wrong else Badge("good", right),
            str(len(each.inquiries)),
            f"{each.seconds:.1f}",
            *_race(each),
        )
        for number, each in enumerate(selections, start=1)
    ]
    return Section("Selections", [INTRODUCTION, Table("Each selection", COLUMNS, rows)]) if rows else None


def context(text: str) -> Typed:
    """The end of the text that a selection followed."""
    return Typed("…" * (len(text) > CONTEXT_CHARACTERS) + text[-CONTEXT_CHARACTERS:].replace(" ", "_"))


def _race(selected: Selected) -> tuple[Cell, Cell]:
    stages, chosen = selected.posteriors(), selected.first_step
    others = [(share, label) for stage in stages for label, share in stage.items() if label != chosen]
    if not others:
        return "not recorded", ""
    _, rival = max(others)
    own, rivals = ([stage.get(label, 0.0) for stage in stages] for label in (chosen, rival))
    ends = [_percentage(stage, chosen) for stage in stages[:1] + stages[1:][-1:]]
    return Trace(own, rivals, " → ".join(ends)), Typed(rival)


def _percentage(stage: dict[str, float], label: str) -> str:
    """One that was not among the leaders had no more than the last of them."""
    return f"{stage[label]:.0%}" if label in stage else f"≤{ceil(100 * min(stage.values()))}%"
