"""Tables II to IV: how often each rule's region holds the posterior, and how often it is then right."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bcityper.decision.stopping import PAPER_NAMES, Probabilities
from bcityper.studies.papers.stopping import printed
from bcityper.studies.papers.stopping.recursion import Inquiry, LognormalEvidence, rules_at, trajectories
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import BLUE, VERMILION, panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEASURES = ("p_stop", "p_true_given_stop")
LOOKS = {"p_stop": ("P(stop)", BLUE, "o"), "p_true_given_stop": ("P(true | stop)", VERMILION, "^")}


@dataclass(frozen=True)
class Toy:
    """A table's printed parameters. The first class is the true one, and column 1 is the prior."""

    numeral: str
    prior: tuple[float, ...]
    threshold: float
    evidence: LognormalEvidence
    columns: range
    random_rivals: bool = False  # each run shares the other classes' mass among them at random

    def priors(self, runs: int, rng: np.random.Generator) -> Probabilities:
        priors = np.tile(self.prior, (runs, 1))
        if self.random_rivals:
            shares = rng.random((runs, len(self.prior) - 1))
            priors[:, 1:] = (1 - self.prior[0]) * shares / shares.sum(axis=1, keepdims=True)
        return priors


TABLE_II = Toy("II", (0.42, 0.55, 0.03), 0.8, LognormalEvidence(0.6, 0), range(1, 8))
TABLE_III = Toy("III", (0.13, 0.52, 0.30, *[0.05 / 7] * 7), 0.75, LognormalEvidence(0.8, -0.3), range(1, 10))
TABLE_IV = Toy("IV", (0.1,) * 10, 0.85, LognormalEvidence(0.8, -0.3), range(10, 18), random_rivals=True)


def measure(toy: Toy, priors: Probabilities, inquire: Inquiry) -> pd.DataFrame:
    """A row for each rule and each column from 1 on, with the printed values where there are some."""
    posteriors = trajectories(priors, inquire, toy.columns[-1] - 1)
    is_right = posteriors.argmax(axis=-1) == 0
    frames = []
    for name, rule in rules_at(toy.threshold).items():
        stops = np.vstack([rule.stops(posteriors[0], None), rule.stops(posteriors[1:], posteriors[:-1])])
        computed = {
            "rule": name,
            "p_stop": stops.mean(axis=1),
            "p_true_given_stop": (stops & is_right).sum(axis=1) / np.maximum(stops.sum(axis=1), 1),
        }
        frame = pd.DataFrame(computed, index=pd.RangeIndex(1, len(posteriors) + 1, name="column"))
        for key, values in zip(MEASURES, printed.TOY_TABLES[toy.numeral][name], strict=True):
            frame[f"printed_{key}"] = pd.Series(values, index=toy.columns)
        frames.append(frame.reset_index())
    return pd.concat(frames, ignore_index=True)


def mean_error(table: pd.DataFrame) -> float:
    """The mean distance between computed and printed p_stop."""
    return float((table["p_stop"] - table["printed_p_stop"]).abs().mean())


def toy_table(toy: Toy, options: Options) -> Reproduction:
    rng = options.rng()
    table = measure(toy, toy.priors(options.runs, rng), toy.evidence.inquiry(rng))
    shown = table[table["column"].isin(toy.columns)]

    def by_rule(key: str) -> dict[str, list[float]]:
        return {name: rows[key].tolist() for name, rows in shown.groupby("rule", sort=False)}

    data = {
        "columns": list(toy.columns),
        **{key: by_rule(key) for key in MEASURES},
        "printed": {key: by_rule(f"printed_{key}") for key in MEASURES},
    }
    notes = [
        "Column 1 is the prior. Runs are not absorbed. p_true_given_stop is 0 where no run stopped.",
        f"With the printed parameters, p_stop is {mean_error(table):.2f} from the printed values on average.",
        f"MP's p_stop passes 0.5 in column {_halfway(table, 'p_stop')}; "
        f"the paper's does in column {_halfway(table, 'printed_p_stop')}.",
    ]
    return Reproduction(table, _side_by_side(shown), partial(_draw, table), notes, data)


def _halfway(table: pd.DataFrame, key: str) -> int:
    return table.loc[(table["rule"] == "MP") & (table[key] >= 0.5), "column"].min()


def _side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, of_rule in table.groupby("rule", sort=False):
        for key, label in zip(MEASURES, ("p_stop", "p_true|stop"), strict=True):
            values = of_rule.set_index("column")
            rows.append({"rule": name, "value": label, **values[key]})
            rows.append({"rule": name, "value": "  printed", **values[f"printed_{key}"]})
    return pd.DataFrame(rows)


def _draw(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, 4, 3.7, sharex=True, sharey=True).ravel()
    for axes, (name, rows) in zip(grid, table.groupby("rule", sort=False), strict=False):
        for key, (label, colour, marker) in LOOKS.items():
            computed, on_paper = rows[key], rows[f"printed_{key}"]
            if key == "p_true_given_stop":  # undefined, not zero, where no run stopped
                computed = computed.where(rows["p_stop"] > 0)
                on_paper = on_paper.where(rows["printed_p_stop"] > 0)
            axes.plot(rows["column"], computed, color=colour, label=f"{label}, computed")
            axes.plot(rows["column"], on_paper, marker, color=colour, mfc="white", label=f"{label}, printed")
        axes.set(title=f"{name}\n{PAPER_NAMES[name].replace('-', ' ')}", ylim=(-0.05, 1.05))
        axes.locator_params(axis="x", integer=True, nbins=5)
    grid[3].tick_params(labelbottom=True)
    grid[-1].axis("off")
    grid[-1].legend(*grid[0].get_legend_handles_labels(), loc="center", fontsize=7, borderpad=0)
    figure.supxlabel("Column (1 is the prior; each further one is an inquiry)")
    figure.supylabel("Probability")
