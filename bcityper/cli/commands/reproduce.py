"""`bcityper reproduce`: the tables and figures of the two papers."""

from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bcityper.cli.context import Context, Result
from bcityper.errors import BcityperError

if TYPE_CHECKING:
    import pandas as pd
    from rich.table import Table

    from bcityper.evidence.model import Model

MAX_RUNS = 100_000


def reproduce(
    context: Context,
    name: Annotated[str | None, typer.Argument(help="A study, or all. Leave it out to list them.")] = None,
    calibrations: Annotated[
        list[Path] | None,
        typer.Argument(help="Recordings, sessions or models, as typists for table-5, figure-7 or figure-8."),
    ] = None,
    user: Annotated[str | None, typer.Option(help="Take this user's latest calibration as a typist.")] = None,
    runs: Annotated[
        int | None, typer.Option(min=1, max=MAX_RUNS, help="Monte Carlo runs. Default: as in the paper.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same values.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, writable=True, help="Folder for the files. Default: in the data folder."
        ),
    ] = None,
    gpt2: Annotated[
        bool, typer.Option("--gpt2", help="Allow the p300 study, which downloads 0.8 GB of models once.")
    ] = False,
) -> Result:
    """Reproduce a table or figure of the two papers, as CSV, JSON, PDF and PNG."""
    from rich.console import Group

    from bcityper.files import private_folder
    from bcityper.studies.papers.catalogue import STUDIES
    from bcityper.studies.papers.output import as_json, save
    from bcityper.studies.papers.study import Options

    if name is None:
        titles = {key: STUDIES[key].title for key in STUDIES.names()}
        return Result({"studies": titles}, "\n".join(f"{key:18}{title}" for key, title in titles.items()))
    names = _chosen(name, gpt2, has_typists=bool(calibrations) or user is not None)
    models = _models(context, calibrations or [], user)
    folder = private_folder(out or context.data_dir / "reproductions")
    records: dict[str, dict[str, Any]] = {}
    views: list[Any] = []
    for key in names:
        study, start = STUDIES[key], perf_counter()
        with context.progress(key) as progress:
            options = Options(runs or study.runs, seed, progress, models)
            result = study.compute(options)
        context.say(f"{key}: computed in {perf_counter() - start:.1f} s")
        record = {"name": key, "title": study.title, "runs": options.runs, "seed": seed, **as_json(result)}
        paths = save(result, record, folder, key)
        records[key] = record | {"files": paths}
        saved = f"Saved {paths[0]}, and {', '.join(path.suffix for path in paths[1:])} beside it.\n"
        views += [study.title, _table(result.summary), *result.notes, saved]
    return Result(records[names[0]] if len(names) == 1 else {"studies": records}, Group(*views))


def _chosen(name: str, gpt2: bool, has_typists: bool) -> list[str]:
    from bcityper.studies.papers.catalogue import STUDIES

    if name.lower() == "all":
        return [key for key in STUDIES.names() if gpt2 or not STUDIES[key].needs_gpt2]
    key = STUDIES.canonical(name)
    if STUDIES[key].needs_gpt2 and not gpt2:
        raise BcityperError(f"{key} needs GPT-2 and SmolLM2, a download of 0.8 GB. Add --gpt2 to allow it.")
    if has_typists and not STUDIES[key].takes_calibrations:
        able = ", ".join(other for other in STUDIES.names() if STUDIES[other].takes_calibrations)
        raise BcityperError(f"{key} uses no calibration. Give one study at a time; calibrations suit {able}.")
    return [key]


def _models(context: Context, paths: list[Path], user: str | None) -> dict[str, Model]:
    from bcityper.session.store import User
    from bcityper.studies.papers.calibrations import load_calibrations

    own = {} if user is None else {user: User(context.data_dir, user).latest_model()}
    if not paths:
        return own
    with context.progress("Training") as progress:
        return own | load_calibrations(paths, progress)


def _table(summary: pd.DataFrame) -> Table:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    cells = []
    for heading, values in summary.items():
        is_text = values.dtype.kind not in "if"
        title = str(heading).replace("_", "\n", 1).replace("_", " ")
        table.add_column(title, justify="left" if is_text else "right", overflow="fold")
        cells.append(values if is_text else _numbers(values))
    for row in zip(*cells, strict=True):
        table.add_row(*row)
    return table


def _numbers(values: pd.Series) -> pd.Series:
    """With as many decimals as suit the column, and blank where there is no value."""
    typical = values.abs().median()
    decimals = 0 if values.dtype.kind == "i" or typical >= 100 else 2 if typical >= 0.02 else 3
    return values.map(lambda value: f"{value:.{decimals}f}", na_action="ignore").fillna("")
