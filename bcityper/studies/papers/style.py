"""One look for all figures: a journal's page width, and colours that colour-blind readers can tell apart."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE_WIDTH_IN = 7.2

# Okabe and Ito's palette.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#888888", "#000000"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, GREY, BLACK)

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "figure.labelsize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "text.parse_math": False,  # a typist's name stays text
    "axes.formatter.use_mathtext": False,
}

RULE_LOOKS: dict[str, dict[str, Any]] = {
    "MP": {"color": BLUE, "marker": "o", "zorder": 3},
    "M1": {"color": VERMILION, "marker": "s"},
    "M2": {"color": ORANGE, "marker": "^"},
    "M3": {"color": GREEN, "marker": "v"},
    "M4": {"color": PURPLE, "marker": "D"},
    "M5": {"color": GREY, "marker": "x"},
    "M1-bar": {"color": BLACK, "marker": "+"},
}


def panels(figure: Figure, rows: int, columns: int, height_in: float, **sharing: Any) -> np.ndarray:
    """A page-wide grid of axes, always of the shape (rows, columns)."""
    figure.set_size_inches(PAGE_WIDTH_IN, height_in)
    return figure.subplots(rows, columns, squeeze=False, **sharing)


def legend_below(figure: Figure, columns: int) -> None:
    """One legend for the whole figure, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(entries.values(), list(entries), loc="outside lower center", ncols=columns)
