"""A safety net for ratios that have drifted upwards, so that whatever is flashed would win."""

MEMORY_FLASHES = 300
MOST_TARGETS = 0.2
USUAL_TARGETS = 0.15
MOST_SEPARATION = 2.0  # of d′². Strong ratios saturate, and so do not reach their nominal mean


class BiasGuard:
    """Honest ratios average d′² (share of targets − ½). What they average beyond the most is taken off."""

    def __init__(self) -> None:
        self._above_usual = 0.0  # a running mean

    def correct(self, log_likelihood_ratio: float, d_prime: float) -> float:
        separation = min(d_prime**2, MOST_SEPARATION)
        excess = self._above_usual - (MOST_TARGETS - USUAL_TARGETS) * separation
        usual = (USUAL_TARGETS - 0.5) * separation
        self._above_usual += (log_likelihood_ratio - usual - self._above_usual) / MEMORY_FLASHES
        return log_likelihood_ratio - max(excess, 0.0)
