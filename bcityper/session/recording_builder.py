"""Gathers what a scorer would be fed into a Recording, so that a model trains on what it will meet live."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError
from bcityper.recording import BOUNDARY, NONTARGET, TARGET, UNLABELLED, Recording
from bcityper.recordings.events import Event, set_events
from bcityper.session.flash_stream import Answer

_LABELS = {True: TARGET, False: NONTARGET, None: UNLABELLED}


class Placer:
    """A Consumer that only wants to know where each flash fell."""

    window = (0, 1)

    def push(self, volts: NDArray[np.float64], restart: bool) -> None:
        """Keeps nothing."""

    def score(self, onset_sample: int) -> float:
        return 0.0


class RecordingBuilder(Placer):
    def __init__(self, layout: Layout, name: str, offset_corrected: bool) -> None:
        self._offset_corrected = offset_corrected
        self._layout = layout
        self._name = name
        self._pieces: list[NDArray[np.float64]] = []
        self._boundaries: list[int] = []
        self._count = 0

    def push(self, volts: NDArray[np.float64], restart: bool) -> None:
        if restart and self._count:
            self._boundaries.append(self._count)
        self._pieces.append(volts.T)
        self._count += len(volts)

    def build(self, answers: Iterable[Answer], targets: Iterable[bool | None]) -> Recording:
        """The samples so far, with each flash that could be placed."""
        import mne

        if not self._count:
            raise BcityperError(f"{self._name} holds no EEG: none had arrived when it ended.")
        self._pieces = [np.concatenate(self._pieces, axis=1)]
        rate_hz = self._layout.rate_hz
        info = mne.create_info(list(self._layout.scalp), rate_hz, "eeg")
        raw = mne.io.RawArray(self._pieces[0], info, verbose="error")
        events = [Event(sample / rate_hz, BOUNDARY) for sample in self._boundaries]
        for answer, target in zip(answers, targets, strict=False):  # the last flashes may lack answers yet
            if answer.sample is not None:
                events.append(Event(answer.sample / rate_hz, _LABELS[target]))
        set_events(raw, events)
        return Recording(
            raw, self._name, self._layout.simulated, self._offset_corrected, self._layout.reference
        )
