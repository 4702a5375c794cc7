"""The synthetic study: sentences from a toy language whose predictability is a single number."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bcityper.decision.best_arm import Arms, Floats, Mask
from bcityper.studies.papers.best_arm import figures
from bcityper.studies.papers.best_arm.contenders import CONTENDERS, WORDS
from bcityper.studies.papers.best_arm.search import Counts, Rewards, Search, accuracies, without_language
from bcityper.studies.papers.study import Options, Reproduction

ARMS = (10, 20)
REWARDS = Rewards.gaussian(2.0)
BUDGETS = range(5, 101, 5)
BUDGET_STRENGTHS = (0.1, 0.5, 0.8, 1.0)
# Flashes per sentence, read by eye from the authors' figure: with a uniform prior, and at p = 1.
PRINTED = {
    10: {"Random": (1650, 1650), "BR": (1300, 1300), "VTTS": (800, 800), "STTS": (800, 150)},
    20: {"Random": (3700, 3700), "BR": (2700, 2700), "VTTS": (1430, 1430), "STTS": (1430, 150)},
}


@dataclass(frozen=True)
class CyclicLanguage:
    """After word i comes word i + 1 (mod J) with probability p, the strength. All others are alike."""

    arms: int
    strengths: Floats  # one for each sentence

    def prior(self, previous: Arms, sentences: Counts | slice = slice(None)) -> Floats:
        strengths = self.strengths[sentences, None]
        follows = np.arange(self.arms) == (previous[:, None] + 1) % self.arms
        return np.where(follows, strengths, (1 - strengths) / (self.arms - 1))

    def sentences(self, rng: np.random.Generator) -> Arms:
        """(1 + WORDS, sentences). The first word is given to the speller, not typed."""
        shape = (WORDS, len(self.strengths))
        steps = np.where(rng.random(shape) < self.strengths, 1, rng.integers(2, self.arms + 1, shape))
        return np.vstack([rng.integers(self.arms, size=shape[1]), steps]).cumsum(axis=0) % self.arms


def type_confidently(search: Search, language: CyclicLanguage, words: Arms) -> tuple[Mask, Counts]:
    """(sentences, words): whether each word was right, and its flashes."""
    context, outcomes = words[0], []
    for target in words[1:]:
        typed, flashes = search.until_confident(language.prior(context), target)
        outcomes.append((typed == target, flashes))
        context = typed if search.contender.context == "typed" else target
    is_right, spent = zip(*outcomes, strict=True)
    return np.stack(is_right, axis=1), np.stack(spent, axis=1)


def type_within_budgets(search: Search, language: CyclicLanguage, words: Arms) -> Mask:
    """(sentences, words, budgets): whether each word was right."""
    first_of_sentence = np.arange(words.shape[1])[:, None] * language.arms
    context, is_right = words[0, :, None], []
    for target in words[1:]:
        # Budgets that typed the same word before share one run, which lasts as long as the largest of them.
        situations = np.broadcast_to(first_of_sentence + context, (len(target), len(BUDGETS)))
        distinct, run_of = np.unique(situations, return_inverse=True)
        sentence, previous = np.divmod(distinct, language.arms)
        limits = np.zeros_like(distinct)
        np.maximum.at(limits, run_of, np.broadcast_to(BUDGETS, run_of.shape))
        choices = search.within(BUDGETS, language.prior(previous, sentence), target[sentence], limits)
        typed = choices[run_of, np.arange(len(BUDGETS))]
        is_right.append(typed == target[:, None])
        context = typed if search.contender.context == "typed" else target[:, None]
    return np.stack(is_right, axis=1)


def _language(arms: int, strengths: tuple[float, ...], options: Options) -> tuple[CyclicLanguage, Arms]:
    """`options.runs` sentences at each strength: the same ones for every contender."""
    language = CyclicLanguage(arms, np.repeat(strengths, options.runs))
    return language, language.sentences(options.rng(arms))


def _confidence_rows(arms: int, name: str, options: Options) -> list[dict[str, Any]]:
    strengths = tuple(sorted({1 / arms, *(tenths / 10 for tenths in range(1, 11))}))
    search = Search(CONTENDERS[name], REWARDS, options.rng(arms, 1))
    if search.contender.context:
        outcome = type_confidently(search, *_language(arms, strengths, options))
    else:  # the language makes no difference, so one set of runs serves every strength
        priors, targets = without_language(options.runs * WORDS, arms, search.rng)
        typed, spent = search.until_confident(priors, targets)
        outcome = np.tile(typed == targets, len(strengths)), np.tile(spent, len(strengths))
    shape = len(strengths), options.runs, WORDS
    is_right, flashes = outcome[0].reshape(shape), outcome[1].reshape(shape)
    on_paper = dict(zip((1 / arms, 1.0), PRINTED[arms].get(name, ()), strict=False))
    return [
        {
            "arms": arms,
            "strength": strength,
            "contender": name,
            "flashes": flashes[row].sum(axis=1).mean(),
            "flashes_sd": flashes[row].sum(axis=1).std(),
            "printed_flashes": on_paper.get(strength, np.nan),
            **accuracies(is_right[row]),
        }
        for row, strength in enumerate(strengths)
    ]


def fixed_confidence(options: Options) -> Reproduction:
    cases = [(arms, name) for arms in ARMS for name in CONTENDERS]
    table = pd.DataFrame(row for case in options.each(cases) for row in _confidence_rows(*case, options))
    has_language = table["contender"].map(lambda name: CONTENDERS[name].context is not None)
    is_shown = (table["strength"] == 1 / table["arms"]) | (has_language & table["strength"].isin([0.8, 1.0]))
    summary = table[is_shown].drop(columns="flashes_sd")
    least = table.loc[table["sentence_accuracy"].idxmin()]
    notes = [
        f"Flashes are per sentence of {WORDS} words. The printed ones were read by eye from a figure.",
        f"The lowest sentence accuracy is {least['sentence_accuracy']:.2f}, that of {least['contender']}.",
    ]
    return Reproduction(table, summary, partial(figures.flashes_by_strength, table), notes)


def _budget_rows(arms: int, name: str, options: Options) -> list[dict[str, Any]]:
    search = Search(CONTENDERS[name], REWARDS, options.rng(arms, 1))
    if search.contender.context:
        is_right = type_within_budgets(search, *_language(arms, BUDGET_STRENGTHS, options))
    else:
        priors, targets = without_language(options.runs * WORDS, arms, search.rng)
        is_right = np.tile(
            search.within(BUDGETS, priors, targets) == targets[:, None], (len(BUDGET_STRENGTHS), 1)
        )
    is_right = is_right.reshape(len(BUDGET_STRENGTHS), options.runs, WORDS, len(BUDGETS))
    case = {"arms": arms, "contender": name}
    return [
        {**case, "strength": strength, "budget": budget, **accuracies(is_right[row, ..., column])}
        for row, strength in enumerate(BUDGET_STRENGTHS)
        for column, budget in enumerate(BUDGETS)
    ]


def fixed_budget(options: Options) -> Reproduction:
    cases = [(arms, name) for arms in ARMS for name in CONTENDERS]
    table = pd.DataFrame(row for case in options.each(cases) for row in _budget_rows(*case, options))
    shown = table[(table["strength"] == 0.8) & table["budget"].isin([5, 10, 20, 40, 80])]
    summary = shown.pivot_table("word_accuracy", ["arms", "contender"], "budget", sort=False).reset_index()
    notes = ["Shown is the share of right words at p = 0.8, by flashes per word. The files hold every p."]
    return Reproduction(table, summary, partial(figures.synthetic_budgets, table), notes)
