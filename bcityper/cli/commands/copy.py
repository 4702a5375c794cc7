from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import Seconds
from bcityper.cli.outcomes import copy_result, with_reports
from bcityper.cli.typing_flags import TypingFlags
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions

DEFAULT_PHRASE = "hello world"


def copy(
    context: Context,
    flags: TypingFlags,
    options: RigOptions,
    phrase: Annotated[str | None, Argument(help=f"What to copy. By default: {DEFAULT_PHRASE}")] = None,
    phrases: Annotated[
        Path | None, Option(help="A text file with one phrase a line, to copy in turn.")
    ] = None,
    given: Annotated[
        str, Option("--context", help="Text that stands before the phrase, such as 'it '.")
    ] = "",
    letters: Annotated[bool, Option("--letters", help="One selection a letter, with no deleting.")] = False,
    resume: Annotated[bool, Option("--resume", help="Go on with an interrupted phrase.")] = False,
    seconds: Seconds = None,
) -> Result:
    """Copy a phrase, or single letters in a context, by EEG."""
    from dataclasses import replace

    from bcityper.language.phrases import read_phrases
    from bcityper.session import copying

    if sum((phrase is not None, phrases is not None, resume)) > 1:
        raise BcityperError("Give only one of a phrase, --phrases and --resume.")
    protocol = flags.protocol_for(options, "copy").changed(longest_stimulus=1 if letters else None)
    wanted = (
        read_phrases(phrases, protocol.symbols) if phrases else [DEFAULT_PHRASE if phrase is None else phrase]
    )
    tasks = [copying.CopyTask.of(each, given, protocol.symbols) for each in wanted]
    copies = []
    with flags.open(context, options, protocol) as setup:
        for task in [copying.CopyTask.interrupted(setup.rig)] if resume else tasks:
            copies.append(copying.copy(setup, replace(task, letter_by_letter=letters, limit_s=seconds)))
            if copies[-1].outcome == "stopped":
                context.say("To go on with it, run the same command with --resume in place of the phrase.")
                break
    return with_reports(
        copy_result(copies, setup.rig.simulated), [each.session for each in copies], context, options
    )
