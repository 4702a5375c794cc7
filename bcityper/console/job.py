"""A session to be run, and how the console starts it in a process that outlives the console."""

import subprocess
import sys
import threading
import time

from pydantic import BaseModel

from bcityper.console.link import BUSY, TICK_S, Link
from bcityper.console.status import Step
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions

START_S = 30.0


class Job(BaseModel):
    task: Step
    options: RigOptions
    simulated: bool
    phrase: str = ""  # to copy
    quick: bool = False  # a short calibration, which adds to earlier ones
    resume: bool = False  # an interrupted calibration


def start(job: Job) -> None:
    """Returns once the session's process reports."""
    link = Link(job.options.data_dir)
    with link.lock("start", timeout_s=2 * START_S):
        if link.running():
            raise BcityperError(BUSY)
        link.clear()
        process = _spawn(job)
        deadline_s = time.monotonic() + START_S
        while time.monotonic() < deadline_s:
            has_exited = process.poll() is not None
            if (status := link.status()) and status.user:
                return
            if has_exited:
                break
            time.sleep(TICK_S)
    raise BcityperError(f"The session did not report. Check that the disk with {link.folder} has room.")


def _spawn(job: Job) -> subprocess.Popen[bytes]:
    # Neither Ctrl+C nor the closing of the console's terminal reaches it, on POSIX or on Windows.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "bcityper.console.worker"],  # -P: no imports from the working folder
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    # By pipe, since anyone on this computer can read a command line. The thread also reaps the process.
    threading.Thread(target=process.communicate, args=[job.model_dump_json().encode()], daemon=True).start()
    return process
