"""`bcityper simulate`: typing studies on simulated typists."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import Download, FileHeadset, LlmFolder, Nontargets, Stream, Targets
from bcityper.errors import BcityperError

if TYPE_CHECKING:
    from rich.table import Table

    from bcityper.decision.protocol import TypingProtocol
    from bcityper.studies.typing.typists import Typist

USUAL_AUCS = [0.8, 0.9, 0.95]
THRESHOLDS_TO_TRY = [0.6, 0.7, 0.8, 0.9]
CLUSTER_TIMEOUT_S = 10
LIMITS = "A simulation: scores are drawn at random, and the typist never tires or misreads."


def simulate(
    context: Context,
    recordings: Annotated[
        list[Path] | None, Argument(help="Typists: recordings, calibration sessions or model files.")
    ] = None,
    auc: Annotated[list[float] | None, Option(help="A typist of this strength. Repeat for more.")] = None,
    user: Annotated[str | None, Option(help="A typist: this user's latest calibration.")] = None,
    protocol: Annotated[list[str] | None, Option(help="A typing protocol. Repeat to compare.")] = None,
    rule: Annotated[list[str] | None, Option(help="A stopping rule. Repeat to compare.")] = None,
    threshold: Annotated[list[float] | None, Option(help="A threshold. Repeat to compare.")] = None,
    language_model: Annotated[list[str] | None, Option(help="A language model. Repeat to compare.")] = None,
    llm: LlmFolder = None,
    download: Download = False,
    phrases: Annotated[Path | None, Option(help="A text file with a phrase on each line.")] = None,
    count: Annotated[int, Option(min=1, max=10_000, help="Type no more than so many phrases.")] = 20,
    recommend: Annotated[bool, Option("--recommend", help="Name the best settings for one typist.")] = False,
    plot: Annotated[Path | None, Option(help="A PNG, PDF or SVG file. Default: in the data folder.")] = None,
    jobs: Annotated[int | None, Option(min=1, max=256, help="Processes. Default: one for each core.")] = None,
    cluster: Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")] = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same values.")] = 0,
    target: Targets = None,
    nontarget: Nontargets = None,
    stream: Stream = None,
    headset: FileHeadset = None,
) -> Result:
    """Compare protocols, rules and thresholds on simulated typists."""
    from rich.console import Group

    from bcityper.files import write_private
    from bcityper.language.advisor import Advisor
    from bcityper.studies.typing import plot as plotting
    from bcityper.studies.typing import study

    plot = plot or context.data_dir / "simulations" / f"{datetime.now():%Y-%m-%d_%H-%M-%S-%f}.png"
    if plot.exists() or plot.suffix.lower()[1:] not in plotting.FORMATS:
        raise BcityperError(f"Give --plot a new file name that ends in .png, .pdf or .svg, not {plot}.")
    if recommend and len(recordings or []) + len(auc or []) + bool(user) != 1:
        raise BcityperError("--recommend is for one typist. Give one --user, --auc or recording.")
    protocols, languages = protocol or ["copy"], language_model or (["llm"] if llm else [])
    conditions = _conditions(protocols, rule or [], threshold or [], languages)
    if recommend and len(conditions) == 1:
        tried = _conditions(protocols, rule or [], THRESHOLDS_TO_TRY, languages)
        conditions |= {flags: other for flags, other in tried.items() if other not in conditions.values()}
    texts = _phrases(phrases, list(conditions.values()))[:count]
    choices = {"target": target, "nontarget": nontarget, "stream": stream, "headset": headset}
    typists = _typists(context, recordings or [], auc or [], user, choices)
    with ExitStack() as stack:
        adviser = None
        if any(map(study.takes_advice, conditions.values())):
            if cluster:
                raise BcityperError(
                    "The large language model runs on this computer only. Leave out --cluster."
                )
            adviser = stack.enter_context(Advisor(llm) if llm else Advisor(download=download)).advice
        stack.enter_context(_workers(jobs, cluster))
        progress = stack.enter_context(context.progress("Typing"))
        outcomes = study.run_study(typists, conditions, texts, seed=seed, adviser=adviser, progress=progress)
    write_private(plot, plotting.plot(outcomes, plot.suffix.lower()[1:]))

    rows = [outcome.summary() for outcome in outcomes]
    data: dict[str, Any] = {"results": rows, "phrases": len(texts), "seed": seed, "plot": plot}
    lines = [LIMITS, f"Plot: {plot}"]
    if recommend:
        data["recommended"] = study.recommend(outcomes).condition
        lines.append(f"Recommended: {data['recommended']}")
    return Result(data, Group(_table(rows), *lines))


def _conditions(
    protocols: list[str], rules: list[str], thresholds: list[float], languages: list[str]
) -> dict[str, TypingProtocol]:
    """Every combination, under the flags that choose it in `copy` and `talk`."""
    from bcityper.decision.protocol import load_protocol
    from bcityper.language.loading import load_language_model

    conditions = {}
    choices: list[list[Any]] = [protocols, rules, thresholds, languages]
    for values in product(*(choice or [None] for choice in choices)):
        name, rule, threshold, language = values
        protocol = load_protocol(name).changed(
            stopping={"rule": rule, "threshold": threshold}, language_model=language
        )
        load_language_model(protocol.language_model, protocol.symbols)  # fail now, not in a worker
        flags = zip(["--protocol", "--rule", "--threshold", "--language-model"], values, strict=True)
        conditions[" ".join(f"{flag} {value}" for flag, value in flags if value is not None)] = protocol
    return conditions


def _phrases(path: Path | None, protocols: list[TypingProtocol]) -> list[str]:
    from bcityper.language.phrases import read_phrases
    from bcityper.studies.typing.phrases import EVERYDAY_PHRASES

    symbols = "".join(s for s in protocols[0].symbols if all(s in other.symbols for other in protocols))
    if path:
        return read_phrases(path, symbols)
    if not set("".join(EVERYDAY_PHRASES)) <= set(symbols):
        raise BcityperError("The built-in phrases need the letters a to z and space. Give --phrases.")
    return list(EVERYDAY_PHRASES)


def _typists(
    context: Context, paths: list[Path], aucs: list[float], user: str | None, choices: dict[str, Any]
) -> list[Typist]:
    from bcityper.evidence.model_file import load_model
    from bcityper.session.reading import read_labelled
    from bcityper.session.store import User
    from bcityper.studies.typing.typists import Typist

    typists = [Typist.from_auc(auc) for auc in dict.fromkeys(aucs if aucs or paths or user else USUAL_AUCS)]
    if user:
        typists.append(Typist.from_model(User(context.data_dir, user).latest_model(), user))
    names = [path.name for path in paths]
    with context.progress("Training") as progress:
        for done, path in enumerate(dict.fromkeys(paths)):
            progress(done, len(paths))
            name = path.name if names.count(path.name) == 1 else str(path)
            if path.suffix.lower() == ".safetensors":
                typists.append(Typist.from_model(load_model(path), name))
            else:
                typists.append(Typist.from_recording(read_labelled(path, **choices), name))
    for typist in typists:
        if not typist.usable:  # drawn again and again, its chance differences would pass for a response
            raise BcityperError(f"{typist.name} shows no usable response. Leave it out, or calibrate again.")
    return typists


@contextmanager
def _workers(jobs: int | None, cluster: str | None) -> Iterator[None]:
    from joblib import parallel_config

    if not cluster:
        with parallel_config(n_jobs=jobs or -1):
            yield
        return
    try:
        from distributed import Client

        client = Client(cluster, timeout=CLUSTER_TIMEOUT_S)
    except ImportError as error:
        raise BcityperError("A cluster needs Dask. Run: uv pip install distributed") from error
    except (OSError, ValueError) as error:
        raise BcityperError(
            f"No Dask scheduler answers at {cluster}. Give the address that it printed."
        ) from error
    with client, parallel_config(backend="dask", n_jobs=jobs or -1):
        yield


def _table(rows: list[dict[str, Any]]) -> Table:
    from rich import box
    from rich.table import Column, Table

    numbers = ["Chars a minute", "95% interval", "Wrong per char", "Targets", "Given up"]
    names = [Column(title, overflow="fold") for title in ("Typist", "Settings")]
    table = Table(*names, *(Column(title, justify="right") for title in numbers), box=box.SIMPLE_HEAD)
    for row in rows:
        margin = "" if row["margin_cpm"] is None else f"±{row['margin_cpm']:.1f}"
        speed, wrong, share = (
            f"{row['cpm']:.1f}",
            f"{row['wrong_per_character']:.3f}",
            f"{row['target_share']:.0%}",
        )
        settings = row["condition"].removeprefix("--protocol ")
        table.add_row(row["typist"], settings, speed, margin, wrong, share, str(row["unfinished"]))
    return table
