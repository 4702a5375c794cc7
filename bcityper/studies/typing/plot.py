"""A study as a picture: speed and mistakes, by typist and condition."""

from collections.abc import Sequence
from io import BytesIO
from itertools import cycle

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from bcityper.studies.papers.style import COLOURS, STYLE, legend_below, panels
from bcityper.studies.typing.study import Outcome

FORMATS = ("png", "pdf", "svg")
_MARKERS = "osD^vPX"


def plot(outcomes: Sequence[Outcome], file_format: str = "png") -> bytes:
    typists = list(dict.fromkeys(outcome.typist for outcome in outcomes))
    conditions = list(dict.fromkeys(outcome.condition for outcome in outcomes))
    with rc_context(STYLE):
        figure = Figure(layout="constrained")
        height_in = 1.2 + len(typists) * (0.15 + 0.09 * len(conditions)) + 0.08 * len(conditions)
        speed, mistakes = panels(figure, 1, 2, min(height_in, 40), sharey=True, width_ratios=[2, 1])[0]
        looks = zip(conditions, cycle(COLOURS), cycle(_MARKERS), strict=False)
        for at, (condition, colour, marker) in enumerate(looks):
            own = [outcome for outcome in outcomes if outcome.condition == condition]
            rows = np.arange(len(own)) + 0.8 * ((at + 0.5) / len(conditions) - 0.5)
            look = {"color": colour, "marker": marker, "linestyle": ""}
            margins = [outcome.margin_cpm for outcome in own]
            speed.errorbar([each.total.cpm for each in own], rows, xerr=margins, label=condition, **look)
            mistakes.plot([each.total.wrong_per_character for each in own], rows, clip_on=False, **look)
        speed.set(xlabel="Correct characters a minute (95% interval)", xlim=(0, None))
        speed.set(yticks=range(len(typists)), yticklabels=typists, ylim=(len(typists) - 0.5, -0.5))
        mistakes.set(xlabel="Wrong selections per character", xlim=(0, None))
        figure.suptitle("Simulated typing")
        legend_below(figure, 2)
        figure.savefig(picture := BytesIO(), format=file_format, dpi=200)
    return picture.getvalue()
