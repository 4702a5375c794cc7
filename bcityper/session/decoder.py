"""What turns flashes into text and learns on the way. Live typing and replay make the same calls on it."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from bcityper.acquisition.source import Layout
from bcityper.decision.protocol import TypingProtocol
from bcityper.decision.speller import Speller
from bcityper.decision.stimulus import SPEAK, Selection
from bcityper.evidence.model import Model
from bcityper.language.loading import load_language_model
from bcityper.language.personal import PersonalModel
from bcityper.session.flash_stream import Answer, FlashStream

REMEMBERED_FLASHES = 5000
SHOWN_CANDIDATES = 5

Candidates = tuple[tuple[str, float], ...]  # the likeliest next steps, by label


class Decision(NamedTuple):
    selection: Selection | None
    prior: Candidates  # before the inquiry
    posterior: Candidates  # after its evidence


class Decoder:
    """It is never given the phrase to copy. `vocabulary` is None for a task that must teach it nothing."""

    def __init__(
        self,
        protocol: TypingProtocol,
        model: Model | None,
        text: str = "",
        seed: int = 0,
        vocabulary: Sequence[str] | None = None,
    ) -> None:
        language = load_language_model(protocol.language_model, protocol.symbols)
        self.personal = None if vocabulary is None else PersonalModel(language, vocabulary)
        self.speller = Speller(
            protocol, model, text=text, language_model=self.personal or language, seed=seed
        )
        self.leading = self._candidates()

    def decide(self, by_switch: bool = False) -> Decision:
        prior, posterior = self.leading, self._candidates()
        selection = self.speller.switch() if by_switch else self.speller.end_inquiry()
        if selection and selection.command == SPEAK and self.personal:
            self.personal.learn(selection.text_before)
            self.speller.set_text("")  # so that the next message starts from what was just learnt
        self.leading = self._candidates()
        return Decision(selection, prior, posterior)

    def set_text(self, text: str) -> None:
        self.speller.set_text(text)
        self.leading = self._candidates()

    def _candidates(self) -> Candidates:
        return tuple(self.speller.candidates(SHOWN_CANDIDATES))


class Scoring:
    """A model on one stream. It follows drift by learning from the flashes that a speller has settled."""

    def __init__(self, model: Model, layout: Layout, display_offset_s: float) -> None:
        self.scorer = model.scorer(list(layout.scalp), layout.rate_hz, layout.simulated, layout.reference)
        self.stream = FlashStream(layout, self.scorer, display_offset_s)
        self._samples: deque[int | None] = deque(maxlen=REMEMBERED_FLASHES)
        self._answered = 0

    def remember(self, answer: Answer) -> None:
        self._samples.append(answer.sample)
        self._answered += 1

    def learn_from(self, speller: Speller) -> None:
        first = self._answered - len(self._samples)
        settled = {self._samples[n - first]: label for n, label in speller.settled().items() if n >= first}
        labels = {sample: label for sample, label in settled.items() if sample is not None}
        if labels and speller.protocol.keep_evidence:  # the published protocols keep their model fixed
            self.scorer.learn(labels)
