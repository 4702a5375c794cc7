"""Whether the console disturbs the flashes: copy typing in a real window, with and without it, in pairs.

xvfb-run -s "-screen 0 1280x720x24" python scripts/benchmark_console.py

"Alone" is `bcityper copy`. "Console" is the same session started from the page, with Chromium watching it.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import sync_playwright
from scipy import stats

from bcityper.decision.protocol import TypingProtocol
from bcityper.session.reading import session_log
from bcityper.session.store import User
from bcityper.session.stored import StoredSession

USER = "benchmark"
PHRASE = "please open the window a little and then bring me the blue blanket from the chair in the hall"
FRAME_MS = 1000 / 60
MEASURES: dict[str, Callable[[np.ndarray], float]] = {
    "median error (ms)": np.median,
    "95th percentile (ms)": lambda errors_ms: np.percentile(errors_ms, 95),
    "over a frame (%)": lambda errors_ms: 100 * np.mean(errors_ms > FRAME_MS),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=25, help="of typing in each session")
    arguments = parser.parse_args()

    errors_ms: dict[str, list[np.ndarray]] = {"alone": [], "console": []}
    with TemporaryDirectory() as folder:
        data_dir = Path(folder)
        simulate(data_dir, "calibrate", "--accelerated", "--inquiries", "40")
        for pair in range(arguments.pairs):
            runs = [("alone", type_alone), ("console", type_under_console)]
            for name, run in runs[:: -1 if pair % 2 else 1]:  # so that a drift in load favours neither
                run(data_dir, arguments.seconds)
                errors_ms[name].append(interval_errors_ms(User(data_dir, USER).session_folders()[-1]))
            print(f"Pair {pair + 1} of {arguments.pairs} is done", file=sys.stderr)

    print(", ".join(f"{name}: {sum(map(len, runs))} intervals" for name, runs in errors_ms.items()))
    print(f"{'Mean over sessions':22} {'alone':>7} {'console':>8}   difference (95% interval)")
    for label, measure in MEASURES.items():
        alone, console = (np.array([measure(run) for run in runs]) for runs in errors_ms.values())
        low, high = stats.ttest_rel(console, alone).confidence_interval()
        difference = f"{np.mean(console - alone):+.3f} ({low:+.3f} to {high:+.3f})"
        print(f"{label:22} {alone.mean():7.3f} {console.mean():8.3f}   {difference}")


def command(data_dir: Path, *words: str) -> list[str]:
    return [sys.executable, "-m", "bcityper", *words, "--json", "--data-dir", str(data_dir)]


def simulate(data_dir: Path, *words: str) -> None:
    # The exit code is no guide, since a copy that runs out of time has a non-zero one.
    whose = ("--user", USER, "--source", "synthetic")
    outcome = json.loads(subprocess.run(command(data_dir, *words, *whose), capture_output=True).stdout)
    if "error" in outcome:
        sys.exit(outcome["error"])


def type_alone(data_dir: Path, seconds: float) -> None:
    simulate(data_dir, "copy", PHRASE, "--seconds", str(seconds))


def type_under_console(data_dir: Path, seconds: float) -> None:
    with (
        subprocess.Popen(command(data_dir, "console", "--no-browser"), stdout=subprocess.PIPE) as console,
        sync_playwright() as playwright,
    ):
        assert console.stdout
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            page = browser.new_page()
            page.goto(f"{json.loads(console.stdout.readline())['url']}users/{USER}")
            page.get_by_role("button", name="Use Synthetic headset").click()
            page.get_by_label("A phrase to copy").fill(PHRASE)
            page.get_by_role("button", name="Start copying").click()
            page.get_by_text("Typed so far").wait_for(timeout=120_000)
            time.sleep(seconds)
            page.keyboard.press("Escape")
            page.get_by_text("Copy typing was stopped").wait_for()
        finally:
            console.terminate()


def interval_errors_ms(path: Path) -> np.ndarray:
    """How far each time from one flash to the next was from the time asked for."""
    session = StoredSession(path)
    if session.header.screen is None:
        sys.exit("There is no screen. Run this under xvfb-run.")
    pace = TypingProtocol.checked(session.header.protocol, str(path)).pace
    errors_s = [
        next_s - onset_s - pace.duration_s(stimulus.added_characters)
        for inquiry in session_log(session, [], None).inquiries
        for stimulus, (onset_s, next_s) in zip(inquiry.stimuli, pairwise(inquiry.onsets_s), strict=False)
    ]
    return 1000 * np.abs(errors_s)


if __name__ == "__main__":
    main()
