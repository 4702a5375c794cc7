"""From the clock of a stream's stamps to ours, whether or not LSL knows that clock."""

from math import inf, isnan

from bcityper.acquisition.source import Chunk

MAX_DRIFT = 500e-6  # how fast two clocks can part; the best age may creep up by no more than this
MAX_AGE_S = 0.5  # no sender's newest sample is always older than this
DOUBT_S = 0.01
OVERDUE_S = 0.1
CATCH_UP_S = 3.0  # a backlog shrinks within this time
_LONGEST_STEP_S = 0.25  # silence is no evidence of drift


class TimeBase:
    """LSL's correction is right only for stamps from the sender's LSL clock. Arrival times check it.

    A sample's age on arrival is at best a constant. If the best recent age is impossible, or has moved,
    the stamps are on some other clock (Unix time, a counter, one that was set), and arrivals date them.
    """

    def __init__(self) -> None:
        self.shift_s = 0.0  # to add to stamps
        self._age_s = inf  # the best of late
        self._lowest_age_s = inf
        self._arrived_s = -inf
        self._backlog_s = inf  # the best age since samples became overdue
        self._backlog_shrank_s = inf

    @property
    def overdue(self) -> bool:
        """Samples are coming much older than usual. Either there is a backlog, or their stamps are wrong."""
        return self._backlog_s < inf

    @property
    def broken(self) -> bool:
        """They stay overdue: the sender counts its stamps, and did not notice a loss."""
        return self._arrived_s - self._backlog_shrank_s > CATCH_UP_S

    def forget(self) -> None:
        """The age may have leapt, as when stamps go backwards."""
        self._age_s = self._backlog_s = self._backlog_shrank_s = inf

    def observe(self, newest_stamp_s: float, chunk: Chunk) -> None:
        """Take note of a stamp that had arrived by the time `chunk` did."""
        if isnan(chunk.arrived_s):
            self.shift_s = chunk.correction_s
            return
        age_s = chunk.arrived_s - chunk.correction_s - newest_stamp_s
        creep_s = MAX_DRIFT * min(max(chunk.arrived_s - self._arrived_s, 0), _LONGEST_STEP_S)
        self._arrived_s = chunk.arrived_s
        self._age_s = min(self._age_s + creep_s, age_s)
        self._lowest_age_s = min(self._lowest_age_s, age_s)

        if age_s < self._age_s + OVERDUE_S:
            self._backlog_s = self._backlog_shrank_s = inf
        elif age_s < self._backlog_s - DOUBT_S:
            self._backlog_s, self._backlog_shrank_s = age_s, chunk.arrived_s

        usual_age_s = self._lowest_age_s if 0 < self._lowest_age_s < MAX_AGE_S else 0
        error_s = self._age_s - usual_age_s
        self.shift_s = chunk.correction_s + (error_s if abs(error_s) > DOUBT_S else 0)
