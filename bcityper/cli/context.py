"""What every command is given and gives back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bcityper.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console, RenderableType


@dataclass(frozen=True)
class Result:
    data: dict[str, Any]  # printed under --json
    view: RenderableType  # printed otherwise
    ok: bool = True  # False gives a non-zero exit, as for a calibration that found no response
    then: Callable[[], None] | None = None  # runs once the result is printed, as a server does


@dataclass(frozen=True)
class Context:
    data_dir: Path
    stderr: Console  # with markup off, so that users' text stays text

    def say(self, message: str) -> None:
        self.stderr.print(message, soft_wrap=True)

    @contextmanager
    def progress(self, label: str) -> Iterator[Progress]:
        from rich.progress import Progress as Bar

        if not self.stderr.is_terminal:
            self.say(f"{label}…")
        with Bar(console=self.stderr, transient=True, disable=not self.stderr.is_terminal) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
