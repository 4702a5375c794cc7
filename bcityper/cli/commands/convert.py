from pathlib import Path
from typing import Annotated

import typer

from bcityper.cli.context import Context, Result


def convert(
    context: Context,
    parameters: Annotated[Path, typer.Argument(help="BciPy's parameters.json, or a folder that holds it.")],
    protocol: Annotated[Path, typer.Argument(help="The YAML file to write.")] = Path("from-bcipy.yaml"),
) -> Result:
    """Turn BciPy's parameters.json into a protocol, and list what has no counterpart."""
    from bcityper.decision.protocol import load_protocol
    from bcityper.recordings.bcipy_parameters import CALIBRATION, EXTENDS, TYPING, convert_parameters
    from bcityper.recordings.export import check_free
    from bcityper.session.calibration_plan import load_calibration

    calibration = protocol.with_name(f"{protocol.stem}-calibration.yaml")
    check_free(protocol)
    check_free(calibration)
    conversion = convert_parameters(
        parameters / "parameters.json" if parameters.is_dir() else parameters,
        {TYPING: load_protocol(EXTENDS[TYPING]), CALIBRATION: load_calibration(EXTENDS[CALIBRATION])},
    )
    protocol.parent.mkdir(parents=True, exist_ok=True)
    protocol.write_text(conversion.as_yaml(TYPING, calibration=calibration.name), encoding="utf-8")
    calibration.write_text(conversion.as_yaml(CALIBRATION), encoding="utf-8")

    unmatched = conversion.unmatched
    lines = [f"Wrote {protocol} for typing and {calibration} for calibration.", "", "With no counterpart:"]
    lines += [f"  {name} = {value!r:.60}: {note}" for name, (value, note) in unmatched.items() if note]
    lines += ["  " + ", ".join(name for name, (_, note) in unmatched.items() if not note)]
    data = {
        "protocol": protocol,
        "calibration": calibration,
        "no_counterpart": {name: entry._asdict() for name, entry in unmatched.items()},
    }
    return Result(data, "\n".join(lines))
