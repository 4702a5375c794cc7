import json

from bcityper.decision.protocol import load_protocol
from bcityper.session.calibration_plan import load_calibration


def convert(cli, folder, **values):
    parameters = {name: {"value": value, "type": "str"} for name, value in values.items()}
    (folder / "parameters.json").write_text(json.dumps(parameters))
    return cli("convert", folder, folder / "our lab.yaml")


def test_version_2_parameters_become_protocols_that_load(tmp_path, cli):
    result = convert(
        cli,
        tmp_path,
        time_flash="0.25",
        task_buffer_length="1.5",
        stim_length="12",
        stim_number="80",
        decision_threshold="0.9",
        backspace_always_shown="false",
        show_feedback="false",
        feedback_duration="2",
        lang_model_type="NGRAM",
        filter_low="1",
        filter_high="20",
        trial_window="0.1:0.6",
        matrix_rows="5",
    )
    typing, calibration = load_protocol(result["protocol"]), load_calibration(result["calibration"])
    assert (typing.pace.flash_s, typing.pace.pause_s, typing.pace.feedback_s) == (0.25, 3.0, 0.0)
    assert (typing.inquiry_length, typing.stopping.threshold, typing.query) == (12, 0.9, "top-n")
    assert (typing.language_model, typing.keep_evidence) == ("default", False)
    assert (calibration.inquiries, calibration.flashes, calibration.pace.pause_s) == (80, 12, 1.5)
    assert (calibration.preprocessing.band_hz, calibration.preprocessing.window_s) == ((1, 20), (0.1, 0.6))
    assert set(result["no_counterpart"]) == {"matrix_rows", "lang_model_type"}


def test_version_1_names_are_understood(tmp_path, cli):
    old = {"time_cross": ".7", "max_seq_per_trial": "6", "filter_high_pass": "2", "filter_low_pass": "45"}
    result = convert(cli, tmp_path, **old, lang_model_type="PRELM", languagemodelenabled="false")
    typing = load_protocol(result["protocol"])
    assert (typing.pace.fixation_s, typing.stopping.max_inquiries, typing.language_model) == (
        0.7,
        6,
        "uniform",
    )
    assert load_calibration(result["calibration"]).preprocessing.band_hz == (2, 45)
    assert result["no_counterpart"] == {}


def test_values_that_we_cannot_use_are_listed_with_the_reason(tmp_path, cli):
    result = convert(cli, tmp_path, time_flash="0.02", stim_number="many", time_fixation="1")
    assert load_protocol(result["protocol"]).pace.flash_s == 0.2
    assert "0.1" in result["no_counterpart"]["time_flash"]["note"]
    assert result["no_counterpart"]["stim_number"]["value"] == "many"


def test_other_json_is_refused_and_nothing_is_overwritten(tmp_path, cli):
    assert "none of BciPy's parameters" in convert(cli, tmp_path, colour="red")["error"]
    assert convert(cli, tmp_path, time_flash="0.3")["exit"] == 0
    assert "already exists" in convert(cli, tmp_path, time_flash="0.4")["error"]
    assert load_protocol(tmp_path / "our lab.yaml").pace.flash_s == 0.3
