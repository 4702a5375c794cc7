from dataclasses import asdict
from math import inf
from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions

HEADLESS_S = 5.0


def check(
    context: Context,
    options: RigOptions,
    seconds: Annotated[
        float | None, Option(min=4, help="How long to watch. By default: until a key, or 5 with no window.")
    ] = None,
) -> Result:
    """Show each electrode's signal live, with advice on the poor ones."""
    from rich.console import Group
    from rich.text import Text

    from bcityper.session.rig import open_rig
    from bcityper.session.signal_check import check_signal

    with open_rig(options, context.stderr) as rig:
        assert rig.source
        limit_s = seconds or (inf if rig.screen else HEADLESS_S)
        found = check_signal(rig.source, rig.presenter, rig.clock, limit_s=limit_s, good_for_s=inf)
        if not found.qualities:
            raise BcityperError(rig.source.problem() or "Too little EEG came to judge. Watch for longer.")
    data = {
        "electrodes": [asdict(quality) | {"advice": quality.advice} for quality in found.qualities],
        "good": found.good,
        "advice": found.advice,
        "simulated": rig.simulated,
    }
    lines = ["SIMULATED", *found.advice] if rig.simulated else found.advice
    return Result(data, Group(found.table(), "", *map(Text, lines)))
