"""What the commands that run sessions give back."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bcityper.cli.context import Context, Result
from bcityper.session.options import RigOptions

if TYPE_CHECKING:
    from bcityper.evidence.model import Model
    from bcityper.session.calibrating import Calibrated
    from bcityper.session.copying import Copied

_ENDINGS = {"finished": "", "stopped": " Stopped.", "out of time": " Time ran out."}


def banner(simulated: bool) -> str:
    return "SIMULATED. " if simulated else ""


def with_reports(result: Result, sessions: Iterable[Path], context: Context, options: RigOptions) -> Result:
    """Write each session's report. One that cannot be made takes nothing from the session's result."""
    reports = []
    for session in sessions if options.report else ():
        try:
            from bcityper.reports.writing import write_report

            with context.progress("Writing the report") as progress:
                reports.append(write_report(session, progress=progress))
        except Exception as error:
            context.say(f"There is no report for {session}: {error}")
    view = "\n".join([str(result.view), *(f"Report:  {report}" for report in reports)])
    return replace(result, data=result.data | {"reports": reports}, view=view)


def model_facts(model: Model | None) -> dict[str, Any]:
    if model is None:
        return {"auc": None, "usable": False}
    names = ("auc", "usable", "classifier", "channels", "bad_channels", "simulated")
    return {name: getattr(model, name) for name in names} | {"verdict": model.verdict()}


def calibration_result(calibrated: Calibrated, simulated: bool) -> Result:
    data = model_facts(calibrated.model) | {
        "verdict": calibrated.verdict,
        "inquiries": calibrated.inquiries,
        "complete": not calibrated.stopped,
        "simulated": simulated,
        "session": calibrated.session,
        "model": calibrated.model_path,
    }
    view = f"{banner(simulated)}{calibrated.verdict}\nSession: {calibrated.session}"
    return Result(data, view, ok=calibrated.stopped or calibrated.model_path is not None)


def copy_result(copies: list[Copied], simulated: bool) -> Result:
    """The last phrase's facts stand at the top, and every phrase's under "phrases"."""
    rows: list[dict[str, Any]] = [
        each.summary | {"outcome": each.outcome, "session": each.session} for each in copies
    ]
    lines = []
    for row in rows:
        lines += [
            f'{banner(simulated)}Typed "{row["typed"]}" for "{row["phrase"]}" in {row["seconds"]:.0f} s: '
            f"{row['characters_per_minute']:.1f} correct characters a minute.{_ENDINGS[row['outcome']]}",
            f"Session: {row['session']}",
        ]
    data = rows[-1] | {"phrases": rows, "simulated": simulated}
    return Result(data, "\n".join(lines), ok=all(each.outcome != "out of time" for each in copies))
