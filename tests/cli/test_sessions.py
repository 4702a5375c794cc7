"""The commands that run and read sessions, as a user calls them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import mne
import numpy as np
import pytest

import bcityper
from bcityper.cli import main
from bcityper.cli.context import Context
from tests.rigs import USER

SIMULATED = [
    "--user",
    USER,
    "--source",
    "synthetic",
    "--accelerated",
    "--auc",
    "0.97",
    "--seed",
    "2",
    "--no-report",
]


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_with_no_screen_the_demo_says_so_and_runs_the_whole_loop(program, cli, tmp_path):
    screenless = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    flags = ["--json", "--seed", "1", "--data-dir", tmp_path / "data"] + ["--headless"] * (
        sys.platform != "linux"
    )
    ended = subprocess.run([*program, "demo", *flags], capture_output=True, text=True, env=screenless)
    demo = json.loads(ended.stdout)
    assert "no screen" in ended.stderr or sys.platform != "linux"
    assert (demo["typed"], demo["phrase"], ended.returncode) == ("hello world", "hello world", 0)
    assert 0.9 < demo["auc"] <= 1
    listed = [(each["path"], each["task"], each["complete"]) for each in cli("sessions")["sessions"]]
    assert listed == [(demo["sessions"][0], "calibrate", True), (demo["sessions"][1], "copy", True)]
    assert ["SIMULATED" in Path(path).read_text(encoding="utf-8").upper() for path in demo["reports"]] == [
        True,
        True,
    ]
    replayed = cli("replay", demo["sessions"][1])
    assert (replayed["typed"], replayed["matches_recording"]) == ("hello world", True)
    assert cli("copy", "a long phrase", "--accelerated", "--seconds", 120, "--seed", 1, "--no-report")[
        "correct"
    ]


def test_a_demo_typist_with_no_p300_fails_calibration_and_types_nothing(cli):
    demo = cli("demo", "--headless", "--auc", 0.5, "--seed", 1)
    assert (demo["typed"], demo["exit"], len(demo["sessions"])) == ("", 1, 1)


@pytest.mark.parametrize("rule", ["M1", "M2", "M3", "M4", "M5", "MP", "m1-bar"])
def test_each_of_the_papers_rules_is_chosen_by_flag(cli, calibrated, rule):
    copied = cli("copy", "no", "--letters", "--protocol", "paper", "--rule", rule, *SIMULATED)
    assert copied["selections"] == 2
    assert cli("replay", copied["session"], "--rule", rule)["matches_recording"]


def test_a_list_of_phrases_is_copied_in_turn(cli, calibrated, tmp_path):
    (tmp_path / "my phrases.txt").write_text("Yes\r\n\r\nThank  You\r\n", encoding="utf-8-sig")
    copied = cli("copy", "--phrases", tmp_path / "my phrases.txt", *SIMULATED)["phrases"]
    assert [(each["phrase"], each["correct"]) for each in copied] == [("yes", True), ("thank you", True)]


def test_talk_speaks_a_quick_phrase_and_learns_a_name(cli, calibrated, tmp_path, require):
    require(shutil.which("espeak-ng"), "espeak-ng is not installed")
    cli("preferences", "quick_phrases=get tolu; I am cold;", "flash_s=0,25", "--user", USER)
    talked = cli("talk", "--say", "get tolu", "--wav", tmp_path / "speech", *SIMULATED)
    (wav,) = (tmp_path / "speech").glob("*-speech.wav")
    assert talked["messages"] == ["Get tolu"]
    assert wav.stat().st_size > 10_000
    assert cli("vocabulary", "--user", USER)["words"] == {"tolu": 1}
    assert cli("vocabulary", "--user", USER, "--erase")["words"] == {}


def test_train_gives_the_model_to_the_sessions_user(cli, calibrated):
    (session,) = cli("sessions")["sessions"]
    trained = cli("train", session["path"], "--classifier", "toeplitz-lda")
    copied = cli("copy", "hi", *SIMULATED)
    assert trained["auc"] > 0.85
    assert bcityper.load_model(Path(copied["session"], "model.safetensors")).classifier == "toeplitz-lda"


def test_a_recording_types_a_phrase_as_a_labelled_simulation(cli, shared_data):
    copied = cli(
        "copy", "hello", "--source", shared_data / "eeg" / "p3k-2_raw.fif", "--accelerated", "--seed", 0
    )
    replayed = cli("replay", copied["session"])
    assert (copied["correct"], copied["simulated"]) == (True, True)
    assert (replayed["matches_recording"], replayed["from_eeg"]) == (True, False)


@pytest.mark.slow
def test_train_works_on_every_real_recording_and_refuses_those_with_no_signal(cli, shared_data):
    for path in sorted(shared_data.glob("eeg*/*.fif")):
        trained = cli("train", path)
        assert trained["usable"] == (path.parent.name == "eeg"), path.name
        assert (trained["model"] is not None) == trained["usable"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["copy", "café?", *SIMULATED], "'é'"),
        (["copy", "", *SIMULATED], "empty"),
        (["copy", "--protocol", "misspelt.yaml", *SIMULATED], "Did you mean 'stopping'"),
        (["copy", "--rule", "M9", *SIMULATED], "stopping rule"),
        (["copy", "--layout", "dsi-24", *SIMULATED], "channels"),
        (["copy", "--model", "cut.safetensors", *SIMULATED], "damaged"),
        (["copy", "--user", "Nobody", "--source", "synthetic", "--accelerated"], "bcityper calibrate"),
        (["copy", "--source", "missing.fif", "--headless"], "does not exist"),
        (["calibrate", "--classifier", "pca-rdA2", *SIMULATED], "Did you mean 'pca-rda'"),
        (["calibrate", "--user", USER, "--headless", "--wait", 1], "--source synthetic"),
        (["calibrate", "--user", USER, "--accelerated"], "for simulations"),
        (["calibrate", "--user", "../other", "--accelerated"], "user name"),
        (["train", "quiet_raw.fif"], "no flashes"),
        (["train", "cut_raw.fif"], "cut_raw.fif"),
        (["train", "quiet_raw.fif", "--output", "misspelt.yaml"], "exists already"),
        (["replay", "nowhere"], "does not exist"),
        (["preferences", "appearance.letter_colour=red", "--user", USER], "saturated red"),
        (["preferences", "quick_phrases=50%", "--user", USER], "'%'"),
        (["preferences", "flsh_s=", "--user", USER], "Did you mean 'flash_s'"),
        (["preferences", "appearance=big", "font=x", "--user", USER], "one part"),
        (["vocabulary", "--erase", "--user", "Zoe"], "no user called 'Zoe'"),
        (["vocabulary", "--erase", "--import", "missing.txt", "--user", USER], "missing.txt"),
        (["talk", "--wav", "misspelt.yaml", *SIMULATED], "misspelt.yaml: "),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_bad_input_gets_its_cause_and_harms_nothing(cli, calibrated, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    Path("misspelt.yaml").write_text("stoping: {rule: MP}")
    Path("cut.safetensors").write_bytes(next(calibrated.rglob("*.safetensors")).read_bytes()[:5000])
    noise = np.random.default_rng(0).normal(0, 1e-5, (2, 9000))
    mne.io.RawArray(noise, mne.create_info(["Cz", "Pz"], 300, "eeg"), verbose="error").save("quiet_raw.fif")
    Path("cut_raw.fif").write_bytes(Path("quiet_raw.fif").read_bytes()[:30_000])
    (calibrated / "users" / USER / "vocabulary.txt").write_text("call tolu\n")
    before = files_of(tmp_path)
    refused = cli(*words)
    assert refused["exit"] == 1
    assert cause in refused["error"]
    assert len(refused["error"].splitlines()) <= 2
    assert files_of(tmp_path) == before


def test_a_mistake_on_the_command_line_is_an_error_like_any_other(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["bcityper", "copy", "hello", "world", "--json"])
    with pytest.raises(SystemExit, match="2"):
        main()
    printed = capsys.readouterr()
    assert "world" in json.loads(printed.out)["error"]
    assert printed.err.splitlines()[1:] == ["See `bcityper copy --help`."]


def test_a_file_is_no_data_folder(cli):
    assert "is a file" in cli("calibrate", *SIMULATED, data_dir=__file__)["error"]


def test_a_failed_large_model_is_named_when_the_session_is_over(cli, calibrated, monkeypatch):
    said = []
    broken = Mock(problem="The large language model failed.", collect=list)
    monkeypatch.setattr("bcityper.language.advisor.Advisor", lambda **_: broken)
    monkeypatch.setattr(Context, "say", lambda _, message: said.append(message))
    assert cli("copy", "hi", "--language-model", "llm", *SIMULATED)["correct"]
    assert said == ["Warning: The large language model failed."]


def test_help_train_and_replay_need_neither_lsl_nor_a_display(cli, calibrated):
    calibration, copied = cli("sessions")["sessions"][0]["path"], cli("copy", "hi", *SIMULATED)["session"]
    script = """
