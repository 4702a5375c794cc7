"""What a query policy is."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np

from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import Floats
from bcityper.decision.stimulus import Selection, Stimulus

if TYPE_CHECKING:
    from bcityper.decision.protocol import TypingProtocol


class QueryPolicy(ABC):
    """Chooses each flash. To add one, write `next_flash` and register the class in QUERY_POLICIES."""

    def __init__(self, protocol: TypingProtocol, rng: np.random.Generator) -> None:
        self.protocol = protocol
        self.rng = rng

    def prepare(self, posterior: Posterior, inquiry: Inquiry) -> None:  # noqa: B027
        """Slow work belongs here: it is called in the pause before an inquiry, maybe more than once."""

    @abstractmethod
    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        """None ends the inquiry. The speller ends it anyway after `protocol.inquiry_length` flashes."""

    def select(self, posterior: Posterior, inquiry: Inquiry, proposal: Selection | None) -> Selection | None:
        """The last word after an inquiry, for a policy with a stopping rule of its own."""
        return proposal


def single_steps(posterior: Posterior, text: str) -> tuple[list[Stimulus], Floats]:
    """Every symbol, backspace and every command, with the probability that it is the target."""
    tree = posterior.tree
    node = tree.node(text)
    children = tree.children(node)
    hypotheses = posterior.given_looking()
    totals = tree.totals(hypotheses[: len(tree)])
    stimuli = [Stimulus.adding(text, tree.text(child)[-1]) for child in children]
    stimuli += [Stimulus.commanding(text, command) for command in posterior.commands]
    probabilities = [*totals[children], *hypotheses[len(tree) :]]
    if text:
        stimuli.append(Stimulus.deleting(text))
        probabilities.append(max(0.0, hypotheses[: len(tree)].sum() - totals[node]))
    return stimuli, np.array(probabilities)
