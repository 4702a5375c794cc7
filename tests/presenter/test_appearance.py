import pytest

from bcityper.errors import BcityperError
from bcityper.presenter.appearance import Appearance, contrast


def test_contrast_matches_wcags_published_values():
    assert contrast("black", "white") == pytest.approx(21)
    assert contrast("#767676", "white") == pytest.approx(4.54, abs=0.005)


def test_colours_are_taken_as_people_write_them():
    look = Appearance.checked({"Letter colour": "Light Yellow", "background_colour": "#003"}, "comfort")
    assert (look.letter_colour, look.background_colour) == ("#ffffe0", "#000033")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"letter_colour": "red"}, "saturated red"),
        ({"accent_colour": "#ff4040"}, "saturated red"),
        ({"background_colour": "darkred"}, "saturated red"),
        ({"letter_colour": "#444444"}, "contrast"),
        ({"letter_colour": "blurple"}, "blurple"),
        ({"letter_colour": None}, "in quotes"),
        ({"letter_size": 0.2}, "at most 0.143"),
        ({"screen_height_cm": 70}, "too large an area"),
    ],
)
def test_unsafe_or_illegible_settings_are_refused(values, cause):
    with pytest.raises(BcityperError, match=cause):
        Appearance.checked(values, "comfort")


def test_a_small_screen_allows_a_larger_share_of_it():
    assert Appearance(letter_size=0.22, screen_height_cm=19).letter_size == 0.22
