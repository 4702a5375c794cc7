"""Open another program's recording."""

from collections.abc import Sequence
from pathlib import Path

from bcityper.recording import Recording


def read_foreign(
    path: str | Path, *, target: Sequence[str] | None = None, nontarget: Sequence[str] | None = None
) -> Recording:
    import mne

    return Recording(mne.io.read_raw(path, preload=True, verbose="error"), Path(path).stem)
