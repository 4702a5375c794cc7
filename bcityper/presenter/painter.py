"""Lays a scene out as sprites. It needs no screen."""

from dataclasses import replace
from functools import lru_cache
from math import sqrt

from bcityper.presenter.appearance import Appearance
from bcityper.presenter.lettering import Sprite, Typeface, box_sprite, text_sprite, wrapped
from bcityper.presenter.scene import Kind, Scene
from bcityper.presenter.signal_picture import SignalPicture
from bcityper.presenter.text_lines import TextLines

BANNER = "SIMULATED  ·  no live headset"

# Places and sizes, as shares of the window's height. A text's size is the height of its capitals.
BANNER_HEIGHT = 0.045
CENTRE_Y = 0.54
MESSAGE_SIZE, MESSAGE_HEIGHT = 0.036, 0.48
SIGNALS_TOP, SIGNALS_HEIGHT = 0.06, 0.66
ADVICE_Y, ADVICE_SIZE, ADVICE_HEIGHT = 0.835, 0.02, 0.2
HINT_Y, HINT_SIZE, HINT_HEIGHT = 0.825, 0.026, 0.07
WARNING_Y, WARNING_SIZE, WARNING_HEIGHT = 0.905, 0.021, 0.07
PROGRESS_Y = 0.96
PATCH_SIZE = 0.09

LINE_PITCH = 1.9  # in capital heights
MAX_MESSAGE_CHARACTERS = 1500  # more than a screen can show legibly
MAX_STIMULUS_CHARACTERS = 120


