"""Measure typing speed against BciPy's on recorded EEG, by the method of docs/benchmarks.md.

    python scripts/benchmark_typing.py DATA [speed ablation random latency llm] [--count 60] [--jobs 2]

The folder holds baseline.csv, eeg/, bcipy-scores/ and text/benchmark-phrases.txt. Tables are in Markdown.
`llm` needs that extra, and downloads its model.
"""

import argparse
import csv
import string
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from joblib import parallel_config

from bcityper import Speller, read_recording
from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.decision.stimulus import Selection, Stimulus
from bcityper.evidence.response import Response
from bcityper.evidence.validation import auc
from bcityper.language.advisor import Advisor
from bcityper.language.phrases import read_phrases
from bcityper.recording import TARGET
from bcityper.session.drawn_evidence import ScorePool, target_gaps_s
from bcityper.studies.typing.bench import Adviser, Bench
from bcityper.studies.typing.study import Outcome, run_study
from bcityper.studies.typing.typists import Typist

RANDOM_LETTERS = 8
LONG_TEXT = 10_000


@dataclass
class Data:
    folder: Path
    count: int

    @cached_property
    def baseline(self) -> dict[str, dict[str, str]]:
        with (self.folder / "baseline.csv").open(encoding="utf-8") as file:
            return {row["recording"]: row for row in csv.DictReader(file)}

    @cached_property
    def all_phrases(self) -> list[str]:
        return read_phrases(self.folder / "text" / "benchmark-phrases.txt")

    @cached_property
    def typists(self) -> list[Typist]:
        return [Typist.from_recording(read_recording(self._eeg(name)), name) for name in self.baseline]

    def bcipy_typist(self, name: str) -> Typist:
        """Answers with the second-half scores of BciPy's own classifier."""
        ratios = np.loadtxt(self.folder / "bcipy-scores" / f"{name}.txt")
        half = read_recording(self._eeg(name)).with_flashes(-len(ratios))
        is_target = half.labels() == TARGET
        scores = ScorePool.grouped(ratios, is_target, target_gaps_s(half))
        return Typist(name, Response.from_auc(auc(ratios, is_target)), scores)

    def typed(
        self, protocol: TypingProtocol, typists: Sequence[Typist] = (), adviser: Adviser | None = None
    ) -> list[Outcome]:
        return run_study(
            typists or self.typists, {"": protocol}, self.all_phrases[: self.count], adviser=adviser
        )

    def ratio(self, outcome: Outcome, column: str = "bcipy_cpm") -> float:
        return outcome.total.cpm / float(self.baseline[outcome.typist][column])

    def _eeg(self, name: str) -> Path:
        return self.folder / "eeg" / f"{name}_raw.fif"


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


SUMMARY = ["Median ratio", "Worst ratio", "Median cpm", "Slowest cpm", "Wrong per character, median"]


def summary(data: Data, outcomes: list[Outcome]) -> list[str]:
    ratios, speeds = [data.ratio(each) for each in outcomes], [each.total.cpm for each in outcomes]
    wrong = np.median([each.total.wrong_per_character for each in outcomes])
    return [
        f"{np.median(ratios):.2f}",
        f"{min(ratios):.2f}",
        f"{np.median(speeds):.1f}",
        f"{min(speeds):.1f}",
        f"{wrong:.3f}",
    ]


def speed(data: Data) -> None:
    def row(outcome: Outcome) -> list[object]:
        total, theirs = outcome.total, data.baseline[outcome.typist]["bcipy_cpm"]
        ours, share = f"{total.cpm:.1f} ± {outcome.margin_cpm:.1f}", f"{total.targets / total.flashes:.0%}"
        ratio, wrong = f"{data.ratio(outcome):.2f}", f"{total.wrong_per_character:.3f}"
        return [outcome.typist, theirs, ours, ratio, wrong, share, total.unfinished]

    outcomes = data.typed(load_protocol("copy"))
    table(
        ["Recording", "BciPy cpm", "cpm", "Ratio", "Wrong per character", "Targets", "Given up"],
        map(row, outcomes),
    )
    table(SUMMARY, [summary(data, outcomes)])


