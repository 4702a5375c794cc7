"""Query policies by name, and those that flash single symbols."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.best_arm import top_two
from bcityper.decision.informative import MostInformative
from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import Floats
from bcityper.decision.query import QueryPolicy, single_steps
from bcityper.decision.stimulus import Stimulus
from bcityper.registry import Registry

if TYPE_CHECKING:
    from bcityper.decision.protocol import TypingProtocol


def top_n(probabilities: Floats, n: int) -> NDArray[np.intp]:
    """The `n` likeliest classes along the last axis. Of equals, the earlier comes first."""
    return np.argsort(-probabilities, axis=-1, kind="stable")[..., :n]


class TopN(QueryPolicy):
    """The likeliest symbols once each, in random order, planned before the inquiry starts."""

    _plan: list[Stimulus]

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        if not inquiry.stimuli:
            stimuli, probabilities = single_steps(posterior, inquiry.text)
            shuffled = self.rng.permutation(len(stimuli))  # so that ties favour no symbol
            chosen = shuffled[
                top_n(self.priority(stimuli, probabilities)[shuffled], self.protocol.inquiry_length)
            ]
            self._plan = [stimuli[index] for index in self.rng.permutation(chosen)]
        return self._plan.pop() if self._plan else None

    def priority(self, stimuli: list[Stimulus], probabilities: Floats) -> Floats:
        return probabilities


class TopNWithBackspace(TopN):
    """As BciPy does it: backspace is in every inquiry."""

    def priority(self, stimuli: list[Stimulus], probabilities: Floats) -> Floats:
        return probabilities + [stimulus.deletes for stimulus in stimuli]


class TopTwo(QueryPolicy):
    """Top-two Thompson sampling among the symbols that may be flashed now."""

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        stimuli, probabilities = single_steps(posterior, inquiry.text)
        too_soon = inquiry.too_soon()
        allowed = np.array([stimulus not in too_soon for stimulus in stimuli])
        if not allowed.any() or (inquiry.ratios and probabilities.max() > self.protocol.stopping.threshold):
            return None
        return stimuli[top_two(probabilities, self.rng, allowed)]


QUERY_POLICIES: Registry[Callable[["TypingProtocol", np.random.Generator], QueryPolicy]] = Registry(
    "query policy",
    {
        "informative": MostInformative,
        "top-n": TopN,
        "top-n-with-backspace": TopNWithBackspace,
        "top-two": TopTwo,
    },
)
