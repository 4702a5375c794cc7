"""BIDS through mne-bids, with the samples as BrainVision's 32-bit floats."""

import re
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from bcityper.errors import BcityperError
from bcityper.recordings.bids_reading import DESCRIPTION_FILE

if TYPE_CHECKING:
    import mne

TASK = "p300"


def write_bids(raw: mne.io.BaseRaw, root: Path, subject: str | None) -> None:
    """Make a dataset at `root`, or add to the one there: as a new subject, or as a subject's next run."""
    import mne
    import mne_bids

    is_new = not (root / DESCRIPTION_FILE).exists()
    if subject is None and not is_new:
        raise BcityperError(
            f"{root} is a BIDS dataset already. To add to it, say whose this is with --subject."
        )
    subject = "01" if subject is None else subject
    if not re.fullmatch(r"[A-Za-z0-9]{1,40}", subject):
        raise BcityperError(f"BIDS cannot call a subject {subject!r:.60}. Give --subject letters and digits.")
    runs = (re.search(r"_run-(\d+)", file.name) for file in root.glob(f"sub-{subject}/eeg/*_task-{TASK}_*"))
    run = 1 + max((int(found[1]) for found in runs if found), default=0)
    with mne.utils.use_log_level("error"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Encountered unsupported non-voltage units")  # of trigger channels
        if is_new:
            root.mkdir()
            mne_bids.make_dataset_description(
                path=root,
                name="P300 recordings",
                generated_by=[{"Name": "bcityper", "Version": version("bcityper")}],
            )
        path = mne_bids.BIDSPath(subject=subject, task=TASK, run=f"{run:02}", datatype="eeg", root=root)
        mne_bids.write_raw_bids(raw, path, format="BrainVision", allow_preload=True, verbose="error")
        # It takes the format's maker for the headset's.
        mne_bids.update_sidecar_json(path.update(suffix="eeg", extension=".json"), {"Manufacturer": "n/a"})
