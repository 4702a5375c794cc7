from typer.testing import CliRunner

from bcityper.acquisition.description import Description
from bcityper.cli import build_app


def test_with_no_stream_it_gives_the_diagnosis(cli):
    result = cli("devices", "--wait", 0.2)
    assert (result["streams"], result["exit"]) == ([], 0)
    assert "--network" in result["advice"]


def test_it_says_why_a_stream_is_unusable_and_shows_a_profile_fixing_it(cli, tmp_path):
    outlet = Description("Amp\t [bold]", "EEG", 250, 2).open_outlet()
    profile = tmp_path / "amp.yaml"
    profile.write_text("rename: {1: Cz}", encoding="utf-8")
    try:
        (unfixed,) = cli("devices")["streams"]
        text = CliRunner().invoke(build_app(), ["devices", "--headset", str(profile)]).stdout
    finally:
        del outlet
    assert not unfixed["usable"]
    assert "rename map" in unfixed["reason"]
    assert all(words in text for words in ("Scalp: Cz", "Not decoded: Ch2", "will use 'Amp [bold]'"))
