"""The command line: gives each command the shared flags, and one way of printing results and errors."""

import gc
import inspect
import json
import os
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import typer
from platformdirs import user_data_path

from bcityper.cli import commands
from bcityper.cli.context import Context, Result
from bcityper.cli.flags import rig_flags, shared_flags
from bcityper.cli.typing_flags import TypingFlags
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions

# A parameter of one of these types stands for the flags in a signature.
_FLAG_GROUPS: dict[type, Callable[..., Any]] = {RigOptions: rig_flags, TypingFlags: TypingFlags}
# --help lists these first, and any other command after them.
_ORDER_OF_USE = (
    *("demo", "console", "devices", "check", "calibrate", "practice", "talk", "copy"),
    *("preferences", "vocabulary", "sessions", "report", "replay", "train", "export"),
)


def _with_shared_flags(command: Callable[..., Result]) -> Callable[..., None]:
    def run(*, as_json: bool, data_dir: Path | None, debug: bool, **arguments: Any) -> None:
        from rich.console import Console

        stderr = Console(stderr=True, markup=False, highlight=False, emoji=False)
        context = Context(data_dir or user_data_path("bcityper", appauthor=False), stderr)
        with _errors_in_words(context, as_json, debug):
            if context.data_dir.is_file():
                raise BcityperError(f"{context.data_dir} is a file. Give --data-dir a folder.")
            for name, (kind, flags) in groups.items():
                given = {flag: arguments.pop(flag) for flag in flags}
                arguments[name] = kind(context.data_dir, **given) if kind is RigOptions else kind(**given)
            result = command(context, **arguments)
        _print(result, as_json)
        if result.then:
            with _errors_in_words(context, False, debug):
                result.then()
        if not result.ok:
            raise typer.Exit(1)

    _, *own = inspect.signature(command).parameters.values()
    groups = {
        each.name: (each.annotation, inspect.signature(_FLAG_GROUPS[each.annotation]).parameters)
        for each in own
        if each.annotation in list(_FLAG_GROUPS)
    }
    parameters = [
        *(each for each in own if each.name not in groups),
        *(flag for _, flags in groups.values() for flag in flags.values()),
        *inspect.signature(shared_flags).parameters.values(),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = command.__doc__
    return run


def _print(result: Result, as_json: bool) -> None:
    from rich.console import Console

    if as_json:
        print(json.dumps(result.data, default=_plain), flush=True)
    else:
        stdout = Console(markup=False, highlight=False, emoji=False)
        stdout.print(result.view, soft_wrap=isinstance(result.view, str))


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


@contextmanager
def _errors_in_words(context: Context, as_json: bool, debug: bool) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):  # libraries print too, and stdout is for the result alone
            yield
    except KeyboardInterrupt:
        context.say("Interrupted. All that was recorded is kept: see `bcityper sessions`.")
        raise typer.Exit(130) from None
    except Exception as error:
        if debug:
            raise
        _print_error(_in_words(error), as_json)
        raise typer.Exit(1) from None


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check the path, its permissions and the disk."
    if isinstance(error, BcityperError | OSError):
        return str(error)
    return f"{type(error).__name__}: {error}\nThis is a fault in bcityper. Report it, with --debug."


def _print_error(message: str, as_json: bool) -> None:
    print(f"Error: {message}", file=sys.stderr)
    if as_json:
        print(json.dumps({"error": message}))


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Type by EEG. Start with: bcityper demo",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)
    found = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in dict.fromkeys([*_ORDER_OF_USE, *found]):
        command = getattr(import_module(f"{commands.__name__}.{name}"), name)
        app.command(name.replace("_", "-"))(_with_shared_flags(command))
    return app


def main() -> None:
    # Our matrices are small: more threads make training slower, and take a core from the screen.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(2000, 10, 100)  # at the usual 10, full collections add 0.1 s to the imports
    if isinstance(sys.stdout, TextIOWrapper):  # piped on Windows, it may lack the characters of a name
        sys.stdout.reconfigure(errors="replace")
    try:
        code = build_app()(None if sys.argv[1:] else ["--help"], prog_name="bcityper", standalone_mode=False)
    except Exception as error:
        # A mistake on the command line. Its class differs between releases of typer.
        if not hasattr(error, "format_message"):
            raise
        command = getattr(getattr(error, "ctx", None), "command_path", "bcityper")
        _print_error(f"{error.format_message()}\nSee `{command} --help`.", "--json" in sys.argv)
        code = 2
    sys.exit(code)
