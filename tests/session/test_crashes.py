import errno
import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from bcityper.files import open_to_append
from bcityper.session import writer
from bcityper.session.copying import CopyTask, copy
from bcityper.session.replay import replay
from bcityper.session.store import User
from bcityper.session.stored import StoredSession
from tests.rigs import USER, Carer, simulated_typing
from tests.waiting import until

posix = pytest.mark.skipif(os.name == "nt", reason="It needs fork, signals and file size limits")


@posix
def test_sessions_killed_at_random_moments_lose_a_second_at_most_and_spare_each_other(calibrated):
    command = [sys.executable, "-m", "tests.session.crashing", calibrated]
    ended = subprocess.run(
        command, capture_output=True, text=True, cwd=Path(__file__).parents[2], timeout=300
    )
    last_received_s = dict(map(json.loads, ended.stdout.splitlines()))
    calibration, *killed = User(calibrated, USER).session_folders()
    assert len(last_received_s) == len(killed) == 8, ended.stderr
    assert StoredSession(calibration).complete
    for path in killed:
        session = StoredSession(path)
        arrivals_s = [chunk.arrived_s for chunk in session.chunks()]
        assert not session.complete
        if arrivals_s:
            assert arrivals_s[-1] >= last_received_s[path.name] - 1
            assert replay(path).matches_recording


@posix
def test_a_full_disk_does_not_stop_typing_and_is_shown(calibrated, program):
    import resource

    limit = User(calibrated, USER).latest_model_path().stat().st_size + 1000
    flags = [
        "--user",
        USER,
        "--source",
        "synthetic",
        "--accelerated",
        "--auc",
        "0.97",
        "--seed",
        "2",
        "--json",
    ]
    ended = subprocess.run(
        [*program, "copy", "the disk of xqzt is full", *flags, "--data-dir", calibrated],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    result = json.loads(ended.stdout)
    session = StoredSession(Path(result["session"]))
    assert result["correct"]
    assert "is not being saved" in ended.stderr
    assert not session.complete
    assert next(session.chunks())


def test_a_disk_that_recovers_loses_nothing(calibrated, monkeypatch):
    carer = Carer()

    class FullUntilNoticed:
        def __init__(self, path):
            self._file = open_to_append(path)
            self.fileno, self.close = self._file.fileno, self._file.close

        def write(self, content):
            if not any("not being saved" in scene.warning for _, scene in carer.scenes):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return self._file.write(content[:1000])

    monkeypatch.setattr(writer, "open_to_append", FullUntilNoticed)
    with simulated_typing(calibrated, carer=carer) as setup:
        result = copy(setup, CopyTask("all is well"))
    assert StoredSession(result.session).complete
    assert replay(result.session).matches_recording


def test_writing_goes_on_while_the_disk_is_slow_to_sync(calibrated, tmp_path, monkeypatch):
    syncing, released = threading.Event(), threading.Event()
    header = next(User(calibrated, USER).sessions("calibrate", simulated=True)).header
    session = writer.SessionWriter(tmp_path / "session", header)
    monkeypatch.setattr(os, "fsync", lambda descriptor: (syncing.set(), released.wait(60)))
    session.append("first", b"x")
    assert syncing.wait(60)
    session.append("second", b"y")
    try:
        until(lambda: (session.folder / "second").exists())
    finally:
        released.set()
        session.close()
    assert (session.folder / "second").read_bytes() == b"y"
