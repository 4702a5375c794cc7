"""Sentences to type, written by one language model, with GPT-2's hundred likeliest words at each step."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from bcityper.decision.best_arm import Arms, Floats
from bcityper.language.advisor import model_folder
from bcityper.progress import Progress, no_progress
from bcityper.studies.papers.best_arm.contenders import WORDS

PRIOR_MODEL = "openai-community/gpt2"
WRITER_MODEL = "HuggingFaceTB/SmolLM2-135M"  # the paper's GPT-3 is not public
PROMPTS = ("The most popular food in the United States is", "My favorite sports is")
CANDIDATES = 100
NUCLEUS = 0.9
NEW_TOKENS = 36  # enough for 20 words in nearly every sentence
BATCH_SENTENCES = 25

_WORD = re.compile(r"\w+(?:['’]\w+)*")


@dataclass(frozen=True)
class Sentences:
    texts: tuple[str, ...]  # without the prompt
    priors: Floats  # (sentences, words, candidates), likeliest first
    targets: Arms  # (sentences, words)
    is_offered: np.ndarray  # whether the word was among GPT-2's own candidates


def place(word: str, candidates: list[str]) -> tuple[int, bool]:
    """The word's arm, and whether GPT-2 offered it.

    The paper takes the word to be among the arms. One that is not takes the place of the least likely.
    """
    return (candidates.index(word), True) if word in candidates else (len(candidates) - 1, False)


def sentences_for(prompt: str, count: int, seed: int, progress: Progress = no_progress) -> Sentences:
    """The first call downloads both models, about 0.8 GB."""
    texts: list[str] = []
    batch = 0
    while len(texts) < count:
        progress(len(texts), 2 * count)
        texts += _written(prompt, min(count, BATCH_SENTENCES), seed, batch)
        batch += 1
    steps = []
    for done, text in enumerate(texts[:count]):
        progress(count + done, 2 * count)
        steps.append(predictions(prompt, text))
    priors, targets, is_offered = (np.stack(part) for part in zip(*steps, strict=True))
    return Sentences(tuple(texts[:count]), priors, targets, is_offered)


def _written(prompt: str, count: int, seed: int, batch: int) -> list[str]:
    """Up to `count` continuations of exactly WORDS words."""
    tokenizer, model = _loaded(WRITER_MODEL)
    import torch

    given = tokenizer([prompt] * count, return_tensors="pt")
    with torch.random.fork_rng():
        torch.manual_seed(np.random.default_rng([seed, batch]).integers(2**31))
        lengths = {"min_new_tokens": NEW_TOKENS, "max_new_tokens": NEW_TOKENS}
        sampling = {"do_sample": True, "top_p": NUCLEUS, "top_k": 0, "pad_token_id": tokenizer.eos_token_id}
        tokens = model.generate(**given, **lengths, **sampling)
    texts = tokenizer.batch_decode(tokens[:, given["input_ids"].shape[1] :], skip_special_tokens=True)
    spaced = [" " + " ".join(text.split()) for text in texts]
    # The last word may have been cut short, so there must be one to spare.
    return [
        text[: words[WORDS - 1].end()] for text in spaced if len(words := list(_WORD.finditer(text))) > WORDS
    ]


def predictions(prompt: str, text: str) -> tuple[Floats, Arms, np.ndarray]:
    """For each word of `text`: GPT-2's prior from all before it, its arm, and whether it was offered."""
    tokenizer, model = _loaded(PRIOR_MODEL)
    import torch

    encoded = tokenizer(prompt + text, return_tensors="pt")
    words = list(_WORD.finditer(text))
    before = [encoded.char_to_token(len(prompt) + word.start()) - 1 for word in words]
    word_tokens, spellings = _vocabulary()
    with torch.inference_mode():
        logits = model(**encoded, logits_to_keep=torch.tensor(before)).logits[0]
    top = logits[:, word_tokens].double().topk(CANDIDATES)
    places = [
        place(word.group(), [spellings[index] for index in row])
        for word, row in zip(words, top.indices.tolist(), strict=True)
    ]
    targets, is_offered = zip(*places, strict=True)
    return top.values.softmax(dim=-1).numpy(), np.array(targets), np.array(is_offered)


@lru_cache
def _vocabulary() -> tuple[list[int], list[str]]:
    """GPT-2's tokens that begin a word, and their spellings."""
    tokenizer, _ = _loaded(PRIOR_MODEL)
    spellings = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    tokens = [token for token, text in enumerate(spellings) if text[:1] == " " and _WORD.fullmatch(text[1:])]
    return tokens, [spellings[token][1:] for token in tokens]


@lru_cache
def _loaded(name: str) -> tuple[Any, Any]:
    folder = model_folder(name, download=True)  # first, since it explains a missing extra
    from transformers import AutoModelForCausalLM, AutoTokenizer

    model = AutoModelForCausalLM.from_pretrained(folder, dtype="float32", use_safetensors=True)
    return AutoTokenizer.from_pretrained(folder), model
