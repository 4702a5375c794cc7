"""Users, settings and learnt words."""

import re

import pytest

from bcityper.console.advanced import Advanced
from bcityper.console.fields import COMFORT_FIELDS
from bcityper.presenter.appearance import Appearance
from bcityper.session.preferences import Preferences
from bcityper.session.store import User, list_users
from bcityper.session.vocabulary import Vocabulary
from tests.console.visiting import words
from tests.rigs import USER

HOME = f"users/{USER}"


@pytest.fixture
def owner(client, data_dir):
    owner = User(data_dir, USER)
    owner.create()
    return owner


def test_a_bad_or_taken_name_is_refused_and_shown_as_text(client, owner, data_dir):
    for name in ("../up", '"><script>', ""):
        response = client.post("", data={"name": name})
        assert "cannot be a user name" in words(response)
        assert "><script>" not in response.text
    assert "already a user called Zoë" in words(client.post("", data={"name": "ZOË"}))
    assert [each.name for each in list_users(data_dir)] == [USER]


def test_deleting_a_user_asks_first_and_spares_the_others(client, owner, data_dir):
    User(data_dir, "Ann").create()
    assert "cannot be undone" in words(client.get(f"{HOME}/delete"))
    assert owner.folder.exists()
    client.post(f"{HOME}/delete")
    assert [each.name for each in list_users(data_dir)] == ["Ann"]
    assert client.get(HOME).status_code == 404


def test_the_form_has_every_preference():
    """Saving would otherwise reset one that was set by a command."""
    keys = {*Preferences.model_fields, *Appearance.model_fields} - {"appearance"}
    assert {field.key for field in COMFORT_FIELDS} == keys


def test_comfort_options_are_those_that_the_commands_use(client, owner, cli):
    form = {
        "flash_s": " 0,25",
        "letter_size": "0.1",
        "switch": "on",
        "quick_phrases": "I am cold\r\n\r\nTea?",
    }
    assert "Saved." in words(response := client.post(f"{HOME}/settings", data=form))
    assert 'value="0.25"' in response.text
    saved = cli("preferences", "--user", USER)
    assert (saved["flash_s"], saved["switch"], saved["quick_phrases"]) == (0.25, True, ["I am cold", "Tea?"])
    assert (saved["appearance"]["letter_size"], saved["appearance"]["fullscreen"]) == (0.1, False)


def test_a_refused_form_names_its_field_in_words_and_keeps_what_was_entered(client, owner):
    for key, value, reason in [
        ("flash_s", "0.01", "Time for each flash: it should be greater than or equal to 0.1"),
        ("flash_s", "fast", "Time for each flash: it should be a valid number (got 'fast')"),
        ("letter_size", "0.3", "Letter size 0.3 would flash too large an area"),
        ("letter_colour", "#ff0000", "Letter colour is a saturated red"),
        ("font", "Nope", "Nope"),
        ("quick_phrases", "<日本>", "Quick phrases: '<日本>'"),
    ]:
        response = client.post(f"{HOME}/settings", data={"rest_s": "33", key: value})
        assert response.status_code == 400
        assert reason in words(response)
        assert 'value="33"' in response.text
        if key != "font":
            assert re.search(r'id="(\w+)"[^>]*aria-invalid', response.text)[1] == key
    assert Preferences.of(owner) == Preferences()


def test_a_damaged_settings_file_can_be_mended_in_the_form(client, owner):
    (owner.folder / "preferences.yaml").write_text("flash_s: [", encoding="utf-8")
    assert "The usual settings are shown" in words(client.get(f"{HOME}/settings"))
    client.post(f"{HOME}/settings", data={"flash_s": "0.3"})
    assert Preferences.of(owner).flash_s == 0.3


def test_advanced_choices_reach_the_protocol_and_bad_ones_are_refused(client, owner):
    client.post(
        f"{HOME}/settings/advanced", data={"protocol": "paper", "rule": "entropy", "threshold": "0,9"}
    )
    for bad in ({"threshold": "1.5"}, {"protocol": "../mine.yaml"}):
        assert client.post(f"{HOME}/settings/advanced", data=bad).status_code == 400
    copying, talking = (Advanced.of(owner).typing_protocol(owner, task) for task in ("copy", "talk"))
    assert (copying.query, copying.stopping.rule, copying.stopping.threshold) == ("top-n", "entropy", 0.9)
    assert (talking.commands, talking.stopping.rule) == (True, "entropy")


def test_a_phrase_that_cannot_be_typed_starts_nothing(calibrated, client):
    client.post(f"{HOME}/headset", data={"source": "synthetic"})
    response = client.post(f"{HOME}/start", data={"task": "copy", "phrase": "日本"})
    assert response.status_code == 400
    assert 'value="日本"' in response.text
    assert not client.get("news").json()["running"]


def test_words_are_imported_listed_forgotten_and_erased(client, owner):
    upload = {"file": ("../letters.txt", "Zuzka likes baclofen\r\nAsk Zuzka\r\n".encode("utf-8-sig"))}
    assert "zuzka 2 uses" in words(client.post(f"{HOME}/words", files=upload))
    client.post(f"{HOME}/words/forget", data={"word": "zuzka"})
    assert "cannot be undone" in words(client.get(f"{HOME}/words/erase"))
    assert Vocabulary(owner).texts() == ["likes baclofen", "Ask"]
    client.post(f"{HOME}/words/erase")
    assert Vocabulary(owner).texts() == []


def test_a_file_that_is_not_text_is_refused_by_its_own_name(client, owner):
    response = client.post(f"{HOME}/words", files={"file": ("letter.docx", b"PK\x03\x04\xff\x00")})
    assert "letter.docx is not plain text" in words(response)
