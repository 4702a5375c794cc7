"""Lemmas 3 and 4, and Proposition 5 (Figures 10 and 11): the closed forms against simulation."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bcityper.studies.papers.stopping.closed_forms import Crossings, chance_above, inquiries_to_pass
from bcityper.studies.papers.stopping.recursion import rule_label, rules_at, updated
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import BLACK, RULE_LOOKS, legend_below, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

THRESHOLD = 0.8
LOG_MEAN, LOG_DEVIATION = 0.8, 0.6
INQUIRIES = range(1, 11)
FIXED_LIKELIHOOD = 1.5  # for Lemma 3
# The paper shows its priors only in pictures. These meet Proposition 5's condition, p₂ ≥ (1 − p₁)τ.
PRIORS = ((0.05, 0.85, 0.1), (0.2, 0.7, 0.1), (0.3, 0.62, 0.08))
BOUNDING_RULES = ("M1", "MP", "M1-bar")

Prior = tuple[float, ...]


def simulated(
    prior: Prior, inquiries: int, log_mean: float, log_deviation: float, options: Options
) -> dict[str, tuple[float, float]]:
    """For each rule, the shares of runs that lie in its right region and in a wrong one."""
    log_likelihoods = np.zeros((options.runs, len(prior)))
    log_likelihoods[:, 0] = (
        options.rng().normal(log_mean, log_deviation, (inquiries, options.runs)).sum(axis=0)
    )
    posterior = updated(np.array(prior), log_likelihoods)
    is_right = posterior.argmax(axis=1) == 0
    stops = {name: rule.stops(posterior) for name, rule in rules_at(THRESHOLD).items()}
    return {name: (np.mean(stop & is_right), np.mean(stop & ~is_right)) for name, stop in stops.items()}


def lemmas(options: Options) -> Reproduction:
    rows = []
    for prior in PRIORS:
        crossings = Crossings(prior, THRESHOLD)
        for inquiries in INQUIRIES:
            shares = simulated(prior, inquiries, LOG_MEAN, LOG_DEVIATION, options)
            for rule in ("M1", "MP", "M2"):
                products = {"printed": crossings.right_as_printed(rule), "corrected": crossings.right(rule)}
                chances = {
                    k: chance_above(p, inquiries, LOG_MEAN, LOG_DEVIATION) for k, p in products.items()
                }
                case = {"prior": _label(prior), "rule": rule, "inquiries": inquiries}
                rows.append({**case, "simulated": shares[rule][0], **chances})
    table = pd.DataFrame(rows)
    summary = pd.DataFrame(
        _lemma_checks(prior, rule, table) for prior in PRIORS for rule in ("M1", "MP", "M2")
    )
    notes = [
        f"Lemma 3: s is the inquiry at which a fixed likelihood of {FIXED_LIKELIHOOD} first stops rightly.",
        "Lemma 4: the error is the largest distance of its probability from simulation, over ten inquiries.",
    ]
    data = {"checks": summary.to_dict("records")}
    return Reproduction(table, summary, partial(_draw_lemmas, table), notes, data)


def _lemma_checks(prior: Prior, rule: str, table: pd.DataFrame) -> dict[str, Any]:
    crossings = Crossings(prior, THRESHOLD)
    rows = table[(table["prior"] == _label(prior)) & (table["rule"] == rule)]
    return {
        "prior": _label(prior),
        "rule": rule,
        "s_stepped": inquiries_by_stepping(prior, rule, THRESHOLD, FIXED_LIKELIHOOD),
        "s_printed": inquiries_to_pass(crossings.right_as_printed(rule), FIXED_LIKELIHOOD),
        "s_corrected": inquiries_to_pass(crossings.right(rule), FIXED_LIKELIHOOD),
        "error_printed": (rows["printed"] - rows["simulated"]).abs().max(),
        "error_corrected": (rows["corrected"] - rows["simulated"]).abs().max(),
    }


def inquiries_by_stepping(prior: Prior, rule: str, threshold: float, likelihood: float) -> int:
    """Update and ask the rule itself, until it stops on the true class."""
    stops = rules_at(threshold)[rule].stops
    posterior, inquiries = np.array(prior), 0
    while not (stops(posterior) and posterior.argmax() == 0):
        posterior = updated(posterior, np.log(likelihood) * np.eye(len(prior))[0])
        inquiries += 1
    return inquiries


def _draw_lemmas(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 1, 3, 2.7, sharey=True)[0]
    for case, (axes, (rule, of_rule)) in enumerate(zip(grid, table.groupby("rule", sort=False), strict=True)):
        for _, rows in of_rule.groupby("prior"):
            colour = RULE_LOOKS[rule]["color"]
            axes.plot(rows["inquiries"], rows["simulated"], "o", color=BLACK, mfc="white", label="simulated")
            axes.plot(rows["inquiries"], rows["printed"], color=colour, zorder=1, label=f"{rule}, as printed")
            if rule == "M2":
                axes.plot(rows["inquiries"], rows["corrected"], ":", color=BLACK, label="M2, corrected")
        axes.set(title=f"Case {case + 1}: {rule_label(rule)}", xlabel="Inquiries")
    grid[0].set_ylabel("P(right region), from three priors")
    legend_below(figure, 5)


def _bounds(
    prior: Prior, options: Options, inquiries: int, log_mean: float, log_deviation: float
) -> list[dict[str, Any]]:
    evidence = {"inquiries": inquiries, "log_mean": log_mean, "log_deviation": log_deviation}
    crossings = Crossings(prior, THRESHOLD)
    shares = simulated(prior, inquiries, log_mean, log_deviation, options)
    return [
        {
            "prior": _label(prior),
            **evidence,
            "rule": rule,
            "right_formula": chance_above(crossings.right(rule), inquiries, log_mean, log_deviation),
            "right_simulated": shares[rule][0],
            "wrong_formula": 1 - chance_above(crossings.wrong(rule), inquiries, log_mean, log_deviation),
            "wrong_simulated": shares[rule][1],
        }
        for rule in BOUNDING_RULES
    ]


def _bounds_result(table: pd.DataFrame, draw: Callable[[pd.DataFrame, Figure], None]) -> Reproduction:
    errors = table[["prior", "rule"]].assign(
        error_right=(table["right_formula"] - table["right_simulated"]).abs(),
        error_wrong=(table["wrong_formula"] - table["wrong_simulated"]).abs(),
    )
    summary = errors.groupby(["prior", "rule"], sort=False).max().reset_index()
    case = ["prior", "inquiries", "log_mean", "log_deviation"]
    right, wrong = (table.pivot_table(key, case, "rule") for key in ("right_formula", "wrong_formula"))
    holds = (right["MP"] >= right["M1"]) & wrong["MP"].between(wrong["M1"], wrong["M1-bar"])
    notes = [
        "The errors are the largest distances between formula and simulation.",
        f"The formulas keep Proposition 5's order in {holds.sum()} of {len(holds)} cases: MP is right at "
        "least as often as M1, and its chance of a mistake lies between those of M1 and M1-bar.",
    ]
    return Reproduction(table, summary, partial(draw, table), notes)


def figure_10(options: Options) -> Reproduction:
    cases = [
        (prior, options, inquiries, LOG_MEAN, LOG_DEVIATION) for prior in PRIORS for inquiries in INQUIRIES
    ]
    return _bounds_result(pd.DataFrame(row for case in cases for row in _bounds(*case)), _draw_over_inquiries)


def figure_11(options: Options) -> Reproduction:
    sweeps = {
        "log_deviation": [(LOG_MEAN, deviation / 10) for deviation in range(2, 21, 2)],
        "log_mean": [(mean / 10, LOG_DEVIATION) for mean in range(0, 15, 2)],
    }
    table = pd.DataFrame(
        {"varied": varied, **row}
        for varied, sweep in sweeps.items()
        for prior in PRIORS
        for evidence in sweep
        for row in _bounds(prior, options, 5, *evidence)
    )
    return _bounds_result(table, _draw_over_evidence)


def _plot_bounds(right: Axes, wrong: Axes, table: pd.DataFrame, across: str, label: str) -> None:
    for rule, rows in table.groupby("rule", sort=False):
        look = RULE_LOOKS[rule]
        for axes, region in ((right, "right"), (wrong, "wrong")):
            axes.plot(rows[across], rows[f"{region}_formula"], color=look["color"], label=f"{rule}, formula")
            points = rows[across], rows[f"{region}_simulated"]
            axes.plot(*points, linestyle="", mfc="none", mew=0.7, label=f"{rule}, simulated", **look)
    wrong.set_xlabel(label)


def _draw_over_inquiries(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, len(PRIORS), 4.2, sharex=True)
    for (right, wrong), (prior, rows) in zip(grid.T, table.groupby("prior"), strict=True):
        _plot_bounds(right, wrong, rows, "inquiries", "Inquiries")
        right.set_title(f"Prior {prior}")
    _label_rows(grid, figure)


def _draw_over_evidence(table: pd.DataFrame, figure: Figure) -> None:
    labels = {
        "log_deviation": f"Log-deviation c, at μ = {LOG_MEAN}",
        "log_mean": f"Log-mean μ, at c = {LOG_DEVIATION}",
    }
    grid = panels(figure, 4, len(PRIORS), 7.2)
    for column, (prior, of_prior) in zip(grid.T, table.groupby("prior"), strict=True):
        for (right, wrong), (varied, label) in zip(column.reshape(2, 2), labels.items(), strict=True):
            _plot_bounds(right, wrong, of_prior[of_prior["varied"] == varied], varied, label)
        column[0].set_title(f"Prior {prior}")
    _label_rows(grid, figure)


def _label_rows(grid: np.ndarray, figure: Figure) -> None:
    for row, axes in enumerate(grid[:, 0]):
        axes.set_ylabel("P(wrong region)" if row % 2 else "P(right region)")
    legend_below(figure, 3)


def _label(prior: Prior) -> str:
    return "/".join(f"{p:.2f}" for p in prior)