class Painter:
    def __init__(self, appearance: Appearance, size_px: tuple[int, int], simulated: bool) -> None:
        self._look = appearance
        self._face = Typeface(appearance.font)
        self._width, self._height = size_px
        self._line_px = min(0.88 * self._width, 1.6 * self._height)
        left = (self._width - self._line_px) / 2
        self._text_lines = TextLines(appearance, self._face, left, self._line_px, self._height)
        signals_box = (left, SIGNALS_TOP * self._height, self._line_px, SIGNALS_HEIGHT * self._height)
        self._signal_picture = SignalPicture(appearance, self._face, signals_box)
        self._banner = self._simulated_banner() if simulated else []
        # Between flashes only the centre changes. The caches are bounded, so memory stays flat.
        self._cached_centre = lru_cache(maxsize=64)(self._centre)
        self._cached_surround = lru_cache(maxsize=2)(self._surround)

    def paint(self, scene: Scene) -> list[Sprite]:
        """The sprites of `scene`, back to front."""
        return [
            *self._cached_surround(replace(scene, kind="blank", centre="", patch=None)),
            *self._cached_centre(scene.kind, scene.centre),
            *self._patch(scene.patch),
            *self._banner,
        ]

    def _centre(self, kind: Kind, content: str) -> list[Sprite]:
        if kind == "fixation":
            return self._cross()
        if kind == "blank" or not content:
            return []
        if kind == "message":
            return self._paragraphs(content, self._look.letter_colour, CENTRE_Y, MESSAGE_SIZE, MESSAGE_HEIGHT)
        if kind == "signals":
            content += "\nPress any key to go on."
            return self._paragraphs(content, self._look.letter_colour, ADVICE_Y, ADVICE_SIZE, ADVICE_HEIGHT)
        if kind == "flash":
            return [self._stimulus(content, self._look.letter_colour)]
        stimulus = self._stimulus(content, self._look.accent_colour)
        return self._framed(stimulus, "Watch for") if kind == "prompt" else [stimulus]

    def _surround(self, scene: Scene) -> list[Sprite]:
        sprites = self._text_lines.paint(scene.phrase, scene.text) if scene.phrase or scene.text else []
        if scene.electrodes:
            sprites.append(self._signal_picture.paint(scene.electrodes))
        if scene.progress is not None:
            sprites += self._progress(min(1.0, max(0.0, scene.progress)))
        if scene.hint:
            sprites += self._paragraphs(scene.hint, self._look.quiet_colour, HINT_Y, HINT_SIZE, HINT_HEIGHT)
        if scene.warning:
            colour = self._look.accent_colour
            sprites += self._paragraphs(
                f"⚠  {scene.warning}", colour, WARNING_Y, WARNING_SIZE, WARNING_HEIGHT
            )
        return sprites

    def _stimulus(self, label: str, colour: str) -> Sprite:
        """As large as the letter size, the window's width and the limit on flashing area allow."""
        label = " ".join(label.splitlines()).upper()  # capitals are larger, and "l" cannot pass for "1"
        if len(label) > MAX_STIMULUS_CHARACTERS:
            label = label[: MAX_STIMULUS_CHARACTERS - 1] + "…"
        max_ink_px = self._look.max_ink * self._height**2
        # A word gets about the ink of two letters, so that it does not startle by being brighter.
        capital_px = self._look.letter_size * self._height / max(1, sqrt(len(label) / 2))
        while True:
            baseline = CENTRE_Y * self._height + capital_px / 2
            sprite = text_sprite(label, self._face.font(capital_px, label), colour, self._width / 2, baseline)
            excess = max(sqrt(sprite.ink_px / max_ink_px), sprite.image.width / self._line_px)
            if excess <= 1 or capital_px < 1:
                return sprite
            capital_px *= 0.97 / excess

    def _paragraphs(
        self, text: str, colour: str, middle: float, size: float, max_height: float
    ) -> list[Sprite]:
        """Centred on `middle`, wrapped, and shrunk until they fit."""
        text = text[:MAX_MESSAGE_CHARACTERS]
        while True:
            font = self._face.font(size * self._height, text)
            lines, depth = [], size
            for paragraph in filter(None, text.splitlines()):
                for line in wrapped(paragraph, font, 0.85 * self._line_px):
                    lines.append((line, depth))
                    depth += LINE_PITCH * size
                depth += LINE_PITCH * size / 2
            height = lines[-1][1] if lines else 0
            if height <= max_height:
                break
            size *= 0.92
        top = middle - height / 2
        return [
            text_sprite(line, font, colour, self._width / 2, (top + depth) * self._height)
            for line, depth in lines
        ]

    def _cross(self) -> list[Sprite]:
        arm, half = round(0.028 * self._height), max(1, round(0.003 * self._height))
        x, y, colour = self._width // 2, round(CENTRE_Y * self._height), self._look.accent_colour
        return [
            box_sprite(x - arm, y - half, 2 * arm, 2 * half, colour, half),
            box_sprite(x - half, y - arm, 2 * half, 2 * arm, colour, half),
        ]

    def _framed(self, stimulus: Sprite, caption: str) -> list[Sprite]:
        height = (self._look.letter_size + 0.13) * self._height
        width = max(height, stimulus.image.width + 0.07 * self._line_px)
        left, top = (self._width - width) / 2, CENTRE_Y * self._height - height / 2
        font = self._face.font(0.026 * self._height, caption)
        return [
            box_sprite(left, top, width, height, self._look.faint_colour, height / 10),
            text_sprite(caption, font, self._look.quiet_colour, self._width / 2, top - 0.03 * self._height),
            stimulus,
        ]

    def _progress(self, done: float) -> list[Sprite]:
        width, thickness = 0.5 * self._line_px, max(2, 0.006 * self._height)
        left, top = (self._width - width) / 2, PROGRESS_Y * self._height
        return [
            box_sprite(left, top, width, thickness, self._look.faint_colour),
            box_sprite(left, top, done * width, thickness, self._look.quiet_colour),
        ]

    def _patch(self, lit: bool | None) -> list[Sprite]:
        if lit is None:
            return []
        side = round(min(PATCH_SIZE, sqrt(self._look.max_ink)) * self._height)
        return [box_sprite(0, self._height - side, side, side, "white" if lit else "black")]

    def _simulated_banner(self) -> list[Sprite]:
        height = BANNER_HEIGHT * self._height
        font = self._face.font(0.42 * height, BANNER)
        return [
            box_sprite(0, 0, self._width, height, self._look.faint_colour),
            text_sprite(BANNER, font, self._look.accent_colour, self._width / 2, 0.71 * height),
        ]
