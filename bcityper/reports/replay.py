"""The report on a replay: what was recorded beside what other settings make of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bcityper.reports.drawing import BLUE, FULL_WIDTH_IN, GREY, ORANGE, picture
from bcityper.reports.page import Badge, Cell, Page, Picture, Section, Table, Tile, Typed, Verdict, counted
from bcityper.reports.selection_table import context
from bcityper.reports.subject import protocol_facts, subtitle_of
from bcityper.session.replay import Choice, Comparison, Replay
from bcityper.session.stored import StoredSession, is_session

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LIMIT = (
    "A replay can only use the flashes that were shown. It can decide sooner than the original did, but "
    "where it wants more it stays undecided, and it cannot choose other flashes."
)


def replay_page(replay: Replay, source: Path | None, model: Path | None) -> Page:
    comparisons = [each for each in replay.comparisons if each.recorded or each.replayed]
    sections = [Section("Side by side", [_side_by_side(replay, source, model), LIMIT])]
    if comparisons:
        sections.append(Section("Selections", [_inquiries(comparisons), _selections(comparisons)]))
    subtitle = subtitle_of(source) if source else "A typing session, decoded again"
    return Page("Replay report", subtitle, replay.simulated, _verdict(replay), _tiles(comparisons), sections)


def _verdict(replay: Replay) -> Verdict:
    if replay.matches_recording:
        return Verdict("good", "The replay matches the original", [replay.verdict()])
    if replay.runs_out_at is None:
        return Verdict("good", "The replay types the same text, sooner", [replay.verdict()])
    headline = f"The replay parts from the original at selection {replay.runs_out_at + 1}"
    return Verdict("caution", headline, [replay.verdict()])


def _tiles(comparisons: Sequence[Comparison]) -> list[Tile]:
    pairs = [(each.recorded, each.replayed) for each in comparisons if each.agrees]
    saved = sum(one.inquiries - other.inquiries for one, other in pairs if one and other)
    undecided = sum(each.replayed is None for each in comparisons)
    return [
        Tile("The same", f"{len(pairs):,}", f"of {counted(len(comparisons), 'selection')}"),
        Tile("Different", f"{len(comparisons) - len(pairs) - undecided:,}", "chose something else"),
        Tile("Undecided", f"{undecided:,}", "needed more flashes than were shown"),
        Tile("Inquiries saved", f"{saved:,}", "where the same was chosen"),
    ]


def _side_by_side(replay: Replay, source: Path | None, model: Path | None) -> Table:
    is_ours = source is not None and is_session(source)
    original = protocol_facts(StoredSession(source).header.protocol) if source and is_ours else {}
    rows: list[Sequence[Cell]] = [("Text", Typed(replay.recorded), Typed(replay.typed))]
    if replay.log.phrase is not None:
        rows.insert(0, ("Phrase", Typed(replay.log.phrase), Typed(replay.log.phrase)))
    if model:
        rows.append(("Model", "the session's own", Typed(model.resolve().name)))
    for name, value in protocol_facts(replay.protocol.model_dump()).items():
        is_changed = original.get(name, value) != value
        rows.append((name, original.get(name, "–"), f"{value} (changed)" if is_changed else value))
    return Table("Text and settings", ("What", "Original", "Replay"), rows)


def _inquiries(comparisons: Sequence[Comparison]) -> Picture:
    numbers = np.arange(1, len(comparisons) + 1)
    recorded = np.array([each.recorded.inquiries if each.recorded else np.nan for each in comparisons])
    replayed = np.array([each.replayed.inquiries if each.replayed else np.nan for each in comparisons])
    agrees = np.array([each.agrees for each in comparisons])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.vlines(numbers, 0, recorded, color=GREY, linewidth=0.8)
        axes.plot(numbers, recorded, "o", mec=GREY, mfc="white", markersize=10, label="Original")
        axes.plot(numbers[agrees], replayed[agrees], "o", color=BLUE, markersize=5, label="Replay, the same")
        axes.plot(numbers[~agrees], replayed[~agrees], "X", color=ORANGE, label="Replay, different")
        axes.set(xlabel="Selection", ylabel="Inquiries", xlim=(0, len(numbers) + 1))
        axes.set_ylim(0, 1.15 * np.nanmax([recorded, replayed]))
        axes.locator_params(integer=True)
        figure.legend(loc="outside upper right", ncols=3)

    return picture(
        draw,
        (FULL_WIDTH_IN, 2.6),
        "The inquiries that each selection took, originally and in the replay. The table below lists them.",
        "Lower is sooner. An empty ring with nothing below it is a selection that the replay left undecided.",
    )


def _selections(comparisons: Sequence[Comparison]) -> Table:
    columns = ("No.", "After", "Original", "Inquiries", "Replay", "Inquiries", "Outcome")
    rows = [
        (
            str(number),
            context(each.text_before),
            *_cells(each.recorded),
            *_cells(each.replayed),
            _outcome(each),
        )
        for number, each in enumerate(comparisons, start=1)
    ]
    return Table("Each selection", columns, rows)


def _cells(choice: Choice | None) -> tuple[Cell, Cell]:
    return (Typed(choice.label), str(choice.inquiries)) if choice else ("–", "–")


def _outcome(comparison: Comparison) -> Badge:
    if comparison.agrees:
        return Badge("good", "the same" if comparison.recorded == comparison.replayed else "the same, sooner")
    return Badge("caution", "different") if comparison.replayed else Badge("plain", "undecided")
