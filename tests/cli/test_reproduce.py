import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import bcityper
from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.cli import build_app
from bcityper.session.store import User

RULES = ["MP", "M1", "M2", "M3", "M4", "M5", "M1-bar"]


@pytest.fixture(scope="module")
def model():
    return bcityper.train(synthetic_recording(auc=0.9, inquiries=40, seed=0))


def test_a_table_comes_as_json_csv_and_figure(cli, tmp_path):
    result = cli("reproduce", "Table-II", "--out", tmp_path / "results")
    assert result["runs"] == 5000
    assert list(result["p_stop"]) == list(result["p_true_given_stop"]) == RULES
    assert result["printed"]["p_stop"]["MP"] == [0, 0.06, 0.22, 0.43, 0.59, 0.67, 0.77]
    csv, saved, pdf, png = map(Path, result["files"])
    assert pd.read_csv(csv).query("rule == 'M3'")["p_stop"].tolist() == result["p_stop"]["M3"]
    assert json.loads(saved.read_bytes())["p_stop"] == result["p_stop"]
    assert (pdf.read_bytes()[:4], png.read_bytes()[1:4]) == (b"%PDF", b"PNG")


def test_the_seed_decides_the_values_and_no_file_is_replaced(cli, tmp_path):
    own = tmp_path / "figure-5.pdf"
    own.write_bytes(b"my own")
    first, again, other = (
        cli("reproduce", "figure-5", "--runs", 50, "--seed", seed, "--out", tmp_path) for seed in (1, 1, 2)
    )
    assert first["rows"] == again["rows"] != other["rows"]
    assert own.read_bytes() == b"my own"
    assert len({*first["files"], *again["files"], *other["files"]}) == 12


@pytest.mark.slow
def test_all_runs_every_listed_study_that_needs_no_download(tmp_path, cli):
    arguments = ["reproduce", "all", "--runs", "1", "--out", str(tmp_path / "all")]
    outcome = CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    drawn = {path.stem for path in (tmp_path / "all").glob("*.pdf")}
    assert drawn == set(cli("reproduce")["studies"]) - {"p300"}
    assert "printed" in outcome.stdout


def test_a_users_calibration_and_a_model_file_stand_in_for_the_typists(cli, model, tmp_path):
    User(tmp_path / "data", "Ann").add_model(model)
    model.save(tmp_path / "=1+1 $x$.safetensors")
    result = cli("reproduce", "table-5", tmp_path / "=1+1 $x$.safetensors", "--user", "Ann", "--runs", 100)
    assert {row["typist"] for row in result["rows"]} == {"Ann", "=1+1 $x$.safetensors"}
    assert "was simulated" in result["notes"][0]
    assert set(pd.read_csv(result["files"][0])["typist"]) == {"Ann", "'=1+1 $x$.safetensors"}


def test_a_failed_calibration_is_no_typist(cli, tmp_path):
    bcityper.train(synthetic_recording(auc=0.5, inquiries=20, seed=0)).save(tmp_path / "flat.safetensors")
    assert "no usable response" in cli("reproduce", "table-5", tmp_path / "flat.safetensors")["error"]


def test_recorded_eeg_types_the_letter(cli, shared_data):
    result = cli("reproduce", "figure-7", shared_data / "eeg" / "p3k-2_raw.fif", "--runs", 300)
    assert min(row["accuracy"] for row in result["rows"] if row["rule"] == "M1") > 0.75


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tabel-3"], "Did you mean 'table-3'?"),
        (["p300"], "Add --gpt2"),
        (["table-2", "table-3"], "one study at a time"),
        (["table-5", "missing.fif"], "missing.fif does not exist"),
        (["table-5", "--user", "Nobody"], "bcityper calibrate"),
    ],
)
def test_a_mistaken_request_names_the_next_step(cli, arguments, message):
    result = cli("reproduce", *arguments)
    assert result["exit"] == 1
    assert message in result["error"]
