"""What the page shows and does while a session runs. The test plays the session, through the real link."""

import pytest
from playwright.sync_api import expect

from bcityper.console.status import Ending
from bcityper.presenter.scene import Electrode
from tests.console.visiting import assert_accessible, press
from tests.rigs import USER
from tests.waiting import until

MARKUP = "<img src=x onerror=alert(1)> & <b>bold</b>"
SOUNDING = "siren !== null && audio.state === 'running'"


@pytest.fixture(autouse=True)
def _someone_to_type(user):
    """Every session here is hers."""


def test_it_follows_a_session_and_shows_typed_text_as_text(page, server, reporting):
    with reporting() as session:
        page.goto(server.url + "session")
        session.update(
            text=MARKUP,
            messages=["First.", MARKUP],
            candidates=[("<b>", 0.62), ("_", 0.2), ("<", 0.104)],
            characters_per_minute=14.26,
            warning="Going on without Cz (flat).",
        )
        expect(page.locator(".typed")).to_have_text(MARKUP)
        expect(page.locator(".spoken li")).to_have_text([MARKUP, "First."])
        expect(page.locator(".candidates tr")).to_have_text(["<b> 62%", "(space) 20%", "(delete) 10%"])
        expect(page.locator(".figure")).to_have_text("14.3")
        expect(page.locator("#warnings")).to_have_text("Going on without Cz (flat).")
        assert_accessible(page)

        session.update(task="calibrate", progress=0.37, auc=0.812)
        expect(page.locator(".figure")).to_have_text(["37%", "0.81"])

        cz, odd = Electrode("Cz", (0, 0), "flat", (0.0, 0.0)), Electrode("<i>", None, None, (1.0, -1.0))
        session.update(electrodes=[cz, odd], advice=["Cz: No signal."])
        expect(page.locator(".traces tr")).to_have_text(["Cz flat", "<i> good"])
        page.emulate_media(color_scheme="dark")
        assert_accessible(page)


def test_pause_go_on_and_escape_reach_the_session(page, server, reporting):
    with reporting() as session:
        page.goto(server.url + "session")
        press(page, "Pause")
        assert until(session.keys) == ["pause"]
        expect(page.get_by_role("button", name="Go on")).to_be_focused()
        page.keyboard.press("Enter")
        assert until(session.keys) == ["pause"]
        page.keyboard.press("Escape")
        assert until(session.keys) == ["escape"]


def test_a_call_for_help_covers_any_page_and_sounds_until_answered(page, server, reporting):
    alert = page.locator("#help")
    with reporting() as session:
        page.goto(f"{server.url}users/{USER}/history")
        page.keyboard.press("Tab")
        session.update(help_calls=1)
        expect(alert).to_contain_text(f"{USER} is calling for help")
        until(lambda: page.evaluate(SOUNDING))
        assert page.title() == "HELP IS NEEDED"
        assert page.locator(".calling").bounding_box() == {"x": 0, "y": 0} | page.viewport_size
        press(page, "I am going to them")
        expect(alert).to_be_empty()
        assert not page.evaluate(SOUNDING)
        session.update(help_calls=2)
        session.ending = Ending(went_well=True, headline="Over.")

    page.goto(server.url)  # the session has ended, and the second call has had no answer
    expect(alert).to_contain_text("is calling for help")


def test_a_session_that_dies_raises_the_alarm_too(page, server, reporting):
    with reporting():
        page.goto(server.url + "session")
    expect(page.locator("#help")).to_contain_text(f"{USER} can no longer type")
    assert_accessible(page)


def test_the_page_says_when_it_has_lost_the_console(page, server):
    page.goto(server.url)
    expect(page.locator("#lost")).to_be_hidden()
    server.stop()
    expect(page.locator("#lost")).to_be_visible()


def test_the_other_pages_are_accessible(calibrated, page, server, cli):
    session = cli("copy", "hi", "--user", USER, "--source", "synthetic", "--accelerated")["session"]
    (calibrated / "users" / USER / "vocabulary.txt").write_text("zuzka likes quince\n", encoding="utf-8")
    name = session.replace("\\", "/").rpartition("/")[2]
    for path in ("history", f"history/{name}/replay?protocol=bcipy", "words", "delete", "settings"):
        assert page.goto(f"{server.url}users/{USER}/{path}").ok
        page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
        assert_accessible(page)
