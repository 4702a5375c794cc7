"""What can be made to go wrong with the synthetic headset."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf, isfinite
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError, suggest
from bcityper.sites import canonical_site


class Kind(NamedTuple):
    value: float | str | None = None  # the default; its type says whether a size or a site is wanted
    duration_s: float = inf
    limits: tuple[float, float] = (-inf, inf)


KINDS = {
    # Electrodes
    "flat": Kind("Cz"),
    "railed": Kind("Cz"),
    "noisy": Kind("Cz"),
    "mains": Kind("Cz"),
    "pop": Kind("Cz", duration_s=1.0),
    # The typist
    "clench": Kind(duration_s=1.0),
    "away": Kind(),
    "drift": Kind(1.0, duration_s=600.0, limits=(0.0, 5.0)),
    # The way to the computer
    "bursts": Kind(9.0, limits=(1, 64)),
    "chunks": Kind(9.0, limits=(1, 64)),
    "jitter": Kind(0.002, limits=(0.0, 0.1)),
    "rate": Kind(299.9, limits=(270.0, 330.0)),
    "dropout": Kind(duration_s=1.0),
    "stall": Kind(duration_s=0.5),
    "jump": Kind(-1.0),
    "repeat": Kind(duration_s=0.2),
    "unix": Kind(),
    "counter": Kind(),
    "relaunch": Kind(duration_s=2.0),
    "reorder": Kind(),
    "unlabelled": Kind(),
    "diode": Kind(0.1, limits=(0.0, 1.0)),
}

_SYNTAX = re.compile(r"([^:@]+)(?::([^@]+))?(?:@([^+]+)(?:\+(.+))?)?")


@dataclass(frozen=True)
class Fault:
    kind: str
    start_s: float = 0.0  # after the headset was switched on
    duration_s: float = inf
    size: float = 0.0
    site: str = ""

    @classmethod
    def parse(cls, text: str) -> Fault:
        """From KIND[:VALUE][@START[+DURATION]], such as "dropout@10+2", "flat:Cz@30" or "rate:299.9"."""
        parts = _SYNTAX.fullmatch(text.strip())
        if not parts:
            raise BcityperError(
                f"Write the fault '{text}' as KIND[:VALUE][@START[+DURATION]], like flat:Cz@30."
            )
        name = parts[1].lower()
        if name not in KINDS:
            raise BcityperError(f"There is no fault called '{name}'. {suggest(name, KINDS)}")
        kind = KINDS[name]
        start_s = _number(parts[3], (0, inf), text) if parts[3] else 0.0
        duration_s = _number(parts[4], (0.001, inf), text) if parts[4] else kind.duration_s
        if isinstance(kind.value, str):
            site = parts[2] or kind.value
            return cls(name, start_s, duration_s, site=canonical_site(site) or site)
        if kind.value is None and parts[2]:
            raise BcityperError(f"The fault '{name}' takes no value. Write it like {name}@10+2.")
        return cls(
            name, start_s, duration_s, _number(parts[2], kind.limits, text) if parts[2] else kind.value or 0
        )

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration_s

    def covers(self, times_s: NDArray[np.float64]) -> NDArray[np.bool_]:
        return (times_s >= self.start_s) & (times_s < self.end_s)


class Faults:
    """The faults of one run, given as text or as values."""

    def __init__(self, faults: Iterable[Fault | str] = ()) -> None:
        self.all = [Fault.parse(fault) if isinstance(fault, str) else fault for fault in faults]

    def during(self, start_s: float, end_s: float) -> list[Fault]:
        return [fault for fault in self.all if fault.start_s <= end_s and start_s < fault.end_s]

    def active(self, kind: str, time_s: float) -> bool:
        return any(fault.kind == kind for fault in self.during(time_s, time_s))

    def first(self, kind: str) -> Fault | None:
        return next((fault for fault in self.all if fault.kind == kind), None)


def _number(text: str, limits: tuple[float, float], fault: str) -> float:
    try:
        number = float(text)
    except ValueError:
        raise BcityperError(f"In the fault '{fault}', '{text}' must be a number such as 1.5.") from None
    if not (isfinite(number) and limits[0] <= number <= limits[1]):
        raise BcityperError(f"In the fault '{fault}', {text} must be between {limits[0]} and {limits[1]}.")
    return number
