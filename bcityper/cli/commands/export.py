from pathlib import Path
from typing import Annotated

import typer

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import FileHeadset, Nontargets, Stream, Targets

_COARSE_UV = 0.5  # a tenth of a P300


def export(
    context: Context,
    recording: Annotated[Path, typer.Argument(help="A session folder, or another program's recording.")],
    destination: Annotated[
        Path | None,
        typer.Argument(help="A new file (fif, edf) or folder (bids, csv), or a BIDS dataset to add to."),
    ] = None,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help="bids, fif, edf or csv. Default: the destination's suffix, else bids."),
    ] = None,
    anonymise: Annotated[
        bool, typer.Option("--anonymise", "--anonymize", help="Leave out names, dates and all typed text.")
    ] = False,
    subject: Annotated[str | None, typer.Option(help="The subject's label in BIDS. Default: 01.")] = None,
    target: Targets = None,
    nontarget: Nontargets = None,
    stream: Stream = None,
    headset: FileHeadset = None,
) -> Result:
    """Write a recording as BIDS, FIF, EDF, or CSV tables of flashes and selections."""
    from bcityper.recordings.edf_writing import coarsest_step_uv
    from bcityper.recordings.export import check_destination, default_destination, export_recording, format_of
    from bcityper.session.reading import read_recording, read_typing_log

    file_format = format_of(destination, file_format)
    destination = destination or default_destination(recording, file_format, anonymise)
    check_destination(destination, file_format)
    with context.progress(f"Exporting {recording.name}"):
        source = read_recording(recording, target=target, nontarget=nontarget, stream=stream, headset=headset)
        log = read_typing_log(recording)
        written = export_recording(
            source, log, destination, file_format, anonymise=anonymise, subject=subject
        )

    flashes = len(written.onsets())
    notes = []
    if anonymise and (log is not None or flashes < len(source.onsets())):
        notes.append("The flashes and selections are left out, since the text could be rebuilt from them.")
    elif anonymise and flashes:
        notes.append("It was taken for a calibration, so its flashes are kept, without their symbols.")
    elif log is not None:
        notes.append("It reveals what was typed. To share it, export with --anonymise.")
    if file_format == "edf" and (step_uv := coarsest_step_uv(written.raw)) > _COARSE_UV:
        notes.append(
            f"EDF's 16 bits leave steps of up to {step_uv:.1f} µV here. FIF and BIDS keep the detail."
        )
    if file_format == "edf" and (bad := written.raw.info["bads"]):
        notes.append(f"EDF cannot mark {', '.join(bad)} as bad. FIF and BIDS keep such marks.")
    headline = f"Wrote {destination}: {'SIMULATED ' if written.simulated else ''}EEG with {flashes} flashes."
    data = {
        "path": destination,
        "format": file_format,
        "flashes": flashes,
        "anonymised": anonymise,
        "simulated": written.simulated,
        "notes": notes,
    }
    return Result(data, "\n".join([headline, *notes]))
