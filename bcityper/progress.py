"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # (done, total)


def no_progress(done: int, total: int) -> None:
    """The default: nobody is watching."""
