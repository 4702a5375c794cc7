"""Text and plain shapes as small pictures. Pillow draws them, because PsychoPy's text is slow to change."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bcityper.errors import BcityperError, suggest
from bcityper.presenter.appearance import DEFAULT_FONT

Font = ImageFont.FreeTypeFont
OVERSAMPLING = 3  # Pillow's shapes have jagged edges unless they are drawn large and reduced


@dataclass(frozen=True, eq=False)
class Sprite:
    """An RGBA picture at its place in the window, in pixels from the top left."""

    image: Image.Image
    left: int
    top: int

    @property
    def ink_px(self) -> float:
        """The area that it covers."""
        counts = self.image.getchannel("A").histogram()
        return sum(opacity * count for opacity, count in enumerate(counts)) / 255


class Typeface:
    """A font at any size. The default font stands in for text that it has no glyph for, such as ⌫."""

    def __init__(self, name: str) -> None:
        self._path = _font_path(name)
        try:
            _load(self._path, 20)
        except OSError as error:
            raise BcityperError(f"{self._path} is not a font. Name a TrueType or OpenType file.") from error

    def font(self, capital_px: float, text: str = "") -> Font:
        """The font for `text` whose capitals are `capital_px` high."""
        path = self._path if all(_has_glyph(self._path, c) for c in set(text)) else _font_path(DEFAULT_FONT)
        return _load(path, max(1, round(capital_px / _capital_share(path))))


def text_sprite(text: str, font: Font, colour: str, x: float, baseline: float, anchor: str = "ms") -> Sprite:
    """One line of text. `anchor` is Pillow's: "ms" centres it on `x`, and "ls" starts it there."""
    left, top, right, bottom = (int(edge) for edge in font.getbbox(text, anchor=anchor))
    mask = Image.new("L", (max(1, right - left), max(1, bottom - top)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor=anchor)
    return _tinted(mask, colour, round(x) + left, round(baseline) + top)


def box_sprite(
    left: float, top: float, width: float, height: float, colour: str, radius: float = 0
) -> Sprite:
    size = (max(1, round(width)), max(1, round(height)))
    if not radius:
        return Sprite(Image.new("RGBA", size, colour), round(left), round(top))
    mask = Image.new("L", (size[0] * OVERSAMPLING, size[1] * OVERSAMPLING))
    corners = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(corners, radius * OVERSAMPLING, 255)
    return _tinted(mask.reduce(OVERSAMPLING), colour, round(left), round(top))


def wrapped(paragraph: str, font: Font, width_px: float) -> list[str]:
    """Lines no wider than `width_px`, broken between words where that is possible."""
    lines = []
    while (count := fitting(paragraph, font, width_px)) < len(paragraph):
        space = paragraph.rfind(" ", 1, count + 1)
        end = space if space > 0 else max(1, count)
        lines.append(paragraph[:end])
        paragraph = paragraph[end:].lstrip(" ")
    return [*lines, paragraph]


def fitting(text: str, font: Font, width_px: float) -> int:
    """How many of the first characters of `text` fit in `width_px`."""
    for count, character in enumerate(text):
        width_px -= _advance_px(font, character)
        if width_px < 0:
            return count
    return len(text)


def _tinted(mask: Image.Image, colour: str, left: int, top: int) -> Sprite:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return Sprite(image, left, top)


@lru_cache(maxsize=8)
def _font_path(name: str) -> Path:
    if name.lower() == DEFAULT_FONT.lower():
        # Matplotlib ships it, so it is the same everywhere. Importing Matplotlib would slow the start.
        package = find_spec("matplotlib")
        assert package and package.origin
        return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    if Path(name).is_file():
        return Path(name)
    from matplotlib.font_manager import FontProperties, findfont, get_font_names

    try:
        return Path(findfont(FontProperties(family=[name]), fallback_to_default=False))
    except ValueError as error:
        raise BcityperError(
            f"No font called '{name}' is installed. {suggest(name, get_font_names())}"
        ) from error


@lru_cache(maxsize=64)
def _load(path: Path, size_px: int) -> Font:
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8)
def _capital_share(path: Path) -> float:
    return -_load(path, 1000).getbbox("H", anchor="ls")[1] / 1000


@lru_cache(maxsize=1024)
def _has_glyph(path: Path, character: str) -> bool:
    font = _load(path, 20)
    return character.isspace() or bytes(font.getmask(character)) != bytes(font.getmask("\uffff"))


@lru_cache(maxsize=2048)
def _advance_px(font: Font, character: str) -> float:
    return font.getlength(character)
