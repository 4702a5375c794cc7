"""Only the text of the configuration is tested, so that nothing here can reach a network."""

import configparser
import subprocess
import sys

import pytest

from bcityper.acquisition import lsl
from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.errors import BcityperError


@pytest.fixture
def settings_file(tmp_path, monkeypatch):
    """Stands in for all the usual places. It does not exist until a test writes it."""
    monkeypatch.delenv("LSLAPICFG")
    monkeypatch.setattr(lsl, "_USUAL_FILES", [str(tmp_path / "lsl_api.cfg")])
    return tmp_path / "lsl_api.cfg"


def config(network):
    parser = configparser.ConfigParser()
    parser.read_string(lsl.lsl_config(network))
    return parser


def test_discovery_stays_on_this_machine_by_default(settings_file):
    assert config(False)["multicast"]["ResolveScope"] == "machine"
    assert config(False)["lab"]["KnownPeers"] == "{127.0.0.1}"
    assert config(False)["log"]["level"] == "-3"


def test_the_network_flag_leaves_lsls_own_discovery(settings_file):
    assert config(True).sections() == ["log"]


def test_a_file_that_is_lying_about_cannot_open_the_network(settings_file):
    text = "[multicast]\nResolveScope = site\n[lab]\nKnownPeers = {lab-pc}\nSessionID = ward"
    settings_file.write_text(text, encoding="utf-8")
    assert config(False)["multicast"]["ResolveScope"] == "machine"
    assert dict(config(False)["lab"]) == {"knownpeers": "{127.0.0.1}", "sessionid": "ward"}
    assert config(True)["lab"]["KnownPeers"] == "{lab-pc}"


@pytest.mark.parametrize(
    ("text", "scope"),
    [("[multicast]\nResolveScope = link", "link"), ("[lab]\nSessionID = a", "machine"), ("", "machine")],
)
def test_a_file_named_by_lslapicfg_is_respected_as_far_as_it_goes(settings_file, monkeypatch, text, scope):
    settings_file.write_text(text, encoding="utf-8")
    monkeypatch.setenv("LSLAPICFG", str(settings_file))
    assert config(False)["multicast"]["ResolveScope"] == scope


@pytest.mark.parametrize(
    "text",
    [
        None,
        "no section",
        "[ports]\nIPv6 = off",
        "[log]\nlevel = 99",
        "[multicast]\nResolveScope = Machine",
        "[multicast]\nInterfaces = {localhost}",
        "[lab]\nSessionID = a\nSessionID = b",
    ],
)
def test_a_missing_or_broken_file_never_falls_back_to_multicast(settings_file, monkeypatch, text):
    if text:
        settings_file.write_text(text, encoding="utf-8")
    monkeypatch.setenv("LSLAPICFG", str(settings_file))
    with pytest.raises(BcityperError, match=r"lsl_api\.cfg cannot be used"):
        lsl.lsl_config(network=False)


def test_without_liblsl_help_and_train_work_and_devices_says_what_is_missing(tmp_path):
    recording = tmp_path / "calibration_raw.fif"
    synthetic_recording(0.99, inquiries=20).raw.save(recording, verbose=False)
    script = """
import sys
sys.modules["pylsl"] = None
from typer.testing import CliRunner
from bcityper.cli import build_app
assert CliRunner().invoke(build_app(), ["--help"]).exit_code == 0
assert CliRunner().invoke(build_app(), ["train", sys.argv[1], "--data-dir", sys.argv[2]]).exit_code == 0
print(CliRunner().invoke(build_app(), ["devices", "--json"]).stdout)
"""
    command = [sys.executable, "-c", script, recording, tmp_path]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "liblsl) could not be loaded" in output
