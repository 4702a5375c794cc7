"""Repeats every call that a session made on its decoder, with the evidence worked out again from raw EEG."""

from collections import deque
from dataclasses import dataclass

from bcityper.decision.protocol import TypingProtocol
from bcityper.decision.stimulus import Stimulus
from bcityper.errors import BcityperError
from bcityper.evidence.model import Model
from bcityper.session.decoder import Decoder, Scoring
from bcityper.session.format import Advised, Decided, Edited, Enough, Event, Flashed, Scored
from bcityper.session.stored import StoredSession


@dataclass(frozen=True)
class Repeated:
    ratios: list[float]  # one for each flash that had evidence, as far as the decoder kept in step
    in_step: bool  # whether it chose every flash and made every decision as recorded


def repeat(session: StoredSession, protocol: TypingProtocol, model: Model) -> Repeated:
    repeater = _Repeater(session, protocol, model)
    return Repeated(repeater.ratios, all(map(repeater.follows, session.events())))


class _Repeater:
    def __init__(self, session: StoredSession, protocol: TypingProtocol, model: Model) -> None:
        header = session.header
        self.ratios: list[float] = []
        self._path = session.path
        self._decoder = Decoder(protocol, model, header.text, header.seed, session.vocabulary())
        self._scoring = Scoring(model, header.layout, header.display_offset_s) if header.layout else None
        self._chunks = session.chunks()
        self._waiting: deque[Stimulus] = deque()

    def follows(self, event: Event) -> bool:
        """Make the call that `event` records, and say whether the decoder did as it did then."""
        speller = self._decoder.speller
        match event:
            case Flashed():
                self._waiting.append(event.stimulus(speller.text))
                if self._scoring:
                    self._scoring.stream.expect(event.onset_s)
                return speller.next_flash() == self._waiting[-1]
            case Enough():
                return speller.next_flash() is None
            case Scored():
                if not self._waiting:
                    raise BcityperError(
                        f"{self._path} is damaged: it has evidence for a flash that it lacks."
                    )
                self.ratios.append(self._ratio(event))
                speller.observe(self._waiting.popleft(), self.ratios[-1])
            case Decided():
                selection = self._decoder.decide(event.by_switch).selection
                if self._scoring:
                    self._scoring.learn_from(speller)
                return (speller.text, selection.command if selection else None) == (event.text, event.command)
            case Edited():
                self._decoder.set_text(event.text)
            case Advised():
                speller.advise(event.advice)
        return True

    def _ratio(self, event: Scored) -> float:
        if self._scoring is None:
            return event.ratio
        stream = self._scoring.stream
        while not stream.answers:
            chunk = None if event.abandoned else next(self._chunks, None)
            if chunk is None:
                stream.abandon()
            else:
                stream.add(chunk)
        answer = stream.answers.popleft()
        self._scoring.remember(answer)
        return answer.ratio
