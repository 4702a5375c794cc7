"""The default query policy: flash whatever tells the most about the whole message."""

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior, Span
from bcityper.decision.prior import Floats
from bcityper.decision.query import QueryPolicy
from bcityper.decision.selection import COMMAND_THRESHOLD
from bcityper.decision.stimulus import Stimulus

CANDIDATES = 40
EXPANSIONS_PER_FLASH = 3  # each asks the language model, and a flash must be chosen within a few ms
JITTER = 0.1  # on the log of a flash's worth, so that the order is hard to predict
TARGET_SHARE = 0.22  # of an inquiry's flashes, in expectation
TARGET_PRICE = 0.0
ROOM = 3
WRONG_END = 0.8
FINISHED_END = 0.5


class MostInformative(QueryPolicy):
    """Letters, word parts, words and phrases compete on information per second.

    The typist responds to everything that continues their text, so one inquiry can follow a message many
    characters deep, and a pause is needed only to blink and to catch up the text.
    """

    _expected_targets = 0.0

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        if not inquiry.stimuli:
            self._expected_targets = 0.0
        posterior.grow(inquiry.text, EXPANSIONS_PER_FLASH)
        tree, hypotheses = posterior.tree, posterior.given_looking()
        node = tree.node(inquiry.text)
        totals = tree.totals(hypotheses[: len(tree)])
        if inquiry.ratios and self._knows_enough(posterior, node, hypotheses, totals):
            return None
        spans = self._candidates(posterior, inquiry, node, totals)
        if not len(spans):
            return None
        chance, information = _information(posterior, inquiry, spans, hypotheses)
        worth = (information - TARGET_PRICE * chance) * np.exp(JITTER * self.rng.standard_normal(len(spans)))
        allowance = 1 + TARGET_SHARE * len(inquiry.stimuli) - self._expected_targets
        best = np.where(chance <= allowance, worth, -1 - chance).argmax()
        self._expected_targets += chance[best]
        return _stimulus(posterior, inquiry.text, Span(*spans[best]))

    def _knows_enough(self, posterior: Posterior, node: int, hypotheses: Floats, totals: Floats) -> bool:
        """Whether to change the text now, because further flashes could add little."""
        tree, looking = posterior.tree, posterior.looking
        commands = hypotheses[len(tree) :]
        if looking < 0.5:
            return False
        if looking * commands.max(initial=0) > COMMAND_THRESHOLD:
            return True
        if looking * (1 - totals[node] - commands.sum()) > WRONG_END:
            return True
        sure = node + np.flatnonzero(
            looking * totals[node : tree.stop[node]] > self.protocol.stopping.threshold
        )
        if len(sure) < 2:
            return False
        room = self.protocol.longest_stimulus - (tree.length[sure[-1]] - tree.length[node])
        return bool(
            room < min(ROOM, self.protocol.longest_stimulus) or hypotheses[sure[1:]].sum() > FINISHED_END
        )

    def _candidates(self, posterior: Posterior, inquiry: Inquiry, node: int, totals: Floats) -> NDArray:
        """The spans of the stimuli that are most in doubt and may be flashed now."""
        tree = posterior.tree
        below = np.arange(node + 1, tree.stop[node])
        below = below[tree.length[below] <= len(inquiry.text) + self.protocol.longest_stimulus]
        if len(below) > CANDIDATES:
            below = below[np.argpartition(np.abs(totals[below] - 0.5), CANDIDATES)[:CANDIDATES]]
        spans = [(start, stop, False) for start, stop in zip(below.tolist(), tree.stop[below].tolist())]
        spans += [(at, at + 1, False) for at in range(len(tree), len(tree) + len(posterior.commands))]
        if inquiry.text:
            spans.append((node, int(tree.stop[node]), True))
        too_soon = {posterior.span(stimulus) for stimulus in inquiry.too_soon()}
        return np.array([span for span in spans if span not in too_soon], dtype=np.intp)


def _information(
    posterior: Posterior, inquiry: Inquiry, spans: NDArray, hypotheses: Floats
) -> tuple[Floats, Floats]:
    """Each candidate's chance of being a target, and the nats that flashing it next would bring.

    A flash is a noisy measurement of its response, which is 0 or a share of d′ depending on the hypothesis.
    It brings ½ log(1 + the variance of that response), once the variance that the flashes with pending
    evidence will explain is taken out. That is exact for Gaussians, and close here.
    """
    answered = len(inquiry.ratios)
    first = min(answered, inquiry.first_that_dulls(len(inquiry.stimuli)))
    recent = [posterior.span(stimulus) for stimulus in inquiry.stimuli[first:]]
    spans = np.concatenate([np.array(recent, dtype=np.intp).reshape(-1, 3), spans])
    cells = posterior.cells(spans)
    chances = np.add.reduceat(hypotheses, cells[:-1])
    targets = posterior.targets(spans, cells[:-1])
    was_target, is_target = targets[: len(recent)], targets[len(recent) :]
    sizes = inquiry.response.d_prime * inquiry.gains(first, was_target)

    def centred(responses: Floats) -> Floats:
        return (responses - (responses @ chances)[:, None]) * np.sqrt(chances)

    pending = centred((was_target * sizes[:-1])[answered - first :])
    candidates = centred(is_target * sizes[-1])
    shared = pending @ candidates.T
    explained = shared * np.linalg.solve(pending @ pending.T + np.eye(len(pending)), shared)
    return is_target @ chances, np.log1p((candidates**2).sum(axis=1) - explained.sum(axis=0)) / 2


def _stimulus(posterior: Posterior, text: str, span: Span) -> Stimulus:
    if span.inverted:
        return Stimulus.deleting(text)
    if span.start >= len(posterior.tree):
        return Stimulus.commanding(text, posterior.commands[span.start - len(posterior.tree)])
    return Stimulus.adding(text, posterior.tree.text(span.start)[len(text) :])
