"""The seam between the controller and the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol

Kind = Literal["message", "prompt", "fixation", "flash", "blank", "feedback", "signals"]
Key = Literal["escape", "pause", "space", "switch"]  # space stands apart, as many assistive switches send it

LEAD_S = 0.06  # how long before a scene's end `show` returns: the time in which to choose the next


@dataclass(frozen=True)
class Electrode:
    """One electrode as the signal check shows it, in plain values."""

    site: str
    position: tuple[float, float] | None  # see `head_position`
    fault: str | None  # one word
    trace_uv: tuple[float, ...]  # evenly spaced, oldest first


@dataclass(frozen=True)
class Scene:
    """All that is on the screen at one moment."""

    kind: Kind
    centre: str = ""  # the stimulus, the symbol to watch for, or a message
    phrase: str = ""  # to be copied
    text: str = ""  # typed so far
    progress: float | None = None  # 0 to 1
    warning: str = ""  # a line for the carer, such as a failing electrode or disk
    hint: str = ""  # a quiet instruction for the typist
    patch: bool | None = None  # the photodiode's corner: lit, dark or absent
    electrodes: tuple[Electrode, ...] = ()  # of a "signals" scene, whose `centre` is the advice


@dataclass(frozen=True)
class Shown:
    onset_s: float  # on the session's clock, taken at the flip
    dropped_frames: int = 0  # how late it came


class Display(Protocol):
    def show(
        self,
        scene: Scene,
        duration_s: float,
        on_flip: Callable[[float], None] | None = None,
        *,
        hold: bool = True,
    ) -> Shown:
        """Put `scene` up when the previous one's time is over. It stays until the next call.

        Returns LEAD_S before its own time is over, or straight after the flip without `hold`.
        `on_flip` gets the onset at once. Escape cuts every wait short.
        """


class Presenter(Display, Protocol):
    def keys(self) -> list[Key]:
        """What was pressed since the last call."""

    def close(self) -> None: ...
