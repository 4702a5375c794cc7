"""Opens any recording, ours or another program's, as the same few values."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.recordings.bcipy_log import has_bcipy_log, read_bcipy_log
from bcityper.recordings.events import why_untrainable
from bcityper.recordings.reading import read_foreign
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog
from bcityper.session.flash_stream import Answer, FlashStream
from bcityper.session.format import Decided, Edited, Flashed, Scored
from bcityper.session.recording_builder import Placer, RecordingBuilder
from bcityper.session.stored import StoredSession, is_session

if TYPE_CHECKING:
    from bcityper.evidence.model import Model


def read_recording(
    path: str | Path,
    *,
    target: Sequence[str] | None = None,
    nontarget: Sequence[str] | None = None,
    stream: str | None = None,
    headset: str | None = None,
) -> Recording:
    """A session folder or another program's file, in volts. A resumed calibration is read whole.

    `target` and `nontarget` name the events that are flashes, where a file does not use the usual names.
    `stream` names the EEG stream of an XDF file that has several. `headset` is a profile that names channels.
    """
    if is_session(Path(path)):
        session = StoredSession(Path(path))
        return Recording.joined([*_readable_parts(session.earlier_parts()), _session_recording(session)])
    return read_foreign(path, target=target, nontarget=nontarget, stream=stream, headset=headset)


def readable(sessions: Iterable[StoredSession]) -> list[Recording]:
    """Each with its earlier parts. A damaged or empty old one must not stop the use of the others."""
    chains = ([*session.earlier_parts(), session] for session in sessions)
    return [Recording.joined(parts) for chain in chains if (parts := _readable_parts(chain))]


def read_labelled(path: str | Path, **choices: Any) -> Recording:
    """As `read_recording`, but refuses one that has no targets and non-targets to learn from."""
    recording = read_recording(path, **choices)
    if reason := why_untrainable(recording):
        detour = "--target" in reason and not choices
        raise BcityperError(reason + " Give them to `bcityper export`, and use its file here." * detour)
    return recording


def read_typing_log(path: str | Path) -> TypingLog | None:
    """What was shown and decided; None for anything but a typing session."""
    if not is_session(Path(path)):
        return read_bcipy_log(path) if has_bcipy_log(path) else None
    session = StoredSession(Path(path))
    if session.header.task == "calibrate":
        return None
    first, layout = next(session.chunks(), None), session.header.layout
    if first is None or layout is None:
        return session_log(session)
    numbers, (answers, _) = count(), _place_flashes(session, layout, Placer())
    flashes = [None if answer.sample is None else next(numbers) for answer in answers]
    return session_log(session, flashes, start_s=first.arrived_s - len(first.samples) / layout.rate_hz)


def read_model(path: Path) -> Model:
    """A model file, or the model that a session holds."""
    from bcityper.evidence.model_file import load_model

    return StoredSession(path).model() if path.is_dir() else load_model(path)


def session_log(
    session: StoredSession, flashes: Iterable[int | None] = (), start_s: float | None = None
) -> TypingLog:
    """`flashes` gives each flash's index in the Recording. Times count from `start_s`, or the first flash."""
    text, indices, was_edited = session.header.text, iter(flashes), False
    inquiries: list[LoggedInquiry] = []
    shown: list[Flashed] = []
    ratios: list[float] = []
    for event in session.events():
        if isinstance(event, Flashed):
            shown.append(event)
            start_s = event.onset_s if start_s is None else start_s
        elif isinstance(event, Scored):
            ratios.append(event.ratio)
        elif isinstance(event, Edited):
            text, was_edited = event.text, True
        elif isinstance(event, Decided):
            start_s = event.at_s if start_s is None else start_s
            if len(ratios) != len(shown):
                raise BcityperError(f"{session.path} is damaged: its flashes and evidence do not pair up.")
            inquiries.append(
                LoggedInquiry(
                    stimuli=tuple(flash.stimulus(text) for flash in shown),
                    flashes=tuple(next(indices, None) for _ in shown),
                    onsets_s=tuple(flash.onset_s - start_s for flash in shown),
                    ratios=tuple(ratios),
                    text_before=text,
                    text_after=event.text,
                    command=event.command,
                    candidates=event.candidates,
                    end_s=event.at_s - start_s,
                    prior=event.prior,
                )
            )
            text, shown, ratios = event.text, [], []
    return TypingLog(session.header.phrase, session.header.text, tuple(inquiries), was_edited)


def _readable_parts(sessions: Iterable[StoredSession]) -> list[Recording]:
    recordings = []
    for session in sessions:
        with suppress(BcityperError, OSError):
            recordings.append(_session_recording(session))
    return recordings


def _session_recording(session: StoredSession) -> Recording:
    header = session.header
    if header.layout is None:
        raise BcityperError(
            f"{session.path} holds no EEG, since its scores were drawn from a recording. Use that recording."
        )
    builder = RecordingBuilder(header.layout, session.path.resolve().name, bool(header.display_offset_s))
    recording = builder.build(*_place_flashes(session, header.layout, builder))
    recording.raw.set_meas_date(header.started.astimezone(UTC))
    return recording


def _place_flashes(
    session: StoredSession, layout: Layout, placer: Placer
) -> tuple[list[Answer], list[bool | None]]:
    """Where each flash fell among the samples, and whether it was a target."""
    stream, targets = FlashStream(layout, placer, session.header.display_offset_s), []
    for event in session.events():
        if isinstance(event, Flashed):
            stream.expect(event.onset_s)
            targets.append(event.target)
    for chunk in session.chunks():
        stream.add(chunk)
    stream.finish()
    return list(stream.answers), targets
