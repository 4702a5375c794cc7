"""Long sessions on the synthetic headset, through real LSL.

`day` is eight hours of talk with random faults, on the accelerated clock.
`live` is twenty minutes of copy typing in real time with one core kept busy. Give it a screen, or xvfb-run.
"""

import argparse
import io
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from rich.console import Console

from bcityper.acquisition.synthetic.head import RATE_HZ
from bcityper.decision.protocol import load_protocol
from bcityper.pace import Pace
from bcityper.presenter.speech import Voice
from bcityper.session.calibrating import calibrate
from bcityper.session.calibration_plan import load_calibration
from bcityper.session.copying import CopyTask, copy
from bcityper.session.options import RigOptions
from bcityper.session.reading import session_log
from bcityper.session.replay import replay
from bcityper.session.rig import NoMonitor, open_rig
from bcityper.session.stored import StoredSession
from bcityper.session.talking import talk
from bcityper.session.typing_setup import open_typing

MESSAGES = [
    "please turn the light off",
    "i would like some tea",
    "has ingrid called today",
    "my left foot is cold",
    "what time is the match",
    "thank you for coming",
]
FAULTS = [
    "dropout",
    "stall",
    "relaunch",
    "repeat",
    "away",
    "clench",
    "pop:Cz",
    "flat:P1",
    "noisy:Fz",
    "railed:C1",
]
FAULT_EVERY_S = 120
QUIET = Console(file=io.StringIO(), quiet=True)


class MemoryWatch(NoMonitor):
    def __init__(self) -> None:
        self.megabytes: list[float] = []
        self._process = psutil.Process()

    def update(self, **facts: Any) -> None:
        if "candidates" in facts:  # once an inquiry
            self.megabytes.append(self._process.memory_info().rss / 1e6)


def random_faults(seconds: float, rng: np.random.Generator) -> Iterator[str]:
    yield from ("bursts:9", "rate:299.91")
    for start_s in np.sort(rng.uniform(10, seconds - 60, int(seconds / FAULT_EVERY_S))):
        yield f"{rng.choice(FAULTS)}@{start_s:.1f}+{rng.uniform(0.2, 20):.1f}"


def day(options: RigOptions, hours: float) -> None:
    faults, watch = list(random_faults(3600 * hours, np.random.default_rng(0))), MemoryWatch()
    started_s = time.monotonic()
    with (
        open_typing(replace(options, faults=faults), load_protocol("talk"), QUIET, monitor=watch) as setup,
        closing(Voice(options.data_dir / "speech")) as voice,
    ):
        talked = talk(setup, voice, list(islice(cycle(MESSAGES), 100_000)), 3600 * hours)
        assert setup.rig.typist
        sent = setup.rig.typist.sender.sent_samples
    stored = sum(len(chunk.samples) for path in talked.sessions for chunk in StoredSession(path).chunks())
    print(f"{hours:g} h with {len(faults)} faults, in {time.monotonic() - started_s:.0f} s")
    print(f"Samples sent {sent:,}, stored {stored:,} ({stored / RATE_HZ / 3600:.2f} h)")
    print(f"Messages spoken {len(talked.messages):,}, in {len(talked.sessions)} sessions")
    print("Memory by eighths, MB:", [round(max(part)) for part in np.array_split(watch.megabytes, 8)])
    started_s = time.monotonic()
    talks = [path for path in talked.sessions if StoredSession(path).header.task == "talk"]
    exact = all(replay(path).matches_recording for path in talks)
    print(
        f"Replay is exact: {exact}; {stored / RATE_HZ / (time.monotonic() - started_s):.0f} times real time"
    )


def live(options: RigOptions, minutes: float) -> None:
    phrase = " ".join(islice(cycle(MESSAGES), 200))
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            with open_typing(replace(options, accelerated=False), load_protocol("copy"), QUIET) as setup:
                copied = copy(setup, CopyTask(phrase, limit_s=60 * minutes))
        finally:
            busy.kill()
    pace, errors_ms, clock_s = Pace(), [], 0.0
    for inquiry in session_log(StoredSession(copied.session)).inquiries:
        due_s = [pace.duration_s(stimulus.added_characters) for stimulus in inquiry.stimuli]
        errors_ms += [
            1000 * abs(b - a - s) for (a, b), s in zip(pairwise(inquiry.onsets_s), due_s, strict=False)
        ]
        clock_s += sum(due_s) + pace.fixation_s + pace.pause_s + pace.feedback_s * inquiry.is_selection
    summary = StoredSession(copied.session).summary
    median, p99, worst = np.percentile(errors_ms, [50, 99, 100])
    print(f"Screen: {setup.rig.screen.describe() if setup.rig.screen else 'none'}")
    print(f"Error of {len(errors_ms)} intervals: median {median:.2f} ms, p99 {p99:.2f}, worst {worst:.1f}")
    print(f"Sample-to-evidence delay, p99: {summary['evidence_delay_p99_ms']} ms")
    print(f"{summary['seconds']:.0f} s, against {clock_s:.0f} s on the benchmark's clock")
    print(f"Replay is exact: {replay(copied.session).matches_recording}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=["day", "live"])
    parser.add_argument("--hours", type=float, default=8, help="of the day")
    parser.add_argument("--minutes", type=float, default=20, help="of the live run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options = RigOptions(Path(folder), source="synthetic", accelerated=True, auc=0.9, seed=0)
        with open_rig(replace(options, seed=1), QUIET) as rig:
            calibrate(rig, load_calibration("standard"))
        if arguments.run == "day":
            day(options, arguments.hours)
        else:
            live(options, arguments.minutes)


if __name__ == "__main__":
    main()
