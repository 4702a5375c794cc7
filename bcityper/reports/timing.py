"""Whether flashes came on time, and whether the EEG was there for them."""

from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.recording import Recording
from bcityper.reports.drawing import BLUE, FULL_WIDTH_IN, picture
from bcityper.reports.page import Cell, Facts, Picture, Section
from bcityper.reports.subject import Subject
from bcityper.session.format import Flashed, Noted, Scored
from bcityper.session.stored import StoredSession

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAUSE_ABOVE = 1.75  # times the usual interval: a pause, or a long stimulus that was given two turns
LEAST_RANGE_MS = 25.0  # either side of the usual interval, so that rounding does not look like jitter


def timing_section(subject: Subject) -> Section:
    recording = subject.recording
    if subject.session:
        onsets_s, facts = _as_shown(subject.session, recording)
    else:
        assert recording
        onsets_s = recording.onsets() / recording.raw.info["sfreq"]
        facts = {
            "Flashes": f"{len(onsets_s):,}, each timed to the nearest sample" if len(onsets_s) else "none"
        }
    if recording:
        facts["Breaks in the EEG"] = f"{len(recording.boundaries()):,}"
    intervals_ms = flash_intervals_ms(onsets_s)
    if not len(intervals_ms):
        return Section("Timing", [Facts(facts)])
    facts["From flash to flash"] = (
        f"median {np.median(intervals_ms):.1f} ms, SD {intervals_ms.std():.1f} ms, "
        f"from {intervals_ms.min():.1f} to {intervals_ms.max():.1f} ms"
    )
    return Section("Timing", [Facts(facts), _histogram(intervals_ms)])


def flash_intervals_ms(onsets_s: NDArray[np.float64]) -> NDArray[np.float64]:
    """Between the flashes of one inquiry."""
    intervals_ms = 1000 * np.diff(onsets_s)
    if not len(intervals_ms):
        return intervals_ms
    # Between the parts of a resumed calibration, the clock may have gone back.
    return intervals_ms[np.abs(intervals_ms) <= PAUSE_ABOVE * np.median(intervals_ms)]


def _as_shown(session: StoredSession, recording: Recording | None) -> tuple[NDArray, dict[str, Cell]]:
    header, onsets_s, notes, unscored = session.header, [], [], 0
    for event in chain.from_iterable(part.events() for part in [*session.earlier_parts(), session]):
        if isinstance(event, Flashed):
            onsets_s.append(event.onset_s)
        elif isinstance(event, Scored):
            unscored += event.ratio == 0
        elif isinstance(event, Noted):
            notes.append(event.what)
    facts: dict[str, Cell] = {
        "Display": header.screen.describe() if header.screen else "no window was used",
        "Flashes": f"{len(onsets_s):,}, of which {notes.count('late flash'):,} came a frame or more late",
        "Pauses and waits for the headset": f"{notes.count('paused'):,}",
    }
    if header.screen:
        offset = f"{1000 * header.display_offset_s:.0f} ms, corrected for"
        facts["Delay of the screen"] = (
            offset if header.display_offset_s else "none applied: see `bcityper timing`"
        )
    if (delay_ms := session.summary.get("evidence_delay_p99_ms")) is not None:
        facts["Delay of evidence"] = f"99% within {delay_ms} ms"
    if recording:
        facts["Flashes without EEG"] = f"{len(onsets_s) - len(recording.onsets()):,}"
    elif header.task != "calibrate":
        facts["Flashes without evidence"] = f"{unscored:,}"
    return np.array(onsets_s), facts


def _histogram(intervals_ms: NDArray[np.float64]) -> Picture:
    usual_ms = float(np.median(intervals_ms))
    range_ms = max(LEAST_RANGE_MS, 1.05 * float(np.abs(intervals_ms - usual_ms).max()))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.hist(intervals_ms, 51, range=(usual_ms - range_ms, usual_ms + range_ms), color=BLUE)
        axes.set_yscale("symlog", linthresh=1)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(xlabel="Time from one flash to the next (ms)", ylabel="Flashes")

    return picture(
        draw,
        (FULL_WIDTH_IN, 1.9),
        f"Histogram of the times between flashes, around {usual_ms:.0f} ms.",
        "One narrow peak means steady flashing. The scale is logarithmic, so that a single late flash shows. "
        f"Intervals over {PAUSE_ABOVE:g} times the median count as pauses, and are left out.",
    )
