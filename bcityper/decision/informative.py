"""The default query policy: flash whatever tells the most about the whole message."""

from dataclasses import replace

import numpy as np

from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior, Span
from bcityper.decision.prior import Floats
from bcityper.decision.query import QueryPolicy
from bcityper.decision.selection import COMMAND_THRESHOLD, LEAST_LOOKING
from bcityper.decision.stimulus import Selection, Stimulus

CANDIDATES = 36
EXPANSIONS_PER_FLASH = 3  # each asks the language model, and a flash must be chosen within a few ms
EXPANSIONS_PER_PAUSE = 100

TARGET_PRICE = 0.8  # a target dulls the next, so a flash's worth falls with its chance of being one
TARGET_SHARE = 0.16  # expected, at most; a typist who outdoes their calibration gets a few points more
JITTER = 0.08  # on the log of a flash's worth, so that the order is hard to predict

# An inquiry ends early when the text is probably wrong, the message probably over, or stimuli too short.
PROBABLY_WRONG = 0.8
PROBABLY_OVER = 0.4
LEAST_ROOM = 3

LEAST_REACH = 5  # the characters of a label that are kept for the addition
HELD_BACK = 4  # so few letters of a new word wait for its end


class MostInformative(QueryPolicy):
    """Letters, words and phrases compete on information per second.

    The typist responds to everything that continues their text, so one inquiry can follow a message several
    words deep. The pause is needed only to blink and to let the text catch up.
    """

    _expected_targets: float
    _lead_in: str
    _furthest: int  # the length of the longest text that a stimulus may stand for

    def prepare(self, posterior: Posterior, inquiry: Inquiry) -> None:
        self._expected_targets = 0.0
        self._lead_in = lead_in(inquiry.text, self.protocol.reach)
        self._furthest = len(inquiry.text) + self.protocol.reach - len(self._lead_in)
        posterior.grow(inquiry.text, self._furthest, EXPANSIONS_PER_PAUSE)

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        posterior.grow(inquiry.text, self._furthest, EXPANSIONS_PER_FLASH)
        tree, hypotheses = posterior.tree, posterior.given_looking()
        node, totals = tree.node(inquiry.text), tree.totals(hypotheses[: len(tree)])
        if inquiry.ratios and self._knows_enough(posterior, node, hypotheses, totals):
            return None
        if not (spans := self._candidates(posterior, inquiry, node, totals)):
            return None
        chance, nats = _information(posterior, inquiry, spans, hypotheses)
        seconds = [inquiry.pace.duration_s(_added(posterior, node, span)) for span in spans]
        worth = nats / seconds * (1 - TARGET_PRICE * chance) * self.rng.lognormal(0, JITTER, len(spans))
        allowance = 1 + TARGET_SHARE * len(inquiry.stimuli) - self._expected_targets
        best = np.where(chance <= allowance, worth, -1 - chance).argmax()
        self._expected_targets += chance[best]
        return self._stimulus(posterior, inquiry.text, spans[best])

    def select(self, posterior: Posterior, inquiry: Inquiry, proposal: Selection | None) -> Selection | None:
        """Let the text grow by whole words where it can: they are easy to read, and changes take time."""
        if not proposal or proposal.command or self.protocol.reach <= LEAST_REACH:
            return proposal
        text, after = inquiry.text, proposal.text_after
        words = after[: max(len(text), after.rfind(" ") + 1)]
        if not after.startswith(text) or len(after) - len(words) > HELD_BACK:
            return proposal
        if words != text:
            return replace(proposal, text_after=words, probability=posterior.of_prefix(words))
        return proposal if inquiry.number > 1 else None

    def _knows_enough(self, posterior: Posterior, node: int, hypotheses: Floats, totals: Floats) -> bool:
        """Whether to select now, because further flashes could add little."""
        tree, looking = posterior.tree, posterior.looking
        commands = hypotheses[len(tree) :]
        if looking < LEAST_LOOKING:
            return False
        if looking * commands.max(initial=0) > COMMAND_THRESHOLD:
            return True
        if looking * (1 - totals[node] - commands.sum()) > PROBABLY_WRONG:
            return True
        below = totals[node + 1 : tree.stop[node]]
        sure = node + 1 + np.flatnonzero(looking * below > self.protocol.stopping.threshold)
        if not len(sure):
            return False
        room = self._furthest - tree.length[sure[-1]]
        return bool(room < LEAST_ROOM or hypotheses[sure[tree.stop[sure] > sure + 1]].sum() > PROBABLY_OVER)

    def _candidates(self, posterior: Posterior, inquiry: Inquiry, node: int, totals: Floats) -> list[Span]:
        """The stimuli that are most in doubt and may be flashed now."""
        tree = posterior.tree
        below = node + 1 + np.flatnonzero(tree.length[node + 1 : tree.stop[node]] <= self._furthest)
        if len(below) > CANDIDATES:
            certainty = np.abs(totals[below] * max(posterior.looking, LEAST_LOOKING) - 0.5)
            below = np.sort(below[np.argpartition(certainty, CANDIDATES)[:CANDIDATES]])
        ends = zip(below.tolist(), tree.stop[below].tolist(), strict=True)
        spans = [Span(at, stop) for at, stop in ends if _reads_well(tree.text(at)[len(inquiry.text) :])]
        spans += [Span(at, at + 1) for at in range(len(tree), len(tree) + len(posterior.commands))]
        if inquiry.text:
            spans.append(Span(node, int(tree.stop[node]), inverted=True))
        too_soon = set(map(posterior.span, inquiry.too_soon()))
        return [span for span in spans if span not in too_soon]

    def _stimulus(self, posterior: Posterior, text: str, span: Span) -> Stimulus:
        if span.inverted:
            return Stimulus.deleting(text)
        if span.start >= len(posterior.tree):
            return Stimulus.commanding(text, posterior.commands[span.start - len(posterior.tree)])
        return Stimulus.adding(text, posterior.tree.text(span.start)[len(text) :], self._lead_in)


