from typing import TYPE_CHECKING, Annotated, Any

import typer

from bcityper.cli.context import Context, Result

if TYPE_CHECKING:
    from bcityper.acquisition.discovery import Stream


def devices(
    context: Context,
    headset: Annotated[
        str | None, typer.Option(help="A headset profile, by name or as a YAML file, to try on each stream.")
    ] = None,
    network: Annotated[bool, typer.Option("--network", help="Look on other computers too.")] = False,
    wait: Annotated[float, typer.Option(min=0.1, max=60, help="Seconds to look for.")] = 1.0,
) -> Result:
    """List LSL streams, and say why any cannot be used."""
    from bcityper.acquisition.discovery import list_streams, no_headset_message, pick
    from bcityper.acquisition.lsl import load_lsl
    from bcityper.errors import BcityperError

    load_lsl(network)
    streams = list_streams(headset, wait)
    try:
        found = pick(streams)
        advice = f"Sessions will use '{found.layout.stream}'." if found else no_headset_message(network)
    except BcityperError as several:
        advice = str(several)
    data = {"streams": [_facts(stream) for stream in streams], "advice": advice}
    return Result(data, "\n\n".join([*map(_paragraph, streams), advice]))


def _facts(stream: Stream) -> dict[str, Any]:
    from dataclasses import asdict

    return asdict(stream.description) | {
        "usable": stream.layout is not None,
        "reason": stream.reason or None,
        "note": stream.note or None,
        "layout": stream.layout.model_dump() if stream.layout else None,
    }


def _paragraph(stream: Stream) -> str:
    own, layout = stream.description, stream.layout
    rate = f"{own.rate_hz:g} Hz" if own.rate_hz else "no steady rate"
    lines = [f"{own.name} on {own.host}: type {own.type}, {own.channels}-channel, {rate}"]
    if layout:
        unused = [label for column, label in enumerate(layout.labels) if column not in layout.scalp.values()]
        lines.append(f"Usable, with the profile {layout.headset}. {stream.note}")
        lines.append(f"Scalp: {' '.join(layout.scalp)}")
        lines += [f"Not decoded: {' '.join(unused)}"] if unused else []
    else:
        lines.append(f"Not usable. {stream.reason}")
    return "\n  ".join(line.strip() for line in lines)
