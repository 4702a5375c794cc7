"""Follows a typist whose response has shrunk since calibration, as it does when they tire."""

import numpy as np

from bcityper.decision.inquiry import weakened

STRENGTHS = np.array([1.0, 0.75, 0.55, 0.4])  # shares of the calibration's response
AT_FIRST = np.array([0.7, 0.15, 0.1, 0.05])
TARGETS = 0.16  # of the flashes

# Chances for each pause.
CHANGES = 0.01
LOOKS_AWAY = 0.02
LOOKS_BACK = 0.05


class Stamina:
    """A hidden Markov model, with no labels. Without it, a tired typist's targets pass for non-targets."""

    def __init__(self) -> None:
        self.strength = 1.0  # the estimate; it changes only in a pause
        self._belief = np.outer([0.9, 0.1], AT_FIRST)  # looking and away, so that absence is not weakness

    def correct(self, log_likelihood_ratio: float, separation: float) -> float:
        """`separation` is the calibration's."""
        ratios = weakened(log_likelihood_ratio, STRENGTHS, separation)
        self._belief[0] *= 1 - TARGETS + TARGETS * np.exp(ratios)
        self._belief /= self._belief.sum()
        return weakened(log_likelihood_ratio, np.array(self.strength), separation).item()

    def pause(self) -> None:
        attention = np.array([[1 - LOOKS_AWAY, LOOKS_BACK], [LOOKS_AWAY, 1 - LOOKS_BACK]])
        belief = attention @ self._belief
        self._belief = (1 - CHANGES) * belief + CHANGES * np.outer(belief.sum(axis=1), AT_FIRST)
        self.strength = float(self._belief.sum(axis=0) @ STRENGTHS)
