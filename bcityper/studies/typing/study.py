"""Has every typist type the same phrases under every protocol, and compares the outcomes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from math import isnan, nan
from typing import TYPE_CHECKING, Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray
from scipy.special import stdtrit

from bcityper.decision.protocol import TypingProtocol
from bcityper.decision.speller import Speller
from bcityper.progress import Progress, no_progress
from bcityper.studies.typing.bench import Adviser, Bench, Tally
from bcityper.studies.typing.phrases import EVERYDAY_PHRASES
from bcityper.studies.typing.typists import Typist

if TYPE_CHECKING:
    from bcityper.evidence.model import Model

MOST_WRONG_PER_CHARACTER = 0.05
PHRASES_PER_JOB = 16  # between two reports of progress
QUICK_LOOK_S = 600.0


@dataclass(frozen=True)
class Outcome:
    typist: str
    condition: str
    tallies: tuple[Tally, ...]  # one for each phrase

    @property
    def total(self) -> Tally:
        return sum(self.tallies, Tally())

    @property
    def margin_cpm(self) -> float:
        """Half the 95% interval of the speed, over phrases and draws. One phrase gives NaN."""
        return _margin(self.influence())

    def summary(self) -> dict[str, Any]:
        total = self.total
        return {
            "typist": self.typist,
            "condition": self.condition,
            "cpm": total.cpm,
            "margin_cpm": None if isnan(self.margin_cpm) else self.margin_cpm,
            "wrong_per_character": total.wrong_per_character,
            "target_share": total.targets / total.flashes,
            **asdict(total),
        }

    def influence(self) -> NDArray[np.float64]:
        """What each phrase adds to the error of the speed, which is a ratio of two sums: the delta method."""
        total = self.total
        excess = [60 * tally.characters - total.cpm * tally.seconds for tally in self.tallies]
        return np.array(excess) * len(self.tallies) / total.seconds

    def clearly_beats(self, other: Outcome) -> bool:
        """On the same phrases, by more than the 95% interval of the difference."""
        return self.total.cpm - other.total.cpm > _margin(self.influence() - other.influence())


def run_study(
    typists: Sequence[Typist],
    conditions: Mapping[str, TypingProtocol],
    phrases: Sequence[str],
    *,
    seed: int = 0,
    adviser: Adviser | None = None,
    progress: Progress = no_progress,
) -> list[Outcome]:
    """It runs on the joblib back end in force, and gives the same on any. An `adviser` needs this process."""
    pairs = list(product(typists, conditions))
    trials = [
        delayed(type_phrase)(typist, conditions[condition], phrase, (seed, number), adviser)
        for typist, condition in pairs
        for number, phrase in enumerate(phrases)
    ]
    tallies: list[Tally] = []
    with Parallel(n_jobs=1 if adviser else None) as parallel:
        step = PHRASES_PER_JOB * effective_n_jobs(parallel.n_jobs)
        for start in range(0, len(trials), step):
            progress(start, len(trials))
            tallies += parallel(trials[start : start + step])
    return [
        Outcome(typist.name, condition, tuple(tallies[at * len(phrases) : (at + 1) * len(phrases)]))
        for at, (typist, condition) in enumerate(pairs)
    ]


def type_phrase(
    typist: Typist, protocol: TypingProtocol, phrase: str, seed: tuple[int, int], adviser: Adviser | None
) -> Tally:
    """From an empty text, with a fresh speller."""
    rng = np.random.default_rng(seed)
    speller = Speller(protocol, typist, seed=int(rng.integers(2**32)))
    return Bench(speller, typist, rng, adviser if takes_advice(protocol) else None).type(phrase)


def takes_advice(protocol: TypingProtocol) -> bool:
    return protocol.language_model.lower() == "llm"


def recommend(outcomes: Sequence[Outcome]) -> Outcome:
    """Of one typist's outcomes, the fastest with few mistakes. The first stands unless clearly beaten."""
    careful = [each for each in outcomes if each.total.wrong_per_character <= MOST_WRONG_PER_CHARACTER]
    if not careful:
        return min(outcomes, key=lambda each: each.total.wrong_per_character)
    fastest = max(careful, key=lambda each: each.total.cpm)
    return fastest if fastest.clearly_beats(careful[0]) else careful[0]


def expected_cpm(model: Model, protocol: str | TypingProtocol = "copy") -> float:
    """The speed of ten simulated minutes on the model's cross-validated scores; good to about 15%."""
    typist, rng, total = Typist.from_model(model), np.random.default_rng(0), Tally()
    for phrase in EVERYDAY_PHRASES:
        if total.seconds < QUICK_LOOK_S:
            total += Bench(Speller(protocol, typist), typist, rng).type(phrase, QUICK_LOOK_S)
    return total.cpm


def _margin(values: NDArray[np.float64]) -> float:
    if len(values) < 2:
        return nan
    return float(stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values)))
