"""Who is typing, and with what. Free of heavy imports, since the command line reads it at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SYNTHETIC = "synthetic"
_FILE_SUFFIXES = (".fif", ".edf", ".bdf", ".gdf", ".xdf", ".vhdr", ".set", ".csv", ".gz")


@dataclass(frozen=True)
class RigOptions:
    data_dir: Path
    user: str | None = None
    source: str | None = None  # a stream's name or SYNTHETIC; None looks for a headset
    headless: bool = False
    windowed: bool = False
    headset: str | None = None  # a profile; None recognises it from the stream
    network: bool = False
    wait_s: float = 20.0
    publish_markers: bool = False
    report: bool = True  # whether one is written after each session
    seed: int | None = None

    # For simulations alone.
    accelerated: bool = False
    auc: float | None = None
    layout: str = "paper"
    faults: Sequence[str] | None = None

    @property
    def recording(self) -> Path | None:
        """The source, if it is a file or folder. A stream's name has no slash, and seldom a file's suffix."""
        if self.source is None or self.source.lower() == SYNTHETIC:
            return None
        path = Path(self.source)
        return path if path.exists() or len(path.parts) > 1 or path.suffix.lower() in _FILE_SUFFIXES else None
