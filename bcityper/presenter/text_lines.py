"""The phrase to copy, and the typed text lined up beneath it."""

from os.path import commonprefix

from bcityper.presenter.appearance import Appearance
from bcityper.presenter.lettering import Font, Sprite, Typeface, box_sprite, fitting, text_sprite

# As shares of the window's height.
PHRASE_BASELINE = 0.135
TEXT_BASELINE = 0.22
TEXT_SIZE = 0.036

MAX_VISIBLE_CHARACTERS = 300


class TextLines:
    def __init__(
        self, look: Appearance, face: Typeface, left_px: float, width_px: float, height_px: int
    ) -> None:
        self._look, self._face = look, face
        self._left, self._width, self._height = left_px, width_px, height_px

    def paint(self, phrase: str, text: str) -> list[Sprite]:
        """Mistakes are in reverse on a block, which needs no colour vision and shows a wrong space too."""
        capital, baseline = TEXT_SIZE * self._height, TEXT_BASELINE * self._height
        font = self._face.font(capital, phrase + text[-MAX_VISIBLE_CHARACTERS:] + "…")
        phrase, right, wrong = self._visible(phrase.replace("\n", " "), text.replace("\n", " "), font)
        mistake_px = self._left + font.getlength(right)
        end_px = mistake_px + font.getlength(wrong)
        top, tall = baseline - 1.25 * capital, 1.6 * capital
        look = self._look
        sprites = [
            text_sprite(phrase, font, look.quiet_colour, self._left, PHRASE_BASELINE * self._height, "ls"),
            text_sprite(right, font, look.letter_colour, self._left, baseline, "ls"),
            box_sprite(end_px + 0.15 * capital, top, 0.08 * capital, tall, look.accent_colour),  # the cursor
            box_sprite(self._left, baseline + 0.9 * capital, self._width, 1, look.faint_colour),
        ]
        if wrong:
            sprites += [
                box_sprite(mistake_px, top, end_px - mistake_px, tall, look.accent_colour, capital / 8),
                text_sprite(wrong, font, look.background_colour, mistake_px, baseline, "ls"),
            ]
        return sprites

    def _visible(self, phrase: str, text: str, font: Font) -> tuple[str, str, str]:
        """What fits of the phrase, the right text and the wrong text, scrolled together to the cursor."""
        right = len(commonprefix([phrase.lower(), text.lower()])) if phrase else len(text)
        phrase_runs_on = fitting(phrase, font, self._width) < len(phrase)
        room_px = (0.7 if phrase_runs_on else 0.95) * self._width
        if hidden := len(text) - fitting(text[::-1], font, room_px):
            phrase, text = phrase and "…" + phrase[hidden:], "…" + text[hidden:]
            right = max(0, right - hidden + 1)
        if (count := fitting(phrase, font, self._width)) < len(phrase):
            phrase = phrase[: count - 2] + "…"
        return phrase, text[:right], text[right:]
