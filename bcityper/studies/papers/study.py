"""What every study is given and gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bcityper.progress import Progress, no_progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from bcityper.evidence.model import Model


@dataclass(frozen=True)
class Options:
    runs: int  # Monte Carlo runs behind each value
    seed: int = 0
    progress: Progress = no_progress
    calibrations: Mapping[str, Model] = field(default_factory=dict)  # in place of simulated typists

    def rng(self, *part: int) -> np.random.Generator:
        """A stream for one part of a study, so that its result does not depend on which others are run."""
        return np.random.default_rng([self.seed, *part])

    def each[T](self, parts: Sequence[T]) -> Iterator[T]:
        """The parts of a study, with progress reported after each."""
        for done, part in enumerate(parts):
            self.progress(done, len(parts))
            yield part
        self.progress(len(parts), len(parts))


@dataclass(frozen=True)
class Reproduction:
    table: pd.DataFrame  # every value, one observation a row: the CSV
    summary: pd.DataFrame  # what fits a terminal
    draw: Callable[[Figure], None]
    notes: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)  # further keys for the JSON


@dataclass(frozen=True)
class Study:
    title: str
    compute: Callable[[Options], Reproduction]
    runs: int = 5000  # as in the paper
    takes_calibrations: bool = False
    needs_gpt2: bool = False
