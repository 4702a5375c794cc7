"""Measuring a typist's Response from their held-out calibration ratios."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr

from bcityper.evidence.response import GAPS_S, USUAL_GAINS, USUAL_MIN_GAP_S, Response
from bcityper.evidence.validation import auc

GAIN_SDS = (0.25, 0.2, 0.1)  # how much typists are taken to differ, at each of GAPS_S but the last
MIN_GAIN = 0.05
WORTHWHILE_GAIN = 0.75


def measure_response(
    ratios: NDArray[np.float64], is_target: NDArray[np.bool_], gaps_s: NDArray[np.float64]
) -> Response:
    """Bayesian regression of the targets' ratios on their gaps. Gaps that never occurred keep usual gains."""
    overall = Response.from_auc(auc(ratios, is_target))
    rises = ratios[is_target] - ratios[~is_target].mean()
    if overall.d_prime == 0 or rises.mean() <= 0:
        return overall
    nearness = np.array([np.interp(gaps_s[is_target], GAPS_S, knot) for knot in np.eye(len(GAPS_S))]).T
    gains, short = np.array(USUAL_GAINS), nearness[:, :-1]
    noise = rises.var() + ratios[~is_target].var() / 10 + 1e-9
    for _ in range(5):  # the full response and the gains each depend on the other
        full = rises.mean() / np.mean(nearness @ gains)
        covariance = np.linalg.inv(short.T @ short * full**2 / noise + np.diag(np.power(GAIN_SDS, -2.0)))
        change = covariance @ short.T @ (rises - full * nearness @ USUAL_GAINS) * full / noise
        gains[:-1] = np.clip(USUAL_GAINS[:-1] + change, MIN_GAIN, 1)
    gains = np.minimum.accumulate(gains[::-1])[::-1]  # a longer wait never weakens the response
    d_prime = _full_d_prime(overall.d_prime, nearness @ gains)
    min_gap_s = _min_gap_s(gains, np.sqrt(np.diag(covariance)))
    separation = max(0.0, -2 * float(ratios[~is_target].mean()))  # for Gaussian scores, the mean is −d′²/2
    return Response(d_prime, tuple(gains.tolist()), min_gap_s, float(np.mean(nearness @ gains)), separation)


def _full_d_prime(overall: float, gains: NDArray[np.float64]) -> float:
    """The d′ at long gaps for which targets with these gains give the overall AUC."""

    def excess_auc(d_prime: float) -> float:
        return ndtr(d_prime * gains / np.sqrt(2)).mean() - ndtr(overall / np.sqrt(2))

    return min(brentq(excess_auc, 0, 2 * overall / MIN_GAIN), Response.from_auc(1).d_prime)


def _min_gap_s(gains: NDArray[np.float64], errors: NDArray[np.float64]) -> float:
    """The usual gap, unless the data speak clearly for the one before or after it."""
    usual = GAPS_S.index(USUAL_MIN_GAP_S)
    if gains[usual - 1] - 2 * errors[usual - 1] >= WORTHWHILE_GAIN:
        return GAPS_S[usual - 1]
    return GAPS_S[usual + 1] if gains[usual] + errors[usual] < WORTHWHILE_GAIN else USUAL_MIN_GAP_S
