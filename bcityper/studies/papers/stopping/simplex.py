"""Drawing on the three-class simplex. Corner a, at the top, is the first class."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bcityper.decision.stopping import Probabilities, StoppingRule

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CORNERS = np.array([[0.5, np.sqrt(3) / 2], [0.0, 0.0], [1.0, 0.0]])
RAYS = 720
HALVINGS = 20


def on_page(points: Probabilities) -> NDArray[np.float64]:
    """(2, ...): x and y of points (..., 3)."""
    return np.moveaxis(points @ CORNERS, -1, 0)


def frame(axes: Axes, title: str) -> None:
    axes.fill(*CORNERS.T, fill=False, linewidth=0.7, zorder=4)
    for name, corner in zip("abc", CORNERS, strict=True):
        x, y = corner + 0.11 * (corner - CORNERS.mean(axis=0))
        axes.text(x, y, name, ha="center", va="center", style="italic")
    axes.set(title=title, aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.08, 0.99))
    axes.axis("off")


def boundary(
    rule: StoppingRule, centre: Probabilities | None = None
) -> tuple[Probabilities, NDArray[np.bool_]]:
    """Where the rule's verdict changes on each ray from `centre`, and whether it does before the edge.

    The line is found by asking the rule itself, so a figure cannot differ from what a session does.
    `centre` is the uniform distribution unless given, and stands for the previous posterior too.
    """
    centre = np.full(3, 1 / 3) if centre is None else centre
    along = np.linspace(0, 3, RAYS + 1)
    edge = np.stack([np.interp(along, range(4), corner) for corner in np.eye(3)[:, [0, 1, 2, 0]]], axis=-1)
    at_centre = rule.stops(centre, centre)
    near, far = np.broadcast_to(centre, edge.shape), edge
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        changed = (rule.stops(middle, centre) != at_centre)[:, None]
        near, far = np.where(changed, near, middle), np.where(changed, middle, far)
    return far, rule.stops(edge, centre) != at_centre


def draw_boundary(axes: Axes, rule: StoppingRule, **look: Any) -> None:
    points, is_crossed = boundary(rule)
    # One more point at each end takes the line to the simplex's edge.
    shown = is_crossed | np.roll(is_crossed, 1) | np.roll(is_crossed, -1)
    axes.plot(*on_page(np.where(shown[:, None], points, np.nan)), **look)


def shade_region(axes: Axes, rule: StoppingRule, colour: str, centre: Probabilities) -> None:
    """Shade where the rule stops."""
    inside, outside = ((colour, 0.45), "white") if rule.stops(centre, centre) else ("white", (colour, 0.45))
    axes.fill(*CORNERS.T, color=outside, linewidth=0)
    axes.fill(*on_page(boundary(rule, centre)[0]), color=inside, linewidth=0)
