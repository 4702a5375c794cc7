from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.cli.outcomes import calibration_result, with_reports
from bcityper.session.options import RigOptions


def calibrate(
    context: Context,
    options: RigOptions,
    protocol: Annotated[str, Option(help="standard, quick, paper, or a YAML file.")] = "standard",
    inquiries: Annotated[int | None, Option(help="Run exactly this many, with no early end.")] = None,
    classifier: Annotated[str | None, Option(help="Train this in place of the protocol's.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from an interrupted calibration.")] = False,
) -> Result:
    """Learn a typist's response to flashes, and say whether typing will work."""
    from bcityper.session import calibrating
    from bcityper.session.preferences import Preferences
    from bcityper.session.rig import open_rig
    from bcityper.session.store import User

    chosen = Preferences.of(User(options.data_dir, options.user)).calibration_protocol(
        protocol, inquiries=inquiries, min_inquiries=inquiries, classifier=classifier
    )
    with open_rig(options, context.stderr) as rig:
        calibrated = calibrating.calibrate(rig, chosen, resume)
    return with_reports(calibration_result(calibrated, rig.simulated), [calibrated.session], context, options)
