from dataclasses import replace
from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.cli.outcomes import calibration_result, copy_result, with_reports
from bcityper.errors import BcityperError
from bcityper.session.options import SYNTHETIC, RigOptions

DEMO_AUC = 0.98  # a strong typist, so that a short calibration will do
DEMO_INQUIRIES = 20


def demo(
    context: Context,
    options: RigOptions,
    phrase: Annotated[str, Option(help="What the simulated typist copies.")] = "hello world",
) -> Result:
    """Watch a simulated typist calibrate and copy a phrase; then replay it. No headset is needed."""
    from bcityper.presenter.screen import has_screen
    from bcityper.session.calibrating import calibrate
    from bcityper.session.copying import CopyTask, copy
    from bcityper.session.replay import replay
    from bcityper.session.rig import open_rig
    from bcityper.session.typing_setup import TypingSetup

    if (options.source or SYNTHETIC).lower() != SYNTHETIC:
        raise BcityperError("The demo runs on the synthetic headset. For another source use `bcityper copy`.")
    if not options.headless and not has_screen():
        context.say("There is no screen, so the demo runs in the terminal, on an accelerated clock.")
    accelerated = options.accelerated or options.headless or not has_screen()
    options = replace(
        options, source=SYNTHETIC, windowed=True, accelerated=accelerated, auc=options.auc or DEMO_AUC
    )

    with open_rig(options, context.stderr) as rig:
        protocol = rig.preferences.typing_protocol("copy")
        task = CopyTask.of(phrase, "", protocol.symbols)
        calibrated = calibrate(
            rig, rig.preferences.calibration_protocol("standard", inquiries=DEMO_INQUIRIES)
        )
        calibration = calibration_result(calibrated, simulated=True)
        data = {"phrase": task.phrase, "typed": "", "auc": calibration.data["auc"], "simulated": True}
        if not (calibrated.model and calibrated.model.usable):
            return replace(calibration, data=data | {"sessions": [calibrated.session]})
        copied = copy(TypingSetup(rig, protocol, calibrated.model), task)

    typing, matches = copy_result([copied], simulated=True), replay(copied.session).matches_recording
    data |= {
        "typed": typing.data["typed"],
        "sessions": [calibrated.session, copied.session],
        "matches_recording": matches,
    }
    replayed = f"Decoding the raw EEG again gave {'the same' if matches else 'OTHER'} decisions."
    result = Result(data, f"{calibration.view}\n{typing.view}\n{replayed}", typing.ok and matches)
    return with_reports(result, data["sessions"], context, options)
