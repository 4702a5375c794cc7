"""The report on one typist's progress. It reads only each session's summary, so it stays quick."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import TYPE_CHECKING

from bcityper.reports.drawing import BLUE, FULL_WIDTH_IN, ORANGE, picture
from bcityper.reports.page import Badge, Page, Picture, Section, Table, Tile, Verdict, counted, duration
from bcityper.session.listing import Listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RECENT = 5  # sessions on each side of a comparison, at most
LEAST_COMPARED = 3
NOTABLE_CHANGE = 0.2  # speed varies about this much with the phrase alone
DENSE_ABOVE = 100  # points, which a line between them would hide
SPEED = "characters_per_minute"
TASKS = {"calibrate": "Calibration", "copy": "Copy typing", "talk": "Free typing", "practice": "Practice"}


@dataclass(frozen=True)
class Series:
    """One measure of one task, oldest first."""

    name: str
    numbers: list[int]  # of the sessions
    values: list[float]


def user_page(name: str, sessions: Sequence[Listed]) -> Page:
    """Simulated sessions count only for a user who has no real ones."""
    readable = [each for each in sessions if each.when]
    simulated = bool(readable) and all(each.simulated for each in readable)
    counting = {number: each for number, each in enumerate(sessions, start=1) if each.simulated == simulated}
    strength = _series(counting, "calibrate", "auc")
    speeds = [series for task in ("copy", "talk") if (series := _series(counting, task, SPEED)).values]

    sections = []
    if speeds:
        sections.append(Section("Typing speed", [_chart(speeds, "Characters a minute", sessions, (0, None))]))
    if strength.values:
        limits = (min(0.5, *strength.values) - 0.02, 1.02)
        sections.append(Section("Response strength", [_chart([strength], "AUC", sessions, limits)]))
    sections.append(Section("Sessions", [_table(sessions)]))

    details = []
    if not simulated and (left_out := len(sessions) - len(counting)):
        details.append(f"Left out of the figures: {counted(left_out, 'simulated session')}.")
    verdict = _verdict(list(counting.values()), speeds, details)
    tiles = _tiles(list(counting.values()), strength, speeds)
    return Page(
        "Progress report",
        f"{name} · {counted(len(sessions), 'session')}",
        simulated,
        verdict,
        tiles,
        sections,
    )


def _series(sessions: dict[int, Listed], task: str, key: str) -> Series:
    found = {
        number: value
        for number, each in sessions.items()
        # A session in which nothing was selected says nothing about speed.
        if each.task == task
        and isinstance(value := each.summary.get(key), float)
        and each.summary.get("selections") != 0
    }
    return Series(TASKS[task], list(found), list(found.values()))


def _verdict(sessions: Sequence[Listed], speeds: Sequence[Series], details: list[str]) -> Verdict:
    calibrations = [each for each in sessions if each.task == "calibrate" and each.complete]
    if calibrations and not calibrations[-1].summary.get("usable"):
        advice = "Its own report says what to check. Then run `bcityper calibrate` again."
        return Verdict("bad", "The latest calibration was not usable", [advice, *details])
    comparable = [series for series in speeds if len(series.values) >= 2 * LEAST_COMPARED]
    if not comparable:
        advice = f"A trend needs {2 * LEAST_COMPARED} sessions of copy typing, or of free typing."
        return Verdict("plain", "It is too early to tell a trend", [advice, *details])
    series = max(comparable, key=lambda series: series.numbers[-1])
    count = min(RECENT, len(series.values) // 2)
    now, before = median(series.values[-count:]), median(series.values[-2 * count : -count])
    details = [
        f"{series.name} ran at a median of {now:.1f} characters a minute in the last {count} sessions, "
        f"and {before:.1f} in the {count} before. Speed also depends on what is typed.",
        *details,
    ]
    if now > (1 + NOTABLE_CHANGE) * before:
        return Verdict("good", "Typing has become faster", details)
    if now < (1 - NOTABLE_CHANGE) * before:
        advice = "Check the electrodes with `bcityper check`, then calibrate again."
        return Verdict("caution", "Typing has become slower", [*details, advice])
    return Verdict("good", "Typing speed is steady", details)


def _tiles(sessions: Sequence[Listed], strength: Series, speeds: Sequence[Series]) -> list[Tile]:
    tiles = [
        Tile(
            each.name,
            f"{each.values[-1]:.1f}",
            f"characters a minute last time; the best is {max(each.values):.1f}",
        )
        for each in speeds
    ]
    if strength.values:
        meaning = "AUC of the latest calibration: 0.5 is chance, 1 is perfect"
        tiles.append(Tile("Response strength", f"{strength.values[-1]:.2f}", meaning))
    if seconds := sum(each.summary.get("seconds", 0) for each in sessions):
        tiles.append(Tile("Time typing", duration(seconds), "in all, without pauses"))
    return tiles


def _chart(
    series: Sequence[Series], measure: str, sessions: Sequence[Listed], limits: tuple[float, float | None]
) -> Picture:
    def dated(number: float, _: float) -> str:
        return f"{number:.0f}\n{sessions[int(number) - 1].when[:10]}" if 1 <= number <= len(sessions) else ""

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for each, look, colour in zip(series, ("o-", "s--"), (BLUE, ORANGE), strict=False):
            size, width = (2.5, 0) if len(each.values) > DENSE_ABOVE else (5, 1.2)
            axes.plot(each.numbers, each.values, look, color=colour, label=each.name, ms=size, lw=width)
        axes.margins(y=0.2)
        axes.set(xlabel="Session", ylabel=measure, xlim=(0.5, len(sessions) + 0.5), ylim=limits)
        axes.locator_params("x", integer=True, nbins=8, min_n_ticks=1)
        axes.xaxis.set_major_formatter(dated)
        axes.grid(axis="y", alpha=0.4)
        figure.legend(loc="outside upper right", ncols=2)

    changes = "; ".join(f"{each.name} from {each.values[0]:.2f} to {each.values[-1]:.2f}" for each in series)
    alt = f"{measure}, session by session: {changes}."
    return picture(
        draw, (FULL_WIDTH_IN, 2.9), alt, "Higher is better. Sessions are numbered as in the table."
    )


def _table(sessions: Sequence[Listed]) -> Table:
    rows = [
        (
            str(number),
            each.when,
            TASKS.get(each.task, each.task) + " (simulated)" * each.simulated,
            each.result if each.complete else Badge("caution", "incomplete" if each.when else "damaged"),
            f"`{each.path.name}`",
        )
        for number, each in enumerate(sessions, start=1)
    ]
    return Table("Sessions, newest first", ("No.", "When", "Task", "Result", "Folder"), rows[::-1])