def llm(data: Data) -> None:
    with Advisor(download=True) as advisor:
        advised = data.typed(load_protocol("copy").changed(language_model="llm"), adviser=advisor.advice)
    table(SUMMARY, [summary(data, advised)])


def ablation(data: Data) -> None:
    theirs = [data.bcipy_typist(name) for name in data.baseline]
    bcipy, copy = load_protocol("bcipy"), load_protocol("copy")
    with_language = bcipy.changed(language_model="default")
    letters = copy.changed(longest_stimulus=1)
    steps = {
        "`bcipy` protocol, BciPy's classifier, no language model": (bcipy, theirs),
        "+ our language model": (with_language, theirs),
        "+ our classifier": (with_language, data.typists),
        "+ memory": (letters.changed(query="top-n", inquiry_length=10), data.typists),
        "+ flash choice": (letters, data.typists),
        "+ words and phrases: `copy`": (copy, data.typists),
        "`copy` with `longest_stimulus: 5`": (copy.changed(longest_stimulus=5), data.typists),
    }
    outcomes = {step: data.typed(*setting) for step, setting in steps.items()}
    table(["Step", *SUMMARY], ([step, *summary(data, each)] for step, each in outcomes.items()))
    agreement = np.median([data.ratio(each, "bcipy_uniform_cpm") for each in next(iter(outcomes.values()))])
    print(f"\nThe first row over the baseline's own figure for it, median: {agreement:.2f}")


def random(data: Data) -> None:
    rng = np.random.default_rng(0)
    strings = [
        "".join(rng.choice(list(string.ascii_lowercase), RANDOM_LETTERS)) for _ in range(data.count // 4)
    ]
    outcomes = run_study(data.typists, {name: load_protocol(name) for name in ("copy", "bcipy")}, strings)
    ours, theirs = np.array([each.total.cpm for each in outcomes]).reshape(-1, 2).T
    figures = [np.median(ours), np.median(theirs), np.median(ours / theirs), min(ours / theirs)]
    table(
        ["`copy` cpm, median", "`bcipy` cpm, median", "Median ratio", "Worst ratio"],
        [[f"{x:.2f}" for x in figures]],
    )


class TimedSpeller(Speller):
    """Notes the time from each flash to the next, and that of each decision."""

    def __init__(self, typist: Typist) -> None:
        super().__init__("talk", typist)
        self.flashes_s: list[float] = []
        self.decisions_s: list[float] = []
        self._observing_s = 0.0

    def observe(self, stimulus: Stimulus, log_likelihood_ratio: float) -> None:
        start = time.perf_counter()
        super().observe(stimulus, log_likelihood_ratio)
        self._observing_s = time.perf_counter() - start

    def next_flash(self) -> Stimulus | None:
        start = time.perf_counter()
        stimulus = super().next_flash()
        self.flashes_s.append(time.perf_counter() - start + self._observing_s)
        return stimulus

    def end_inquiry(self) -> Selection | None:
        start = time.perf_counter()
        selection = super().end_inquiry()
        self.decisions_s.append(time.perf_counter() - start)
        return selection


def latency(data: Data) -> None:
    typist = Typist.from_auc(0.95)
    speller, text, rows = TimedSpeller(typist), " ".join(data.all_phrases), []
    bench = Bench(speller, typist, np.random.default_rng(0))
    for end in (LONG_TEXT // 10, LONG_TEXT * 9 // 10, LONG_TEXT):
        start, speller.flashes_s, speller.decisions_s = len(speller.text), [], []
        bench.type(text[: text.rindex(" ", 0, end)])
        times_ms = 1000 * np.array([*np.percentile(speller.flashes_s, [50, 99]), max(speller.decisions_s)])
        rows.append([f"{start:,} to {len(speller.text):,}", *(f"{each:.1f}" for each in times_ms)])
    table(["Characters", "Flash, median ms", "Flash, p99 ms", "`end_inquiry`, most ms"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (speed, ablation, random, latency, llm)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all but llm")
    parser.add_argument("--count", type=int, default=60, help="phrases")
    parser.add_argument("--jobs", type=int, default=-1, help="processes")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    data = Data(arguments.data, arguments.count)
    with parallel_config(n_jobs=arguments.jobs):
        for name in arguments.parts or list(parts)[:-1]:
            parts[name](data)


if __name__ == "__main__":
    main()
