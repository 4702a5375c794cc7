"""The figures of the best-arm studies."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from bcityper.studies.papers import style
from bcityper.studies.papers.style import legend_below, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BUDGET_TICKS = (5, 10, 20, 50, 100)

# Solid lines use the language prior.
LOOKS: dict[str, dict[str, Any]] = {
    "STTS": {"color": style.BLUE, "zorder": 3},
    "STTS-Oracle": {"color": style.SKY},
    "VTTS": {"color": style.VERMILION, "linestyle": "--"},
    "Random": {"color": style.GREY, "linestyle": "--"},
    "BR": {"color": style.ORANGE, "linestyle": "--"},
    "BBTS": {"color": style.PURPLE, "linestyle": "--"},
    "Exact": {"color": style.GREEN},
    "Exact-uniform": {"color": style.GREEN, "linestyle": ":"},
}


def _curves(axes: Axes, table: pd.DataFrame, across: str, up: str) -> None:
    for name, rows in table.groupby("contender", sort=False):
        axes.plot(rows[across], rows[up], label=name, **LOOKS[name])


def flashes_by_strength(table: pd.DataFrame, figure: Figure) -> None:
    for axes, (arms, rows) in zip(panels(figure, 1, 2, 3.4)[0], table.groupby("arms"), strict=True):
        _curves(axes, rows, "strength", "flashes")
        colours = [LOOKS[name]["color"] for name in rows["contender"]]
        axes.scatter(rows["strength"], rows["printed_flashes"], c="white", edgecolors=colours, zorder=4)
        axes.plot([], "o", color=style.BLACK, mfc="white", label="paper, read by eye")
        axes.set(title=f"J = {arms} words", xlabel="Prior strength p", ylabel="Flashes per 20 words")
        axes.set_ylim(bottom=0)
    legend_below(figure, 5)


def synthetic_budgets(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, 4, 4.2, sharex=True, sharey=True)
    for axes, ((arms, strength), rows) in zip(grid.flat, table.groupby(["arms", "strength"]), strict=True):
        _curves(axes, rows, "budget", "word_accuracy")
        axes.set(title=f"J = {arms}, p = {strength}", xscale="log")
        axes.set_xticks(BUDGET_TICKS, [str(tick) for tick in BUDGET_TICKS])
        axes.minorticks_off()
    for axes in grid[-1]:
        axes.set_xlabel("Flashes per word")
    for axes in grid[:, 0]:
        axes.set_ylabel("Share of right words")
    legend_below(figure, 4)


def p300(table: pd.DataFrame, figure: Figure) -> None:
    cases = table.groupby(["noise", "prompt"])
    grid = panels(figure, 3, len(cases), 6.2, sharey="row")
    for (cost, words, sentences), ((noise, prompt), rows) in zip(grid.T, cases, strict=True):
        confident, limited = rows[rows["budget"].isna()], rows[rows["budget"].notna()]
        colours = [LOOKS[name]["color"] for name in confident["contender"]]
        bars = cost.barh(confident["contender"], confident["flashes"] / 1000, color=colours)
        cost.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
        cost.set(title=f"Noise {noise:g}, prompt {prompt}", xlabel="Flashes (thousands)", xmargin=0.3)
        for axes, key in ((words, "word_accuracy"), (sentences, "sentence_accuracy")):
            _curves(axes, limited, "budget", key)
            axes.set_xlabel("Flashes per word")
    grid[0, 0].invert_yaxis()
    grid[0, 0].set_ylabel("Fixed confidence:\ncost of a sentence")
    grid[1, 0].set(ylabel="Fixed budget:\nright words", ylim=(0, 1))
    grid[2, 0].set_ylabel("Fixed budget:\nfaultless sentences")
    figure.align_ylabels()
    legend_below(figure, 4)
