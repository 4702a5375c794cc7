"""The word network in torch, for training. `bcityper.language.network` runs the same sums in numpy."""

import string

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from language_training.corpus import COMMON_WORDS, IGNORED, START, UNKNOWN

WORD_SIZE = 256
STATE_SIZE = 384
LETTER_COUNT = len(string.ascii_lowercase)


def word_vectors(words: list[str], model_name: str) -> torch.Tensor:
    """What a large model knows of each word: the principal components of its token embeddings."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model_name)
    table = AutoModel.from_pretrained(model_name).get_input_embeddings().weight.detach().float()
    spellings = [tokenizer([" " + case(word) for word in words])["input_ids"] for case in (str, str.title)]
    vectors = torch.stack([table[min(tokens, key=len)].mean(0) for tokens in zip(*spellings, strict=True)])
    directions, spreads, _ = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    components = (directions * spreads.sqrt())[:, :WORD_SIZE]
    return components / components.std()


def is_other_word(words: torch.Tensor) -> torch.Tensor:
    return (words >= COMMON_WORDS) & (words < UNKNOWN)


class WordNetwork(nn.Module):
    """An LSTM over words. Its first softmax holds the common words, one class for the other words of each
    initial, and "unknown". A second softmax picks a word within its class."""

    def __init__(self, words: list[str], vectors: torch.Tensor, log_frequencies: torch.Tensor) -> None:
        super().__init__()
        initials = torch.tensor([string.ascii_lowercase.index(word[0]) for word in words[COMMON_WORDS:]])
        self.class_starts = (COMMON_WORDS + torch.searchsorted(initials, torch.arange(27))).tolist()
        last = torch.tensor([LETTER_COUNT, LETTER_COUNT + 1])
        self.classes = torch.cat([torch.arange(COMMON_WORDS), COMMON_WORDS + torch.cat([initials, last])])
        self.vectors = functional.pad(vectors, (0, 0, 0, 2))
        self.log_frequencies = log_frequencies  # a row for each word, a column for each source
        self.input_shift = nn.Parameter(torch.zeros(COMMON_WORDS + LETTER_COUNT + 2, WORD_SIZE))
        self.lstm = nn.LSTM(WORD_SIZE, STATE_SIZE)
        self.project = nn.Linear(STATE_SIZE, WORD_SIZE)
        self.first = nn.Linear(WORD_SIZE, COMMON_WORDS + LETTER_COUNT + 1)
        self.source_weights = nn.Parameter(torch.full((log_frequencies.shape[1],), 0.4))
        self.dropout = nn.Dropout(0.0)
        with torch.no_grad():
            self.first.weight[:COMMON_WORDS] = vectors[:COMMON_WORDS] / np.sqrt(WORD_SIZE)
            self.first.bias[:COMMON_WORDS] = log_frequencies[:COMMON_WORDS].mean(1) + 6

    def second_bias(self) -> torch.Tensor:
        return (self.log_frequencies * self.source_weights).sum(1)

    def states(self, words: torch.Tensor) -> torch.Tensor:
        """The state at the start and after each of `words`, which has a column for each sentence."""
        inputs = functional.pad(words.clamp(min=0), (0, 0, 1, 0), value=START)
        shifts = functional.embedding(self.classes[inputs], self.input_shift)
        return self.lstm(self.dropout(self.vectors[inputs] + shifts))[0]

    def forward(self, batch: np.ndarray) -> torch.Tensor:
        """The summed loss, in nats, of a batch of sentences."""
        targets = torch.from_numpy(batch).T
        with torch.autocast("cpu", torch.bfloat16):
            queries = self.project(self.dropout(self.states(targets[:-1]))).flatten(0, 1)
            logits = self.first(queries)
        targets = targets.flatten()
        classes = self.classes[targets].where(targets != IGNORED, IGNORED)
        first = functional.cross_entropy(logits.float(), classes, reduction="sum")
        return first + self.second_loss(queries, targets, self.second_bias())

    def second_loss(self, queries: torch.Tensor, targets: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        rows = is_other_word(targets).nonzero()[:, 0]
        targets, order = targets[rows].sort()
        counts = torch.searchsorted(targets, torch.tensor(self.class_starts)).diff().tolist()
        groups = zip(queries[rows[order]].float().split(counts), targets.split(counts), strict=True)
        loss = torch.zeros(())
        for initial, (group, wanted) in enumerate(groups):
            words = slice(*self.class_starts[initial : initial + 2])
            logits = functional.linear(group / np.sqrt(WORD_SIZE), self.vectors[words], bias[words])
            loss = loss + functional.cross_entropy(logits, wanted - words.start, reduction="sum")
        return loss


def fit(network: WordNetwork, batches: list[np.ndarray], rate: float, dropout: float) -> None:
    """One pass over `batches`. Muon gets more than Adam from so little computing."""
    names = "lstm.weight_ih_l0", "lstm.weight_hh_l0", "project.weight"
    matrices = [network.get_parameter(name) for name in names]
    others = [tensor for tensor in network.parameters() if all(tensor is not one for one in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, rate, weight_decay=0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    ]
    network.dropout.p = dropout
    network.train()
    recent = []
    for step, batch in enumerate(batches, 1):
        loss = network(batch) / batch.size
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / 10, 1, 1.5 * (1 - step / len(batches)))
            optimiser.step()
            optimiser.zero_grad()
        recent.append(loss.item())
        if step % 100 == 0:
            print(f"step {step} of {len(batches)}: {np.mean(recent[-100:]):.3f} nats a word", flush=True)
    network.eval()
