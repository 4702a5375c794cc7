"""Figure 5: speed against accuracy as the threshold rises."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bcityper.studies.papers.stopping.recursion import LognormalEvidence, decide, rule_label, rules_at
from bcityper.studies.papers.stopping.toy_tables import TABLE_III, TABLE_IV
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import RULE_LOOKS, legend_below, panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

THRESHOLDS = (0.65, 0.69, 0.72, 0.76, 0.79, 0.83, 0.86, 0.9)
EVIDENCE = LognormalEvidence(0.6, 0)
STARTS = {"skewed (Table III)": TABLE_III, "central (Table IV)": TABLE_IV}


def figure_5(options: Options) -> Reproduction:
    # M5 has no threshold to vary, and the paper leaves it out too.
    rules = {(name, t): rule for t in THRESHOLDS for name, rule in rules_at(t).items() if name != "M5"}
    rows = []
    for start, toy in options.each(list(STARTS.items())):
        rng = options.rng()
        target = np.zeros(options.runs, dtype=int)
        decisions = decide(toy.priors(options.runs, rng), target, EVIDENCE.inquiry(rng), rules)
        for (name, threshold), made in decisions.items():
            outcome = {"inquiries": made.inquiries.mean(), "accuracy": np.mean(made.choice == target)}
            rows.append({"prior": start, "rule": name, "threshold": threshold, **outcome})
    by_start = pd.DataFrame(rows).groupby("prior", sort=False)
    table = pd.concat(of_start.assign(gain=_gain_over_confidence(of_start)) for _, of_start in by_start)
    summary = table[table["threshold"].isin([0.65, 0.79, 0.9])]
    notes = [
        "A run ends when it first enters a rule's region, which may be at the prior.",
        "The gain is in points of accuracy, over a confidence threshold that takes as many inquiries.",
    ]
    return Reproduction(table, summary, partial(_draw, table), notes)


def _gain_over_confidence(table: pd.DataFrame) -> pd.Series:
    """M1 and M1-bar are one rule at different levels, so together they trace its curve."""
    curve = table[table["rule"].isin(["M1", "M1-bar"])].sort_values("inquiries")
    at_equal_speed = np.interp(table["inquiries"], curve["inquiries"], curve["accuracy"], np.nan, np.nan)
    return 100 * (table["accuracy"] - at_equal_speed)


def _draw(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, 2, 4.6, sharex="col", height_ratios=(3, 2))
    for (accuracy, gain), (start, of_start) in zip(grid.T, table.groupby("prior", sort=False), strict=True):
        for name, rows in of_start.groupby("rule", sort=False):
            accuracy.plot(rows["inquiries"], rows["accuracy"], label=rule_label(name), **RULE_LOOKS[name])
            gain.plot(rows["inquiries"], rows["gain"], **RULE_LOOKS[name])
        accuracy.set_title(f"Prior: {start}")
        gain.set_xlabel("Mean inquiries, for τ from 0.65 to 0.9")
    grid[0, 0].set_ylabel("Accuracy")
    grid[1, 0].set_ylabel("Points above a confidence\nthreshold of equal speed")
    legend_below(figure, 3)
