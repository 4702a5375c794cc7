"""The speller: likelihood ratios in, flashes and text out. It does no I/O, and sees no phrase to copy."""

import math
from collections import deque
from pathlib import Path
from typing import Protocol

import numpy as np

from bcityper.decision.bias import BiasGuard
from bcityper.decision.commands import PROMPTS, Commands
from bcityper.decision.hindsight import Hindsight
from bcityper.decision.inquiry import Inquiry
from bcityper.decision.pause import allow_any_step, allow_change_of_mind, allow_going_on, move_attention
from bcityper.decision.policies import QUERY_POLICIES
from bcityper.decision.posterior import Posterior
from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.decision.query import single_steps
from bcityper.decision.selection import select
from bcityper.decision.stamina import Stamina
from bcityper.decision.stimulus import CLEAR, DELETE_WORD, REST, SPEAK, UNDO, WAKE, Selection, Stimulus
from bcityper.errors import BcityperError
from bcityper.evidence.response import Response
from bcityper.language.advice import Advice
from bcityper.language.loading import load_language_model
from bcityper.language.model import LanguageModel

USUAL_AUC = 0.85  # assumed when there is no model
AWAY_AT_START = 0.7  # the first word must come from EEG, not from the language model
AWAKE = 0.95
NEAR = 60  # characters; evidence on one text says nothing about another that differs in more
REJECTED = 0.05  # what is left of the prior of text that the typist removed on purpose


class HasResponse(Protocol):
    """A trained model, or a simulated typist."""

    @property
    def response(self) -> Response: ...


