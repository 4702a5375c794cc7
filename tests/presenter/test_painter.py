"""What scenes look like, judged from their pixels."""

import gc
import string
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bcityper.errors import BcityperError
from bcityper.presenter.appearance import PHOTOSENSITIVITY_NOTICE, Appearance
from bcityper.presenter.lettering import Sprite
from bcityper.presenter.painter import Painter
from bcityper.presenter.scene import Electrode, Scene
from tests.presenter.fake_screen import composed

SIZE = (960, 540)
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")
PLAIN = Appearance(letter_colour="white", accent_colour="white", background_colour="black")
LONG = "the quick brown fox jumps over the lazy dog " * 20


def pixels(scene, look=PLAIN, simulated=False):
    """From 0 to 1, in one shade, so nothing can be told by colour."""
    picture = composed(Painter(look, SIZE, simulated).paint(scene), SIZE, look.background_colour)
    return np.asarray(picture.convert("L")) / 255


def test_a_capital_has_the_height_that_was_asked_for():
    rows = pixels(Scene("flash", "H"), PLAIN.changed(letter_size=0.1)).any(axis=1)
    assert rows.sum() == pytest.approx(54, abs=1)


@pytest.mark.parametrize("font", ["DejaVu Sans", str(FONTS / "DejaVuSans-Bold.ttf")], ids=["default", "bold"])
@given(label=st.text(string.ascii_uppercase + "█@⌫ ", min_size=1, max_size=60) | st.sampled_from("W█"))
def test_no_stimulus_flashes_more_than_half_of_wcags_area(font, label):
    area_cm2 = pixels(Scene("flash", label), PLAIN.changed(font=font)).sum() * (30 / 540) ** 2
    assert area_cm2 / 60**2 <= 0.006 / 2


@pytest.mark.parametrize("size", [(1280, 720), (600, 1000), (2560, 720)])
@pytest.mark.parametrize("kind", ["message", "prompt", "flash", "feedback"])
@pytest.mark.parametrize(
    "text", [LONG, "W" * 400, PHOTOSENSITIVITY_NOTICE], ids=["words", "unbroken", "lines"]
)
def test_everything_stays_inside_the_window(size, kind, text):
    scene = Scene(kind, text, phrase=text, text=text[:200] + "x", progress=1.5, warning=text[:200], hint=text)
    for sprite in Painter(PLAIN, size, True).paint(scene):
        assert 0 <= sprite.left <= size[0] - sprite.image.width
        assert 0 <= sprite.top <= size[1] - sprite.image.height


def test_a_long_text_shows_its_end():
    shown = pixels(Scene("blank", text=LONG + "end"))
    assert np.array_equal(shown, pixels(Scene("blank", text="another start " + LONG + "end")))
    assert not np.array_equal(shown, pixels(Scene("blank", text=LONG + "and")))


@pytest.mark.parametrize("start", ["hello", LONG], ids=["short", "long"])
@pytest.mark.parametrize("wrong", ["x", " "])
def test_a_mistake_is_marked_by_more_than_colour(start, wrong):
    typed_line = slice(85, 135)
    as_mistake = pixels(Scene("blank", phrase=start + "o", text=start + wrong))[typed_line]
    as_wanted = pixels(Scene("blank", phrase=start + wrong, text=start + wrong))[typed_line]
    assert as_mistake.sum() - as_wanted.sum() > 150


@pytest.mark.parametrize("kind", ["message", "prompt", "fixation", "flash", "blank", "feedback", "signals"])
def test_the_simulated_banner_is_on_every_scene(kind):
    top = slice(0, 24)
    assert pixels(Scene(kind, "A"), simulated=True)[top].max() > 0.9
    assert not pixels(Scene(kind, "A"))[top].any()


def test_a_faulty_electrode_is_marked_by_more_than_colour():
    def head(fault):
        scene = Scene("signals", electrodes=(Electrode("Pz", (0, -0.5), fault, (0.0, 5.0)),))
        return pixels(scene)[:, :400].sum()

    assert head("flat") - head(None) > 500


def test_a_font_without_a_symbol_borrows_it():
    other = PLAIN.changed(font="cmr10")
    assert np.array_equal(pixels(Scene("flash", "⌫"), other), pixels(Scene("flash", "⌫")))
    assert not np.array_equal(pixels(Scene("flash", "A"), other), pixels(Scene("flash", "A")))


@pytest.mark.parametrize(
    ("font", "cause"), [("DejaVu Serf", "mean 'DejaVu Serif'"), (__file__, "not a font")]
)
def test_a_wrong_font_is_named(font, cause):
    with pytest.raises(BcityperError, match=cause):
        Painter(PLAIN.changed(font=font), SIZE, False)


def test_ever_new_text_leaves_no_more_pictures_behind():
    painter = Painter(PLAIN, (320, 180), False)

    def pictures_after(numbers):
        for number in numbers:
            painter.paint(Scene("flash", f"WORD{number}", text=f"text {number}"))
        gc.collect()
        return sum(type(thing) is Sprite for thing in gc.get_objects())

    assert pictures_after(range(100)) == pictures_after(range(100, 400))


@given(kind=st.sampled_from(["message", "prompt", "flash"]), one=st.text(), other=st.text())
@example(kind="message", one="a\n" * 700, other="\x00\t\r")
@example(kind="flash", one=" ", other="e" + "\u0301" * 500)
def test_any_text_can_be_shown(kind, one, other):
    scene = Scene(kind, one, phrase=other, text=one, warning=other, hint=one)
    assert pixels(scene, simulated=True).any()
