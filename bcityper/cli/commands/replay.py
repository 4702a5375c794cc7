from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import LanguageName, ModelPath, ProtocolName, Rule, Threshold
from bcityper.cli.outcomes import banner

if TYPE_CHECKING:
    from rich.table import Table

    from bcityper.session.replay import Replay


def replay(
    context: Context,
    session: Annotated[Path, Argument(help="A typing session of ours, or a BciPy copy-phrase folder.")],
    model: ModelPath = None,
    protocol: ProtocolName = None,
    rule: Rule = None,
    threshold: Threshold = None,
    language_model: LanguageName = None,
) -> Result:
    """Decode a session again from its raw EEG, as recorded or with other settings."""
    from rich.console import Group
    from rich.text import Text

    from bcityper.session.reading import read_model
    from bcityper.session.replay import replay as decode_again

    with context.progress("Replaying"):
        replayed = decode_again(
            session,
            read_model(model) if model else None,
            protocol,
            stopping={"rule": rule, "threshold": threshold},
            language_model=language_model,
        )
    data = {
        "typed": replayed.typed,
        "recorded": replayed.recorded,
        "matches_recording": replayed.matches_recording,
        "runs_out_at": None if replayed.runs_out_at is None else replayed.runs_out_at + 1,
        "selections": [asdict(each) for each in replayed.comparisons],
        "from_eeg": replayed.from_eeg,
        "simulated": replayed.simulated,
    }
    lines = [f"{banner(replayed.simulated)}{replayed.verdict()}", f"Typed: {replayed.typed}"]
    if replayed.matches_recording:
        return Result(data, "\n".join(lines))
    return Result(data, Group(_table(replayed), *map(Text, lines)))


def _table(replayed: Replay) -> Table:
    from rich.table import Table

    table = Table("Selection", "After", "Recorded", "Inquiries", "Replayed", "Inquiries", box=None)
    for number, each in enumerate(replayed.comparisons, start=1):
        cells = [str(number), each.text_before[-20:]]
        for choice in (each.recorded, each.replayed):
            cells += [choice.label, str(choice.inquiries)] if choice else ["(undecided)", ""]
        table.add_row(*cells, style=None if each.agrees else "bold")
    return table
