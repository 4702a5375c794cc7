from io import StringIO

from rich.console import Console

from bcityper.clock import AcceleratedClock
from bcityper.presenter.headless import HeadlessPresenter
from bcityper.presenter.scene import Scene
from bcityper.presenter.terminal import TerminalView

SCENES = [
    Scene("message", "Paused\nPress space"),
    Scene("message", "Paused\nPress space"),
    Scene("flash", "Q", phrase="hi"),
    Scene("flash", "H", phrase="hi", warning="Pz is flat"),
    Scene("feedback", "H", phrase="hi", text="h", warning="Pz is flat"),
    Scene("flash", "Z", phrase="hi", text="h", progress=0.5, hint="Resting"),
]


def output(scenes, terminal, simulated=False):
    console = Console(file=StringIO(), force_terminal=terminal, width=60, _environ={"TERM": "xterm"})
    presenter = HeadlessPresenter(AcceleratedClock(), TerminalView(console, simulated))
    for scene in scenes:
        presenter.show(scene, 0.2)
    return console.file.getvalue()


def test_a_pipe_gets_each_piece_of_news_once_and_no_flashes():
    lines = ["Paused", "Press space", "Copy:  hi", "Warning: Pz is flat", "Typed: h", "Resting"]
    assert output(SCENES, terminal=False).splitlines() == lines


def test_a_terminal_shows_the_flashes_in_place_under_the_banner():
    written = output(SCENES, terminal=True, simulated=True)
    assert written.count("\n") == 6
    assert all(word in written.splitlines()[-1] for word in ("SIMULATED", " Z ", "50%"))


def test_typed_text_stays_text():
    assert output([Scene("blank", text="[red]a\x1b[2J :smile:")], False) == "Typed: [red]a [2J :smile:\n"
