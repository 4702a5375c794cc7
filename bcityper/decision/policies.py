"""Query policies by name, and the classic one: the N likeliest symbols."""

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.bandits import TopTwo, WordBandit
from bcityper.decision.informative import MostInformative
from bcityper.decision.inquiry import Inquiry
from bcityper.decision.posterior import Posterior
from bcityper.decision.prior import Floats
from bcityper.decision.query import QueryPolicy, single_steps
from bcityper.decision.stimulus import Stimulus
from bcityper.registry import Registry


def top_n(probabilities: Floats, n: int) -> NDArray[np.intp]:
    """The `n` likeliest classes along the last axis. Of equals, the earlier comes first."""
    return np.argsort(-probabilities, axis=-1, kind="stable")[..., :n]


class TopN(QueryPolicy):
    """The likeliest symbols once each, in random order, planned before the inquiry starts."""

    _plan: list[Stimulus]

    def prepare(self, posterior: Posterior, inquiry: Inquiry) -> None:
        stimuli, probabilities = single_steps(posterior, inquiry.text)
        shuffled = self.rng.permutation(len(stimuli))  # so that ties favour no symbol
        priorities = self.priority(stimuli, probabilities)[shuffled]
        chosen = shuffled[top_n(priorities, self.protocol.inquiry_length)]
        self._plan = [stimuli[index] for index in self.rng.permutation(chosen)]

    def next_flash(self, posterior: Posterior, inquiry: Inquiry) -> Stimulus | None:
        return self._plan.pop() if self._plan else None

    def priority(self, stimuli: list[Stimulus], probabilities: Floats) -> Floats:
        return probabilities


class TopNWithBackspace(TopN):
    """As BciPy does it: backspace is in every inquiry."""

    def priority(self, stimuli: list[Stimulus], probabilities: Floats) -> Floats:
        return probabilities + [stimulus.deletes for stimulus in stimuli]


QUERY_POLICIES: Registry[type[QueryPolicy]] = Registry(
    "query policy",
    {
        "informative": MostInformative,
        "top-n": TopN,
        "top-n-with-backspace": TopNWithBackspace,
        "top-two": TopTwo,
        "word-bandit": WordBandit,
    },
)
