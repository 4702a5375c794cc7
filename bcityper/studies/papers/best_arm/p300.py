"""The P300 study: simulated EEG for rewards, GPT-2 for the prior, and sentences from another model.

After a mistake the paper either ends the sentence, for the 0-1 accuracy, or reveals the right word, for the
average accuracy. Either way the prior is always given the true words, so STTS is STTS-Oracle here.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from bcityper.decision.best_arm import Arms, Floats
from bcityper.studies.papers.best_arm import figures
from bcityper.studies.papers.best_arm.contenders import CONTENDERS, WORDS
from bcityper.studies.papers.best_arm.eeg_simulator import EegSimulator
from bcityper.studies.papers.best_arm.search import Search, accuracies, without_language
from bcityper.studies.papers.best_arm.sentences import PROMPTS, Sentences, sentences_for
from bcityper.studies.papers.study import Options, Reproduction

NOISE_VARIANCES = (1.0, 2.5)
BUDGETS = range(5, 151, 5)
NAMES = [name for name in CONTENDERS if name != "STTS-Oracle"]


def p300(options: Options) -> Reproduction:
    written = [sentences_for(prompt, options.runs, options.seed, options.progress) for prompt in PROMPTS]
    return type_sentences(dict(enumerate(written, 1)), options)


def type_sentences(by_prompt: Mapping[int, Sentences], options: Options) -> Reproduction:
    """Both settings, for every contender, prompt and noise level."""
    rewards = {noise: EegSimulator(noise).rewards(options.rng()) for noise in NOISE_VARIANCES}
    rows = []
    for noise, name in options.each([(noise, name) for noise in NOISE_VARIANCES for name in NAMES]):
        search = Search(CONTENDERS[name], rewards[noise], options.rng(1))
        for prompt, outcomes in _outcomes_by_prompt(search, by_prompt).items():
            rows += [{"noise": noise, "prompt": prompt, "contender": name, **outcome} for outcome in outcomes]
    table = pd.DataFrame(rows).sort_values(["noise", "prompt"], kind="stable")
    confident = table[table["setting"] == "fixed-confidence"]
    summary = confident[["noise", "prompt", "contender", "flashes", "sentence_accuracy", "word_accuracy"]]
    notes = [
        f"Shown is the fixed-confidence setting, per sentence of {WORDS} words. The files hold both.",
        *(
            f"At noise variance {noise:g}, stepwise LDA gives d′ = {r.gap:.2f}."
            for noise, r in rewards.items()
        ),
        *(
            f"Prompt {prompt}: GPT-2 offered {sentences.is_offered.mean():.0%} of the words."
            for prompt, sentences in by_prompt.items()
        ),
        _saving(confident, "STTS", "VTTS") + " The paper claims 25% to 50%.",
        _saving(confident, "Exact", "Exact-uniform"),
    ]
    data = {"sentences": {str(prompt): list(sentences.texts) for prompt, sentences in by_prompt.items()}}
    return Reproduction(table, summary, partial(figures.p300, table), notes, data)


def _outcomes_by_prompt(
    search: Search, by_prompt: Mapping[int, Sentences]
) -> dict[int, list[dict[str, Any]]]:
    sentences, _, arms = next(iter(by_prompt.values())).priors.shape
    if not search.contender.context:  # the words make no difference, so one set of runs serves every prompt
        return dict.fromkeys(
            by_prompt, _outcomes(search, *without_language(sentences * WORDS, arms, search.rng))
        )
    return {p: _outcomes(search, s.priors.reshape(-1, arms), s.targets.ravel()) for p, s in by_prompt.items()}


def _outcomes(search: Search, priors: Floats, targets: Arms) -> list[dict[str, Any]]:
    typed, flashes = search.until_confident(priors, targets)
    spent = flashes.reshape(-1, WORDS).sum(axis=1)
    confident = {"setting": "fixed-confidence", "flashes": spent.mean(), "flashes_sd": spent.std()}
    rows = [confident | accuracies((typed == targets).reshape(-1, WORDS))]
    for budget, typed in zip(BUDGETS, search.within(BUDGETS, priors, targets).T, strict=True):
        limited = {"setting": "fixed-budget", "flashes": budget * WORDS, "budget": budget}
        rows.append(limited | accuracies((typed == targets).reshape(-1, WORDS)))
    return rows


def _saving(table: pd.DataFrame, informed: str, uniform: str) -> str:
    flashes = table.pivot(index=["noise", "prompt"], columns="contender", values="flashes")
    saved = 1 - flashes[informed] / flashes[uniform]
    return f"Against {uniform}, {informed} saves {saved.min():.0%} to {saved.max():.0%} of the flashes."
