"""How the screen looks to one typist, within the limits that keep flashing safe and legible."""

from math import floor, sqrt
from typing import Annotated, Any, Self

from PIL import ImageColor
from pydantic import BeforeValidator, Field, model_validator

from bcityper.settings import Settings

PHOTOSENSITIVITY_NOTICE = """\
Letters are about to flash, several times a second.
Flashing can cause seizures in people with photosensitive epilepsy. If the typist has ever had a seizure, \
ask their doctor first.
Keep the room lit, and stay with the typist. At any dizziness, twitching or discomfort, press Escape: \
the flashing stops at once."""

DEFAULT_FONT = "DejaVu Sans"

# From WCAG 2.2, success criteria 2.3.1 and 1.4.3.
MAX_FLASH_AREA_SR = 0.006
SATURATED_RED_SHARE = 0.8
MIN_CONTRAST = 4.5

HEAVIEST_LETTER_INK = 0.58  # the area that the default font's W covers, in squared letter heights


def _as_hex(colour: Any) -> str:
    if not isinstance(colour, str):  # in YAML, an unquoted #rrggbb is a comment
        raise ValueError("give a colour's name, or '#rrggbb' in quotes")
    return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(colour.replace(" ", "")))


Colour = Annotated[str, BeforeValidator(_as_hex)]


class Appearance(Settings):
    letter_size: float = Field(0.14, ge=0.03, le=0.4)  # a capital's height, as a share of the window's
    font: str = Field(DEFAULT_FONT, min_length=1, max_length=500)  # an installed family, or a font file
    letter_colour: Colour = "#f4f1e8"
    accent_colour: Colour = "#f2c572"  # prompts, the cross and warnings
    background_colour: Colour = "#14181f"
    fullscreen: bool = True
    screen: int = Field(1, ge=1, le=16)
    # Together these say how large a flash is to the eye. The defaults are a 24-inch monitor on a desk.
    screen_height_cm: float = Field(30.0, ge=5.0, le=300.0)
    distance_cm: float = Field(60.0, ge=20.0, le=1000.0)

    @property
    def max_ink(self) -> float:
        """The area that one flash may cover, in squared window heights.

        It is half of WCAG's limit, since one stimulus goes out as the next comes on.
        """
        return MAX_FLASH_AREA_SR / 2 * (self.distance_cm / self.screen_height_cm) ** 2

    @property
    def quiet_colour(self) -> str:
        """For text that should not draw the eye, yet must be legible."""
        quiet = blend(self.background_colour, self.letter_colour, 0.62)
        return quiet if contrast(quiet, self.background_colour) >= MIN_CONTRAST else self.letter_colour

    @property
    def faint_colour(self) -> str:
        """For rules and panels."""
        return blend(self.background_colour, self.letter_colour, 0.12)

    @model_validator(mode="after")
    def _small_enough(self) -> Self:
        largest = sqrt(self.max_ink / HEAVIEST_LETTER_INK)
        if self.letter_size > largest:
            raise ValueError(
                f"letter_size {self.letter_size:g} would flash too large an area on a screen "
                f"{self.screen_height_cm:g} cm high, seen from {self.distance_cm:g} cm. Use at most "
                f"{floor(largest * 1000) / 1000:g}, or correct screen_height_cm and distance_cm."
            )
        return self

    @model_validator(mode="after")
    def _safe_and_legible_colours(self) -> Self:
        for name in ("letter_colour", "accent_colour", "background_colour"):
            if is_saturated_red(getattr(self, name)):
                raise ValueError(f"{name} is a saturated red, which is unsafe to flash. Choose another.")
        for name in ("letter_colour", "accent_colour"):
            if (ratio := contrast(getattr(self, name), self.background_colour)) < MIN_CONTRAST:
                raise ValueError(
                    f"{name} has a contrast of {ratio:.2f} against background_colour, and needs "
                    f"{MIN_CONTRAST}. Make one lighter or the other darker."
                )
        return self


def contrast(one: str, other: str) -> float:
    """WCAG's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def is_saturated_red(colour: str) -> bool:
    red, green, blue = _linear(colour)
    return red > 0 and red / (red + green + blue) >= SATURATED_RED_SHARE


def blend(one: str, other: str, share_of_other: float) -> str:
    pairs = zip(ImageColor.getrgb(one), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share_of_other):02x}" for a, b in pairs)


def _luminance(colour: str) -> float:
    red, green, blue = _linear(colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _linear(colour: str) -> list[float]:
    levels = [level / 255 for level in ImageColor.getrgb(colour)]
    return [level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4 for level in levels]
