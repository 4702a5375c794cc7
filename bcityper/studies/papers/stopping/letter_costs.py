"""Figures 7 and 8 and Table V: the copy-letter task over typists, priors and inquiry lengths."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

import pandas as pd

from bcityper.studies.papers.stopping import printed
from bcityper.studies.papers.stopping.copy_letter import THRESHOLD, Task, copy_letter
from bcityper.studies.papers.stopping.recursion import rule_label
from bcityper.studies.papers.study import Options, Reproduction
from bcityper.studies.papers.style import BLUE, RULE_LOOKS, legend_below, panels
from bcityper.studies.typing.typists import Typist

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AUCS = (0.67, 0.72, 0.76, 0.81, 0.84, 0.87)
QUERIES = (5, 10, 15)
TASKS = {"uniform": Task.uniform, "language": Task.after_it}
TITLES = {"uniform": "Uniform prior", "language": "O after “IT_”"}
PERCENT_TICKS = (-10, -5, 0, 5, 10, 30, 100, 300)
MEASURES = ["accuracy", "inquiries", "cost", "cost_with_deletions"]


def measure(priors: Sequence[str], options: Options) -> pd.DataFrame:
    tasks = {prior: TASKS[prior]() for prior in priors}
    cases = list(product(priors, QUERIES, _typists(options)))
    table = pd.DataFrame(
        {"prior": prior, "queries": queries, "typist": typist.name, "auc": auc, **row}
        for prior, queries, (auc, typist) in options.each(cases)
        for row in copy_letter(typist, tasks[prior], queries, options.runs, options.rng(queries))
    )
    return table if options.calibrations else table.merge(_printed_costs(), how="left")


def _typists(options: Options) -> list[tuple[float, Typist]]:
    """With their AUCs, weakest first."""
    if not options.calibrations:
        return [(auc, Typist.from_auc(auc)) for auc in AUCS]
    ranked = sorted(options.calibrations.items(), key=lambda named: named[1].auc)
    return [(model.auc, Typist.from_model(model, name)) for name, model in ranked]


def _printed_costs() -> pd.DataFrame:
    return pd.DataFrame(
        {"prior": prior, "auc": auc, "rule": rule, "printed_cost": cost}
        for prior, by_auc in printed.TABLE_V_COSTS.items()
        for auc, row in by_auc.items()
        for rule, cost in zip(printed.TABLE_V_RULES, _totals(*row), strict=True)
    )


def _totals(of_margin: float, *differences: float) -> list[float]:
    return [of_margin + difference for difference in (0, *differences)]


def _whose(options: Options) -> str:
    if not options.calibrations:
        return f"The typists are simulated, with Gaussian scores. τ = {THRESHOLD}."
    simulated = [name for name, model in options.calibrations.items() if model.simulated]
    remark = f" The EEG of {', '.join(simulated)} was simulated." if simulated else ""
    return f"Each flash is answered with a held-out score from a calibration.{remark} τ = {THRESHOLD}."


def selections(prior: str, options: Options) -> Reproduction:
    """Figure 7 for the uniform prior, and Figure 8 for the language model's."""
    table = measure([prior], options)
    means = table.groupby(["queries", "rule"], sort=False)[["accuracy", "inquiries"]].mean().reset_index()
    task = TASKS[prior]()
    notes = [
        _whose(options),
        f"Values are means over the typists, for a letter whose prior is {task.prior[task.wanted]:.4f}.",
    ]
    return Reproduction(table, means, partial(_draw_selections, table), notes)


def _draw_selections(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, len(QUERIES), 4.4, sharex=True, sharey="row")
    for (speed, accuracy), (queries, of_queries) in zip(grid.T, table.groupby("queries"), strict=True):
        for rule, rows in of_queries.groupby("rule", sort=False):
            speed.plot(rows["auc"], rows["inquiries"], label=rule_label(rule), **RULE_LOOKS[rule])
            accuracy.plot(rows["auc"], rows["accuracy"], **RULE_LOOKS[rule])
        speed.set_title(f"{TITLES[table['prior'].iloc[0]]}, {queries} queries")
        accuracy.set_xlabel("Typist's AUC")
    grid[0, 0].set(ylabel="Inquiries per selection", ylim=(0, None))
    grid[1, 0].locator_params(axis="x", nbins=6)
    grid[1, 0].set_ylabel("Accuracy")
    legend_below(figure, 4)


