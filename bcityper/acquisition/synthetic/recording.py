"""A calibration by the synthetic typist, made at once, with no stream and no clock."""

from collections.abc import Iterable

import numpy as np

from bcityper.acquisition.synthetic.faults import Fault
from bcityper.acquisition.synthetic.generator import EegGenerator
from bcityper.acquisition.synthetic.head import RATE_HZ
from bcityper.pace import Pace
from bcityper.recording import NONTARGET, TARGET, Recording

FLASHES_PER_INQUIRY = 10
MARGIN_S = 2.0  # of EEG before the first inquiry and after the last


def synthetic_recording(
    auc: float = 0.85,
    inquiries: int = 100,
    seed: int = 0,
    layout: str = "paper",
    drift: float = 0.0,
    faults: Iterable[Fault | str] = (),
) -> Recording:
    """Inquiries of ten flashes with one target each, at the default pace. All seeds are the same typist.

    `drift` is how far the response has changed by the end: at 1 it is 50 ms later, a sixth weaker, and
    has moved by about one electrode. Of `faults`, those of the electrodes and of the typist apply.
    """
    import mne

    pace = Pace()
    inquiry_s = pace.fixation_s + FLASHES_PER_INQUIRY * pace.flash_s + pace.pause_s
    starts_s = MARGIN_S + pace.fixation_s + inquiry_s * np.arange(inquiries)
    onsets_s = (starts_s[:, None] + pace.flash_s * np.arange(FLASHES_PER_INQUIRY)).ravel()
    duration_s = inquiries * inquiry_s + 2 * MARGIN_S
    generator = EegGenerator(auc, layout, seed, [*faults, Fault("drift", 0, duration_s, drift)])
    targets = np.random.default_rng(seed).integers(FLASHES_PER_INQUIRY, size=inquiries)
    is_target = (targets[:, None] == np.arange(FLASHES_PER_INQUIRY)).ravel()

    ends = np.ceil(np.append(onsets_s, duration_s) * RATE_HZ).astype(int)
    pieces = [generator.read(ends[0])]
    for onset_s, wanted, count in zip(onsets_s, is_target.tolist(), np.diff(ends), strict=True):
        generator.respond(onset_s, wanted)
        pieces.append(generator.read(count))

    volts = np.concatenate(pieces)[:, list(generator.scalp.values())].T.astype(np.float64) * 1e-6
    raw = mne.io.RawArray(volts, mne.create_info(list(generator.scalp), RATE_HZ, "eeg"), verbose=False)
    raw.set_annotations(mne.Annotations(onsets_s, 0.0, np.where(is_target, TARGET, NONTARGET)))
    return Recording(raw, name=f"synthetic-{seed}", simulated=True)
