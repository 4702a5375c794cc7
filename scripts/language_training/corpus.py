"""The training text: sentences, a vocabulary, and batches that lean towards everyday messages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from wordfreq import get_frequency_dict

from bcityper.language.symbols import TALK_SYMBOLS, typable

COMMON_WORDS = 1500
KNOWN_WORDS = 20_000
LONGEST_SENTENCE = 30
RUN_ON_SHARE = 0.15  # typists may leave out full stops, so some sentences run on into the next
IGNORED = -100  # torch's mark for a target that has no loss

Sentence = tuple[str, ...]


def read_sentences(path: Path) -> list[Sentence]:
    """The different sentences of a file, in order, as words in LETTERS and digits."""
    pieces = re.split(r"[.?!]+\s|\n", path.read_text(encoding="utf-8"))
    symbols = TALK_SYMBOLS.rstrip("'.,?!")
    sentences = dict.fromkeys(tuple(typable(piece, symbols).split()) for piece in pieces)
    return [sentence for sentence in sentences if 0 < len(sentence) <= LONGEST_SENTENCE]


def english_frequencies() -> Counter[str]:
    """wordfreq's share of each word, with "don't" counted as "dont"."""
    shares: Counter[str] = Counter()
    for word, share in get_frequency_dict("en").items():
        if re.fullmatch(r"[a-z]{1,20}('[a-z]{1,2})?", word):
            shares[word.replace("'", "")] += share  # type: ignore[assignment]  # Counter is typed for ints
    return shares


def frequencies(sentences: list[Sentence]) -> Counter[str]:
    counts = Counter(word for sentence in sentences for word in sentence if word.isalpha())
    total = counts.total()
    return Counter({word: count / total for word, count in counts.items()})


@dataclass(frozen=True)
class Vocabulary:
    """The common words, then the others; each part is sorted. Two more numbers follow the words."""

    words: list[str]

    @classmethod
    def choose(cls, messages: Counter[str], general: Counter[str], english: Counter[str]) -> Vocabulary:
        # Only words that wordfreq knows too, which leaves out most of the corpora's slips of the finger.
        ranked = sorted(english, key=lambda word: -(messages[word] + general[word] + english[word]))
        return cls(sorted(ranked[:COMMON_WORDS]) + sorted(ranked[COMMON_WORDS:KNOWN_WORDS]))

    def encode(self, sentences: list[Sentence]) -> list[list[int]]:
        numbers = {word: number for number, word in enumerate(self.words)}
        return [[numbers.get(word, UNKNOWN) for word in sentence] for sentence in sentences]


UNKNOWN, START = KNOWN_WORDS, KNOWN_WORDS + 1


def message_likeness(sentences: list[Sentence], messages: Counter[str], general: Counter[str]) -> np.ndarray:
    """From 0 to 1, each sentence's rank by how much more typical of messages its words are (Moore-Lewis)."""
    gain = {word: np.log(0.3 + 0.7 * messages[word] / share) for word, share in general.items()}
    scores = [sum(gain.get(word, -2.0) for word in sentence) / (len(sentence) + 1) for sentence in sentences]
    return np.argsort(np.argsort(scores)) / len(scores)


def batches(
    sentences: list[list[int]], chosen: np.ndarray, words_per_batch: int, random: np.random.Generator
) -> list[np.ndarray]:
    """The `chosen` sentences in shuffled batches of like length, padded with IGNORED."""
    lengths = random.geometric(1 - RUN_ON_SHARE, len(chosen))
    texts = [
        [word for sentence in sentences[first : first + length] for word in sentence][:LONGEST_SENTENCE]
        for first, length in zip(chosen, lengths, strict=True)
    ]
    made = list(padded_batches(texts, words_per_batch))
    return [made[at] for at in random.permutation(len(made))]


def padded_batches(texts: list[list[int]], words_per_batch: int) -> Iterator[np.ndarray]:
    texts = sorted(texts, key=len, reverse=True)
    at = 0
    while at < len(texts):
        width = len(texts[at])
        rows = texts[at : at + words_per_batch // width]
        yield np.array([row + [IGNORED] * (width - len(row)) for row in rows])
        at += len(rows)
