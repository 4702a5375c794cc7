"""What to make of a posterior after an inquiry: a command, a longer or shorter text, or nothing yet."""

from math import inf
from typing import TYPE_CHECKING

import numpy as np

from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import Floats
from bcityper.decision.stimulus import Selection
from bcityper.decision.stopping import STOPPING_RULES

if TYPE_CHECKING:
    from bcityper.decision.protocol import TypingProtocol

COMMAND_THRESHOLD = 0.97  # what is spoken or sounded cannot be taken back
LEAST_LOOKING = 0.8  # the text changes only while the typist is probably looking


def select(posterior: Posterior, inquiry: Inquiry, protocol: TypingProtocol) -> Selection | None:
    text, forced = inquiry.text, inquiry.number >= (protocol.stopping.max_inquiries or inf)
    for command, probability in posterior.of_commands().items():
        if probability > COMMAND_THRESHOLD:
            return Selection(text, text, command, probability)
    if posterior.looking < LEAST_LOOKING and not forced:
        return None
    step = _deepest_sure_text if protocol.keep_evidence else _next_symbol
    chosen = step(posterior, text, protocol, forced)
    if chosen == text:
        return None
    probability = posterior.of_mistake(text) if text.startswith(chosen) else posterior.of_prefix(chosen)
    return Selection(text, chosen, None, probability)


def _next_symbol(posterior: Posterior, text: str, protocol: TypingProtocol, forced: bool) -> str:
    """One step, as the stopping rule alone decides it. Its classes are the symbols and backspace."""
    tree = posterior.tree
    node = tree.node(text)
    children = tree.children(node)

    def classes(hypotheses: Floats) -> Floats:
        symbols = np.add.reduceat(hypotheses[: tree.stop[node]], children) / hypotheses.sum()
        return np.append(symbols, max(0.0, 1 - symbols.sum()))

    now = classes(posterior.overall())
    rule = STOPPING_RULES[protocol.stopping.rule](protocol.stopping.threshold)
    if not (forced or rule.stops(now, classes(posterior.before_inquiry()))):
        return text
    best = int(now.argmax())
    return text[:-1] if best == len(children) else tree.text(children[best])


def _deepest_sure_text(posterior: Posterior, text: str, protocol: TypingProtocol, forced: bool) -> str:
    """Back out of what is probably wrong, then go on for as long as the stopping rule agrees."""
    if posterior.of_mistake(text) > 0.5:
        while text and posterior.of_mistake(text) > 1 - protocol.stopping.threshold:
            text = text[:-1]
    # Some rules stop on a prior alone. Without a majority they would write on for ever.
    while len(longer := _next_symbol(posterior, text, protocol, forced)) > len(text):
        if not forced and posterior.of_prefix(longer) <= 0.5:
            break
        text, forced = longer, False
    return text
