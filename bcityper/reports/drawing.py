"""Draws a figure in the reports' look, with no window, and wraps it as a picture for the page."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from threading import Lock
from typing import TYPE_CHECKING, Any

from bcityper.reports.page import Picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BLUE, ORANGE, GREY, INK = "#0072B2", "#C85200", "#6B7785", "#1B2733"
FULL_WIDTH_IN = 10.0
THIRD_IN = (3.2, 3.1)
Z_95 = 1.96  # every interval in a report is a 95% one

_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica", "Arial"],
    "font.size": 9,
    "text.color": INK,
    "text.usetex": False,
    "text.parse_math": False,  # a $ in a channel's name stays a $
    "axes.titlesize": 10,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "bcityper",  # the same data give the same file
}
_style_in_use = Lock()  # matplotlib keeps its style in one global, and a server draws in several threads


def picture(draw: Callable[[Figure], None], size_in: tuple[float, float], alt: str, caption: str) -> Picture:
    import matplotlib
    from matplotlib.figure import Figure

    svg = BytesIO()
    with _style_in_use, matplotlib.rc_context(_STYLE):
        figure = Figure(size_in, layout="constrained")
        draw(figure)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return Picture("data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode(), alt, caption)
