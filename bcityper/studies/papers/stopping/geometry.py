"""Figures 2, 3, 4 and 9: the rules' regions in the simplex, and the paths that posteriors take through it."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from bcityper.decision.stopping import (
    PAPER_NAMES,
    Confidence,
    Entropy,
    Probabilities,
    StoppingRule,
    entropy_bits,
    evenly_contested,
)
from bcityper.studies.papers.stopping import simplex
from bcityper.studies.papers.stopping.recursion import rule_label, rules_at, trajectories
from bcityper.studies.papers.stopping.toy_tables import TABLE_II
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import BLACK, COLOURS, RULE_LOOKS, legend_below, panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

THRESHOLD = 0.8
CLASS_COUNTS = (3, 5, 10, 28, 100)
ORDERS = (2.0, 1.5, 1.0, 0.5)
# The paper shows its starting points only in pictures. The first lies by the edge between a and c.
STARTS = ((0.30, 0.02, 0.68), (0.10, 0.80, 0.10), (0.06, 0.47, 0.47), (0.10, 0.20, 0.70))
PATH_INQUIRIES = 12
PATHS_DRAWN = 25
PREVIOUS = np.array([0.5, 0.3, 0.2])  # M5's region lies around the previous posterior


def region_size(rule: StoppingRule) -> dict[str, float]:
    """The share of the simplex in which a rule stops, and the least confidence with which it does."""
    steps = 600
    a, b = np.indices((steps, steps)).reshape(2, -1) + 1 / 3  # the centres of a mesh of small triangles
    points = np.column_stack([a, b, steps - a - b])[a + b < steps] / steps
    inside = points[rule.stops(points, PREVIOUS)]
    return {"share_of_simplex": len(inside) / len(points), "least_confidence": inside.max(axis=1).min()}


def figure_2(options: Options) -> Reproduction:
    table = pd.DataFrame([{"rule": name, **region_size(rule)} for name, rule in rules_at(THRESHOLD).items()])
    notes = [f"τ = {THRESHOLD}. M5's region is the one around the previous posterior {PREVIOUS.tolist()}."]
    return Reproduction(table, table, _draw_regions, notes)


def _draw_regions(figure: Figure) -> None:
    grid = panels(figure, 2, 4, 3.9).ravel()
    rules = rules_at(THRESHOLD)
    for axes, (name, rule) in zip(grid, rules.items(), strict=False):
        centre = PREVIOUS if name == "M5" else np.full(3, 1 / 3)
        simplex.shade_region(axes, rule, RULE_LOOKS[name]["color"], centre)
        simplex.frame(axes, f"{name}\n{PAPER_NAMES[name].replace('-', ' ')}")
    for name in ("M3", "M1", "MP"):
        simplex.draw_boundary(grid[-1], rules[name], color=RULE_LOOKS[name]["color"])
    special = {"u": np.full(3, 1 / 3), "v": evenly_contested(THRESHOLD, 3), "w": _two_way(THRESHOLD, 3)}
    for (name, point), offset in zip(special.items(), [(0, -8), (0, 3), (-7, 0)], strict=True):
        grid[-1].plot(*simplex.on_page(point), ".", color=BLACK, zorder=5)
        grid[-1].annotate(name, simplex.on_page(point), offset, textcoords="offset points", ha="center")
    simplex.frame(grid[-1], f"MP, M1 and M3\nat τ = {THRESHOLD}")


def _two_way(top: float, classes: int = 2) -> Probabilities:
    """The paper's w: two classes hold everything."""
    return np.pad([top, 1 - top], (0, classes - 2))


def least_confidence(threshold: float, classes: int) -> float:
    """τ̃ of Observation 3: H(w(τ̃)) = H(v(τ)). NaN if the rule stops even on a tie between two classes."""
    bits = entropy_bits(evenly_contested(threshold, classes))
    return brentq(lambda top: entropy_bits(_two_way(top)) - bits, 0.5, 1) if bits <= 1 else np.nan


def figure_3(options: Options) -> Reproduction:
    table = pd.DataFrame(
        {
            "classes": classes,
            "threshold": top,
            "entropy_gap_bits": entropy_bits(evenly_contested(top, classes)) - entropy_bits(_two_way(top)),
            "least_confidence": least_confidence(top, classes),
        }
        for classes in CLASS_COUNTS
        for top in (np.arange(500, 1000) / 1000).tolist()
    )
    summary = table[table["threshold"].isin([0.8, 0.85, 0.9, 0.95])]
    notes = ["No least confidence is given where the entropy rule stops even on a tie between two classes."]
    return Reproduction(table, summary, partial(_draw_class_counts, table), notes)


