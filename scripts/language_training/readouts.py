"""Two small models that are fitted to the states of the finished network."""

import copy

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from bcityper.language.model_file import Arrays
from language_training.corpus import COMMON_WORDS, IGNORED, padded_batches
from language_training.network import WordNetwork, is_other_word

STEPS = 800
RATE = 0.01
MESSAGE_WORDS, GENERAL_WORDS = 50, 1000  # in each step


@torch.no_grad()
def ending_arrays(network: WordNetwork, messages: list[list[int]]) -> Arrays:
    """A logistic regression from the state after a word to whether the message ends there."""
    states, ends = [], []
    for batch in padded_batches(messages, 4096):
        is_word = batch.T != IGNORED
        states.append(network.states(torch.from_numpy(batch).T)[1:].numpy()[is_word])
        ends.append((is_word.cumsum(0) == is_word.sum(0))[is_word])
    fitted = LogisticRegression(C=0.05, max_iter=500).fit(np.concatenate(states), np.concatenate(ends))
    return {"network_end": fitted.coef_, "network_end_bias": fitted.intercept_}


def second_softmax_arrays(
    network: WordNetwork, messages: list[list[int]], general: list[list[int]]
) -> Arrays:
    """A query and biases of its own for the second softmax. In training it shares the first one's query."""
    torch.manual_seed(0)
    sources = [
        (_before_other_words(network, messages), MESSAGE_WORDS),
        (_before_other_words(network, general), GENERAL_WORDS),
    ]
    project = copy.deepcopy(network.project)
    bias = network.second_bias().detach().requires_grad_()
    optimiser = torch.optim.Adam([*project.parameters(), bias])
    for step in range(STEPS):
        loss = torch.zeros(())
        for (states, targets), count in sources:
            rows = torch.randint(len(targets), (count,))
            loss = loss + network.second_loss(project(states[rows]), targets[rows], bias)
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    scale = network.vectors.shape[1] ** -0.5
    return {
        "network_second": (project.weight * scale).detach().numpy(),
        "network_second_bias": (project.bias * scale).detach().numpy(),
        "network_vectors_bias": bias[COMMON_WORDS:].detach().numpy(),
    }


@torch.no_grad()
def _before_other_words(
    network: WordNetwork, sentences: list[list[int]]
) -> tuple[torch.Tensor, torch.Tensor]:
    states, targets = [], []
    for batch in padded_batches(sentences, 4096):
        words = torch.from_numpy(batch).T
        with torch.autocast("cpu", torch.bfloat16):
            states.append(network.states(words[:-1])[is_other_word(words)].float())
        targets.append(words[is_other_word(words)])
    return torch.cat(states), torch.cat(targets)
