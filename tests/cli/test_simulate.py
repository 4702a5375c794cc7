from pathlib import Path

import pytest

from bcityper import train
from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.session.store import User
from bcityper.studies.typing.study import expected_cpm

QUICK = ["--protocol", "paper", "--count", 2]


def test_it_compares_every_combination_and_draws_a_plot(cli):
    result = cli("simulate", *QUICK, "--auc", 0.8, "--auc", 0.97, "--rule", "M1", "--rule", "MP", "--jobs", 1)
    speeds = {(row["typist"], row["condition"][-2:]): row["cpm"] for row in result["results"]}
    assert len(speeds) == 4
    assert speeds["AUC 0.97", "MP"] > 1.5 * speeds["AUC 0.8", "MP"]
    assert Path(result["plot"]).read_bytes().startswith(b"\x89PNG")


def test_a_dask_cluster_gives_the_same_as_one_process(cli):
    from distributed import LocalCluster

    study = ["simulate", *QUICK, "--auc", 0.95]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp", "scheduler_port": 0}
    with LocalCluster(n_workers=1, threads_per_worker=2, processes=False, **local) as cluster:
        remote = cli(*study, "--cluster", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert remote["results"] == cli(*study, "--jobs", 1)["results"]


@pytest.mark.slow
def test_it_recommends_settings_from_a_users_calibration(cli, tmp_path):
    model = train(synthetic_recording(auc=0.95, inquiries=40), "toeplitz-lda")
    User(tmp_path / "data", "ann").add_model(model)
    result = cli("simulate", *QUICK, "--user", "ann", "--recommend", "--jobs", 1)
    assert len(result["results"]) == 5
    assert result["recommended"] in [row["condition"] for row in result["results"]]
    assert expected_cpm(model, "paper") == pytest.approx(result["results"][0]["cpm"], rel=0.4)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--auc", 0.5], "at least 0.55"),
        (["--rule", "margn"], "margin"),
        (["--threshold", 2], "threshold"),
        (["--recommend"], "one typist"),
        (["--plot", __file__], "new file name"),
        (["missing.fif"], "missing.fif"),
    ],
)
def test_bad_input_is_refused(cli, arguments, reason):
    result = cli("simulate", *arguments)
    assert result["exit"] == 1
    assert reason in result["error"]


def test_a_recording_without_a_response_is_refused(cli, shared_data):
    recording = max((shared_data / "eeg-no-signal").glob("*.fif"))
    assert "no usable response" in cli("simulate", recording)["error"]


def test_coded_events_are_named_as_for_train(cli, tmp_path):
    raw, path = synthetic_recording(0.95, inquiries=40).raw, tmp_path / "coded_raw.fif"
    raw.annotations.rename({"target": "2", "nontarget": "1"})
    raw.save(path, verbose="error")
    assert "--target EVENT" in cli("simulate", path)["error"]
    assert "bcityper export" in cli("copy", "--source", path, "--accelerated")["error"]
    assert cli("simulate", path, "--target", 2, "--nontarget", 1, "--count", 1, "--jobs", 1)["exit"] == 0