def _draw_class_counts(table: pd.DataFrame, figure: Figure) -> None:
    gap, least = panels(figure, 1, 2, 2.9)[0]
    for colour, (classes, rows) in zip(COLOURS, table.groupby("classes"), strict=False):
        gap.plot(rows["threshold"], rows["entropy_gap_bits"], color=colour, label=f"{classes} classes")
        least.plot(rows["threshold"], rows["least_confidence"], color=colour)
    least.plot([0.75, 1], [0.75, 1], ":", color=BLACK, label="confidence rule")
    gap.set(xlabel="Threshold τ", ylabel="H(v) − H(w), bits")
    least.set(xlabel="Threshold τ", ylabel="Least confidence at an entropy stop")
    legend_below(figure, 6)


def distance_from_centre_line(posteriors: Probabilities) -> Probabilities:
    """To the line through the first corner and the uniform distribution (Lemma 2)."""
    rivals = posteriors[..., 1:]
    return np.linalg.norm(rivals - rivals.mean(axis=-1, keepdims=True), axis=-1)


def figure_4(options: Options) -> Reproduction:
    inquire = TABLE_II.evidence.inquiry(options.rng())
    paths = [trajectories(np.tile(start, (options.runs, 1)), inquire, PATH_INQUIRIES) for start in STARTS]
    table = pd.concat(
        pd.DataFrame(path.mean(axis=1), columns=["mean_a", "mean_b", "mean_c"])
        .assign(distance_from_centre_line=distance_from_centre_line(path).mean(axis=1), start=number)
        .reset_index(names="inquiries")
        for number, path in enumerate(paths, 1)
    )
    table = table.set_index("start").reset_index()
    notes = [f"The true class is a, and the evidence is Table II's. Each start shows {PATHS_DRAWN} runs."]
    return Reproduction(table, table[table["inquiries"] % 4 == 0], partial(_draw_paths, paths), notes)


def _draw_paths(paths: list[Probabilities], figure: Figure) -> None:
    runs, means = panels(figure, 1, 2, 3.85)[0]
    for colour, path in zip(COLOURS[3:], paths, strict=False):
        runs.plot(*simplex.on_page(path[:, :PATHS_DRAWN]), color=colour, linewidth=0.4, alpha=0.5)
        for axes in (runs, means):
            mean = simplex.on_page(path.mean(axis=1))
            axes.plot(*mean, ".--", color=colour if axes is means else BLACK, linewidth=0.9)
            axes.plot(*mean[:, 0], "o", color=colour, markersize=6, markeredgecolor=BLACK, zorder=5)
    for name in ("MP", "M1", "M3"):
        rule = rules_at(THRESHOLD)[name]
        simplex.draw_boundary(means, rule, color=RULE_LOOKS[name]["color"], label=rule_label(name))
    simplex.frame(runs, "Runs from four priors, with their means")
    simplex.frame(means, f"The means, and the boundaries at τ = {THRESHOLD}")
    legend_below(figure, 3)


def figure_9(options: Options) -> Reproduction:
    table = pd.DataFrame(
        {"threshold": threshold, "order": order, **region_size(Entropy(threshold, order))}
        for threshold in (0.8, 0.65)
        for order in ORDERS
    )
    return Reproduction(table, table, partial(_draw_orders, table), ["Order 1 is Shannon's entropy."])


def _draw_orders(table: pd.DataFrame, figure: Figure) -> None:
    for axes, threshold in zip(panels(figure, 1, 2, 3.85)[0], table["threshold"].unique(), strict=True):
        for colour, order in zip(COLOURS, ORDERS, strict=False):
            label = "Shannon" if order == 1 else f"Rényi, α = {order:g}"
            simplex.draw_boundary(axes, Entropy(threshold, order), color=colour, label=label)
        simplex.draw_boundary(axes, Confidence(threshold), color=BLACK, linestyle=":", label="confidence")
        simplex.frame(axes, f"τ = {threshold}")
    legend_below(figure, 5)
