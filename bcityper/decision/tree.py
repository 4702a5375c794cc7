"""Weights over all possible messages, as a prefix tree that is grown only where it is needed."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.prior import Floats, LanguagePrior

EARLIER = 0  # the entry for every message that does not start with the root
ROOT = 1
STAYS_EARLIER = 0.7  # if the root is wrong, the chance that more than its last symbol is


class PrefixTree:
    """The nodes lie in alphabetical order, so a node and all below it are the entries `node:stop[node]`.

    A leaf weighs all the messages that start with it. An inner node weighs only the message that ends there.
    `weights` has the shape (rows, entries); what the rows mean is the caller's business.
    """

    def __init__(self, prior: LanguagePrior, root: str, weights: Floats) -> None:
        """`weights` has two columns: for EARLIER, and for all that starts with `root`."""
        self.root = root
        self.weights = weights
        self.stop = np.array([1, 2])
        self.length = np.array([0, len(root)])  # of each node's text
        self._prior = prior
        self._keys = ["", ""]  # the texts without the root, so that a long text costs no more than a short

    def __len__(self) -> int:
        return len(self._keys)

    def text(self, node: int) -> str:
        return self.root + self._keys[node]

    def is_leaf(self, node: int) -> bool:
        return bool(self.stop[node] == node + 1)

    def leaves(self) -> NDArray[np.bool_]:
        return self.stop == np.arange(1, len(self) + 1)

    def totals(self, weights: Floats) -> Floats:
        """The sum of `weights` over each node and all below it."""
        running = np.concatenate([[0.0], weights.cumsum()])
        return running[self.stop] - running[:-1]

    def node(self, text: str) -> int:
        """The entry of `text`. Making it, if need be, moves other entries."""
        while not text.startswith(self.root):
            self._widen()
        key = text[len(self.root) :]
        # A missing node would come straight after the leaf that stands for it.
        while (at := bisect_left(self._keys, key, ROOT)) == len(self) or self._keys[at] != key:
            self.expand(at - 1)
        return at

    def children(self, node: int) -> list[int]:
        """One entry for each symbol, in sorted order."""
        if self.is_leaf(node):
            self.expand(node)
        children = [node + 1]
        for _ in self._prior.symbols[1:]:
            children.append(int(self.stop[children[-1]]))
        return children

    def expand(self, leaf: int) -> None:
        """Share a leaf's weight among its children, as the prior does: no evidence has told them apart."""
        key, symbols, after = self._keys[leaf], self._prior.symbols, leaf + 1
        shared = self.weights[:, leaf:after] * self._prior.after(self.root + key)
        self.weights = np.concatenate([self.weights[:, :leaf], shared, self.weights[:, after:]], axis=1)
        self._keys[after:after] = [key + symbol for symbol in symbols]
        lengths = np.full(len(symbols), self.length[leaf] + 1)
        self.length = np.concatenate([self.length[:after], lengths, self.length[after:]])
        self.stop[self.stop > leaf] += len(symbols)
        own_stops = np.arange(after + 1, after + 1 + len(symbols))
        self.stop = np.concatenate([self.stop[:after], own_stops, self.stop[after:]])

    def priors_below(self, node: int) -> Floats:
        """The prior of each entry in `node:stop[node]`, given the node, as the language model now has it."""
        priors = np.ones(self.stop[node] - node)
        for inner in (node + np.flatnonzero(~self.leaves()[node : self.stop[node]])).tolist():
            entries = [inner, *self.children(inner)]
            priors[np.array(entries) - node] = priors[inner - node] * self._prior.after(self.text(inner))
        return priors

    def collapse(self, chosen: NDArray[np.bool_]) -> None:
        """Make the `chosen` nodes leaves again. Each keeps the weight of all that was below it."""
        hidden_until = np.maximum.accumulate(np.where(chosen, self.stop, 0))
        kept = np.flatnonzero(np.arange(len(self)) >= np.append(0, hidden_until[:-1]))
        self.weights = np.add.reduceat(self.weights, kept, axis=1)
        self._keep(kept)

    def narrow(self, root: str) -> None:
        """Move the root down to `root`. All that does not start with it joins EARLIER."""
        start = self.node(root)
        inside = np.arange(start, self.stop[start])
        earlier = np.delete(self.weights, inside, axis=1).sum(axis=1, keepdims=True)
        self.weights = np.hstack([earlier, self.weights[:, inside]])
        self._keep(np.append(EARLIER, inside))
        self._keys = [key[len(root) - len(self.root) :] for key in self._keys]
        self.root = root

    def _keep(self, kept: NDArray[np.intp]) -> None:
        self.stop = np.searchsorted(kept, self.stop[kept])
        self.length = self.length[kept]
        self._keys = [self._keys[entry] for entry in kept.tolist()]

    def _widen(self) -> None:
        """Move the root back by one symbol. The new alternatives take their weight from EARLIER."""
        parent = PrefixTree(self._prior, self.root[:-1], np.array([[0.0, 1.0]]))
        at = parent.node(self.root)
        shares = parent.weights[0]
        shares[at] = 0
        stays = STAYS_EARLIER if parent.root else 0.0
        shares *= (1 - stays) / shares.sum()
        shares[EARLIER] = stays
        others = self.weights[:, [EARLIER]] * shares
        parent.stop[parent.stop > at] += len(self) - 2

        def grafted(outer: NDArray, inner: NDArray) -> NDArray:
            return np.concatenate([outer[..., :at], inner[..., ROOT:], outer[..., at + 1 :]], axis=-1)

        self.weights = grafted(others, self.weights)
        self.stop = grafted(parent.stop, self.stop + at - ROOT)
        self.length = grafted(parent.length, self.length)
        parent._keys[at : at + 1] = [self.root[-1] + key for key in self._keys[ROOT:]]
        self._keys, self.root = parent._keys, parent.root
