"""Time opening and exporting 24-channel, 300 Hz recordings of six minutes and of an hour.

Usage: python scripts/benchmark_files.py [--minutes 6 60] [--repeats 3]

The files are generated in a temporary folder. Times leave out starting Python and importing libraries.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow
from numpy.typing import NDArray
from pyarrow import csv

from bcityper.recordings.export import ENDINGS, export_recording
from bcityper.recordings.reading import read_foreign

RATE_HZ = 300
LIVE = "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG"
STREAMER = "P3 C3 F3 Fz F4 C4 P4 Cz CM A1 Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4"


def write_csv(path: Path, preamble: str, columns: dict[str, NDArray]) -> None:
    with path.open("wb") as file:
        file.write(f"{preamble}{','.join(columns)}\n".encode())
        csv.write_csv(pyarrow.table(columns), file, csv.WriteOptions(include_header=False))


def write_dsi(folder: Path, count: int, rng: np.random.Generator) -> Path:
    index = np.arange(count)
    columns: dict[str, np.ndarray] = {"Time": ((index + 1) / RATE_HZ).round(4)}
    columns |= {name: rng.normal(0, 200, count).round(1) for name in STREAMER.split()}
    columns |= {"Trigger": (index % 60 == 0) * (1 + (index % 600 == 0)), "Time_Offset": index * 6}
    columns |= {"ADC_Status": index * 0, "ADC_Sequence": index % 256, "Event": index * 0}
    write_csv(
        folder / "dsi.csv", "# Sample_Frequency_(Hz) =,300\n", columns | {"Comments": np.full(count, None)}
    )
    return folder / "dsi.csv"


def write_bcipy(folder: Path, count: int, rng: np.random.Generator) -> Path:
    """BciPy prints each 32-bit sample with up to 17 digits, and the DSI bridge stamps in bursts of nine."""
    index = np.arange(count)
    stamps_s = 5000 + (index // 9 * 9 + 8) / RATE_HZ + rng.exponential(0.001, count // 9 + 1)[index // 9]
    columns: dict[str, np.ndarray] = {"timestamp": index + 1}
    columns |= {name: rng.normal(0, 200, count).astype(np.float32).astype(float) for name in LIVE.split()}
    columns |= {"TRG": index * 0, "lsl_timestamp": stamps_s}
    write_csv(folder / "raw_data.csv", "daq_type,DSI-24\nsample_rate,300.0\n", columns)
    onsets_s = np.arange(2, count / RATE_HZ - 2, 0.2)
    lines = [f"A {'nontarget' if i % 10 else 'target'} {onset_s}\n" for i, onset_s in enumerate(onsets_s)]
    (folder / "triggers.txt").write_text("".join(lines), encoding="utf-8")
    return folder / "raw_data.csv"


def timed(job: Callable[[], object], repeats: int) -> str:
    walls_s, cpus_s = [], []
    for _ in range(repeats):
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        job()
        walls_s.append(time.perf_counter() - wall_s)
        cpus_s.append(time.process_time() - cpu_s)
    return f"{median(walls_s):6.2f} s ({median(cpus_s):.2f} s of CPU)"


def measure(minutes: float, repeats: int) -> list[str]:
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, write in (("DSI-Streamer CSV", write_dsi), ("BciPy CSV", write_bcipy)):
            path = write(Path(scratch), round(minutes * 60 * RATE_HZ), np.random.default_rng(0))
            job = f"open {name}, {path.stat().st_size / 1e6:.0f} MB"
            lines.append(f"{job:32}{timed(partial(read_foreign, path), repeats)}")
        recording = read_foreign(path)
        for file_format, ending in ENDINGS.items():
            export = partial(export_recording, recording, None, Path(scratch, f"out{ending}"), file_format)
            lines.append(f"{'export ' + file_format:32}{timed(export, 1)}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[6, 60])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    measure(0.2, 1)  # imports the libraries
    for minutes in arguments.minutes:
        for line in measure(minutes, arguments.repeats):
            print(f"{minutes:4g} min  {line}")


if __name__ == "__main__":
    main()
