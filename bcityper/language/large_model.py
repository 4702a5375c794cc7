"""Asks a causal transformer which word comes next, summing over the ways its tokens can spell each word."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from bcityper.language.advice import CONTEXT_READ
from bcityper.language.stepwise import WordFacts
from bcityper.language.symbols import capitalise

PATHS_FOLLOWED = (14, 4)  # how many token paths get their second token, and their third
LEAST_PROBABILITY = 1e-4
FRAGMENT_PRIORITY = 5  # following "thir" tells more than following "third"

# Sets the register. Every message comes after a dash, so that its first word starts with a space too.
PROMPT = """Phrase book: short, simple sentences for everyday life, in random order.
- Could you open the window a little?
- I had a really good time today.
- What are we having for lunch?
- My back is hurting again.
- Thanks for coming to see me.
- Where did you put my glasses?
- That sounds like fun.
- Please call my sister.
- I don't want to go out tonight.
- How is your mom doing?
- The soup is too hot.
- Do you want to watch a movie?
- I need a new toothbrush.
- You look nice in that shirt.
- When does the bus leave?
- Let's go to the park.
- I am feeling sleepy.
- Can you bring me some juice?
- It is cold in here.
-"""


class _Path(NamedTuple):
    """Tokens that spell the start of a word."""

    spelling: str
    probability: float
    token: int  # the last one
    ancestors: tuple[int, ...]  # where the earlier ones are in the attention cache


class LargeModel:
    def __init__(self, folder: Path, words: WordFacts) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._network = AutoModelForCausalLM.from_pretrained(
            folder, dtype=_quickest_type(), use_safetensors=True, trust_remote_code=False
        ).eval()
        self._familiar = words.familiar
        self._apostrophes = {
            stem + ending: f"{stem}'{ending}"
            for stem, endings in words.contractions.items()
            for ending, share in endings
            if share > 0.6
        }
        self._prompt = self._tokenizer(PROMPT)["input_ids"]
        self._sort_tokens()
        with torch.inference_mode():
            self._cache = self._network(torch.tensor([self._prompt[:-1]]), use_cache=True).cache

    @torch.inference_mode()
    def guesses(self, context: str) -> dict[str, float]:
        """The `guesses` of an `Advice`, with any apostrophes that the model writes."""
        first = self._after(context) * self._starts
        context_tokens = self._cache.get_seq_length()
        paths = self._branches(_Path("", 1.0, 0, ()), first / first.sum(), ())
        found: dict[str, float] = defaultdict(float)
        for count in PATHS_FOLLOWED:
            paths.sort(key=self._priority, reverse=True)
            followed, paths = paths[:count], paths[count:]
            for path, place, following in self._follow(followed, context_tokens):
                found[path.spelling + " "] += path.probability * float(following @ self._ends)
                paths += self._branches(path, following * self._continues, (*path.ancestors, place))
        for path in paths:
            found[path.spelling + " " * self._is_word(path.spelling)] += path.probability
        kept = [guess for guess in found if found[guess] >= LEAST_PROBABILITY]
        return {guess: float(f"{found[guess]:.3g}") for guess in sorted(kept, key=lambda one: -found[one])}

    def _sort_tokens(self) -> None:
        """Each token starts a word, continues one or ends one; or it has symbols that are no use."""
        count = self._network.get_output_embeddings().out_features
        # After the prompt's dash, since some tokenizers drop the space of a token that stands alone.
        pairs = [[self._prompt[-1], token] for token in range(min(count, len(self._tokenizer)))]
        decoded = self._tokenizer.batch_decode(pairs, clean_up_tokenization_spaces=False)
        texts = [text.partition("-")[2] for text in decoded] + [""] * (count - len(pairs))
        self._spellings = [text.lower().strip().replace("’", "'") for text in texts]

        def matching(pattern: str) -> torch.Tensor:
            return torch.tensor([bool(re.fullmatch(pattern, text, re.DOTALL)) for text in texts]).float()

        self._starts = matching(r" [A-Za-z]+")
        self._continues = matching(r"['’]?[A-Za-z]+")
        self._ends = matching(r"[^\w'’\ufffd].*")

    def _as_written(self, context: str) -> str:
        """The context as the model is used to reading it: with capitals and apostrophes."""
        words = [self._apostrophes.get(word, word) for word in context[-CONTEXT_READ:].split()]
        return "".join(" " + word for word in capitalise(" ".join(words)).split())

    def _after(self, context: str) -> torch.Tensor:
        """The next token's probabilities. All but the prompt's last token are read only once."""
        if surplus := self._cache.get_seq_length() - len(self._prompt) + 1:
            self._cache.crop(-surplus)
        written = self._tokenizer(PROMPT + self._as_written(context))["input_ids"]
        tokens = torch.tensor([written[len(self._prompt) - 1 :]])
        return self._network(tokens, cache=self._cache, logits_to_keep=1).logits[0, -1].float().softmax(0)

    def _follow(self, paths: list[_Path], context_tokens: int) -> list[tuple[_Path, int, torch.Tensor]]:
        """Each path, its place in the cache and its next token's probabilities, all from one pass."""
        if not paths:
            return []
        cached = self._cache.get_seq_length()
        places = range(cached, cached + len(paths))
        mask = torch.full((len(paths), places.stop), -torch.inf, dtype=self._network.dtype)
        mask[:, :context_tokens] = 0
        for row, path in enumerate(paths):  # a path sees the context and itself, not its rivals
            mask[row, [*path.ancestors, places[row]]] = 0
        output = self._network(
            torch.tensor([[path.token for path in paths]]),
            attention_mask=mask[None, None],
            position_ids=torch.tensor([[context_tokens + len(path.ancestors) for path in paths]]),
            cache=self._cache,
        )
        return list(zip(paths, places, output.logits[0].float().softmax(1), strict=True))

    def _branches(self, path: _Path, following: torch.Tensor, ancestors: tuple[int, ...]) -> list[_Path]:
        probabilities = following * path.probability
        tokens = (probabilities >= LEAST_PROBABILITY / 4).nonzero()[:, 0]
        return [
            _Path(path.spelling + self._spellings[token], probability, token, ancestors)
            for token, probability in zip(tokens.tolist(), probabilities[tokens].tolist(), strict=True)
        ]

    def _is_word(self, spelling: str) -> bool:
        return spelling.replace("'", "") in self._familiar and spelling + "t" not in self._apostrophes

    def _priority(self, path: _Path) -> float:
        return path.probability * (1 if self._is_word(path.spelling) else FRAGMENT_PRIORITY)


def _quickest_type() -> torch.dtype:
    """Half precision is quicker on a processor that has it, and many times slower on one that does not."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
