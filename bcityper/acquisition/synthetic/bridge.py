"""The synthetic headset's way to the computer: when samples are sent, how stamped, and which are lost."""

import threading
from collections.abc import Iterable
from math import floor

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.source import Chunk
from bcityper.acquisition.synthetic.faults import Fault, Faults
from bcityper.acquisition.synthetic.generator import EegGenerator
from bcityper.acquisition.synthetic.head import RATE_HZ

UNIX_TIME_S = 1.8e9
_DELAYS_DRAWN = 10_007  # and then used again in turn


class Bridge:
    """A Feed, with no LSL in it. Sample n is truly taken at `start_s + n / true_rate_hz`."""

    kind = "synthetic"
    rate_hz = RATE_HZ

    def __init__(
        self,
        start_s: float,
        auc: float = 0.85,
        layout: str = "paper",
        seed: int = 0,
        faults: Iterable[Fault | str] = (),
    ) -> None:
        self._faults = Faults(faults)
        self._generator = EegGenerator(auc, layout, seed, self._faults.all)
        self._lock = threading.Lock()  # flashes come from one thread, and samples leave by another
        self.start_s = start_s
        self.true_rate_hz = self._size("rate", RATE_HZ)
        self._packet = int(self._size("bursts", self._size("chunks", 1)))
        jitter_s = self._size("jitter", 0)
        self._delays_s = np.random.default_rng(seed).exponential(jitter_s, _DELAYS_DRAWN)
        self.last_numbers = np.arange(0)  # which samples the last chunk held: the truth, to check timing by
        self._next = self._sent = 0
        self._sent_s = 0.0

    def respond(self, onset_s: float, is_target: bool) -> None:
        with self._lock:
            self._generator.respond((onset_s - self.start_s) * self.true_rate_hz / RATE_HZ, is_target)

    def labels(self, now_s: float) -> tuple[str, ...] | None:
        if self._faults.active("relaunch", now_s - self.start_s):
            return None
        if self._faults.first("unlabelled"):
            return ("",) * len(self._generator.labels)
        return tuple(self._generator.labels[:: self._direction(now_s)])

    def due(self, now_s: float) -> Chunk | None:
        elapsed_s = now_s - self.start_s
        taken = floor(elapsed_s * self.true_rate_hz) + 1
        numbers = np.arange(self._next, taken - taken % self._packet)
        sent_s = self._sending_times(numbers, elapsed_s)
        count = int(np.searchsorted(sent_s, elapsed_s + 1e-9))
        if count == 0:
            return None
        numbers, sent_s = numbers[:count], sent_s[:count]
        self._next, self._sent_s = self._next + count, float(sent_s[-1])
        with self._lock:
            samples = self._generator.read(count)[:, :: self._direction(now_s)]
        stamps_s, kept = self._stamps(numbers, sent_s)
        self.last_numbers = numbers[kept]
        self._sent += len(self.last_numbers)
        if not kept.any():
            return None
        return Chunk(
            samples[kept], self.start_s + stamps_s[kept], 0.0, self.start_s + float(sent_s[kept][-1])
        )

    def _sending_times(self, numbers: NDArray[np.int64], elapsed_s: float) -> NDArray[np.float64]:
        packets = numbers // self._packet
        full_s = ((packets + 1) * self._packet - 1) / self.true_rate_hz
        sent_s = full_s + self._delays_s[packets % _DELAYS_DRAWN]
        for fault in self._faults.during(self._next / self.true_rate_hz, elapsed_s):
            if fault.kind == "stall":
                sent_s[fault.covers(full_s)] = fault.end_s
        return np.maximum.accumulate(np.maximum(sent_s, self._sent_s))  # no packet overtakes another

    def _stamps(
        self, numbers: NDArray[np.int64], sent_s: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each sample's stamp, and whether it gets through."""
        taken_s = numbers / self.true_rate_hz
        if self._faults.first("bursts"):  # the 2020 DSI bridge stamps each sample as it arrives
            stamps_s = sent_s.copy()
        elif self._faults.first("chunks"):  # the 2025 one counts back from the arrival of a chunk
            stamps_s = sent_s - (self._packet - 1 - numbers % self._packet) / RATE_HZ
        else:
            stamps_s = taken_s.copy()
        kept = np.ones(len(numbers), dtype=bool)
        active = self._faults.during(taken_s[0], taken_s[-1])
        for fault in sorted(active, key=lambda fault: fault.kind != "repeat"):
            covered = fault.covers(taken_s)
            match fault.kind:
                case "dropout" | "relaunch":
                    kept &= ~covered
                case "repeat":
                    stamps_s[covered] = fault.start_s
                case "jump":
                    stamps_s[covered] += fault.size
                case "unix":
                    stamps_s[covered] += UNIX_TIME_S
        if self._faults.first("counter"):  # it trusts the declared rate, and knows nothing of losses
            stamps_s = (self._sent + np.cumsum(kept) - 1) / RATE_HZ
        return stamps_s, kept

    def _direction(self, now_s: float) -> int:
        """With "reorder", each relaunch turns the columns round."""
        if not self._faults.first("reorder"):
            return 1
        elapsed_s = now_s - self.start_s
        return (-1) ** sum(
            fault.kind == "relaunch" and fault.end_s <= elapsed_s for fault in self._faults.all
        )

    def _size(self, kind: str, default: float) -> float:
        fault = self._faults.first(kind)
        return fault.size if fault else default
