"""Measure the language models: bits per character, speed, and how quickly a name is learnt.

    python scripts/benchmark_language.py DATA/text [--llm] [--eeg DATA/eeg]

The folder holds benchmark-phrases.txt and aac-train.txt. Times are processor time.
"""

import argparse
import random
import string
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from bcityper import Speller, read_recording
from bcityper.language.advisor import DEFAULT_LARGE_MODEL, Advisor
from bcityper.language.loading import DEFAULT_MODEL, load_language_model
from bcityper.language.model import LanguageModel, bits_per_character
from bcityper.language.personal import PersonalModel
from bcityper.language.phrases import read_phrases, read_text
from bcityper.language.symbols import LETTERS, TALK_SYMBOLS, typable
from bcityper.studies.typing.bench import Bench
from bcityper.studies.typing.typists import Typist

NAMES = ["zofia", "oluwaseun", "siobhan", "xiuying", "thandiwe", "radoslav", "niamh", "kwabena"]
NAME_CONTEXTS = ["please call ", "where is ", "i want to see "]
HISTORY = 1000
MESSAGES_BETWEEN_NAMES = 10
REPEATS = 2

Figures = Iterator[tuple[str, str]]


def timed(work: Callable[[], float]) -> tuple[float, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def cost_and_speed(phrases: list[str]) -> Figures:
    _, load_s = timed(lambda: load_language_model().bits("a"))
    yield "File, and time to load", f"{DEFAULT_MODEL.stat().st_size / 1e6:.1f} MB, {load_s:.2f} s"
    characters = sum(len(phrase) + 1 for phrase in phrases)
    for label, symbols, joint in [("27 symbols", LETTERS, " "), ("42 symbols", TALK_SYMBOLS, ". ")]:
        model = load_language_model("default", symbols)
        bits, seconds = timed(partial(bits_per_character, model, phrases))
        yield f"{label}, phrases", f"{bits:.3f} bits, {seconds / characters * 1e6:.0f} µs a character"
        text = joint.join(phrases)[:10_000]
        bits, seconds = timed(partial(model.bits, text))
        bits /= len(text)
        yield f"{label}, one long text", f"{bits:.3f} bits, {seconds / len(text) * 1e6:.0f} µs a character"


def random_strings() -> Figures:
    draw = random.Random(0)
    for length in (5, 10, 30):
        strings = ["".join(draw.choices(string.ascii_lowercase, k=length)) for _ in range(200)]
        yield f"{length} random letters", f"{bits_per_character(load_language_model(), strings):.2f} bits"


def name_costs(history: list[str], cost: Callable[[LanguageModel, str, str], float]) -> np.ndarray:
    """The mean `cost(model, name, context)` of a name's three uses, with other messages in between."""
    costs = np.zeros(len(NAME_CONTEXTS))
    for name in NAMES:
        model = PersonalModel(load_language_model("default", TALK_SYMBOLS), history)
        for use, context in enumerate(NAME_CONTEXTS):
            costs[use] += cost(model, name, context) / len(NAMES)
            model.learn("\n".join([context + name, *history[use :: len(history) // MESSAGES_BETWEEN_NAMES]]))
    return costs


def name_flashes(history: list[str], eeg: Path) -> Figures:
    rng = np.random.default_rng(0)

    def flashes(typist: Typist, model: LanguageModel, name: str, context: str) -> float:
        speller = Speller("talk", typist, text=context, language_model=model, seed=int(rng.integers(2**32)))
        return Bench(speller, typist, rng).type(context + name).flashes

    for path in sorted(eeg.glob("*.fif")):
        typist = Typist.from_recording(read_recording(path), path.stem)
        costs = np.mean([name_costs(history, partial(flashes, typist)) for _ in range(REPEATS)], axis=0)
        uses = ", ".join(f"{cost:.0f}" for cost in costs)
        yield f"Flashes for a name, {typist.name}", f"{uses}; third over first {costs[2] / costs[0]:.2f}"


def learning(phrases: list[str], messages: list[str]) -> Figures:
    base, history = load_language_model("default", TALK_SYMBOLS), messages[:HISTORY]
    costs = name_costs(history, lambda model, name, context: model.bits(name + " ", after=context))
    yield "A name's first, second and third use", ", ".join(f"{cost:.1f}" for cost in costs) + " bits"
    bits = bits_per_character(PersonalModel(base, history), phrases)
    yield "42 symbols, after 1,000 messages by others", f"{bits:.3f} bits"
    _, seconds = timed(lambda: PersonalModel(base, messages).bits("a"))
    yield f"Learning {len(messages):,} messages", f"{seconds:.2f} s"


def recital(messages: list[str]) -> Figures:
    """Whether the model can finish the sentences that it was trained on."""
    model = load_language_model()
    long = [words for message in messages if len(words := typable(message, LETTERS).split()) >= 8]
    recited = 0
    for words in long:
        text = " ".join(words) + " "
        rest = range(len(" ".join(words[:3])) + 1, len(text))
        recited += all(LETTERS[model.probabilities(text[:at]).argmax()] == text[at] for at in rest)
    yield "Training messages of 8 words or more, finished from 3", f"{recited} of {len(long)}"


def with_advice(phrases: list[str], large_model: str) -> Figures:
    model, bits = load_language_model("llm"), 0.0
    with Advisor(large_model, download=True) as advisor:
        for text in (phrase + " " for phrase in phrases):
            for start in [0, *(at + 1 for at, symbol in enumerate(text[:-1]) if symbol == " ")]:
                model.advise(advisor.advice(text[:start]))
            bits += model.bits(text)
    yield "27 symbols, phrases, with advice", f"{bits / sum(len(phrase) + 1 for phrase in phrases):.3f} bits"


def main(folder: Path, large_model: str | None, eeg: Path | None) -> None:
    phrases = read_phrases(folder / "benchmark-phrases.txt")
    messages = read_text(folder / "aac-train.txt").splitlines()
    parts = [cost_and_speed(phrases), random_strings(), learning(phrases, messages), recital(messages)]
    if eeg:
        parts.append(name_flashes(messages[:HISTORY], eeg))
    if large_model:
        parts.append(with_advice(phrases, large_model))
    for part in parts:
        for label, figure in part:
            print(f"{label:56}{figure}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llm", nargs="?", const=DEFAULT_LARGE_MODEL, help="downloads the model if need be")
    parser.add_argument("--eeg", type=Path, help="a folder of FIF recordings, to count flashes with")
    arguments = parser.parse_args()
    main(arguments.folder, arguments.llm, arguments.eeg)
