"""Lays a scene out as sprites. It needs no screen. Lengths are shares of the window's height."""

from functools import lru_cache
from math import sqrt
from os.path import commonprefix

from bcityper.presenter.appearance import MIN_CONTRAST, Appearance, blend, contrast
from bcityper.presenter.lettering import Font, Sprite, Typeface, box_sprite, fitting, text_sprite, wrapped
from bcityper.presenter.scene import Scene

BANNER = "SIMULATED  ·  no live headset"
BANNER_HEIGHT = 0.045
PHRASE_BASELINE, TEXT_BASELINE, TEXT_SIZE = 0.135, 0.22, 0.036
CENTRE_Y = 0.54
MESSAGE_SIZE, MESSAGE_HEIGHT = 0.036, 0.54
WARNING_BASELINE, WARNING_SIZE = 0.925, 0.021
PROGRESS_Y = 0.96
PATCH_SIZE = 0.09
LINE_PITCH = 2.0  # in capital heights
MAX_CHARACTERS = 1500  # of a message: more than a screen can show legibly
MAX_STIMULUS_CHARACTERS = 120


class Painter:
    def __init__(self, appearance: Appearance, size_px: tuple[int, int], simulated: bool) -> None:
        self._look = appearance
        self._face = Typeface(appearance.font)
        self._width, self._height = size_px
        self._line_px = min(0.88 * self._width, 1.6 * self._height)
        self._faint = blend(appearance.background_colour, appearance.letter_colour, 0.14)
        quiet = blend(appearance.background_colour, appearance.letter_colour, 0.62)
        legible = contrast(quiet, appearance.background_colour) >= MIN_CONTRAST
        self._quiet = quiet if legible else appearance.letter_colour
        self._banner = self._simulated_banner() if simulated else []
        # Between flashes only the centre changes. The caches are bounded, so memory stays flat.
        self._cached_centre = lru_cache(maxsize=64)(self._centre)
        self._cached_surround = lru_cache(maxsize=1)(self._surround)

    def paint(self, scene: Scene) -> list[Sprite]:
        """The sprites of `scene`, back to front."""
        sprites = [
            *self._cached_surround(scene.phrase, scene.text, scene.progress, scene.warning),
            *self._cached_centre(scene.kind, scene.centre),
            *self._banner,
        ]
        if scene.patch is not None:
            side = PATCH_SIZE * self._height
            sprites.append(
                box_sprite(0, self._height - side, side, side, "white" if scene.patch else "black")
            )
        return sprites

    def _centre(self, kind: str, content: str) -> list[Sprite]:
        if kind == "fixation":
            return self._cross()
        if kind == "blank" or not content:
            return []
        if kind == "message":
            return self._message(content)
        if kind == "flash":
            return [self._stimulus(content, self._look.letter_colour)]
        stimulus = self._stimulus(content, self._look.accent_colour)
        return self._framed(stimulus, "Watch for") if kind == "prompt" else [stimulus]

    def _stimulus(self, label: str, colour: str) -> Sprite:
        """As large as the letter size, the window's width and the limit on flashing area allow."""
        label = " ".join(label.splitlines())
        if len(label) > MAX_STIMULUS_CHARACTERS:
            label = label[: MAX_STIMULUS_CHARACTERS - 1] + "…"
        max_ink_px = self._look.max_ink * self._height**2
        # Starting near the final size spares a long word a large and slow first attempt.
        capital_px = self._look.letter_size * self._height / max(1, sqrt(len(label) / 2))
        while True:
            font = self._face.font(capital_px, label)
            sprite = text_sprite(
                label, font, colour, self._width / 2, CENTRE_Y * self._height + capital_px / 2
            )
            excess = max(sqrt(sprite.ink_px / max_ink_px), sprite.image.width / self._line_px)
            if excess <= 1 or capital_px < 1:
                return sprite
            capital_px *= 0.97 / excess

    def _cross(self) -> list[Sprite]:
        arm, half = round(0.028 * self._height), max(1, round(0.003 * self._height))
        x, y, colour = self._width // 2, round(CENTRE_Y * self._height), self._look.accent_colour
        return [
            box_sprite(x - arm, y - half, 2 * arm, 2 * half, colour, half),
            box_sprite(x - half, y - arm, 2 * half, 2 * arm, colour, half),
        ]

    def _framed(self, stimulus: Sprite, caption: str) -> list[Sprite]:
        height = (self._look.letter_size + 0.13) * self._height
        width = max(height, stimulus.image.width + 0.1 * self._height)
        left, top = (self._width - width) / 2, CENTRE_Y * self._height - height / 2
        font = self._face.font(0.024 * self._height, caption)
        return [
            box_sprite(
                left, top, width, height, blend(self._look.background_colour, self._faint, 0.5), height / 10
            ),
            text_sprite(caption, font, self._quiet, self._width / 2, top - 0.03 * self._height),
            stimulus,
        ]

    def _message(self, message: str) -> list[Sprite]:
        """Wrapped, and shrunk until it fits. Half a line parts the paragraphs."""
        message = message[:MAX_CHARACTERS]
        capital_px = MESSAGE_SIZE * self._height
        while True:
            font = self._face.font(capital_px, message)
            rows, row = [], 0.0
            for paragraph in filter(None, message.splitlines()):
                for line in wrapped(paragraph, font, 0.85 * self._line_px):
                    rows.append((line, row))
                    row += 1
                row += 0.5
            height_px = capital_px * (1 + LINE_PITCH * (row - 1.5))
            if height_px <= MESSAGE_HEIGHT * self._height:
                break
            capital_px *= 0.92
        first = CENTRE_Y * self._height - height_px / 2 + capital_px
        return [
            text_sprite(
                line, font, self._look.letter_colour, self._width / 2, first + row * LINE_PITCH * capital_px
            )
            for line, row in rows
        ]

    def _surround(self, phrase: str, text: str, progress: float | None, warning: str) -> list[Sprite]:
        sprites = self._typing(phrase, text) if phrase or text else []
        if progress is not None:
            sprites += self._progress(min(1.0, max(0.0, progress)))
        if warning:
            sprites += self._warning(warning)
        return sprites

    def _typing(self, phrase: str, text: str) -> list[Sprite]:
        """The phrase, with the text lined up beneath it. Both scroll to keep the cursor in view."""
        right = len(commonprefix([phrase.lower(), text.lower()])) if phrase else len(text)
        font = self._face.font(TEXT_SIZE * self._height, phrase + text + "…")
        hidden = len(text) - fitting(text[::-1], font, (0.7 if phrase else 0.95) * self._line_px)
        if hidden and (text != phrase[: len(text)] or fitting(phrase, font, self._line_px) < len(phrase)):
            phrase, text, right = (
                phrase and "…" + phrase[hidden:],
                "…" + text[hidden:],
                max(0, right - hidden) + 1,
            )
        if (count := fitting(phrase, font, self._line_px)) < len(phrase):
            phrase = phrase[: count - 2] + "…"
        phrase, text = phrase.replace("\n", " "), text.replace("\n", " ")
        left = (self._width - self._line_px) / 2
        baseline, capital = TEXT_BASELINE * self._height, TEXT_SIZE * self._height
        sprites = [
            text_sprite(phrase, font, self._quiet, left, PHRASE_BASELINE * self._height, "ls"),
            text_sprite(text[:right], font, self._look.letter_colour, left, baseline, "ls"),
            box_sprite(left, baseline + 0.9 * capital, self._line_px, 1, self._faint),
        ]
        end = left + font.getlength(text[:right])
        if wrong := text[right:]:
            sprites += self._mistake(wrong, font, end)
            end += font.getlength(wrong)
        cursor = (end + 0.15 * capital, baseline - 1.25 * capital, 0.08 * capital, 1.6 * capital)
        return [*sprites, box_sprite(*cursor, self._look.accent_colour)]

    def _mistake(self, wrong: str, font: Font, left: float) -> list[Sprite]:
        """In reverse, on a block: that shows without colour vision, and shows a wrong space too."""
        baseline, capital = TEXT_BASELINE * self._height, TEXT_SIZE * self._height
        block = (left, baseline - 1.25 * capital, font.getlength(wrong), 1.6 * capital)
        return [
            box_sprite(*block, self._look.accent_colour, capital / 8),
            text_sprite(wrong, font, self._look.background_colour, left, baseline, "ls"),
        ]

    def _progress(self, done: float) -> list[Sprite]:
        width, thickness = 0.5 * self._line_px, max(2, 0.006 * self._height)
        left, top = (self._width - width) / 2, PROGRESS_Y * self._height
        return [
            box_sprite(left, top, width, thickness, self._faint),
            box_sprite(left, top, done * width, thickness, self._quiet),
        ]

    def _warning(self, warning: str) -> list[Sprite]:
        warning = "⚠  " + " ".join(warning[:MAX_CHARACTERS].split())
        capital_px = WARNING_SIZE * self._height
        font = self._face.font(capital_px, warning)
        lines = wrapped(warning, font, self._line_px)[:3]
        last = WARNING_BASELINE * self._height
        return [
            text_sprite(line, font, self._look.accent_colour, self._width / 2, last - up * 1.8 * capital_px)
            for up, line in enumerate(reversed(lines))
        ]

    def _simulated_banner(self) -> list[Sprite]:
        height = BANNER_HEIGHT * self._height
        font = self._face.font(0.4 * height, BANNER)
        return [
            box_sprite(0, 0, self._width, height, blend(self._look.background_colour, self._faint, 0.6)),
            text_sprite(BANNER, font, self._look.accent_colour, self._width / 2, 0.7 * height),
        ]
