"""From the clock of a stream's stamps to ours, whether or not LSL knows that clock."""

from math import inf

from bcityper.acquisition.source import Chunk

MAX_DRIFT = 500e-6  # how fast two clocks can part; an estimate may creep later by no more than this
MAX_AGE_S = 0.5  # no sender's newest sample is always older than this
DOUBT_S = 0.01
_LONGEST_STEP_S = 0.25  # silence is no evidence of drift


class TimeBase:
    """LSL's correction is right only for stamps from the sender's LSL clock. Arrival times check it.

    A sample's age on arrival is at best a constant. If the best recent age is impossible, or has moved,
    the stamps are on some other clock (Unix time, a counter, one that was set), and arrivals date them.
    """

    def __init__(self) -> None:
        self._age_s = inf  # the lowest of late
        self._lowest_age_s = inf
        self._arrived_s = -inf

    def forget(self) -> None:
        """The stamps went backwards, so their age may have leapt."""
        self._age_s = inf

    def shift_s(self, newest_stamp_s: float, chunk: Chunk) -> float:
        """What to add to stamps, given one that had arrived by the time `chunk` did."""
        creep_s = MAX_DRIFT * min(max(chunk.arrived_s - self._arrived_s, 0), _LONGEST_STEP_S)
        self._arrived_s = chunk.arrived_s
        self._age_s = min(self._age_s + creep_s, chunk.arrived_s - chunk.correction_s - newest_stamp_s)
        self._lowest_age_s = min(self._lowest_age_s, self._age_s)
        usual_age_s = self._lowest_age_s if 0 < self._lowest_age_s < MAX_AGE_S else 0
        error_s = self._age_s - usual_age_s
        return chunk.correction_s + (error_s if abs(error_s) > DOUBT_S else 0)
