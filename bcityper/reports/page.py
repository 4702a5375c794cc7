"""What a report is made of, and its rendering as one HTML file that needs no script and no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Literal

from jinja2 import Environment, PackageLoader, StrictUndefined

SIGNATURE = '<meta name="generator" content="bcityper report">'  # tells a report from any other file

Tone = Literal["good", "caution", "bad", "plain"]


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    headline: str
    details: Sequence[str] = ()  # `backticks` mark commands, here and in a section's text


@dataclass(frozen=True)
class Tile:
    """A headline figure."""

    label: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Picture:
    uri: str
    alt: str
    caption: str


@dataclass(frozen=True)
class Typed:
    """A typist's text, shown character for character."""

    text: str


@dataclass(frozen=True)
class Badge:
    tone: Tone
    text: str


@dataclass(frozen=True)
class Meter:
    share: float
    text: str


@dataclass(frozen=True)
class Trace:
    """How the probabilities of a choice and of its strongest rival moved."""

    chosen: Sequence[float]
    rival: Sequence[float]
    text: str


Cell = str | Typed | Badge | Meter | Trace


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Facts:
    values: dict[str, Cell]


@dataclass(frozen=True)
class Row:
    """Pictures side by side, where there is room."""

    pictures: Sequence[Picture]


Block = str | Picture | Row | Table | Facts


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    simulated: bool
    verdict: Verdict
    tiles: Sequence[Tile] = ()
    sections: Sequence[Section] = ()

    def html(self) -> str:
        template = _environment().get_template("page.html")
        return template.render(page=self, signature=SIGNATURE, version=version("bcityper"))


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    minutes, rest_s = divmod(round(seconds), 60)
    if minutes >= 600:
        return f"{minutes / 60:,.0f} h"
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest_s} s" if minutes else f"{rest_s} s"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda value: type(value).__name__
    return environment
