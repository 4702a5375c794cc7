"""What may happen in the typist's mind between two inquiries. Without this, old evidence would bind them."""

from collections.abc import Mapping

import numpy as np

from bcityper.decision.posterior import AWAY, BEFORE_INQUIRY, LOOKING, NEGLIGIBLE, Posterior

# Chances for each pause.
LOOKS_AWAY = 0.05
LOOKS_BACK = 0.003  # it bounds the rate of selections that nobody wanted
WANTS_ANY_STEP = 0.01  # of one who seems to be away
WANTS_TO_DELETE = 0.002
COMMAND_FLOOR = 0.1  # of its prior


def move_attention(posterior: Posterior, leaves: float = LOOKS_AWAY, returns: float = LOOKS_BACK) -> None:
    """One step of a Markov chain. It also notes the belief before the coming inquiry."""
    step = np.array([[1 - leaves, returns, 0], [leaves, 1 - returns, 0], [1, 1, 0]])
    posterior.tree.weights = step @ posterior.tree.weights
    posterior.command_weights = step @ posterior.command_weights


def allow_going_on(posterior: Posterior, text: str) -> None:
    """Whoever wants nothing after `text` responds to no flash, like someone away, and may go on later."""
    node = posterior.tree.node(text)
    weights, below = posterior.tree.weights[:BEFORE_INQUIRY], slice(node + 1, posterior.tree.stop[node])
    later = weights[:, below].sum(axis=0)
    weights[AWAY, below] += weights[:, node].sum() * later / later.sum()
    weights[:, node] = 0


def allow_any_step(posterior: Posterior, text: str) -> None:
    """Whoever wants a step too unlikely to be flashed seems to be away. So silence gives each step a turn."""
    tree = posterior.tree
    node = tree.node(text)
    children = tree.children(node)
    steps = [np.r_[child : tree.stop[child]] for child in children]
    if text:
        steps.append(np.r_[:node, tree.stop[node] : len(tree)])
    share = WANTS_ANY_STEP * posterior.row_totals()[AWAY] / (len(steps) + len(posterior.commands))
    looking = tree.weights[LOOKING]
    for step in steps:
        looking[step] *= 1 + share / (looking[step].sum() + NEGLIGIBLE)
    posterior.command_weights[LOOKING] += share


def allow_change_of_mind(posterior: Posterior, text: str, command_priors: Mapping[str, float]) -> None:
    """Keep deleting and every command within reach, however sure it was that they were not wanted."""
    tree, rows = posterior.tree, posterior.row_totals()
    floors = np.outer(rows, [COMMAND_FLOOR * command_priors[command] for command in posterior.commands])
    posterior.command_weights = np.maximum(posterior.command_weights, floors)
    if text:
        node = tree.node(text)
        outside = np.r_[:node, tree.stop[node] : len(tree)]
        wrong = tree.weights[:, outside].sum(axis=1) + NEGLIGIBLE
        tree.weights[:, outside] *= np.maximum(1, WANTS_TO_DELETE * rows / wrong)[:, None]
    posterior.rescale_messages(
        np.maximum(rows - posterior.command_weights.sum(axis=1), WANTS_TO_DELETE * rows)
    )
