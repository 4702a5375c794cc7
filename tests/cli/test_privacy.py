"""What the defaults let out, seen with strace in a network namespace from which nothing could leave."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.evidence.training import train
from bcityper.files import write_private
from bcityper.session.store import User

ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
PLAIN_HEADSET = [sys.executable, Path(__file__).with_name("plain_headset.py")]


@pytest.fixture
def traced(require, program, tmp_path):
    """Run a command with no LSL configuration of ours. Gives its result and its network calls."""
    require(all(map(shutil.which, ("strace", "unshare", "ip"))), "strace, unshare and ip are not installed")
    require(subprocess.run([*ISOLATED, "true"]).returncode == 0, "Network namespaces are not allowed")
    environment = {key: value for key, value in os.environ.items() if key != "LSLAPICFG"}

    def traced(*words, beside=()):
        calls = "trace=connect,sendto,sendmsg,sendmmsg,listen"
        strace = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", tmp_path / "trace"]
        command = [
            *ISOLATED,
            *beside,
            *strace,
            *program,
            *words,
            "--no-report",
            "--json",
            "--data-dir",
            tmp_path / "data",
        ]
        ended = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
        assert ended.stdout, ended.stderr
        return json.loads(ended.stdout), (tmp_path / "trace").read_text(errors="replace")

    return traced


@pytest.fixture(scope="module")
def simulated_model():
    return train(synthetic_recording(0.95, inquiries=20, layout="dsi-24"))


def addresses(trace):
    return set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', trace))


def test_a_default_session_sends_nothing_beyond_loopback(traced, tmp_path, simulated_model):
    User(tmp_path / "data").add_model(simulated_model)
    result, trace = traced("copy", "--headless", "--layout", "dsi-24", "--seconds", "1")
    assert result["simulated"]
    assert addresses(trace) == {"127.0.0.1"}


@pytest.mark.parametrize("publish", [False, True])
def test_a_real_session_opens_an_outlet_only_when_asked(traced, calibrated, simulated_model, publish):
    User(calibrated, "Ann").add_model(replace(simulated_model, simulated=False))
    earlier = next(calibrated.rglob("session.json")).read_text(encoding="utf-8")
    folder = User(calibrated, "Ann").new_session_folder("calibrate")  # which spares the first-session notice
    write_private(
        folder / "session.json", earlier.replace('"simulated": true', '"simulated": false').encode()
    )
    flags = ["--user", "Ann", "--headless", "--seconds", "1"] + ["--publish-markers"] * publish
    result, trace = traced("copy", *flags, beside=PLAIN_HEADSET)
    assert not result["simulated"]
    assert result["flashes"] > 0
    assert ("listen(" in trace) == publish
    assert addresses(trace) == {"127.0.0.1"}


def test_a_simulated_model_is_never_applied_to_a_real_stream(program, tmp_path, simulated_model):
    simulated_model.save(tmp_path / "model.safetensors")
    words = ["copy", "--user", "Ann", "--headless", "--model", tmp_path / "model.safetensors"]
    ended = subprocess.run([*PLAIN_HEADSET, *program, *words], capture_output=True, text=True)
    assert ended.returncode == 1
    assert "trained on simulated EEG" in ended.stderr
