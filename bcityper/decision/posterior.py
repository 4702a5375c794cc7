"""The belief about what the typist wants: a message or a command, and whether they are looking at all."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.prior import Floats, LanguagePrior
from bcityper.decision.stimulus import Stimulus
from bcityper.decision.tree import ROOT, PrefixTree

# The rows of weights. Someone who looks away still wants the same thing, but responds to no flash.
LOOKING, AWAY, BEFORE_INQUIRY = range(3)

GROW_ABOVE = 0.02  # a leaf this likely could hide a stimulus that is worth flashing
COLLAPSE_BELOW = 3e-4
DETAILED_CHARACTERS = 20  # further back, all other readings of the text are one hypothesis
UNSURE_OF_ROOT = 3  # how many of its last characters a doubted root may have wrong
NEGLIGIBLE = 1e-100  # no weight falls to zero, where no evidence could raise it


class Span(NamedTuple):
    """The hypotheses under which a stimulus is a target: `start:stop`, or all messages but those."""

    start: int
    stop: int
    inverted: bool = False


class Posterior:
    """The hypotheses are the entries of a prefix tree, followed by the commands. They exclude one another.

    Each flash multiplies the hypotheses under which it was a target by its likelihood ratio. Deleting is
    the target of every message that does not start with the text, so it needs no prior of its own.
    """

    def __init__(self, prior: LanguagePrior, text: str, wrong: float, away: float) -> None:
        """`text` is wrong with the probability `wrong`, and nobody is looking with the probability `away`."""
        wrong *= bool(text)
        self.tree = PrefixTree(prior, text, np.outer([1 - away, away, 1.0], [wrong, 1 - wrong]))
        self.tree.expand(ROOT)
        self.commands: list[str] = []
        self.command_weights: Floats = np.zeros((3, 0))

    @property
    def looking(self) -> float:
        """The probability that the typist is looking."""
        return float(self.tree.weights[LOOKING].sum() + self.command_weights[LOOKING].sum())

    def given_looking(self) -> Floats:
        """The probability of each hypothesis, if the typist is looking. Flashes are chosen by this."""
        weights = self._row(LOOKING)
        return weights / weights.sum()

    def overall(self) -> Floats:
        """The probability of each hypothesis, looking or not. The text is changed by this."""
        return self._row(LOOKING) + self._row(AWAY)

    def before_inquiry(self) -> Floats:
        return self._row(BEFORE_INQUIRY)

    def of_prefix(self, text: str) -> float:
        """The probability that the message starts with `text`."""
        node = self.tree.node(text)
        return float(self.tree.weights[:BEFORE_INQUIRY, node : self.tree.stop[node]].sum())

    def of_commands(self) -> dict[str, float]:
        return dict(zip(self.commands, self.command_weights[:BEFORE_INQUIRY].sum(0).tolist(), strict=True))

    def of_mistake(self, text: str) -> float:
        """The probability that `text` must be deleted from."""
        return 1 - self.of_prefix(text) - sum(self.of_commands().values())

    def sure_text(self, probability: float) -> str:
        """The longest text that the message starts with, with at least this probability."""
        tree = self.tree
        sure = np.flatnonzero(tree.totals(self.overall()[: len(tree)]) > probability)
        return tree.text(int(sure[-1])) if len(sure) else tree.root[:-UNSURE_OF_ROOT]

    def span(self, stimulus: Stimulus) -> Span:
        if stimulus.command in self.commands:
            at = len(self.tree) + self.commands.index(stimulus.command)
            return Span(at, at + 1)
        if stimulus.text_after == stimulus.text_before:
            return Span(0, 0)
        node = self.tree.node(stimulus.text_before if stimulus.deletes else stimulus.text_after)
        return Span(node, int(self.tree.stop[node]), stimulus.deletes)

    def chances(self, stimuli: Sequence[Stimulus]) -> Floats:
        """The probability that each stimulus is a target, if the typist is looking."""
        for stimulus in stimuli:
            self.span(stimulus)  # making a node moves the others
        cells, targets = self.partition(list(map(self.span, stimuli)))
        return targets @ np.add.reduceat(self.given_looking(), cells[:-1])

    def partition(self, spans: Sequence[Span]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Cut the hypotheses into cells that no span divides.

        Gives the cells' edges, and whether each span covers each cell, with the shape (spans, cells).
        """
        messages = len(self.tree)
        table = np.fromiter(chain.from_iterable(spans), np.intp).reshape(-1, 3)
        edges = np.array(sorted({0, messages, messages + len(self.commands), *table[:, :2].ravel().tolist()}))
        start, stop, inverted = table.T[..., None]
        firsts = edges[:-1]
        return edges, ((start <= firsts) & (firsts < stop)) ^ (firsts < messages * inverted)

    def weigh(self, cells: NDArray[np.intp], log_likelihood_ratios: Floats) -> None:
        """Bayes' rule, for a flash with one ratio for each cell."""
        ratios = np.repeat(np.exp(log_likelihood_ratios), cells[1:] - cells[:-1])
        self.tree.weights[LOOKING] *= ratios[: len(self.tree)]
        self.command_weights[LOOKING] *= ratios[len(self.tree) :]
        self._normalise()

    def grow(self, text: str, furthest: int, most: int) -> None:
        """Expand up to `most` of the likely leaves below `text` that are no longer than `furthest`."""
        tree, least = self.tree, GROW_ABOVE * self.looking
        node = tree.node(text)
        for _ in range(most):
            below = slice(node, tree.stop[node])
            weights = tree.weights[LOOKING, below]
            likely = node + np.flatnonzero(weights > least)
            likely = likely[(tree.stop[likely] == likely + 1) & (tree.length[likely] <= furthest)]
            if not len(likely):
                return
            tree.expand(int(likely[tree.weights[LOOKING, likely].argmax()]))

    def prune(self, text: str) -> None:
        """Keep the tree small, however long the text. No prefix of `text` nearby changes its probability."""
        tree = self.tree
        if len(text) - len(tree.root) > 1.5 * DETAILED_CHARACTERS:
            tree.narrow(text[:-DETAILED_CHARACTERS])
        node = tree.node(text)
        weights = np.maximum(self.given_looking(), self.overall())[: len(tree)]
        is_ancestor = (np.arange(len(tree)) <= node) & (tree.stop > node)
        tree.collapse((tree.totals(weights) < COLLAPSE_BELOW) & ~is_ancestor)

    def offer(self, priors: Mapping[str, float]) -> None:
        """Replace the commands, and all evidence about them."""
        rows = self.row_totals()
        self.commands = list(priors)
        self.command_weights = rows[:, None] * np.array(list(priors.values()), np.float64)
        self.rescale_messages(rows * (1 - sum(priors.values())))

    def row_totals(self) -> Floats:
        return self.tree.weights.sum(axis=1) + self.command_weights.sum(axis=1)

    def rescale_messages(self, row_totals: Floats) -> None:
        self.tree.weights *= (row_totals / (self.tree.weights.sum(axis=1) + NEGLIGIBLE))[:, None]
        self._normalise()

    def scale(self, node: int, factors: Floats | float) -> None:
        """Multiply the prior of a node's entries, looking or not."""
        self.tree.weights[:, node : self.tree.stop[node]] *= factors
        self._normalise()

    def change_prior(self, text: str, change: Callable[[], None]) -> None:
        """Call `change`, which alters what the prior says after `text`, and keep all likelihoods."""
        tree = self.tree
        node = tree.node(text if text.startswith(tree.root) else tree.root)
        old = tree.priors_below(node)
        change()
        self.scale(node, np.divide(tree.priors_below(node), old, out=np.ones(len(old)), where=old > 0))

    def likely_word_ends(self, text: str) -> list[str]:
        """The likely continuations of `text` that end in a space, the likeliest first."""
        tree = self.tree
        node = tree.node(text)
        totals = tree.totals(self.given_looking()[: len(tree)])[node + 1 : tree.stop[node]]
        likely = np.argsort(-totals)[: np.count_nonzero(totals > GROW_ABOVE)]
        return [longer for longer in map(tree.text, node + 1 + likely) if longer.endswith(" ")]

    def _row(self, row: int) -> Floats:
        return np.concatenate([self.tree.weights[row], self.command_weights[row]])

    def _normalise(self) -> None:
        messages, commands = self.tree.weights[:BEFORE_INQUIRY], self.command_weights[:BEFORE_INQUIRY]
        total = messages.sum() + commands.sum()
        messages /= total
        commands /= total
        np.maximum(messages[LOOKING, ROOT + 1 :], NEGLIGIBLE, out=messages[LOOKING, ROOT + 1 :])
