"""Decodes a typing session again, as it ran or with other settings, and compares selection by selection."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.decision.stimulus import SPEAK
from bcityper.errors import BcityperError
from bcityper.evidence.model import Model
from bcityper.language.advice import Advice
from bcityper.recordings.typing_log import LoggedInquiry, TypingLog
from bcityper.session.decoder import Decoder
from bcityper.session.edits import edit_label, first_letter
from bcityper.session.exact_replay import repeat
from bcityper.session.format import Advised, Decided
from bcityper.session.reading import read_recording, read_typing_log, session_log
from bcityper.session.stored import StoredSession, is_session

NO_ADVICE = (
    "Replay does not run the large language model, and this session holds no advice from it. "
    "Choose another language model."
)
UNDECIDED = "?"


@dataclass(frozen=True)
class Choice:
    text: str
    command: str | None
    label: str
    inquiries: int


@dataclass(frozen=True)
class Comparison:
    """One selection. Each starts from the recorded text, since that is what the typist was looking at."""

    text_before: str
    recorded: Choice | None  # None for the inquiries after the last selection
    replayed: Choice | None  # None if the recorded flashes ran out first

    @property
    def agrees(self) -> bool:
        """Whether the same was chosen, however soon."""
        one, other = self.recorded, self.replayed
        return (one.text, one.command) == (other.text, other.command) if one and other else one is other


@dataclass(frozen=True)
class Replay:
    log: TypingLog
    protocol: TypingProtocol
    comparisons: tuple[Comparison, ...]
    matches_recording: bool
    from_eeg: bool  # False if the recorded ratios were used, for want of EEG or of a model
    simulated: bool

    @property
    def runs_out_at(self) -> int | None:
        """The first selection that goes another way. Later flashes answer a text that would not have been."""
        return next((at for at, comparison in enumerate(self.comparisons) if not comparison.agrees), None)

    @property
    def recorded(self) -> str:
        return _typed(
            self.log, [(each.text_before, each.recorded) for each in self.comparisons if each.recorded]
        )

    @property
    def typed(self) -> str:
        """As far as the recorded flashes carry the replay. Each spoken message is a line."""
        last = None if self.runs_out_at is None or self.log.letter_by_letter else self.runs_out_at + 1
        chosen = [each for each in self.comparisons[:last] if each.recorded or each.replayed]
        return _typed(self.log, [(each.text_before, each.replayed) for each in chosen])

    def verdict(self) -> str:
        source = "the raw EEG" if self.from_eeg else "the recorded likelihood ratios"
        if self.matches_recording:
            return f"Decoded again from {source}, every decision is as recorded."
        if (at := self.runs_out_at) is None:
            saved = sum(
                c.recorded.inquiries - c.replayed.inquiries
                for c in self.comparisons
                if c.recorded and c.replayed
            )
            return f"Decoded again from {source}, the text is the same, with {saved} inquiries to spare."
        if self.log.letter_by_letter:
            others = sum(not each.agrees for each in self.comparisons)
            return (
                f"Decoded again from {source}, {others} of {len(self.comparisons)} letters go another way, "
                f"or are undecided ({UNDECIDED}) when their recorded flashes run out."
            )
        how = "goes another way" if self.comparisons[at].replayed else "is still undecided"
        return (
            f"Decoded again from {source}, selection {at + 1} {how}, and there the recorded flashes run out: "
            "the typist went on from the recorded text. Each later selection is compared from that text."
        )


@dataclass(frozen=True)
class _Aids:
    """What an inquiry had besides its flashes."""

    advice: tuple[Advice, ...] = ()
    by_switch: bool = False


def replay(
    path: Path, model: Model | None = None, protocol: str | Path | None = None, **changes: Any
) -> Replay:
    """`changes` are keys of the typing protocol, such as `stopping={"rule": "MP"}`."""
    if not is_session(path):
        return _replay_foreign(path, model, load_protocol(protocol or "bcipy").changed(**changes))
    session = StoredSession(path)
    header = session.header
    if header.task == "calibrate":
        raise BcityperError(
            f"{path} is a calibration, with no decisions to replay. Use `bcityper train` on it."
        )
    as_recorded = TypingProtocol.checked(header.protocol, str(path))
    chosen = (load_protocol(protocol) if protocol else as_recorded).changed(**changes)
    if _is_advised(chosen) and not _is_advised(as_recorded):
        raise BcityperError(NO_ADVICE)

    if model is None:
        model, log = session.model(), session_log(session)
        repeated = repeat(session, as_recorded, model)
        if repeated.in_step and chosen == as_recorded:
            same = tuple(Comparison(group[0].text_before, *[_recorded(group)] * 2) for group in _groups(log))
            return Replay(log, chosen, same, True, header.layout is not None, header.simulated)
        if repeated.in_step or header.layout is None:
            ratios = iter(repeated.ratios)
            log = _rescored(log, [[next(ratios, r) for r in each.ratios] for each in log.inquiries])
        else:
            log = _scored_offline(path, model)
    else:
        log = _scored_offline(path, model)
    decoder = Decoder(chosen, model, log.initial_text, header.seed, session.vocabulary())
    aids = _aids(session, with_advice=_is_advised(chosen))
    return _compared(log, decoder, header.layout is not None, header.simulated, aids)


def _is_advised(protocol: TypingProtocol) -> bool:
    return protocol.language_model.lower() == "llm"


def _aids(session: StoredSession, with_advice: bool) -> Iterator[_Aids]:
    advice: list[Advice] = []
    for event in session.events():
        if isinstance(event, Advised) and with_advice:
            advice.append(event.advice)
        elif isinstance(event, Decided):
            yield _Aids(tuple(advice), event.by_switch)
            advice = []


def _replay_foreign(path: Path, model: Model | None, protocol: TypingProtocol) -> Replay:
    if not path.exists():
        raise BcityperError(f"{path} does not exist. `bcityper sessions` lists what is stored.")
    if _is_advised(protocol):
        raise BcityperError(NO_ADVICE)
    log = _scored_offline(path, model) if model else _typing_log(path)
    if any(len(inquiry.ratios) != len(inquiry.stimuli) for inquiry in log.inquiries):
        raise BcityperError(f"{path} does not hold its own evidence. Give a model to score it with: --model.")
    return _compared(log, Decoder(protocol, model, log.initial_text), model is not None, simulated=False)


def _typing_log(path: Path) -> TypingLog:
    if (log := read_typing_log(path)) is None:
        raise BcityperError(
            f"{path} is not a typing session. Give one of ours, or a BciPy copy-phrase folder."
        )
    return log


def _scored_offline(path: Path, model: Model) -> TypingLog:
    log, recording = _typing_log(path), read_recording(path)
    if is_session(path) and recording.offset_corrected and not model.offset_corrected:
        # As in live typing: a model from before the offset was measured has the delay learnt in.
        recording = recording.with_flashes_moved(-StoredSession(path).header.display_offset_s)
    elif (
        is_session(path)
        and model.offset_corrected
        and not (recording.offset_corrected or recording.simulated)
        and not StoredSession(path).model().offset_corrected
    ):
        raise BcityperError(
            f"This model expects flashes timed by their light, but {path} ran before the delay was measured. "
            "Give a model from before `bcityper timing`."
        )
    scores = model.score(recording).tolist()
    return _rescored(
        log, [[0.0 if at is None else scores[at] for at in each.flashes] for each in log.inquiries]
    )


def _rescored(log: TypingLog, ratios: list[list[float]]) -> TypingLog:
    inquiries = (replace(each, ratios=tuple(own)) for each, own in zip(log.inquiries, ratios, strict=True))
    return replace(log, inquiries=tuple(inquiries))


def _compared(
    log: TypingLog, decoder: Decoder, from_eeg: bool, simulated: bool, aids: Iterable[_Aids] = ()
) -> Replay:
    in_turn = chain(aids, [_Aids()] * len(log.inquiries))
    comparisons = tuple(
        Comparison(
            group[0].text_before, _recorded(group), _replayed(group, [*islice(in_turn, len(group))], decoder)
        )
        for group in _groups(log)
    )
    matches = all(each.recorded == each.replayed for each in comparisons)
    return Replay(log, decoder.speller.protocol, comparisons, matches, from_eeg, simulated)


def _groups(log: TypingLog) -> Iterator[Sequence[LoggedInquiry]]:
    """The inquiries of each selection, and any after the last."""
    start = 0
    for stop, inquiry in enumerate(log.inquiries, start=1):
        if inquiry.is_selection or stop == len(log.inquiries):
            yield log.inquiries[start:stop]
            start = stop


def _recorded(group: Sequence[LoggedInquiry]) -> Choice | None:
    last = group[-1]
    return _choice(last.text_before, last.text_after, last.command, len(group)) if last.is_selection else None


def _replayed(group: Sequence[LoggedInquiry], aids: Sequence[_Aids], decoder: Decoder) -> Choice | None:
    decoder.speller.set_text(group[0].text_before, keep_evidence=True)
    for number, (inquiry, own) in enumerate(zip(group, aids, strict=True), start=1):
        for advice in own.advice:
            decoder.speller.advise(advice)
        for stimulus, ratio in zip(inquiry.stimuli, inquiry.ratios, strict=True):
            decoder.speller.observe(stimulus, ratio)
        if selection := decoder.decide(own.by_switch).selection:
            return _choice(selection.text_before, selection.text_after, selection.command, number)
    return None


def _choice(before: str, after: str, command: str | None, inquiries: int) -> Choice:
    return Choice(after, command, edit_label(before, after, command), inquiries)


def _typed(log: TypingLog, steps: list[tuple[str, Choice | None]]) -> str:
    text, lines = log.initial_text, []
    if log.letter_by_letter:
        letters = (first_letter(before, choice.text) if choice else UNDECIDED for before, choice in steps)
        return (text + "".join(letters)).rstrip(" ")
    for before, choice in steps:
        text = choice.text if choice else before
        if choice and choice.command == SPEAK:
            lines.append(before.strip())
    return "\n".join(line for line in [*lines, text.rstrip(" ")] if line)