class Speller:
    """One class serves every protocol. It is deterministic, given its arguments and the calls made."""

    _posterior: Posterior
    _inquiry: Inquiry

    def __init__(
        self,
        protocol: str | Path | TypingProtocol = "copy",
        model: HasResponse | None = None,
        *,
        text: str = "",
        language_model: LanguageModel | None = None,
        seed: int = 0,
    ) -> None:
        self.protocol = protocol = load_protocol(protocol)
        self.language_model = language_model or load_language_model(protocol.language_model, protocol.symbols)
        self._prior = protocol.prior(self.language_model)
        self._policy = QUERY_POLICIES[protocol.query](protocol, np.random.default_rng(seed))
        self._response = model.response if model else Response.from_auc(USUAL_AUC)
        self._commands = Commands(protocol.commands)
        self._hindsight = Hindsight()
        self._bias = BiasGuard()
        self._stamina = Stamina()
        self._advised: deque[str] = deque(maxlen=100)
        self._last_selection: Selection | None = None
        protocol.require_typable(text)
        self._start_afresh(text)
        self._begin_inquiry(text)

    @property
    def text(self) -> str:
        return self._inquiry.text

    @property
    def looking(self) -> float:
        """The probability that the typist is attending."""
        return self._posterior.looking

    @property
    def strength(self) -> float:
        """The share of their response at calibration that the typist seems to have left."""
        return self._stamina.strength

    @property
    def resting(self) -> bool:
        return self._commands.mode == REST

    @property
    def flash_s(self) -> float:
        """How long the flashes of the next inquiry last. They are slower during a rest."""
        usual_s = self.protocol.pace.flash_s
        return max(self.protocol.rest_flash_s, usual_s) if self.resting else usual_s

    @property
    def prompt(self) -> str:
        """A line for the typist during a rest or a confirmation. Otherwise it is empty."""
        return PROMPTS.get(self._commands.mode or "", "")

    def next_flash(self) -> Stimulus | None:
        """None ends the inquiry. It may be called again before earlier evidence has come."""
        if len(self._inquiry.stimuli) >= self.protocol.inquiry_length:
            return None
        if stimulus := self._policy.next_flash(self._posterior, self._inquiry):
            self._inquiry.add(stimulus)
        return stimulus

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None:
        """The evidence for the oldest unanswered flash or, with none waiting, for any recorded flash.

        A ratio of exactly 0 is a lost epoch.
        """
        if not math.isfinite(log_likelihood_ratio):
            raise BcityperError(f"A log ratio must be finite, not {log_likelihood_ratio}. Give 0 for none.")
        if not self._inquiry.pending:
            self.protocol.require_typable(stimulus.text_before + stimulus.text_after)
            if not (self._is_near(stimulus.text_before) and self._is_near(stimulus.text_after)):
                raise BcityperError("That flash belongs to quite another text. Call set_text with it first.")
            self._posterior.span(stimulus)  # makes its node now, since that moves the others
            self._inquiry.add(stimulus)
        if stimulus != (due := self._inquiry.pending[0]):
            raise BcityperError(
                f"Evidence must come in flash order: {due.label!r} is next, not {stimulus.label!r}."
            )
        limit = math.log(self.protocol.max_ratio)
        ratio = min(max(float(log_likelihood_ratio), -limit), limit)
        if ratio and self.protocol.keep_evidence:
            ratio = self._bias.correct(ratio, self._inquiry.d_prime / self.strength)
            ratio = self._stamina.correct(ratio, self._inquiry.separation / self.strength**2)
        self._inquiry.answer(ratio, self._posterior)

    def end_inquiry(self) -> Selection | None:
        """Decide, once every flash has had its evidence."""
        inquiry = self._close_inquiry()
        has_evidence = any(inquiry.ratios)
        if has_evidence:
            if selection := self._choose(inquiry):
                return self._carry_out(selection)
            self._commands.wait(self._posterior, self.text, inquiry.d_prime)
        self._begin_inquiry(self.text, inquiry.number + has_evidence)
        return None

    def switch(self) -> Selection | None:
        """The typist pressed their key between inquiries. It wakes, confirms a clear, or undoes."""
        inquiry, last = self._close_inquiry(), self._last_selection
        if self._commands.mode:
            return self._carry_out(Selection(self.text, self.text, WAKE if self.resting else CLEAR, 1.0))
        if last is None or last.command == SPEAK or last.text_before == last.text_after:
            self._begin_inquiry(self.text, inquiry.number)
            return None
        self._last_selection = None
        self._start_afresh(last.text_before, rejected=last.text_after)
        self._begin_inquiry(last.text_before)
        return Selection(last.text_after, last.text_before, UNDO, 1.0)

    def set_text(self, text: str, keep_evidence: bool = False) -> None:
        """Go on from `text`, as given. A replay that follows a recorded text should `keep_evidence`."""
        self.protocol.require_typable(text)
        if keep_evidence and text == self.text:
            return
        self._close_inquiry()
        self._commands, self._last_selection = Commands(self.protocol.commands), None
        if keep_evidence and self.protocol.keep_evidence and text and self._is_near(text):
            self._posterior.offer(self._commands.priors(text))
        else:
            self._start_afresh(text)
        self._begin_inquiry(text)

    def set_model(self, model: HasResponse) -> None:
        """After a recalibration. The text and the evidence so far are kept."""
        self._response = self._inquiry.response = model.response
        self._stamina = Stamina()

    def candidates(self, n: int = 5) -> list[tuple[str, float]]:
        """The labels of the likeliest next steps, with their probabilities if the typist is looking."""
        stimuli, probabilities = single_steps(self._posterior, self.text)
        return [(stimuli[at].label, float(probabilities[at])) for at in np.argsort(-probabilities)[:n]]

    def settled(self) -> dict[int, bool]:
        """Whether past flashes were targets, by their number in `observe` order. Each is given once."""
        return self._hindsight.take()

    def wanted_advice(self, most: int = 3) -> list[str]:
        """The likeliest starts of words that a large language model has not advised on yet, best first."""
        contexts = [self.text[: self.text.rfind(" ") + 1], *self._posterior.likely_word_ends(self.text)]
        return [context for context in contexts if context not in self._advised][:most]

    def advise(self, advice: Advice) -> None:
        """Between inquiries, take a new prior for the word after `advice.context`. Evidence is kept."""
        self._advised.append(advice.context)
        self._posterior.change_prior(advice.context, lambda: self.language_model.advise(advice))
        if not self._inquiry.stimuli:
            self._policy.prepare(self._posterior, self._inquiry)

    def _is_near(self, text: str) -> bool:
        shared = max(0, len(text) - NEAR, len(self.text) - NEAR)
        return text[:shared] == self.text[:shared]

    def _close_inquiry(self) -> Inquiry:
        if waiting := len(self._inquiry.pending):
            raise BcityperError(
                f"{waiting} flashes still lack evidence. Observe each first, with 0 if it was lost."
            )
        self._hindsight.review(self._inquiry.stimuli, self._posterior)
        return self._inquiry

    def _choose(self, inquiry: Inquiry) -> Selection | None:
        if self.resting:
            return Selection(self.text, self.text, WAKE, self.looking) if self.looking > AWAKE else None
        return self._policy.select(self._posterior, inquiry, select(self._posterior, inquiry, self.protocol))

    def _carry_out(self, chosen: Selection) -> Selection:
        self._last_selection = selection = self._commands.carry_out(chosen)
        text = selection.text_after
        if selection.command:  # whoever watched for it ignored their text, so that evidence misleads
            self._start_afresh(text, selection.text_before if selection.command == DELETE_WORD else "")
        elif self.protocol.keep_evidence:
            self._posterior.offer(self._commands.priors(text))
        else:
            self._posterior = Posterior(self._prior, text, self.protocol.backspace_prior, away=0.0)
        if self.resting:
            move_attention(self._posterior, leaves=1.0, returns=0.0)
        self._begin_inquiry(text)
        return selection

    def _start_afresh(self, text: str, rejected: str = "") -> None:
        away = AWAY_AT_START if self.protocol.keep_evidence else 0.0
        self._posterior = Posterior(self._prior, text, self.protocol.backspace_prior, away)
        if not text.startswith(rejected):
            self._posterior.scale(self._posterior.tree.node(rejected[: len(text) + NEAR]), REJECTED)
        self._posterior.offer(self._commands.priors(text))
        self._hindsight.drop_open()

    def _begin_inquiry(self, text: str, number: int = 1) -> None:
        """The slow work is done here, in the pause, so that flashes are chosen at once."""
        posterior = self._posterior
        posterior.tree.children(posterior.tree.node(text))
        if self.protocol.keep_evidence:
            allow_going_on(posterior, text)
            if not self.resting:
                allow_any_step(posterior, text)
            move_attention(posterior)
            allow_change_of_mind(posterior, text, self._commands.priors(text))
            posterior.prune(text)
            self._stamina.pause()
        else:
            move_attention(posterior, leaves=0.0, returns=0.0)
        pace = self.protocol.pace.model_copy(update={"flash_s": self.flash_s})
        self._inquiry = Inquiry(text, pace, self._response.scaled(self.strength), number)
        self._policy.prepare(posterior, self._inquiry)
