"""Time each command as a whole process, on inputs of very different sizes. It needs Linux or macOS.

    xvfb-run -s "-screen 0 1280x720x24" python scripts/benchmark_commands.py [start recordings sessions]

Each figure is wall time and peak memory. Tables are in Markdown.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

import mne
import numpy as np
from benchmark_typing import table
from scipy.signal import lfilter

from bcityper.acquisition.lsl import load_lsl
from bcityper.recording import NONTARGET, TARGET
from bcityper.session.format import Flashed
from bcityper.session.stored import StoredSession

# Channels, Hz and minutes
SIZES = [(4, 125, 1), (4, 125, 120), (16, 300, 12), (16, 300, 120), (64, 2000, 1), (64, 2000, 12)]
SYNTHETIC = ("--accelerated", "--no-report", "--seed", "1")
SENTENCE = "please open the window and then come and sit with me for a while"
FUNCTIONS = """
import sys, time, bcityper
def timed(function, *arguments):
    start_s = time.perf_counter()
    result = function(*arguments)
    print(f"{time.perf_counter() - start_s:.2f}")
    return result
bcityper.train(bcityper.read_recording(sys.argv[1]))  # imports the libraries
recording = timed(bcityper.read_recording, sys.argv[2])
model = timed(bcityper.train, recording)
timed(model.score, recording)
timed(model.save, "model")
timed(bcityper.load_model, "model")
"""


def command(*words: object) -> list[str]:
    return [sys.executable, "-m", "bcityper", *map(str, words)]


def timed(*words: object) -> str:
    start_s = time.perf_counter()
    with subprocess.Popen(command(*words), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"{time.perf_counter() - start_s:.2f} s, {megabytes:.0f} MB" + (" (failed)" if status else "")


def newest_session() -> Path:
    return max(Path("users/guest/sessions").iterdir())


def write_recording(channels: int, rate_hz: int, minutes: int) -> Path:
    """Red noise with five flashes a second, and a bump after every sixth."""
    rng, path = np.random.default_rng(0), Path(f"{channels}-{rate_hz}-{minutes}_raw.fif")
    onsets_s = np.arange(1, 60 * minutes - 2, 0.2)
    is_target = rng.random(len(onsets_s)) < 1 / 6
    response, bump = np.zeros(60 * minutes * rate_hz), np.hanning(rate_hz // 4)
    for start in ((onsets_s[is_target] + 0.2) * rate_hz).astype(int):
        response[start : start + len(bump)] += bump
    pole = np.exp(-30 / rate_hz)
    volts = lfilter([1e-5 * np.sqrt(1 - pole**2)], [1, -pole], rng.normal(size=(channels, len(response))))
    volts[:4] += 15e-6 * response
    names = mne.channels.make_standard_montage("biosemi64").ch_names[-channels:]
    raw = mne.io.RawArray(volts, mne.create_info(names, rate_hz, "eeg"), verbose="error")
    raw.set_annotations(mne.Annotations(onsets_s, 0, np.where(is_target, TARGET, NONTARGET)))
    raw.save(path, verbose="error")
    return path


def first_flash() -> str:
    """From starting `copy`, with a stream already there: the median and range of seven starts."""
    waits_s = []
    with subprocess.Popen(command("stream"), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as stream:
        time.sleep(5)
        for _ in range(7):
            start_s = load_lsl().local_clock()
            timed("copy", "--seconds", 1, "--no-report")
            events = StoredSession(newest_session()).events()
            waits_s.append(next(event for event in events if isinstance(event, Flashed)).onset_s - start_s)
        stream.terminate()
    return f"{np.median(waits_s):.1f} s ({min(waits_s):.1f} to {max(waits_s):.1f})"


def start() -> None:
    jobs = [
        "--help",
        "devices",
        "preferences",
        "vocabulary",
        "demo --headless",
        "demo",
        "simulate --auc 0.85",
    ]
    # A child inherits this script's peak memory, which would hide that of a small command.
    rows = [[f"`{job}`", timed(*job.split()).split(",")[0]] for job in jobs]
    table(["Command", "Time"], [*rows, ["`copy`, to its first flash", first_flash()]])


def recordings() -> None:
    with ProcessPoolExecutor(1) as pool:  # or each command would start with this process's peak memory
        paths = [pool.submit(write_recording, *size).result() for size in SIZES]
    names = [f"{channels}, {rate_hz}, {minutes}" for channels, rate_hz, minutes in SIZES]
    jobs = ["train", "report --no-compare", "export --format bids", "simulate --count 2"]
    table(
        ["Channels, Hz, minutes", *(f"`{job}`" for job in jobs)],
        (
            [name, *(timed(*job.split(), path) for job in jobs)]
            for name, path in zip(names, paths, strict=True)
        ),
    )
    calls = ([sys.executable, "-c", FUNCTIONS, str(paths[0]), str(path)] for path in paths)
    seconds = (subprocess.check_output(call, text=True).split() for call in calls)
    table(
        ["Channels, Hz, minutes", "`read_recording`", "`train`", "`score`", "`save`", "`load_model`"],
        ([name, *row] for name, row in zip(names, seconds, strict=True)),
    )


def sessions() -> None:
    jobs, rows = ["replay", "replay --threshold 0.9", "report", "export --format bids"], []
    for sentences in (1, 7, 70):
        timed("copy", " ".join([SENTENCE] * sentences), *SYNTHETIC)
        minutes = StoredSession(session := newest_session()).summary["seconds"] / 60
        rows.append([f"{minutes:.0f}", *(timed(*job.split(), session) for job in jobs)])
    table(["Minutes of typing", *(f"`{job}`" for job in jobs)], rows)
    jobs, rows = ["sessions", "report"], []
    for count in (1, 1000):
        for number in range(count):  # links, as a thousand copies would fill the disk
            shutil.copytree(session, f"users/{count}/sessions/{number:04}", copy_function=os.link)
        rows.append([f"{count:,}", *(timed(job, "--user", count) for job in jobs)])
    table(["Stored sessions", *(f"`{job} --user`" for job in jobs)], rows)


def main() -> None:
    parts = {part.__name__: part for part in (start, recordings, sessions)}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["BCITYPER_DATA_DIR"] = folder
        timed("calibrate", *SYNTHETIC)
        for name in sys.argv[1:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
