"""Plays a recording over LSL, with its markers, as though it were a headset."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf

import numpy as np

from bcityper.acquisition.inlet import LslSource
from bcityper.acquisition.markers import open_marker_outlet
from bcityper.acquisition.sender import Sender
from bcityper.acquisition.source import Chunk
from bcityper.clock import Clock
from bcityper.errors import BcityperError
from bcityper.recording import Recording

GAP_S = 0.25  # of silence at each boundary: plainly a gap, but not yet a lost headset


class Player:
    """Its streams are open from the beginning, so that a listener can get every sample from `start()`."""

    kind = "player"

    def __init__(self, recording: Recording, clock: Clock, name: str | None = None) -> None:
        raw = recording.raw
        picks = [i for i, kind in enumerate(raw.get_channel_types()) if kind == "eeg"]
        if not picks:
            raise BcityperError(f"{recording.name} holds no EEG channel, so there is nothing to play.")
        self.rate_hz = raw.info["sfreq"]
        self._clock = clock
        self._labels = tuple(raw.ch_names[i] for i in picks)
        self._microvolts = (raw.get_data(picks).T * 1e6).astype(np.float32)
        samples = np.arange(raw.n_times)
        gaps_before = np.searchsorted(recording.boundaries(), samples, side="right")
        self._times_s = samples / self.rate_hz + GAP_S * gaps_before
        self._onsets_s = self._times_s[np.clip(recording.onsets(), 0, raw.n_times - 1)]
        self._markers = recording.labels()
        self._start_s = inf
        self._next_sample = 0
        self.sent_flashes = 0
        self.sender = Sender(clock, self, name)
        self._marker_outlet = open_marker_outlet(f"{name}-markers") if name else None

    def start(self) -> None:
        self._start_s = self._clock.now()
        self.sender.start()

    @property
    def onsets_s(self) -> list[float]:
        """When each of the recording's flashes falls on the clock."""
        return (self._start_s + self._onsets_s).tolist()

    @property
    def end_s(self) -> float:
        """When the last sample has gone."""
        return self._start_s + float(self._times_s[-1]) + GAP_S

    def close(self) -> None:
        self.sender.close()
        self._marker_outlet = None

    def labels(self, now_s: float) -> tuple[str, ...]:
        return self._labels

    def due(self, now_s: float) -> Chunk | None:
        self._send_markers(now_s)
        rows = slice(self._next_sample, int(np.searchsorted(self._times_s, now_s - self._start_s, "right")))
        self._next_sample = rows.stop
        stamps_s = self._start_s + self._times_s[rows]
        return Chunk(self._microvolts[rows], stamps_s, 0.0, float(stamps_s[-1])) if len(stamps_s) else None

    def _send_markers(self, now_s: float) -> None:
        if self._marker_outlet:
            stop = int(np.searchsorted(self._onsets_s, now_s - self._start_s, "right"))
            for i in range(self.sent_flashes, stop):
                self._marker_outlet.push_sample([str(self._markers[i])], self._start_s + self._onsets_s[i])
            self.sent_flashes = stop


@contextmanager
def open_player(
    recording: Recording, clock: Clock, sink: Callable[[Chunk], None] = lambda chunk: None
) -> Iterator[tuple[Player, LslSource]]:
    """A private player that has just started, and the source that receives all of it."""
    with closing(Player(recording, clock)) as player, player.sender.connected(sink) as source:
        player.start()
        yield player, source
