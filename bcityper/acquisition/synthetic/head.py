"""Where the synthetic headset's electrodes sit, and how activity spreads over them."""

import re
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bcityper.errors import BcityperError, suggest
from bcityper.sites import canonical_site

RATE_HZ = 300.0
TRIGGER = "TRG"
LAYOUTS = {
    "paper": "Fp1 Fp2 F3 F4 Fz Fc1 Fc2 Cz P1 P2 C1 C2 Cp3 Cp4 P5 P6",
    "dsi-24": "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG",
}

# Seen from above, in head radii; the nose is at y = 1. Each row has its y and the x of one step sideways.
_ROWS = {
    "Fp": (0.8, 0.25),
    "F": (0.4, 0.17),
    "FC": (0.2, 0.19),
    "C": (0.0, 0.2),
    "T": (0.0, 0.2),
    "CP": (-0.2, 0.19),
    "P": (-0.4, 0.17),
    "O": (-0.8, 0.25),
}


class Head:
    def __init__(self, layout: str) -> None:
        if layout.lower() not in LAYOUTS:
            raise BcityperError(f"The synthetic headset has no layout '{layout}'. {suggest(layout, LAYOUTS)}")
        self.labels = LAYOUTS[layout.lower()].split()
        self.scalp = {site: i for i, label in enumerate(self.labels) if (site := canonical_site(label))}
        self._positions = np.array([_position(site) for site in self.scalp])

    def spread(self, x: float, y: float, width: float) -> NDArray[np.float64]:
        """How strongly each site sees a source under (x, y)."""
        return np.exp(-np.sum((self._positions - (x, y)) ** 2, axis=1) / (2 * width**2))

    def correlation(self) -> NDArray[np.float64]:
        """Of the background between sites: near ones share most of it, and each has a little of its own."""
        distances = np.linalg.norm(self._positions[:, None] - self._positions, axis=2)
        return 0.9 * np.exp(-distances) + 0.1 * np.eye(len(distances))


def _position(site: str) -> tuple[float, float]:
    row, column, _ = re.split(r"(z|\d+)", site)
    y, step = _ROWS[row]
    number = 0 if column == "z" else int(column)
    return ceil(number / 2) * step * (-1 if number % 2 else 1), y
