from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import (
    LanguageName,
    ModelPath,
    Nontargets,
    ProtocolName,
    Rule,
    Stream,
    Targets,
    Threshold,
    UserName,
)
from bcityper.errors import BcityperError


def report(
    context: Context,
    recording: Annotated[
        Path | None, Argument(help="A session, or another program's file. Without it: a user's progress.")
    ] = None,
    user: UserName = None,
    output: Annotated[Path | None, Option(help="The HTML file to write, or a folder for it.")] = None,
    compare: Annotated[bool, Option(help="Train every classifier on a calibration.")] = True,
    target: Targets = None,
    nontarget: Nontargets = None,
    stream: Stream = None,
    model: ModelPath = None,
    protocol: ProtocolName = None,
    rule: Rule = None,
    threshold: Threshold = None,
    language_model: LanguageName = None,
) -> Result:
    """Write an HTML report on a recording, on its replay with other settings, or on a user's progress."""
    from bcityper.reports.writing import write_replay_report, write_report, write_user_report
    from bcityper.session.reading import read_model
    from bcityper.session.replay import replay
    from bcityper.session.store import User

    is_replay = any(each is not None for each in (model, protocol, rule, threshold, language_model))
    if recording is None and (is_replay or target or nontarget or stream):
        raise BcityperError(
            "These flags need a recording. Name one; `bcityper sessions` lists what is stored."
        )
    if recording and user:
        raise BcityperError("Give either a recording, or --user for that typist's progress, but not both.")

    with context.progress("Writing the report") as progress:
        if recording is None:
            path = write_user_report(User(context.data_dir, user), output)
        elif is_replay:
            changes = {"stopping": {"rule": rule, "threshold": threshold}, "language_model": language_model}
            replayed = replay(recording, read_model(model) if model else None, protocol, **changes)
            path = write_replay_report(replayed, output, source=recording, model=model)
        else:
            path = write_report(
                recording,
                output,
                target=target,
                nontarget=nontarget,
                stream=stream,
                compare=compare,
                progress=progress,
            )
    return Result({"report": path}, f"Report: {path}")
