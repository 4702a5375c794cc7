"""Measure the figures of docs/evidence.md. Set OMP_NUM_THREADS=1 for the timings given there.

python scripts/benchmark_evidence.py DATA_FOLDER [PART ...] [--bcipy PYTHON] [--plot FILE]
"""

import argparse
import csv
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import mne
import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.synthetic import synthetic_recording
from bcityper.evidence.classifiers import CLASSIFIERS
from bcityper.evidence.epochs import in_pieces
from bcityper.evidence.model import Model
from bcityper.evidence.monitoring import calibration_status
from bcityper.evidence.reliability import reliability, target_probabilities
from bcityper.evidence.training import train
from bcityper.evidence.validation import auc
from bcityper.recording import NONTARGET, TARGET, Recording

SETTLING_FLASHES = 40  # labels come in batches of this many, a batch late, as selections would give them
TIME_BCIPY = """
import sys, time, numpy
from bcipy.signal.model import PcaRdaKdeModel
given = numpy.load(sys.argv[1])
epochs, labels, start = given["epochs"], given["labels"], time.process_time()
PcaRdaKdeModel().fit(epochs, labels)
print(time.process_time() - start)
"""


def accuracy(options: argparse.Namespace) -> None:
    """Second-half AUC of the default classifier, and whether its ratios mean what they say."""
    with (options.data / "baseline.csv").open(encoding="utf-8") as file:
        bcipy = {row["recording"]: float(row["bcipy_auc"]) for row in csv.DictReader(file)}
    rows, probabilities, labels = {}, [], []
    for whole, first, second in halves(options.data / "eeg"):
        model, is_target = train(first), targets(second)
        ratios = model.score(second)
        quarter = train(whole.with_flashes(0, len(whole.onsets()) // 4)).score(second)
        rows[whole.name] = [bcipy[whole.name], auc(ratios, is_target), auc(quarter, is_target), model.auc]
        probabilities.append(target_probabilities(ratios, is_target))
        labels.append(is_target)
    show(["BciPy", "first half", "first quarter", "as shown"], rows)
    pooled = np.concatenate(probabilities), np.concatenate(labels)
    print("Given 0.8 to 0.95:", *reliability(*pooled, edges=(0.8, 0.95)))
    if options.plot:
        plot_reliability(*pooled, options.plot)


def classifiers(options: argparse.Namespace) -> None:
    """Second-half AUC of every classifier."""
    rows = {
        whole.name: [auc(train(first, name).score(second), targets(second)) for name in CLASSIFIERS.names()]
        for whole, first, second in halves(options.data / "eeg")
    }
    show(CLASSIFIERS.names(), rows)


def drift(options: argparse.Namespace) -> None:
    """Second-half AUC with the model frozen, following the signal alone, and also hearing settled labels."""

    def three_ways(model: Model, later: Recording) -> list[float]:
        ways = model.score(later, adapt=False), model.score(later), with_settled_labels(model, later)
        return [auc(ratios, targets(later)) for ratios in ways]

    columns = ["frozen", "signal", "settled"]
    show(
        columns,
        {r.name: three_ways(train(first), second) for r, first, second in halves(options.data / "eeg")},
    )
    model = train(synthetic_recording())
    drifting = {
        f"synthetic, drift {d}": synthetic_recording(inquiries=400, seed=1, drift=d) for d in (0, 1, 2)
    }
    show(columns, {name: three_ways(model, later) for name, later in drifting.items()})


def calibration(options: argparse.Namespace) -> None:
    """Where calibration would stop within the first half, what that costs, and what earlier data saves."""
    rows = {}
    for whole, first, second in halves(options.data / "eeg"):
        after_target = (np.flatnonzero(targets(first)) + 1).tolist()
        ends = (end for end in after_target[19::5] if calibration_status(first.with_flashes(0, end)).enough)
        stopped = first.with_flashes(0, next(ends, None))
        old, new = first.with_flashes(0, after_target[-26]), first.with_flashes(after_target[-26])
        models = train(first), train(stopped), train(new), train([old, new])
        share = len(stopped.onsets()) / len(first.onsets())
        rows[whole.name] = [share, *(auc(model.score(second), targets(second)) for model in models)]
    show(["share used", "AUC, all", "AUC, stopped", "25 targets", "and earlier"], rows)
    for path in sorted((options.data / "eeg-no-signal").glob("*.fif")):
        model = train(read(path))
        print(f"{path.name}: AUC {model.auc:.2f}, usable {model.usable}")


def chance(options: argparse.Namespace) -> None:
    """Real EEG with its labels shuffled: the AUC shown should be 0.5, and the model unusable."""
    generator = np.random.default_rng(0)
    for name, repeats in (("auto", 20), ("pca-rda", 4)):
        models = []
        for whole, _, _ in halves(options.data / "eeg"):
            short = whole.with_flashes(0, int(np.flatnonzero(targets(whole))[40]))
            marks = short.raw.annotations.description
            flashes = np.flatnonzero([mark in (TARGET, NONTARGET) for mark in marks])
            for _ in range(repeats):
                marks[flashes] = marks[generator.permutation(flashes)]
                models.append(train(short, name))
        mean_auc, usable = np.mean([model.auc for model in models]), sum(model.usable for model in models)
        print(f"{name}: mean AUC {mean_auc:.3f}; {usable} of {len(models)} called usable")


def training_time(options: argparse.Namespace) -> None:
    """CPU seconds. Ours is all of `train`; BciPy's is its fit alone, on epochs that are already cut."""
    recordings = [first for _, first, _ in halves(options.data / "eeg")] + [
        synthetic_recording(layout="dsi-24")
    ]
    train(recordings[0], "pca-rda")  # imports are not training
    rows = {}
    for recording in recordings:
        ours = [cpu_s(partial(train, recording, name)) for name in ("pca-rda", "auto")]
        theirs = bcipy_fit_s(recording, options.bcipy) if options.bcipy else np.nan
        rows[recording.name] = [theirs, *ours, *np.divide(ours, theirs)]
    show(["BciPy", "pca-rda", "auto", "pca-rda/BciPy", "auto/BciPy"], rows)


def size(options: argparse.Namespace) -> None:
    """Training on 64 channels of noise. Memory is the peak of what training allocates, plus the recording."""
    for flashes in (1000, 10_000):
        tracemalloc.start()
        volts = np.random.default_rng(0).normal(0, 2e-5, (64, 60 * flashes + 300))
        raw = mne.io.RawArray(volts, mne.create_info(64, 300, "eeg"), verbose=False)
        labels = np.where(np.arange(flashes) % 10, NONTARGET, TARGET)
        recording = Recording(raw.set_annotations(mne.Annotations(np.arange(flashes) / 5, 0, labels)))
        for name in ("auto", "pca-rda"):
            tracemalloc.reset_peak()
            seconds = cpu_s(partial(train, recording, name))
            peak_gb = tracemalloc.get_traced_memory()[1] / 1e9
            print(f"{name}, {flashes} flashes: {seconds:.1f} s, {peak_gb:.2f} GB")
        tracemalloc.stop()


def live(options: argparse.Namespace) -> None:
    """Milliseconds at p99 on a DSI-24 stream: pushing nine samples, and scoring a flash."""
    recording, later = (synthetic_recording(layout="dsi-24", seed=seed) for seed in (0, 1))
    volts, rows = later.raw.get_data().T, {}
    for name in CLASSIFIERS.names():
        scorer = train(recording, name).scorer(later.raw.ch_names, 300, simulated=True)
        waiting, pushes, scores = list(later.onsets()), [], []
        for start in range(0, len(volts), 9):
            pushes.append(wall_and_cpu_ms(partial(scorer.push, volts[start : start + 9])))
            if waiting and waiting[0] + scorer.window[1] <= start + 9:
                scores.append(wall_and_cpu_ms(partial(scorer.score, waiting.pop(0))))
        rows[name] = [*np.percentile(pushes, 99, axis=0), *np.percentile(scores, 99, axis=0)]
    show(["push, wall", "push, CPU", "score, wall", "score, CPU"], rows)


def read(path: Path) -> Recording:
    return Recording(mne.io.read_raw_fif(path, preload=True, verbose="error"), path.stem.removesuffix("_raw"))


def halves(folder: Path) -> Iterator[tuple[Recording, Recording, Recording]]:
    for recording in map(read, sorted(folder.glob("*.fif"))):
        half = len(recording.onsets()) // 2
        yield recording, recording.with_flashes(0, half), recording.with_flashes(half)


def targets(recording: Recording) -> NDArray[np.bool_]:
    return recording.labels() == TARGET


def with_settled_labels(model: Model, recording: Recording) -> NDArray[np.float64]:
    raw, labels = recording.raw, list(zip(recording.onsets(), targets(recording), strict=True))
    scorer, ratios = model.scorer(raw.ch_names, raw.info["sfreq"], recording.simulated), []
    for volts, restart, onsets in in_pieces(recording, list(range(len(raw.ch_names))), scorer.window[1]):
        scorer.push(volts, restart)
        for onset in onsets:
            ratios.append(scorer.score(onset))
            settled = len(ratios) - SETTLING_FLASHES
            if settled > 0 and settled % SETTLING_FLASHES == 0:
                scorer.learn(dict(labels[settled - SETTLING_FLASHES : settled]))
    return np.array(ratios)


def bcipy_fit_s(recording: Recording, python: Path) -> float:
    """At BciPy's defaults: 1 to 20 Hz, every second sample, half a second."""
    raw = recording.raw.copy().filter(1, 20, method="iir", verbose="error")
    window = np.arange(0, int(raw.info["sfreq"] / 2), 2)
    epochs = raw.get_data()[:, recording.onsets()[:, None] + window] * 1e6
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "given.npz"), epochs=epochs, labels=targets(recording).astype(int))
        command = [str(python.absolute()), "-W", "ignore", "-c", TIME_BCIPY, "given.npz"]
        return float(subprocess.check_output(command, cwd=folder, text=True).split()[-1])


