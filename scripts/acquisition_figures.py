"""The figures of docs/headsets.md: timing under each fault, speed, and the synthetic typist's true AUC.

python scripts/acquisition_figures.py [timing] [speed] [strength]
"""

import sys
import time
from collections import deque

import numpy as np

import bcityper
from bcityper.acquisition.synthetic import open_synthetic, synthetic_recording
from bcityper.acquisition.synthetic.bridge import Bridge
from bcityper.acquisition.timeline import Timeline, Unplaced
from bcityper.clock import AcceleratedClock

HOUR_S = 3600
WINDOW = 240
DROPOUTS = [f"dropout@{100 + 170 * i}+{(0.2, 1, 5)[i % 3]}" for i in range(20)]
STALLS = [f"stall@{100 + 170 * i}+{(0.2, 1, 3)[i % 3]}" for i in range(20)]
BURSTS = ["bursts:9", "jitter:0.002"]
CHUNKS = ["chunks:9", "jitter:0.002"]
CASES = {
    "2020 bridge, 300 ppm slow": [*BURSTS, "rate:299.91"],
    "2020 bridge, 300 ppm fast": [*BURSTS, "rate:300.09"],
    "2025 bridge, 300 ppm slow": [*CHUNKS, "rate:299.91"],
    "Bursts of 12, 10 ms of jitter": ["bursts:12", "jitter:0.01"],
    "2020 bridge, 1% slow": [*BURSTS, "rate:297"],
    "2020 bridge, 20 dropouts": [*BURSTS, "rate:299.91", *DROPOUTS],
    "2025 bridge, 20 stalls": [*CHUNKS, "rate:300.09", *STALLS],
    "2025 bridge, Unix time, 20 dropouts": [*CHUNKS, "rate:299.91", "unix", *DROPOUTS],
}


def time_an_hour(faults: list[str]) -> tuple[np.ndarray, int, float]:
    """Each placed flash's distance from its true sample, the number dropped, and the timeline's CPU time."""
    bridge, timeline = Bridge(0.0, faults=faults), Timeline(300)
    onsets_s = deque(np.arange(2, HOUR_S - 2, 0.2003).tolist())
    taken: list[int] = []  # the true number of each sample that got through
    errors, lost, cpu_s = [], 0, 0.0
    for now_s in np.arange(0.03, HOUR_S, 0.03).tolist():
        if not (chunk := bridge.due(now_s)):
            continue
        taken += bridge.last_numbers.tolist()
        began_s = time.process_time()
        timeline.add(chunk)
        while onsets_s and (place := timeline.locate(onsets_s[0], 0, WINDOW)) is not Unplaced.PENDING:
            true_sample = onsets_s.popleft() * bridge.true_rate_hz
            if isinstance(place, int):
                errors.append(abs(taken[place] - round(true_sample)))
            else:
                lost += 1
        cpu_s += time.process_time() - began_s
    return np.array(errors), lost, cpu_s


def timing() -> None:
    print("| Stream | Flashes dropped | On the nearest sample | Worst error (samples) | CPU (s) |")
    for name, faults in CASES.items():
        errors, lost, cpu_s = time_an_hour(faults)
        print(f"| {name} | {lost} | {np.mean(errors == 0):.0%} | {errors.max()} | {cpu_s:.1f} |")


def speed() -> None:
    for seconds in (360, HOUR_S):
        clock = AcceleratedClock()
        with open_synthetic(clock) as (headset, _):
            began_s = time.perf_counter()
            for flash in range(seconds * 5):
                headset.respond(clock.now(), flash % 10 == 0)
                clock.wait_until(clock.now() + 0.14)
                clock.wait_until(clock.now() + 0.06)
            print(f"{seconds} s through LSL: {seconds / (time.perf_counter() - began_s):.0f} times real time")


def strength() -> None:
    from sklearn.metrics import roc_auc_score

    print("| Asked for | paper | dsi-24 |")
    for auc in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99):
        row = []
        for layout in ("paper", "dsi-24"):
            test = synthetic_recording(auc, 300, seed=100, layout=layout)
            models = [bcityper.train(synthetic_recording(auc, 100, seed, layout)) for seed in (101, 102)]
            row.append(np.mean([roc_auc_score(test.labels() == "target", one.score(test)) for one in models]))
        print(f"| {auc} | {row[0]:.3f} | {row[1]:.3f} |")


if __name__ == "__main__":
    parts = {"timing": timing, "speed": speed, "strength": strength}
    for part in sys.argv[1:] or parts:
        parts[part]()
