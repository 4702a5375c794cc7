"""The speller: likelihood ratios in, flashes and text out. It does no I/O and never sees a phrase to copy."""

import math
from collections import deque
from pathlib import Path
from typing import Protocol

import numpy as np

from bcityper.decision.commands import CONFIRMS, PROMPTS, Commands
from bcityper.decision.hindsight import SURE, Hindsight
from bcityper.decision.inquiry import Inquiry, dulled
from bcityper.decision.policies import QUERY_POLICIES
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import LanguagePrior, MessagePrior
from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.decision.query import single_steps
from bcityper.decision.selection import select
from bcityper.decision.stimulus import CLEAR, DELETE_WORD, REST, SPEAK, WAKE, Selection, Stimulus
from bcityper.errors import BcityperError
from bcityper.evidence.response import Response
from bcityper.language.advice import Advice, AdvisedModel
from bcityper.language.loading import load_language_model
from bcityper.language.model import LanguageModel
from bcityper.language.symbols import normalise_phrase

USUAL_AUC = 0.85  # assumed when there is no model
EXPANSIONS_PER_PAUSE = 100

# Attention, as chances for each inquiry.
AWAY_AT_START = 0.2
LEAVES = 0.02
RETURNS = 0.003
AWAKE = 0.95
IDLE = 0.05
CHANGES_MIND = 0.002
REJECTED = 0.05  # what is left of the prior of text that the typist removed on purpose


class HasResponse(Protocol):
    """A trained model, or a simulated typist."""

    @property
    def response(self) -> Response: ...


