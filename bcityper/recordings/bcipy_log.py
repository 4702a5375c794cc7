"""A BciPy copy-phrase session as a typing log, so that it replays and exports like one of ours."""

import math
from itertools import accumulate
from pathlib import Path

from bcityper.decision.stimulus import Stimulus
from bcityper.errors import BcityperError
from bcityper.recordings import bcipy_json
from bcityper.recordings.bcipy_session import (
    SESSION_FILE,
    BcipySession,
    flashes_of,
    read_bcipy_session,
    sample_file,
)
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog

_CANDIDATES = 5
_WINDOW_S = 0.5  # BciPy records no time for a decision; by default it needs this much EEG after a flash
_SMALLEST_RATIO = 5e-6  # it rounds evidence to five decimals, which can leave a zero


def has_bcipy_log(folder: str | Path) -> bool:
    """Whether `folder` is a BciPy session in which something was typed. Calibrations have the file too."""
    samples = sample_file(Path(folder))
    if samples is None or not samples.with_name(SESSION_FILE).is_file():
        return False
    inquiries = bcipy_json.read_session(samples.with_name(SESSION_FILE)).inquiries
    return any(inquiry.phrase is not None for inquiry in inquiries)


def read_bcipy_log(folder: str | Path) -> TypingLog:
    """Text is in lower case, with spaces. Flash indices are those of `read_foreign(folder)`."""
    folder = Path(folder)
    samples = sample_file(folder)
    if samples is None or not has_bcipy_log(folder):
        raise BcityperError(
            f"{folder} is not a whole BciPy copy-phrase session. "
            f"Give a folder with raw_data.csv, triggers.txt and a {SESSION_FILE} that holds inquiries."
        )
    session, recorded = bcipy_json.read_session(samples.with_name(SESSION_FILE)), read_bcipy_session(samples)
    triggers, inquiries = recorded.triggers, session.inquiries
    kept = [trigger.is_flash and has_eeg for trigger, has_eeg in zip(triggers, recorded.has_eeg, strict=True)]
    flash_of = [count - 1 if is_kept else None for is_kept, count in zip(kept, accumulate(kept), strict=True)]

    logged: list[LoggedInquiry] = []
    matched = _matched(folder, inquiries, recorded)
    for inquiry, shown, prior in zip(inquiries, matched, session.priors, strict=True):
        symbols = inquiry.symbols if shown else []
        onsets_s = tuple(triggers[index].time_s for index in shown)
        before = _plain_text(inquiry.current_text)
        after = inquiry.next_display_state
        logged.append(
            LoggedInquiry(
                stimuli=tuple(_stimulus(symbol, before) for symbol in symbols),
                flashes=tuple(flash_of[index] for index in shown),
                onsets_s=onsets_s,
                ratios=_ratios(symbols, dict(zip(session.symbol_set, inquiry.eeg_evidence, strict=False))),
                text_before=before,
                text_after=before if after is None else _plain_text(after),
                command=None,
                candidates=_candidates(session.symbol_set, inquiry.likelihood),
                end_s=onsets_s[-1] + _WINDOW_S if shown else logged[-1].end_s if logged else 0.0,
                prior=_candidates(session.symbol_set, prior),
            )
        )
    return TypingLog(_plain_text(inquiries[0].phrase or ""), logged[0].text_before, tuple(logged))


def _matched(folder: Path, inquiries: list[bcipy_json.Inquiry], recorded: BcipySession) -> list[list[int]]:
    matched = flashes_of(inquiries, recorded.triggers)
    for number, (inquiry, shown) in enumerate(zip(inquiries, matched, strict=True), start=1):
        if inquiry.eeg_evidence and not shown:
            raise BcityperError(
                f"{folder}: inquiry {number} of {SESSION_FILE} is not in its place in triggers.txt. "
                "Check that both files are whole, and from one session."
            )
    return matched


def _plain_text(text: str) -> str:
    return text.lower().replace("_", " ")


def _stimulus(symbol: str, before: str) -> Stimulus:
    return Stimulus.deleting(before) if symbol == "<" else Stimulus.adding(before, _plain_text(symbol))


def _ratios(symbols: list[str], evidence: dict[str, float]) -> tuple[float, ...]:
    if not all(symbol in evidence for symbol in symbols):
        return ()
    return tuple(math.log(max(_SMALLEST_RATIO, evidence[symbol])) for symbol in symbols)


def _candidates(symbols: list[str], posterior: list[float]) -> tuple[tuple[str, float], ...]:
    labels = [_stimulus(symbol, "").label for symbol in symbols]
    ranked = sorted(zip(labels, posterior, strict=False), key=lambda pair: -pair[1])
    return tuple(ranked[:_CANDIDATES])
