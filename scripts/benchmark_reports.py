"""Times `bcityper report` from start to finish, on simulated sessions of one size and of ten times that."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SYNTHETIC = ("--accelerated", "--no-report", "--source", "synthetic", "--layout", "dsi-24", "--seed", "1")
SENTENCE = "please open the window and then come and sit with me for a while"


def bcityper(data_dir: Path, *words: object) -> None:
    command = [sys.executable, "-m", "bcityper", *map(str, words), "--data-dir", str(data_dir)]
    subprocess.run(command, check=True, capture_output=True)


def newest_session(data_dir: Path) -> Path:
    return max(data_dir.glob("users/guest/sessions/*"))


def time_report(label: str, data_dir: Path, *words: object) -> None:
    start_s, start_cpu_s = time.perf_counter(), sum(os.times()[2:4])
    bcityper(data_dir, "report", *words)
    cpu_s = sum(os.times()[2:4]) - start_cpu_s
    print(f"{label:<44}{time.perf_counter() - start_s:6.1f} s, {cpu_s:5.1f} s of CPU", flush=True)


def main(data_dir: Path) -> None:
    for inquiries in (100, 1000):
        bcityper(data_dir, "calibrate", "--inquiries", inquiries, *SYNTHETIC)
        label = f"Calibration, {10 * inquiries:,} flashes"
        time_report(label, data_dir, newest_session(data_dir))
        time_report(f"{label}, --no-compare", data_dir, newest_session(data_dir), "--no-compare")
    for sentences in (3, 30):
        phrase = " ".join([SENTENCE] * sentences)
        bcityper(data_dir, "copy", phrase, *SYNTHETIC)
        time_report(f"Typing, {len(phrase):,} characters", data_dir, newest_session(data_dir))
    session, copied = newest_session(data_dir), 0
    for sessions in (100, 1000):
        for number in range(copied, sessions):
            # Links, as a thousand copies would fill the disk.
            copy = data_dir / "users" / "many" / "sessions" / f"{number:04}"
            shutil.copytree(session, copy, copy_function=os.link)
        copied = sessions
        time_report(f"Progress, {sessions:,} sessions", data_dir, "--user", "many")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
