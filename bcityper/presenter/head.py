"""Where each site of the 10-5 system lies on a drawing of the head, seen from above."""

import re
from math import ceil, cos, radians, sin

# Each row's distance behind the Fp row, in tenths of the way from the nose to the back of the head.
_ROWS = {
    "N": -1, "NFp": -0.5, "Fp": 0, "AFp": 0.5, "AF": 1, "AFF": 1.5, "F": 2, "FFC": 2.5, "FFT": 2.5,
    "FC": 3, "FT": 3, "FCC": 3.5, "FTT": 3.5, "C": 4, "T": 4, "CCP": 4.5, "TTP": 4.5, "CP": 5, "TP": 5,
    "CPP": 5.5, "TPP": 5.5, "P": 6, "PPO": 6.5, "PO": 7, "POO": 7.5, "O": 8, "OI": 8.5, "I": 9,
}  # fmt: skip


def head_position(site: str) -> tuple[float, float] | None:
    """(rightwards, forwards) from Cz, with Fpz, T8 and Oz one unit away. None for a name that is no site."""
    parts = re.fullmatch(r"([A-Za-z]+?)(?:z|(\d+)(h?))", site)
    if not parts or parts[1] not in _ROWS:
        return None
    row, number = _ROWS[parts[1]], int(parts[2] or 0)
    steps_out = ceil(number / 2) - (0.5 if parts[3] else 0)
    side = -1 if number % 2 else 1
    midline = 1 - row / 4
    if not 0 < row < 8:  # these rows run round the head, not across it
        angle = radians(18 * steps_out)
        return side * abs(midline) * sin(angle), midline * cos(angle)
    angle, share = radians(18 * (row + 1)), steps_out / 4  # the row meets the rim four steps out
    forward = share * cos(angle) + max(0, 1 - share) * midline
    return side * share * sin(angle), forward