def cpu_s(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def wall_and_cpu_ms(work: Callable[[], object]) -> tuple[float, float]:
    start = time.perf_counter()
    used_s = cpu_s(work)
    return 1000 * (time.perf_counter() - start), 1000 * used_s


def show(columns: list[str], rows: dict[str, list[float]]) -> None:
    print(" " * 20, *(f"{column:>14}" for column in columns))
    for name, values in (rows | {"mean": np.mean(list(rows.values()), axis=0)}).items():
        print(f"{name:20}", *(f"{value:14.3f}" for value in values))


def plot_reliability(probabilities: NDArray[np.float64], is_target: NDArray[np.bool_], path: Path) -> None:
    from matplotlib.figure import Figure

    claimed, observed, counts = np.array(
        [[*vars(b).values()] for b in reliability(probabilities, is_target)]
    ).T
    figure = Figure(figsize=(4.2, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.6", linestyle="--", label="Ideal")
    errors = 1.96 * np.sqrt(observed * (1 - observed) / counts)
    axes.errorbar(claimed, observed, errors, marker="o", markersize=4, label="Second halves, 95% interval")
    axes.set(
        xlabel="Probability given to a flash", ylabel="Share that were targets", xlim=(0, 1), ylim=(0, 1)
    )
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)


if __name__ == "__main__":
    every = (accuracy, classifiers, drift, calibration, chance, training_time, size, live)
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds eeg/, eeg-no-signal/ and baseline.csv")
    parser.add_argument("parts", nargs="*", choices=[*parts, "all"], default="all")
    parser.add_argument("--bcipy", type=Path, help="a Python that has BciPy 2.0.1, to time beside ours")
    parser.add_argument("--plot", type=Path, help="where to save the reliability plot")
    arguments = parser.parse_args()
    for name in parts if "all" in arguments.parts else arguments.parts:
        print(f"\n{name}: {parts[name].__doc__}")
        parts[name](arguments)