import sys
sys.modules.update(pylsl=None, psychopy=None, pyglet=None)
from bcityper.cli import build_app
build_app()(["--help"], standalone_mode=False)
assert not {"numpy", "pydantic"} & set(sys.modules)
build_app()(["train", sys.argv[1]], standalone_mode=False)
build_app()(["replay", sys.argv[2]], standalone_mode=False)
"""
    environment = os.environ | {"BCITYPER_DATA_DIR": str(calibrated)}
    ended = subprocess.run(
        [sys.executable, "-c", script, calibration, copied], capture_output=True, text=True, env=environment
    )
    assert all(words in ended.stdout for words in ("Usage", "typing should work", "as recorded")), (
        ended.stderr
    )


def test_train_takes_a_profile_that_names_the_channels(cli, calibrated, tmp_path):
    raw = bcityper.read_recording(cli("sessions")["sessions"][0]["path"]).raw.pick(["Fz", "Cz"])
    raw.rename_channels({"Fz": "Channel 1", "Cz": "Channel 2"}).save(tmp_path / "a_raw.fif", verbose="error")
    (tmp_path / "cap.yaml").write_text("rename: {1: Fz, 2: Cz}", encoding="utf-8")
    assert cli("train", tmp_path / "a_raw.fif", "--headset", tmp_path / "cap.yaml")["channels"] == [
        "Fz",
        "Cz",
    ]


def test_a_report_that_breaks_takes_nothing_from_the_result(cli, calibrated, monkeypatch):
    monkeypatch.setattr("bcityper.reports.writing.write_report", lambda *_, **__: 1 / 0)
    result = cli("copy", "hi", *SIMULATED, "--report")
    assert (result["typed"], result["reports"], result["exit"]) == ("hi", [], 0)
