"""The copy-letter task: flash the likeliest symbols until a rule stops, and count what 100 letters cost."""

from dataclasses import dataclass
from math import ceil, inf
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.policies import top_n
from bcityper.decision.stopping import Probabilities
from bcityper.language.loading import load_language_model
from bcityper.language.symbols import LETTERS
from bcityper.studies.papers.stopping.recursion import Classes, Decisions, Inquiry, decide, rules_at
from bcityper.studies.typing.typists import Typist

THRESHOLD = 0.85
MESSAGE_LETTERS = 100
BACKSPACE = len(LETTERS)  # the last class
SYMBOLS = len(LETTERS) + 1


def flashing(queries: int, typist: Typist, rng: np.random.Generator) -> Inquiry:
    """Inquiries that flash the likeliest symbols, once each."""
    nontargets, targets = typist.scores.nontargets, typist.scores.targets[-1]  # so targets are well spaced

    def inquire(posterior: Probabilities, target: Classes) -> NDArray[np.float64]:
        flashed = top_n(posterior, queries)
        answers = rng.choice(targets, (len(flashed), 1)), rng.choice(nontargets, flashed.shape)
        ratios = np.zeros(posterior.shape)
        np.put_along_axis(ratios, flashed, np.where(flashed == target[:, None], *answers), axis=-1)
        return ratios

    return inquire


@dataclass(frozen=True)
class Task:
    prior: Probabilities
    wanted: int

    @classmethod
    def uniform(cls) -> Self:
        return cls(np.full(SYMBOLS, 1 / SYMBOLS), LETTERS.index("a"))

    @classmethod
    def after_it(cls) -> Self:
        """Typing O after "IT_". The paper gives no prior for backspace, so it keeps its uniform share."""
        language = load_language_model("default").next_symbol("it ")
        letters = np.array([language[symbol] for symbol in LETTERS])
        return cls(np.append(letters / letters.sum() * (1 - 1 / SYMBOLS), 1 / SYMBOLS), LETTERS.index("o"))

    def select(
        self, wanted: int, runs: int, inquire: Inquiry, rng: np.random.Generator
    ) -> dict[str, Decisions]:
        # Each run has the symbols in an order of its own, so that ties favour none of them.
        order = rng.permuted(np.tile(np.arange(SYMBOLS), (runs, 1)), axis=1)
        decisions = decide(self.prior[order], (order == wanted).argmax(axis=1), inquire, rules_at(THRESHOLD))
        return {
            rule: Decisions(order[np.arange(runs), d.choice], d.inquiries) for rule, d in decisions.items()
        }


def copy_letter(
    typist: Typist, task: Task, queries: int, runs: int, rng: np.random.Generator
) -> list[dict[str, Any]]:
    """For each rule: accuracy and inquiries per selection, and inquiries per 100 letters."""
    inquire = flashing(queries, typist, rng)
    letters = task.select(task.wanted, runs, inquire, rng)
    deletions = task.select(BACKSPACE, runs, inquire, rng)
    rows = []
    for rule, made in letters.items():
        accuracy, inquiries = float(np.mean(made.choice == task.wanted)), float(made.inquiries.mean())
        rows.append(
            {
                "rule": rule,
                "accuracy": accuracy,
                "inquiries": inquiries,
                "cost": cost_as_in_paper(accuracy, inquiries),
                "cost_with_deletions": cost_with_deletions(made, deletions[rule], task.wanted),
            }
        )
    return rows


def cost_as_in_paper(accuracy: float, inquiries: float) -> float:
    """The paper's loop, with the first pass that its listing leaves out. A mistake vanishes for free."""
    if accuracy == 0:
        return inf
    remaining, selections = MESSAGE_LETTERS, 0
    while remaining > 0:
        selections += remaining
        remaining -= ceil(round(remaining * accuracy, 9))
    return selections * inquiries


def cost_with_deletions(letters: Decisions, deletions: Decisions, wanted: int) -> float:
    """The expected inquiries when each mistake must be deleted, by selections that may fail in turn.

    It is infinite if mistakes come faster than they are removed.
    """
    # While the text is wrong, a backspace is a step forward and anything else is a step back.
    deleting = 2 * np.mean(deletions.choice == BACKSPACE) - 1
    right, backspace = np.mean(letters.choice == wanted), np.mean(letters.choice == BACKSPACE)
    if deleting <= 0 or right <= backspace:
        return inf
    per_mistake = deletions.inquiries.mean() / deleting
    # A wrong letter must be deleted. A wrong backspace takes away a right letter.
    per_attempt = letters.inquiries.mean() + (1 - right - backspace) * per_mistake
    return float(MESSAGE_LETTERS * per_attempt / (right - backspace))
