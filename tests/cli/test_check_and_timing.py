import pytest


def test_check_names_the_poor_electrode(cli):
    found = cli("check", "--accelerated", "--layout", "dsi-24", "--fault", "flat:Pz")
    assert [(e["name"], e["status"]) for e in found["electrodes"] if e["advice"]] == [("Pz", "flat")]
    assert (found["good"], found["simulated"], found["exit"]) == (False, True, 0)


def test_check_fails_when_no_eeg_arrives(cli):
    found = cli("check", "--accelerated", "--fault", "dropout@1+60")
    assert found["exit"] == 1
    assert "No EEG is arriving" in found["error"]


def test_timing_finds_a_simulated_offset_and_does_not_store_it(cli, tmp_path):
    found = cli("timing", "--accelerated", "--fault", "diode:0.07", "--flashes", 20)
    assert found["offset"]["median_ms"] == pytest.approx(70, abs=3.4)
    assert found["stored"] is None
    assert not list(tmp_path.rglob("*.yaml"))
