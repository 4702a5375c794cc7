"""How well flashes' likelihood ratios tell targets from the rest, and whether they mean what they say."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.evidence.reliability import reliability, target_probabilities
from bcityper.evidence.validation import auc
from bcityper.reports.drawing import BLUE, GREY, ORANGE, THIRD_IN, Z_95, picture
from bcityper.reports.page import Picture, Row

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Ratios = NDArray[np.float64]
Labels = NDArray[np.bool_]


def score_pictures(ratios: Ratios, is_target: Labels, scores: Ratios | None = None) -> Row:
    """`scores` are for the ROC, where the ratios' scale was fitted to these very labels."""
    roc = _roc(ratios if scores is None else scores, is_target)
    return Row([roc, _densities(ratios, is_target), _reliability(ratios, is_target)])


def auc_interval(area: float, is_target: Labels) -> tuple[float, float]:
    """95%, from the standard error of Hanley and McNeil (1982)."""
    targets, others = is_target.sum(), (~is_target).sum()
    two_targets, two_others = area / (2 - area) - area**2, 2 * area**2 / (1 + area) - area**2
    variance = (
        (area * (1 - area) + (targets - 1) * two_targets + (others - 1) * two_others) / targets / others
    )
    margin = Z_95 * float(np.sqrt(variance))
    return max(0.0, area - margin), min(1.0, area + margin)


def _roc(ratios: Ratios, is_target: Labels) -> Picture:
    thresholds = np.append(np.inf, np.unique(ratios)[::-1])
    false_alarms, hits = (
        1 - np.searchsorted(np.sort(ratios[own]), thresholds) / own.sum() for own in (~is_target, is_target)
    )
    area = auc(ratios, is_target)

    def draw(figure: Figure) -> None:
        axes = _unit_square(figure, "ROC", "Share of other flashes passed", "Share of targets passed")
        axes.plot(false_alarms, hits, color=BLUE)
        axes.text(0.97, 0.05, f"AUC {area:.3f}", ha="right", weight="bold")

    return picture(
        draw,
        THIRD_IN,
        f"ROC curve, with an area of {area:.2f} under it.",
        "The nearer the top left corner, the better. The dotted line is chance.",
    )


def _densities(ratios: Ratios, is_target: Labels) -> Picture:
    edges = np.histogram_bin_edges(ratios, 24).tolist()

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.hist(
            ratios[is_target], edges, density=True, histtype="stepfilled", label="Targets", fc=BLUE + "99"
        )
        axes.hist(
            ratios[~is_target], edges, density=True, histtype="step", label="Other flashes", ec=ORANGE, lw=1.8
        )
        axes.set(title="Score densities", xlabel="Log likelihood ratio", ylabel="Density")
        axes.margins(y=0.3)
        axes.legend(loc="upper right")

    return picture(
        draw,
        THIRD_IN,
        f"Densities of the scores. Targets average {ratios[is_target].mean():.1f}, "
        f"and other flashes {ratios[~is_target].mean():.1f}.",
        "The less they overlap, the more each flash tells. A score above 0 speaks for a target.",
    )


def _reliability(ratios: Ratios, is_target: Labels) -> Picture:
    bins = reliability(target_probabilities(ratios, is_target), is_target)
    claimed, observed, counts = np.array([(each.claimed, each.observed, each.count) for each in bins]).T
    # Wilson's interval, which keeps its width in a bin that holds only targets, or none.
    spread = Z_95**2 / counts
    centres = (observed + spread / 2) / (1 + spread)
    margins = np.sqrt(spread * observed * (1 - observed) + spread**2 / 4) / (1 + spread)

    def draw(figure: Figure) -> None:
        axes = _unit_square(figure, "Reliability", "Claimed chance of a target", "Share that were targets")
        axes.vlines(claimed, centres - margins, centres + margins, color=BLUE, linewidth=1)
        axes.plot(claimed, observed, "o", color=BLUE, markersize=5)

    return picture(
        draw,
        THIRD_IN,
        "Reliability plot. Claimed and observed chances of a target differ by "
        f"{np.average(np.abs(claimed - observed), weights=counts):.3f} on average.",
        "Honest scores lie on the dotted line. Bars are 95% intervals, long where flashes are few.",
    )


def _unit_square(figure: Figure, title: str, across: str, up: str) -> Axes:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color=GREY, linewidth=1.2)
    axes.set(title=title, xlabel=across, ylabel=up, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    return axes
