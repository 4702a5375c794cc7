from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.session.options import SYNTHETIC, RigOptions

if TYPE_CHECKING:
    from bcityper.session.timing import Spread

SIMULATED_DIODE = "diode:0.1"
FRAMES = 120


def timing(
    context: Context,
    options: RigOptions,
    flashes: Annotated[int, Option(min=20, max=18_000, help="How many to show, at five a second.")] = 100,
) -> Result:
    """Measure frame timing, and the photodiode offset of this screen and headset."""
    from bcityper.presenter.window import WindowPresenter
    from bcityper.session.offsets import store_offset
    from bcityper.session.rig import open_rig
    from bcityper.session.timing import Spread, measure_timing

    if (options.source or "").lower() == SYNTHETIC:
        options = replace(options, faults=options.faults or [SIMULATED_DIODE])
    with open_rig(options, context.stderr) as rig:
        assert rig.source
        on_light = partial(rig.typist.respond, is_target=False) if rig.typist else None
        measured = measure_timing(rig.source, rig.presenter, flashes, on_light)
        window = rig.presenter if isinstance(rig.presenter, WindowPresenter) else None
        screen = window.setup if window else None
        frames = Spread.of(window.refresh.intervals_s(FRAMES)) if window else None

    stored, verdict = None, measured.why_no_offset or "The offset is from a simulation, so it is not stored."
    if measured.offset and screen and not rig.simulated:
        stored = store_offset(context.data_dir, rig.source.layout, screen, measured.offset.median_ms / 1000)
        verdict = f"The offset is stored in {stored}. It applies from the next calibration on."
    lines = [
        f"Screen:            {screen.describe() if screen else 'none'}",
        f"Frame intervals:   {_in_words(frames)}",
        f"Flash intervals:   {_in_words(measured.flash_intervals)}",
        f"Dropped frames:    {measured.dropped_frames}",
        f"Photodiode offset: {_in_words(measured.offset)}",
        verdict,
    ]
    data = {
        "screen": screen and screen.model_dump(),
        "frame_intervals": frames and asdict(frames),
        **asdict(measured),
        "stored": stored,
        "simulated": rig.simulated,
    }
    return Result(data, "\n".join(lines))


def _in_words(times: Spread | None) -> str:
    if times is None:
        return "not measured"
    return (
        f"median {times.median_ms:.1f} ms, SD {times.sd_ms:.1f}, "
        f"from {times.min_ms:.1f} to {times.max_ms:.1f} (n = {times.count})"
    )