class Speller:
    """One class serves every protocol. It is deterministic, given its arguments and the calls made."""

    def __init__(
        self,
        protocol: str | Path | TypingProtocol = "copy",
        model: HasResponse | None = None,
        *,
        text: str = "",
        language_model: LanguageModel | None = None,
        seed: int = 0,
    ) -> None:
        self.protocol = protocol = (
            protocol if isinstance(protocol, TypingProtocol) else load_protocol(protocol)
        )
        self.language_model = language_model or load_language_model(protocol.language_model, protocol.symbols)
        if set(self.language_model.symbols) != set(protocol.symbols):
            raise BcityperError(
                "The language model has other symbols than the protocol. Load it with the protocol's."
            )
        phrases = [normalise_phrase(phrase, protocol.symbols) for phrase in protocol.quick_phrases]
        self._prior = (
            MessagePrior(self.language_model, phrases)
            if protocol.keep_evidence
            else LanguagePrior(self.language_model)
        )
        self._policy = QUERY_POLICIES[protocol.query](protocol, np.random.default_rng(seed))
        self._response = model.response if model else Response.from_auc(USUAL_AUC)
        self._commands = Commands(protocol.commands)
        self._hindsight = Hindsight()
        self._last_selection: Selection | None = None
        self._idle_inquiries = 0
        self._advised: deque[str] = deque(maxlen=100)
        self._start_afresh(self._checked(text))
        self._begin_inquiry(text)

    @property
    def text(self) -> str:
        return self._inquiry.text

    @property
    def resting(self) -> bool:
        return self._commands.mode == REST

    @property
    def flash_s(self) -> float:
        """How long the flashes of the next inquiry last. They are slower during a rest."""
        return self.protocol.rest_flash_s if self.resting else self.protocol.pace.flash_s

    @property
    def prompt(self) -> str:
        """A line for the typist during a rest or a confirmation. Otherwise it is empty."""
        return PROMPTS.get(self._commands.mode or "", "")

    @property
    def looking(self) -> float:
        """The probability that the typist is attending."""
        return self._posterior.looking

    def next_flash(self) -> Stimulus | None:
        """None ends the inquiry. It may be called again before earlier evidence has come."""
        if len(self._inquiry.stimuli) >= self.protocol.inquiry_length:
            return None
        stimulus = self._policy.next_flash(self._posterior, self._inquiry)
        if stimulus:
            self._inquiry.add(stimulus)
        return stimulus

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None:
        """The evidence for the oldest unanswered flash or, with none waiting, for any recorded flash.

        A ratio of exactly 0 is a lost epoch.
        """
        inquiry, posterior = self._inquiry, self._posterior
        if not math.isfinite(log_likelihood_ratio):
            raise BcityperError(
                f"A likelihood ratio must be finite, not {log_likelihood_ratio}. Give 0 for none."
            )
        if not inquiry.pending:
            self._checked(stimulus.text_after), self._checked(stimulus.text_before)
            posterior.span(stimulus)
            inquiry.add(stimulus)
        if stimulus != (expected := inquiry.pending[0]):
            raise BcityperError(
                f"Evidence must come in flash order: {expected.label!r} before {stimulus.label!r}."
            )
        flash, limit = len(inquiry.ratios), math.log(self.protocol.max_ratio)
        inquiry.ratios.append(ratio := min(max(float(log_likelihood_ratio), -limit), limit))
        if ratio:
            first = inquiry.first_that_dulls(flash)
            spans = [posterior.span(shown) for shown in inquiry.stimuli[first : flash + 1]]
            cells = posterior.cells(spans)
            targets = posterior.targets(spans, cells[:-1])
            gains = inquiry.gains(first, targets[:-1])[-1] * targets[-1]
            posterior.weigh(cells, dulled(ratio, gains, inquiry.response.d_prime))

    def end_inquiry(self) -> Selection | None:
        """Decide, once every flash has had its evidence."""
        self._require_all_evidence()
        inquiry, posterior = self._inquiry, self._posterior
        self._hindsight.add(inquiry.stimuli, watched=posterior.looking > AWAKE)
        if not any(inquiry.ratios):
            self._begin_inquiry(self.text)
            return None
        self._hindsight.settle(self._sure_text())
        self._inquiries += 1
        if self.resting:
            selection = Selection(self.text, self.text, WAKE, self.looking) if self.looking > AWAKE else None
        else:
            forced = self._inquiries >= (self.protocol.stopping.max_inquiries or math.inf)
            selection = self._policy.select(
                posterior, inquiry, select(posterior, self.text, self.protocol, forced)
            )
        if selection:
            return self._carry_out(selection)
        self._follow_attention()
        self._begin_inquiry(self.text)
        return None

    def switch(self) -> Selection | None:
        """The typist pressed their key between inquiries. It wakes, confirms a clear, or undoes."""
        self._require_all_evidence()
        self._hindsight.add(self._inquiry.stimuli, watched=False)
        last = self._last_selection
        if self._commands.mode:
            return self._carry_out(Selection(self.text, self.text, WAKE if self.resting else CLEAR, 1.0))
        if last is None or last.command == SPEAK or last.text_before == last.text_after:
            self._begin_inquiry(self.text)
            return None
        self._last_selection = None
        self._start_afresh(last.text_before, rejected=last.text_after)
        self._begin_inquiry(last.text_before)
        return Selection(last.text_after, last.text_before, "undo", 1.0)

    def set_text(self, text: str, keep_evidence: bool = False) -> None:
        """Go on from `text`, as given. A replay that follows a recorded text should `keep_evidence`."""
        self._require_all_evidence()
        self._checked(text)
        if keep_evidence and text == self.text:
            return
        self._hindsight.add(self._inquiry.stimuli, watched=False)
        self._commands.mode = self._last_selection = None
        if keep_evidence and self.protocol.keep_evidence and text:
            self._posterior.offer(self._commands.priors(text))
        else:
            self._start_afresh(text)
        self._begin_inquiry(text)

    def set_model(self, model: HasResponse) -> None:
        """After a recalibration. The text and the evidence so far are kept."""
        self._response = self._inquiry.response = model.response

    def candidates(self, n: int = 5) -> list[tuple[str, float]]:
        """The labels of the likeliest next steps, with their probabilities if the typist is looking."""
        stimuli, probabilities = single_steps(self._posterior, self.text)
        return [(stimuli[at].label, float(probabilities[at])) for at in np.argsort(-probabilities)[:n]]

    def settled(self) -> dict[int, bool]:
        """Whether past flashes were targets, by their number in `observe` order. Each is given once."""
        return self._hindsight.take()

    def wanted_advice(self, most: int = 3) -> list[str]:
        """The likeliest starts of words that a large language model has not advised on yet, best first."""
        word_start = self.text[: self.text.rfind(" ") + 1]
        contexts = [word_start, *self._posterior.likely_word_ends(self.text)]
        return [context for context in contexts if context not in self._advised][:most]

    def advise(self, advice: Advice) -> None:
        """Take a new prior for the word after `advice.context`. The evidence so far is kept."""
        language_model = self.language_model
        if not isinstance(language_model, AdvisedModel):
            raise BcityperError(
                "This language model takes no advice. Set 'language_model: llm' in the protocol."
            )
        self._advised.append(advice.context)
        self._posterior.change_prior(advice.context, lambda: language_model.advise(advice))

    def _carry_out(self, chosen: Selection) -> Selection:
        self._last_selection = selection = self._commands.carry_out(chosen)
        text = selection.text_after
        self._inquiries = self._idle_inquiries = 0
        if selection.command in (SPEAK, CLEAR, DELETE_WORD):
            self._start_afresh(
                text, rejected=selection.text_before if selection.command == DELETE_WORD else ""
            )
        elif not self.protocol.keep_evidence:
            self._posterior = Posterior(self._prior, text, self.protocol.backspace_prior, away=0.0)
        else:
            self._posterior.offer(self._commands.priors(text))
        if self.resting:
            self._posterior.begin_inquiry(leaves=1.0, returns=0.0)
        self._begin_inquiry(text)
        return selection

    def _follow_attention(self) -> None:
        self._idle_inquiries = self._idle_inquiries + 1 if self.looking < IDLE else 0
        mode = self._commands.mode
        if self._commands.enabled and self._idle_inquiries >= max(
            5, 30 / max(self._response.d_prime, 0.5) ** 2
        ):
            self._commands.mode = REST
        elif mode == CLEAR and self._posterior.of_commands()[CLEAR] < CONFIRMS / 10:
            self._commands.mode = None
        if self._commands.mode != mode:
            self._posterior.offer(self._commands.priors(self.text))

    def _start_afresh(self, text: str, rejected: str = "") -> None:
        away = AWAY_AT_START if self.protocol.keep_evidence else 0.0
        self._posterior = Posterior(self._prior, text, self.protocol.backspace_prior, away)
        if rejected and not text.startswith(rejected):
            self._posterior.scale(self._posterior.tree.node(rejected), REJECTED)
        self._posterior.offer(self._commands.priors(text))
        self._hindsight.drop_open()
        self._inquiries = 0

    def _begin_inquiry(self, text: str) -> None:
        """The slow work is done here, in the pause, so that flashes are chosen at once."""
        posterior, keeps = self._posterior, self.protocol.keep_evidence
        posterior.tree.children(posterior.tree.node(text))
        if keeps:
            posterior.treat_end_as_pause(text)
        posterior.begin_inquiry(LEAVES * keeps, RETURNS * keeps)
        if keeps:
            floors = {command: prior / 10 for command, prior in self._commands.priors(text).items()}
            posterior.allow_change_of_mind(text, CHANGES_MIND, floors)
            posterior.prune(text)
        if self.protocol.longest_stimulus > 1:
            posterior.grow(text, EXPANSIONS_PER_PAUSE)
        pace = self.protocol.pace.model_copy(update={"flash_s": self.flash_s})
        self._inquiry = Inquiry(text, pace, self._response)

    def _sure_text(self) -> str:
        tree = self._posterior.tree
        sure = np.flatnonzero(tree.totals(self._posterior.overall()[: len(tree)]) > SURE)
        return tree.text(sure[-1]) if len(sure) else tree.root[:-3]

    def _require_all_evidence(self) -> None:
        if waiting := len(self._inquiry.pending):
            raise BcityperError(
                f"{waiting} flashes still lack evidence. Observe each first, with 0 if it was lost."
            )

    def _checked(self, text: str) -> str:
        if outside := sorted(set(text) - set(self.protocol.symbols)):
            raise BcityperError(
                f"The text has {outside[0]!r}. Use only these symbols: {self.protocol.symbols!r}."
            )
        return text
