"""The typing speed that a calibration promises."""

import numpy as np

from bcityper.decision.speller import Speller
from bcityper.evidence.model import Model
from bcityper.studies.typing.bench import Bench, Tally
from bcityper.studies.typing.typists import Typist

PHRASES = (
    "could you open the window a little",
    "my left shoulder hurts today",
    "when is my sister coming to visit",
    "i would rather watch the news",
    "thank you for the lovely soup",
    "please turn me onto my side",
)
MOST_FLASHES = 3000  # a weak typist needs so many for each phrase that fewer phrases tell enough


def expected_cpm(model: Model) -> float:
    """Correct characters a minute of a simulated typist who answers with the calibration's own scores."""
    typist, rng, tally = Typist.from_model(model), np.random.default_rng(0), Tally()
    for phrase in PHRASES:
        if tally.flashes < MOST_FLASHES:
            tally += Bench(Speller("copy", model), typist, rng).type(phrase)
    return tally.cpm