def table_5(options: Options) -> Reproduction:
    table = measure(list(TASKS), options)
    ten = table[table["queries"] == 10]
    summary = ten.groupby(["prior", "rule"], sort=False)[MEASURES].mean().reset_index()
    if not options.calibrations:
        summary = _beside_printed(summary)
    notes = [
        _whose(options),
        "Shown are means over the typists at 10 queries; the files hold each typist at 5, 10 and 15.",
        "Cost is inquiries per 100 letters. It is inf where mistakes come faster than they are deleted.",
        *(_verdict(prior, rows) for prior, rows in table.groupby("prior", sort=False)),
    ]
    summary = summary.rename(columns={"cost_with_deletions": "with_deletions"})
    return Reproduction(table, summary, partial(_draw_costs, ten), notes)


def _beside_printed(summary: pd.DataFrame) -> pd.DataFrame:
    on_paper = pd.concat(
        pd.DataFrame(
            {"prior": prior, "rule": printed.TABLE_V_RULES, **means, "cost": _totals(*means["cost"])}
        )
        for prior, means in printed.TABLE_V_MEANS.items()
    )
    # The merge gives each printed row the index of its computed one, under which it is then sorted.
    below = summary[["prior", "rule"]].reset_index().merge(on_paper).set_index("index")
    return pd.concat([summary, below.assign(prior="", rule="  printed")]).sort_index(kind="stable")


def _verdict(prior: str, table: pd.DataFrame) -> str:
    sentences = []
    for key, how in (("cost", "by the paper's count"), ("cost_with_deletions", "with deletions")):
        costs = table.pivot(index=["typist", "queries"], columns="rule", values=key)
        change = (costs["MP"] / costs["M1"] - 1).dropna()  # undefined where neither rule ever finishes
        median = f" (median {change.median():+.1%})" if len(change) else ""
        sentences.append(f"in {(change < 0).sum()} of {len(costs)} cases {how}{median}")
    return f"With the {prior} prior, MP costs less than M1 {', and '.join(sentences)}."


def _draw_costs(table: pd.DataFrame, figure: Figure) -> None:
    grid = panels(figure, 2, len(TASKS), 5.0, sharex=True, sharey="row")
    for (as_paper, paid), (prior, of_prior) in zip(grid.T, table.groupby("prior", sort=False), strict=True):
        for rule, rows in of_prior.groupby("rule", sort=False):
            as_paper.plot(rows["auc"], rows["cost"], label=rule_label(rule), **RULE_LOOKS[rule])
            baseline = of_prior.loc[of_prior["rule"] == "M1", "cost_with_deletions"].to_numpy()
            paid.plot(rows["auc"], 100 * (rows["cost_with_deletions"] / baseline - 1), **RULE_LOOKS[rule])
            if rule == "MP" and "printed_cost" in rows:
                as_paper.plot(
                    rows["auc"], rows["printed_cost"], "o:", color=BLUE, mfc="white", label="MP, printed"
                )
        as_paper.set_title(f"{TITLES[prior]}, 10 queries")
        paid.set_yscale("symlog", linthresh=10, linscale=1)
        paid.set_xlabel("Typist's AUC")
        paid.set_yticks(PERCENT_TICKS, [f"{tick}%".replace("-", "−") for tick in PERCENT_TICKS])
    grid[0, 0].set(ylabel="Inquiries per 100 letters,\nby the paper's count", ylim=(0, None))
    grid[1, 0].locator_params(axis="x", nbins=6)
    grid[1, 0].set_ylabel("Cost with deletions, against M1\n(log above 10%; absent if infinite)")
    legend_below(figure, 4)
