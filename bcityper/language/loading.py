"""Language models by name or by path."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from bcityper.errors import BcityperError
from bcityper.language.advice import AdvisedModel
from bcityper.language.english import English, word_facts
from bcityper.language.model import LanguageModel, Uniform
from bcityper.language.model_file import SUFFIX, read_model_file, unusable
from bcityper.language.ngrams import Ngrams
from bcityper.language.punctuation import WiderAlphabet
from bcityper.language.stepwise import StepwiseModel
from bcityper.language.symbols import DATA_FOLDER, LETTERS, check_symbols
from bcityper.registry import Registry

DEFAULT_MODEL = DATA_FOLDER / f"english{SUFFIX}"

# Each takes the symbols. Models without a memory of their own are cached, and shared between spellers.
LANGUAGE_MODELS: Registry[Callable[[str], LanguageModel]] = Registry(
    "language model",
    {
        "default": lambda symbols: _from_file(DEFAULT_MODEL, symbols),
        "uniform": Uniform,
        "llm": lambda symbols: AdvisedModel(_from_file(DEFAULT_MODEL, symbols)),
    },
)


def load_language_model(name: str | Path = "default", symbols: str | None = None) -> LanguageModel:
    """A registered model or the one in a file. `symbols` defaults to LETTERS, or to the file's own."""
    if symbols is not None:
        check_symbols(symbols)
    path = Path(name).expanduser()
    is_registered = isinstance(name, str) and name.lower() in LANGUAGE_MODELS.names()
    if not is_registered and path.is_file():
        return _from_file(path, symbols)
    if not is_registered and (path.suffix or len(path.parts) > 1):
        raise BcityperError(
            f"There is no language model file at {name}. Make one with: bcityper train-language"
        )
    return LANGUAGE_MODELS[str(name)](symbols or LETTERS)


def _from_file(path: Path, symbols: str | None) -> StepwiseModel:
    status = path.stat()
    return _cached(path.absolute(), (status.st_mtime_ns, status.st_size), symbols)


@lru_cache(8)
def _cached(path: Path, edition: tuple[int, int], symbols: str | None) -> StepwiseModel:
    """`edition` only keys the cache, so that a file trained again is read again."""
    if symbols is None:
        return _read(path)
    model = _cached(path, edition, None)
    if symbols == model.symbols:
        return model
    if not any(symbol.isalpha() for symbol in set(symbols) & set(model.symbols)):
        raise BcityperError(
            f"The language model {path.name} has none of the letters in {symbols!r}.\n"
            "Choose 'uniform', or train a model for that alphabet with: bcityper train-language"
        )
    return StepwiseModel(symbols, WiderAlphabet(model, symbols).start(), model.words)


def _read(path: Path) -> StepwiseModel:
    arrays, symbols = read_model_file(path)
    try:
        if "common_words" in arrays:
            model = StepwiseModel(symbols, English(arrays).start, word_facts(arrays))
        else:
            model = StepwiseModel(symbols, Ngrams(arrays, symbols).start())
        if not np.isfinite(model.bits(check_symbols(symbols))):
            raise ValueError("its numbers are not probabilities")
    except (KeyError, IndexError, ValueError) as error:
        raise unusable(path, "its parts do not fit together") from error
    return model
