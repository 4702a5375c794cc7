"""What all tests share: LSL kept on loopback, the real data, a screen, and the command line."""

import gc
import json
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.browser_fixture"]

LSL_CONFIG = """\
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
MachineAddresses = {{127.0.0.1}}
ListenAddress = 127.0.0.1
Interfaces = {{127.0.0.1}}
[lab]
KnownPeers = {{127.0.0.1}}
SessionID = {session}
[log]
level = -3
"""

# Before anything imports liblsl or numpy. Its own SessionID hides each test process's streams from others.
_scratch = tempfile.TemporaryDirectory(prefix="bcityper-tests-")
_config = Path(_scratch.name, "lsl_api.cfg")
_config.write_text(LSL_CONFIG.format(session=uuid.uuid4().hex))
os.environ["LSLAPICFG"] = str(_config)
os.environ["BCITYPER_DATA_DIR"] = str(Path(_scratch.name, "data"))
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

gc.set_threshold(2000, 10, 100)  # as the command line does

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip for want of something that a clean clone may lack. In CI that is a failure."""

    def require(present, reason):
        if not present:
            (pytest.fail if os.environ.get("BCITYPER_TEST_STRICT") else pytest.skip)(reason)

    return require


@pytest.fixture(scope="session")
def shared_data(require):
    folder = os.environ.get("BCITYPER_TEST_DATA", "")
    require(folder and Path(folder).is_dir(), "BCITYPER_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def display(require):
    """The name of an Xvfb screen, to pass as DISPLAY."""
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture
def cli(tmp_path):
    """Run a command in this process with --json. Gives its object, with the exit code under "exit"."""
    from typer.testing import CliRunner

    from bcityper.cli import build_app

    def run(*arguments, data_dir=tmp_path / "data"):
        words = [*map(str, arguments), "--json", "--data-dir", str(data_dir)]
        outcome = CliRunner().invoke(build_app(), words, catch_exceptions=False)
        assert outcome.stdout, outcome.stderr
        return json.loads(outcome.stdout) | {"exit": outcome.exit_code}

    return run


@pytest.fixture(scope="session")
def program():
    """The words that start bcityper as a process of its own."""
    return [sys.executable, "-m", "bcityper"]


@pytest.fixture(scope="session")
def calibrated_once(tmp_path_factory):
    from bcityper.session.calibrating import calibrate
    from bcityper.session.calibration_plan import load_calibration
    from tests.rigs import simulated_rig

    folder = tmp_path_factory.mktemp("calibrated")
    with simulated_rig(folder, seed=1) as rig:
        calibrate(rig, load_calibration("standard").changed(inquiries=30))
    return folder


@pytest.fixture
def calibrated(calibrated_once, tmp_path):
    """The data folder that `cli` uses, in which `rigs.USER` has calibrated on the synthetic headset."""
    return shutil.copytree(calibrated_once, tmp_path / "data")