def _information(
    posterior: Posterior, inquiry: Inquiry, spans: list[Span], hypotheses: Floats
) -> tuple[Floats, Floats]:
    """Each candidate's chance of being a target, and the nats that flashing it next would bring.

    A flash is a noisy measurement of its response, which is 0 or a share of d′ depending on the hypothesis.
    It brings ½ log(1 + the variance of that response), less the variance that the flashes with pending
    evidence will explain. That is exact for Gaussians, and close here.
    """
    answered = len(inquiry.ratios)
    first = min(answered, inquiry.first_that_dulls(len(inquiry.stimuli)))
    recent = list(map(posterior.span, inquiry.stimuli[first:]))
    cells, targets = posterior.partition(recent + spans)
    chances = np.add.reduceat(hypotheses, cells[:-1])
    was_target, is_target = targets[: len(recent)], targets[len(recent) :]
    sizes = inquiry.d_prime * inquiry.gains(first, was_target)

    responses = np.concatenate([(was_target * sizes[:-1])[answered - first :], is_target * sizes[-1]])
    # The rest of the weight is someone who looks away. While that is in doubt, even a sure target tells.
    weighted = responses * chances * max(posterior.looking, LEAST_LOOKING)
    means = weighted.sum(axis=1)
    covariance = weighted @ responses.T - np.outer(means, means)
    pending = len(inquiry.pending)
    shared = covariance[:pending, pending:]
    explained = shared * np.linalg.solve(covariance[:pending, :pending] + np.eye(pending), shared)
    return is_target @ chances, np.log1p(covariance.diagonal()[pending:] - explained.sum(axis=0)) / 2


def _added(posterior: Posterior, node: int, span: Span) -> int:
    lengths = posterior.tree.length
    return lengths.item(span.start) - lengths.item(node) if span.start < len(lengths) else 0


def _reads_well(addition: str) -> bool:
    """After a space comes a whole word or its first letter. Fragments like "open th" would gain only 1%."""
    return " " not in addition or " " in addition[-2:]


def lead_in(text: str, reach: int) -> str:
    """The typed part of the last word, to show before each stimulus: "window" reads better than "ndow"."""
    word, most = text[text.rfind(" ") + 1 :], reach - LEAST_REACH
    if len(word) <= most:
        return word
    return "…" + word[1 - most :] if most > 1 else ""
