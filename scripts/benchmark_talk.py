"""Measure free typing on recorded EEG: looking away, waking, speed against `copy`, and learning a name.

    python scripts/benchmark_talk.py DATA [--count 60] [--jobs 2]

The folder is that of benchmark_typing.py. Recordings with a second-half AUC above 0.8 take part.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from benchmark_typing import Data, table
from joblib import Parallel, delayed, parallel_config

from bcityper import Speller, load_language_model
from bcityper.decision.protocol import load_protocol
from bcityper.decision.stimulus import REST, WAKE
from bcityper.language.personal import PersonalModel
from bcityper.studies.typing.bench import Bench
from bcityper.studies.typing.typists import Typist

LEAST_AUC = 0.8
ABSENCES = 6  # of ten minutes each; the first starts with a new speller, the others in mid-phrase
REST_HOURS = 2
WAKINGS = 21
NAMES = ["zofia", "oluwaseun", "siobhan", "kwabena"]
NAME_CONTEXTS = ["please call ", "where is ", "i want to see "]
MESSAGES_BETWEEN_NAMES = 10


def new_bench(typist: Typist, seed: int, **options: Any) -> Bench:
    return Bench(Speller("talk", typist, seed=seed, **options), typist, np.random.default_rng(seed))


def put_to_rest(bench: Bench) -> None:
    """As the typist would, with the command."""
    bench.typist.looking, bench.typist.command = True, REST
    bench.typist.message = bench.speller.text
    while not bench.speller.resting:
        bench.inquire()
    bench.typist.looking, bench.typist.command = False, None


def unwanted_in_ten_minutes(typist: Typist, phrases: list[str]) -> float:
    unwanted = 0
    for seed, phrase in enumerate(phrases[:ABSENCES]):
        bench = new_bench(typist, seed)
        if seed:
            bench.type(phrase, most_s=1.0 * len(phrase))
        bench.typist.looking, end_s = False, bench.seconds + 600
        while bench.seconds < end_s:
            selection = bench.inquire()
            unwanted += bool(selection and selection.command != WAKE)
    return unwanted / ABSENCES


def false_wakes_an_hour(typist: Typist) -> float:
    bench, rested_s, wakes = new_bench(typist, 0), 0.0, 0
    while rested_s < REST_HOURS * 3600:
        put_to_rest(bench)
        start_s = bench.seconds
        wakes += bool(bench.inquire())
        rested_s += bench.seconds - start_s
    return wakes / REST_HOURS


def seconds_to_wake(typist: Typist, phrases: list[str]) -> float:
    times_s = []
    for seed, phrase in enumerate(phrases[:WAKINGS]):
        bench = new_bench(typist, seed)
        put_to_rest(bench)
        for _ in range(3):
            bench.inquire()
        bench.typist.looking, bench.typist.message, start_s = True, phrase, bench.seconds
        while bench.speller.resting:
            bench.inquire()
        times_s.append(bench.seconds - start_s)
    return float(np.median(times_s))


def third_use_over_first(typist: Typist, phrases: list[str]) -> float:
    """In flashes. Each use is in another context, and other messages come between them."""
    flashes = np.zeros(len(NAME_CONTEXTS))
    for seed, name in enumerate(NAMES):
        language_model = PersonalModel(load_language_model("default", load_protocol("talk").symbols))
        others = iter(phrases)
        for use, context in enumerate(NAME_CONTEXTS):
            bench = new_bench(typist, seed, text=context, language_model=language_model)
            flashes[use] += bench.type(context + name).flashes
            language_model.learn(context + name)
            for _ in range(MESSAGES_BETWEEN_NAMES):
                language_model.learn(next(others))
    return flashes[-1] / flashes[0]


def attention_and_learning(typist: Typist, phrases: list[str]) -> list[float]:
    away = [unwanted_in_ten_minutes(typist, phrases), false_wakes_an_hour(typist)]
    return [*away, seconds_to_wake(typist, phrases), third_use_over_first(typist, phrases)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=60, help="phrases for the speed")
    parser.add_argument("--jobs", type=int, default=-1, help="processes")
    arguments = parser.parse_args()
    data = Data(arguments.data, arguments.count)
    typists = [typist for typist in data.typists if typist.scores.auc > LEAST_AUC]
    with parallel_config(n_jobs=arguments.jobs):
        figures = Parallel()(delayed(attention_and_learning)(typist, data.all_phrases) for typist in typists)
        talk, copy = (data.typed(load_protocol(name), typists) for name in ("talk", "copy"))
    figures = np.column_stack([figures, [a.total.cpm / b.total.cpm for a, b in zip(talk, copy, strict=True)]])
    names = [f"{typist.name} ({typist.scores.auc:.2f})" for typist in typists] + ["Median"]
    rows = zip(names, [*figures, np.median(figures, axis=0)], strict=True)
    table(
        [
            "Recording (AUC)",
            "Unwanted in 10 min",
            "False wakes an hour",
            "Waking, s",
            "Third use of a name",
            "`talk` over `copy`",
        ],
        ([name, *map(format, row, [".2f", ".1f", ".0f", ".2f", ".0%"], strict=True)] for name, row in rows),
    )


if __name__ == "__main__":
    main()
