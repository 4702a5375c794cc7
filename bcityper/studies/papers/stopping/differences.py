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


def _errors(
    toy: Toy, evidence: LognormalEvidence, case: str, queries: int, options: Options
) -> dict[str, Any]:
    rng = options.rng()  # the same noise each time, so that a search meets a smooth surface
    inquire = querying(queries, case, evidence.inquiry(rng), rng)
    values = measure(toy, toy.priors(options.runs, rng), inquire)
    return {
        "table": toy.numeral,
        "case": case,
        "queries": queries,
        "gap": evidence.true_log_mean - evidence.other_log_mean,
        "c": evidence.log_deviation,
        "error_mp": mean_error(values[values["rule"] == "MP"]),
        "error_all": mean_error(values),
    }


def _closest_evidence(toy: Toy, options: Options) -> LognormalEvidence:
    """The evidence that comes nearest to MP's printed row. It is a diagnosis: no table is made with it."""

    def error(gap_and_c: NDArray[np.float64]) -> float:
        evidence = LognormalEvidence(gap_and_c[0], 0, gap_and_c[1])
        return _errors(toy, evidence, FITTED, len(toy.prior), options)["error_mp"]

    search = {"xatol": 0.02, "fatol": 0.002, "initial_simplex": [[0.6, 0.5], [0.3, 0.5], [0.6, 0.3]]}
    gap, c = minimize(error, [0.6, 0.5], method="Nelder-Mead", bounds=[(0, 2), (0.01, 2)], options=search).x
    return LognormalEvidence(gap, 0, c)


def _explanations(toy: Toy, options: Options) -> Iterator[dict[str, Any]]:
    classes = len(toy.prior)
    yield _errors(toy, toy.evidence, AS_PRINTED, classes, options)
    for choice, queries in product(CHOICES, range(1, classes)):
        yield _errors(toy, toy.evidence, choice, queries, options)
    yield _errors(toy, _closest_evidence(toy, options), FITTED, classes, options)


def differences(options: Options) -> Reproduction:
    toys = options.each([TABLE_II, TABLE_III, TABLE_IV])
    table = pd.DataFrame(row for toy in toys for row in _explanations(toy, options))
    closest = table.loc[table.groupby(["table", "case"], sort=False)["error_mp"].idxmin()]
    notes = [
        "An error is the mean distance between computed and printed p_stop, for MP or for all rules.",
        "The gap is that between the log-means of the true class and the others; c is the log-deviation.",
        "For partial queries the closest number of classes is shown. The files hold every number.",
    ]
    return Reproduction(table, closest, partial(_draw, table), notes)


def _draw(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 1, 3, 2.6, sharey=True)[0]
    for axes, (numeral, of_table) in zip(grid, table.groupby("table"), strict=True):
        for case, rows in of_table.groupby("case", sort=False):
            if case in CHOICES:
                axes.plot(rows["queries"], rows["error_mp"], "o-", color=CHOICES[case], label=case)
            else:
                style = ":" if case == FITTED else "--"
                axes.axhline(rows["error_mp"].item(), color=BLACK, linestyle=style, linewidth=0.9, label=case)
        axes.set(title=f"Table {numeral}", xlabel="Classes queried per inquiry")
        axes.set_xticks(range(1, of_table["queries"].max()))
    grid[0].set(ylabel="Mean error in MP's P(stop)", ylim=(0, None))
    legend_below(figure, 4)
