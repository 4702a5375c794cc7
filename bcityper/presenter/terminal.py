"""Scenes as text, for `--headless` and for machines with no screen."""

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from bcityper.presenter.scene import Scene

CENTRE_WIDTH = 16
BAR_WIDTH = 10


class TerminalView:
    """A `draw` for the headless presenter.

    Messages, warnings and changes of the text get a line each. A terminal also shows the flashes, in place.
    """

    def __init__(self, console: Console, simulated: bool = False) -> None:
        self._console = console
        self._banner = "SIMULATED  " if simulated else ""
        self._is_live = console.is_terminal and not console.is_dumb_terminal
        self._last = Scene("blank")

    def __call__(self, scene: Scene) -> None:
        if scene == self._last:
            return
        self.close()
        for line in self._news(scene):
            self._console.print(line, soft_wrap=True)
        self._last = scene
        if self._is_live and scene.kind not in ("message", "signals"):
            self._console.print(self._live_line(scene), end="", soft_wrap=True)
            self._console.control(Control.move_to_column(0))

    def close(self) -> None:
        """Take the live line away."""
        if self._is_live:
            self._console.control(Control((ControlType.ERASE_IN_LINE, 2)))

    def _news(self, scene: Scene) -> list[Text]:
        last, lines = self._last, []
        if scene.warning and scene.warning != last.warning:
            lines.append(Text(f"Warning: {_printable(scene.warning)}", "yellow"))
        if scene.phrase and scene.phrase != last.phrase:
            lines.append(Text(f"{self._banner}Copy:  {_printable(scene.phrase)}"))
        if scene.text and scene.text != last.text:
            lines.append(Text(f"{self._banner}Typed: {_printable(scene.text)}"))
        if scene.hint and scene.hint != last.hint:
            lines.append(Text(_printable(scene.hint), "dim"))
        if scene.kind in ("message", "signals") and (last.kind, last.centre) != (scene.kind, scene.centre):
            lines += [Text(_printable(line)) for line in scene.centre.splitlines()]
        return lines

    def _live_line(self, scene: Scene) -> Text:
        centre = {"fixation": "+", "blank": "", "prompt": f"watch for {scene.centre}"}.get(
            scene.kind, scene.centre
        )
        line = Text.assemble(
            (self._banner, "yellow"), "[", (_printable(centre).center(CENTRE_WIDTH), "bold"), "]"
        )
        if scene.progress is not None:
            done = round(BAR_WIDTH * scene.progress)
            line.append(f"  {'#' * done:.<{BAR_WIDTH}} {scene.progress:.0%}", "dim")
        line.truncate(self._console.width - 1)  # a line that wrapped could not be erased
        return line


def _printable(text: str) -> str:
    """A terminal would obey control characters."""
    return "".join(character if character.isprintable() else " " for character in text)
