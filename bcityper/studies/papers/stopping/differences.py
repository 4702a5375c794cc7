"""Two guesses at why Tables II to IV differ: only some classes were queried, or the evidence was other."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize

from bcityper.decision.policies import top_n
from bcityper.decision.stopping import Probabilities
from bcityper.studies.papers.stopping.recursion import Classes, Inquiry, LognormalEvidence
from bcityper.studies.papers.stopping.toy_tables import (
    TABLE_II,
    TABLE_III,
    TABLE_IV,
    Toy,
    mean_error,
    measure,
)
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import BLACK, BLUE, VERMILION, legend_below, panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AS_PRINTED, FITTED = "as printed", "fitted evidence"
CHOICES = {"likeliest classes": BLUE, "random classes": VERMILION}


def querying(queries: int, choice: str, inquire: Inquiry, rng: np.random.Generator) -> Inquiry:
    """Only the queried classes get evidence. The others keep a likelihood of 1."""

    def inquire_some(posterior: Probabilities, target: Classes) -> NDArray[np.float64]:
        ranking = rng.random(posterior.shape) if choice == "random classes" else posterior
        is_queried = np.zeros(posterior.shape, dtype=bool)
        np.put_along_axis(is_queried, top_n(ranking, queries), True, axis=-1)
        return inquire(posterior, target) * is_queried

    return inquire_some


def closest_evidence(toy: Toy, options: Options) -> tuple[LognormalEvidence, float]:
    """The lognormal evidence that comes nearest to a printed table, and its error. No table uses it."""

    def error(parameters: NDArray[np.float64]) -> float:
        rng = options.rng()  # the same noise each time, so that the search meets a smooth surface
        evidence = LognormalEvidence(parameters[0], 0, parameters[1])
        return mean_error(measure(toy, toy.priors(options.runs, rng), evidence.inquiry(rng)))

    precision = {"xatol": 0.02, "fatol": 0.002, "initial_simplex": [[0.6, 0.5], [0.3, 0.5], [0.6, 0.3]]}
    best = minimize(error, [0.6, 0.5], method="Nelder-Mead", bounds=[(0, 2), (0.01, 2)], options=precision)
    return LognormalEvidence(best.x[0], 0, best.x[1]), best.fun


def _explanations(toy: Toy, options: Options) -> Iterator[dict[str, Any]]:
    printed = toy.evidence
    evidence = {"log_mean_gap": printed.true_log_mean - printed.other_log_mean, "c": printed.log_deviation}
    classes = len(toy.prior)
    cases = [(AS_PRINTED, classes), *product(CHOICES, range(1, classes))]
    for choice, queries in cases:
        rng = options.rng()
        inquire = querying(queries, choice, printed.inquiry(rng), rng)
        error = mean_error(measure(toy, toy.priors(options.runs, rng), inquire))
        yield {"table": toy.numeral, "case": choice, "queries": queries, **evidence, "error": error}
    fitted, error = closest_evidence(toy, options)
    evidence = {"log_mean_gap": fitted.true_log_mean, "c": fitted.log_deviation}
    yield {"table": toy.numeral, "case": FITTED, "queries": classes, **evidence, "error": error}


def differences(options: Options) -> Reproduction:
    toys = options.each([TABLE_II, TABLE_III, TABLE_IV])
    table = pd.DataFrame(row for toy in toys for row in _explanations(toy, options))
    closest = table.loc[table.groupby(["table", "case"], sort=False)["error"].idxmin()]
    notes = [
        "The error is the mean distance between computed and printed p_stop, over all rules and columns.",
        "For partial queries the closest number of classes is shown. The files hold every number.",
    ]
    return Reproduction(table, closest, partial(_draw, table), notes)


def _draw(table: pd.DataFrame, figure: "Figure") -> None:
    grid = panels(figure, 1, 3, 2.6, sharey=True)[0]
    for axes, (numeral, of_table) in zip(grid, table.groupby("table"), strict=True):
        for case, rows in of_table.groupby("case", sort=False):
            if case in CHOICES:
                axes.plot(rows["queries"], rows["error"], "o-", color=CHOICES[case], label=case)
            else:
                style = ":" if case == FITTED else "--"
                axes.axhline(rows["error"].item(), color=BLACK, linestyle=style, linewidth=0.9, label=case)
        axes.set(title=f"Table {numeral}", xlabel="Classes queried per inquiry")
        axes.set_xticks(range(1, of_table["queries"].max()))
    grid[0].set(ylabel="Mean error in P(stop)", ylim=(0, None))
    legend_below(figure, 4)
