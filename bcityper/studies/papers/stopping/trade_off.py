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
    table = pd.DataFrame(rows)
    summary = table[table["threshold"].isin([0.65, 0.79, 0.9])]
    notes = ["A run ends when it first enters a rule's region, which may be at the prior."]
    return Reproduction(table, summary, partial(_draw, table), notes)


def _draw(table: pd.DataFrame, figure: "Figure") -> None:
    grid = panels(figure, 1, 2, 3.2)[0]
    for axes, (start, of_start) in zip(grid, table.groupby("prior", sort=False), strict=True):
        for name, rows in of_start.groupby("rule", sort=False):
            axes.plot(rows["inquiries"], rows["accuracy"], label=rule_label(name), **RULE_LOOKS[name])
        axes.set(title=f"Prior: {start}", xlabel="Mean inquiries, for τ from 0.65 to 0.9", ylabel="Accuracy")
    legend_below(figure, 3)
