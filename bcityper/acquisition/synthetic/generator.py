"""The synthetic typist's EEG as plain arrays. It depends on the seed and flashes, not on chunking."""

from collections.abc import Iterable
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.synthetic.background import BLOCK, MAINS_HZ, PINK_UV, Background
from bcityper.acquisition.synthetic.faults import Fault, Faults
from bcityper.acquisition.synthetic.head import RATE_HZ, TRIGGER, Head
from bcityper.acquisition.synthetic.response import Responses
from bcityper.errors import BcityperError, suggest

RAIL_UV = 5000.0
DIODE_PULSE = round(0.05 * RATE_HZ)


class EegGenerator:
    """Times are in seconds after the first sample. `labels` names the columns."""

    def __init__(
        self, auc: float = 0.85, layout: str = "paper", seed: int = 0, faults: Iterable[Fault | str] = ()
    ) -> None:
        if seed < 0:
            raise BcityperError(f"The seed must be 0 or more, not {seed}.")
        head = Head(layout)
        self._faults = Faults(faults)
        self._diode = self._faults.first("diode")
        self.scalp = head.scalp
        self.labels = head.labels + [TRIGGER] * bool(self._diode and TRIGGER not in head.labels)
        for site in {fault.site for fault in self._faults.all} - {"", *self.scalp}:
            raise BcityperError(f"The layout '{layout}' has no electrode {site}. {suggest(site, self.scalp)}")

        background_rng, response_rng, self._fault_rng = np.random.default_rng(seed).spawn(3)
        self._background = Background(head, background_rng)
        self._responses = Responses(head, auc, PINK_UV, response_rng)
        self._columns = list(self.scalp.values())
        self._jaw = head.spread(-0.9, 0.1, 0.6) + head.spread(0.9, 0.1, 0.6)
        self._ahead = np.zeros((0, len(self.labels)))  # made, but not yet read
        self._read = 0

    def respond(self, onset_s: float, is_target: bool) -> None:
        """React to a flash. Samples that were already read stay as they were."""
        if self._diode:  # the light, and so the response, comes later than the flash was stamped
            onset_s += self._diode.size
            self._add(round(onset_s * RATE_HZ), np.ones((DIODE_PULSE, 1)), [self.labels.index(TRIGGER)])
        if not self._faults.active("away", onset_s):
            first = ceil(onset_s * RATE_HZ)
            lag_s = first / RATE_HZ - onset_s
            response = self._responses.to_flash(onset_s, lag_s, is_target, self._drift(onset_s))
            self._add(first, response, self._columns)

    def read(self, count: int) -> NDArray[np.float32]:
        """The next (count, columns) samples, in microvolts."""
        self._make(count)
        samples, self._ahead = self._ahead[:count], self._ahead[count:]
        for fault in self._faults.during(self._read / RATE_HZ, (self._read + count) / RATE_HZ):
            if fault.kind in ("flat", "railed"):  # these hide the responses too
                covered = fault.covers((self._read + np.arange(count)) / RATE_HZ)
                samples[covered, self.scalp[fault.site]] = RAIL_UV if fault.kind == "railed" else 0
        self._read += count
        return samples.astype(np.float32)

    def _drift(self, time_s: float) -> float:
        fault = self._faults.first("drift")
        return fault.size * min(max((time_s - fault.start_s) / fault.duration_s, 0), 1) if fault else 0

    def _add(self, first: int, wave: NDArray[np.float64], columns: list[int]) -> None:
        start = first - self._read
        wave, start = wave[max(-start, 0) :], max(start, 0)
        self._make(start + len(wave))
        self._ahead[start : start + len(wave), columns] += wave

    def _make(self, count: int) -> None:
        made = len(self._ahead)
        if made < count:
            blocks = [self._block(self._read + start) for start in range(made, count, BLOCK)]
            self._ahead = np.concatenate([self._ahead, *blocks])

    def _block(self, first: int) -> NDArray[np.float64]:
        block = np.zeros((BLOCK, len(self.labels)))
        times_s = (first + np.arange(BLOCK)) / RATE_HZ
        block[:, self._columns] = self._background.block(times_s)
        for fault in self._faults.during(times_s[0], times_s[-1]):
            covered = np.flatnonzero(fault.covers(times_s))
            self._disturb(block, covered, fault, times_s[covered] - fault.start_s)
        return block

    def _disturb(
        self, block: NDArray[np.float64], rows: NDArray[np.intp], fault: Fault, since_s: NDArray[np.float64]
    ) -> None:
        match fault.kind:
            case "noisy":
                block[rows, self.scalp[fault.site]] += self._fault_rng.normal(0, 150, len(rows))
            case "mains":
                block[rows, self.scalp[fault.site]] += 300 * np.sin(2 * np.pi * MAINS_HZ * since_s)
            case "pop":
                block[rows, self.scalp[fault.site]] += 800 * np.exp(-6 * since_s / fault.duration_s)
            case "clench":
                muscle = self._fault_rng.normal(0, 120, (len(rows), len(self._jaw)))
                block[rows[:, None], self._columns] += muscle * self._jaw
