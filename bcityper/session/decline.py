"""Notices when typing has become so unreliable that a recalibration is worth the typist's minute."""

from collections import deque
from collections.abc import Collection
from math import inf

from bcityper.decision.stimulus import Selection
from bcityper.evidence.model import Model

RECENT_SELECTIONS = 20
MAX_DELETIONS = 9  # among those; at half, the text no longer grows
WEAK = 0.6  # of the response at calibration
WEAK_SELECTIONS = 5  # in a row. Only selections count, since someone who is away also seems weak
MAX_FAILED_SHARE = 0.25  # of the model's channels
FAILED_FOR_S = 30.0  # a cough or a nudge passes sooner


class Decline:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._deletions: deque[bool] = deque(maxlen=RECENT_SELECTIONS)
        self._failing_since_s = inf
        self._weak_selections = 0

    def follow(
        self, selection: Selection | None, strength: float, bad_channels: Collection[str], now_s: float
    ) -> str | None:
        """Hear of one more inquiry. Gives what has declined, if anything has."""
        if selection and not selection.command:
            self._deletions.append(not selection.text_after.startswith(selection.text_before))
            self._weak_selections = self._weak_selections + 1 if strength < WEAK else 0
        failed = set(bad_channels) - set(self._model.bad_channels)
        is_failing = len(failed) >= MAX_FAILED_SHARE * len(self._model.channels)
        self._failing_since_s = min(self._failing_since_s, now_s) if is_failing else inf
        if now_s - self._failing_since_s > FAILED_FOR_S:
            return "Several electrodes have failed."
        if self._weak_selections >= WEAK_SELECTIONS:
            return "The response to the flashes has grown weak."
        return "Many selections have been wrong." if sum(self._deletions) >= MAX_DELETIONS else None
