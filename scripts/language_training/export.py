"""Turns the trained network and the word lists into the arrays of a model file."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from wordfreq import get_frequency_dict

from bcityper.language.model_file import Arrays, pack_lines
from bcityper.language.ngrams import train_ngrams
from bcityper.language.symbols import LETTERS
from language_training.corpus import COMMON_WORDS, KNOWN_WORDS, Sentence
from language_training.network import WordNetwork

RARE_WORDS = 100_000
FAMILIAR_WORDS = 5000
SPELLING_ORDER = 5
SPELLING_CONTEXTS = 40_000
MESSAGE_PAIRS_WEIGHT, GENERAL_PAIRS_WEIGHT = 0.06, 0.06
LEAST_PAIR_SHARE = 0.01


def model_arrays(network: WordNetwork, words: list[str], english: Counter[str]) -> Arrays:
    known = set(words)
    rare = sorted([word for word, _ in english.most_common() if word not in known][:RARE_WORDS])
    familiar = set(words[:COMMON_WORDS]) | {word for word, _ in english.most_common(FAMILIAR_WORDS)}
    contractions = _contractions(familiar, english)
    return {
        "common_words": pack_lines(word + " " for word in words[:COMMON_WORDS]),
        "other_words": pack_lines(word + " " for word in words[COMMON_WORDS:]),
        "rare_words": pack_lines(word + " " for word in rare),
        "rare_log_shares": np.log([english[word] for word in rare]).astype(np.float16),
        "familiar_words": pack_lines(sorted(familiar)),
        "contractions": pack_lines(contractions),
        "contraction_shares": np.array(list(contractions.values()), np.float32),
        **train_ngrams(rare, LETTERS, SPELLING_ORDER, limit=SPELLING_CONTEXTS),
        **_network_arrays(network),
    }


@torch.no_grad()
def _network_arrays(network: WordNetwork) -> Arrays:
    lstm, others = network.lstm, slice(COMMON_WORDS, KNOWN_WORDS)
    shifts = network.input_shift.clone()
    shifts[:COMMON_WORDS] += network.vectors[:COMMON_WORDS]
    tensors = {
        "vectors": network.vectors[others],
        "input_shift": shifts,
        "input": lstm.get_parameter("weight_ih_l0"),
        "input_bias": lstm.get_parameter("bias_ih_l0") + lstm.get_parameter("bias_hh_l0"),
        "recurrent": lstm.get_parameter("weight_hh_l0"),
        "project": network.project.weight,
        "project_bias": network.project.bias,
        "first": network.first.weight,
        "first_bias": network.first.bias,
    }
    return {f"network_{name}": tensor.half().numpy() for name, tensor in tensors.items()}


def pair_arrays(messages: list[Sentence], general: list[Sentence], common: set[str]) -> Arrays:
    """Word pairs that the network learns too weakly: those of messages, and such as "peanut butter"."""
    shares: defaultdict[str, float] = defaultdict(float)
    for (first, second), share in _followers(messages, least=1).items():
        shares[f"{first} {second} "] += MESSAGE_PAIRS_WEIGHT * share
    for (first, second), share in _followers(general, least=2).items():
        if first not in common and share > LEAST_PAIR_SHARE:
            shares[f"{first} {second} "] += GENERAL_PAIRS_WEIGHT * share
    pairs = sorted(shares)
    return {"pairs": pack_lines(pairs), "pair_shares": np.array([shares[pair] for pair in pairs], np.float32)}


def _followers(sentences: list[Sentence], least: int) -> dict[tuple[str, str], float]:
    """The discounted probability of each pair's second word after its first."""
    counts = Counter(pair for sentence in sentences for pair in pairwise(sentence) if "".join(pair).isalpha())
    totals = Counter(word for sentence in sentences for word in sentence[:-1])
    return {pair: (count - 0.5) / (totals[pair[0]] + 1) for pair, count in counts.items() if count >= least}


def _contractions(familiar: set[str], english: Counter[str]) -> dict[str, float]:
    """For "we're", the share of "were" that is written so."""
    shares = {
        word: share / english[word.replace("'", "")]
        for word, share in get_frequency_dict("en").items()
        if re.fullmatch(r"[a-z]+'[a-z]{1,2}", word) and word.replace("'", "") in familiar
    }
    return {word: share for word, share in sorted(shares.items()) if share > 0.05}


def names(paths: list[Path], words: list[str], tokens: dict[str, int]) -> list[str]:
    """The `words` that the corpora nearly always write with a capital, if the large model's `tokens` agree.

    Its tokens are numbered by frequency in a far wider text, which rules out "Wars" and "Giants".
    """
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    careful = "\n".join(line for line in text.splitlines() if line[:1].isupper())
    written = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z][a-z]{2,}\b(?!'t)", careful))

    def rank(word: str) -> float:
        return tokens.get("Ġ" + word, np.inf)  # the tokens' sign for a space

    return sorted(
        word
        for word in words
        if written[word.title()] > 2 * written[word]
        and 3 * rank(word.title()) < min(rank(word), 3 * len(tokens))
        if rank(word) > 20_000
    )
