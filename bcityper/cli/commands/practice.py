from bcityper.cli.context import Context, Result
from bcityper.cli.outcomes import copy_result, with_reports
from bcityper.cli.typing_flags import TypingFlags
from bcityper.session.options import RigOptions


def practice(context: Context, flags: TypingFlags, options: RigOptions) -> Result:
    """Learn the task: a short lesson, then a phrase with a hint before each inquiry."""
    from bcityper.session.copying import PRACTICE, copy

    with flags.open(context, options, flags.protocol_for(options, "copy")) as setup:
        copied = copy(setup, PRACTICE)
    return with_reports(copy_result([copied], setup.rig.simulated), [copied.session], context, options)
