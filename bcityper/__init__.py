"""bcityper: type by EEG. The names here are the public API; docs/python-api.md describes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bcityper.decision.speller import Speller
    from bcityper.errors import BcityperError
    from bcityper.evidence.model_file import load_model
    from bcityper.evidence.training import train
    from bcityper.language.loading import load_language_model
    from bcityper.session.reading import read_recording

__all__ = ["BcityperError", "Speller", "load_language_model", "load_model", "read_recording", "train"]

# Imported on first use, so that the command line starts without numpy, scikit-learn or MNE.
_HOMES = {
    "BcityperError": "errors",
    "Speller": "decision.speller",
    "load_language_model": "language.loading",
    "load_model": "evidence.model_file",
    "read_recording": "session.reading",
    "train": "evidence.training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bcityper' has no attribute {name!r}")
    return getattr(import_module(f"bcityper.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
