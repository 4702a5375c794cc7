from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import Seconds
from bcityper.cli.outcomes import banner, with_reports
from bcityper.cli.typing_flags import TypingFlags
from bcityper.session.options import RigOptions


def talk(
    context: Context,
    flags: TypingFlags,
    options: RigOptions,
    say: Annotated[list[str] | None, Option(help="A message for a simulated typist to say.")] = None,
    wav: Annotated[Path | None, Option(help="Write speech to this folder in place of playing it.")] = None,
    seconds: Seconds = None,
) -> Result:
    """Type freely, with speech, until Escape."""
    from bcityper.language.symbols import normalise_phrase
    from bcityper.presenter.speech import Voice
    from bcityper.session import talking

    protocol = flags.protocol_for(options, "talk")
    script = [normalise_phrase(message, protocol.symbols) for message in say or ()]
    with flags.open(context, options, protocol) as setup, closing(Voice(wav)) as voice:
        talked = talking.talk(setup, voice, script, seconds)

    lines = [f"{banner(setup.rig.simulated)}Messages spoken: {len(talked.messages)}", *talked.messages]
    if talked.text:
        lines.append(f"Kept for next time: {talked.text}")
    lines += [f"Session: {session}" for session in talked.sessions]
    data = vars(talked) | {"session": talked.sessions[-1], "simulated": setup.rig.simulated}
    return with_reports(Result(data, "\n".join(lines)), talked.sessions, context, options)
