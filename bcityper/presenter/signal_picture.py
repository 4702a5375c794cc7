"""The signal check's picture: a map of the head beside each electrode's trace."""

from collections.abc import Sequence
from itertools import combinations
from math import dist, hypot

from PIL import Image, ImageDraw

from bcityper.presenter.appearance import Appearance, blend
from bcityper.presenter.lettering import Sprite, Typeface
from bcityper.presenter.scene import Electrode

OVERSAMPLING = 2
ROW_UV = 120.0  # the height of one trace's row
HEAD_SHARE = 0.42  # of the picture's width
RIM = 1.2  # the outline of the head, in the units of the electrodes' positions


class SignalPicture:
    """A faulty electrode differs by more than colour: it is filled in on the map and named at its trace."""

    def __init__(self, look: Appearance, face: Typeface, box_px: tuple[float, float, float, float]) -> None:
        self._look, self._face = look, face
        self._left, self._top = round(box_px[0]), round(box_px[1])
        self._width, self._height = (OVERSAMPLING * round(length) for length in box_px[2:])
        self._line_px = max(OVERSAMPLING, self._height // 400)

    def paint(self, electrodes: Sequence[Electrode]) -> Sprite:
        image = Image.new("RGB", (self._width, self._height), self._look.background_colour)
        pen = ImageDraw.Draw(image)
        self._head(pen, {e: e.position for e in electrodes if e.position})
        for row, electrode in enumerate(electrodes):
            self._trace(pen, electrode, row, len(electrodes))
        return Sprite(image.reduce(OVERSAMPLING).convert("RGBA"), self._left, self._top)

    def _head(self, pen: ImageDraw.ImageDraw, positions: dict[Electrode, tuple[float, float]]) -> None:
        reach = max([RIM, *(hypot(*position) for position in positions.values())]) + 0.18
        unit = min(HEAD_SHARE * self._width, self._height) / 2 / reach

        def at(right: float, forward: float) -> tuple[float, float]:
            return unit * (reach + right), self._height / 2 - unit * forward

        outline = blend(self._look.background_colour, self._look.letter_colour, 0.3)
        stroke = 2 * self._line_px
        pen.line([at(-0.15, RIM - 0.02), at(0, RIM + 0.15), at(0.15, RIM - 0.02)], outline, stroke, "curve")
        for side in (-RIM, RIM):
            pen.ellipse([at(side - 0.1, 0.22), at(side + 0.1, -0.22)], None, outline, stroke)
        pen.circle(at(0, 0), RIM * unit, self._look.background_colour, outline, stroke)
        nearest = min((dist(*pair) for pair in combinations(positions.values(), 2)), default=1)
        radius = unit * min(0.16, max(0.04, 0.48 * nearest))
        for electrode, position in positions.items():
            fill, ink = self._look.faint_colour, self._look.letter_colour
            if electrode.fault:
                fill, ink = self._look.accent_colour, self._look.background_colour
            pen.circle(at(*position), radius, fill)
            font = self._face.font(1.6 * radius / max(3, len(electrode.site)), electrode.site)
            pen.text(at(*position), electrode.site, ink, font, anchor="mm")

    def _trace(self, pen: ImageDraw.ImageDraw, electrode: Electrode, row: int, rows: int) -> None:
        pitch = min(self._height / (rows + 1), self._height / 9)
        y = self._height / 2 + (row - (rows - 1) / 2) * pitch
        start, end = (HEAD_SHARE + 0.07) * self._width, 0.93 * self._width
        colour = self._look.accent_colour if electrode.fault else self._look.quiet_colour
        font = self._face.font(min(0.55 * pitch, 0.0085 * self._width), electrode.site)
        pen.text((start - 0.01 * self._width, y), electrode.site, colour, font, anchor="rm")
        pen.text((end + 0.01 * self._width, y), electrode.fault or "good", colour, font, anchor="lm")
        step = (end - start) / max(1, len(electrode.trace_uv) - 1)
        heights = (pitch * min(0.8, max(-0.8, value / ROW_UV)) for value in electrode.trace_uv)
        pen.line([(start + i * step, y - height) for i, height in enumerate(heights)], colour, self._line_px)
