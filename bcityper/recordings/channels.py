"""Channels by their modern site names, with only those on the scalp typed as EEG."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bcityper.acquisition.description import Description
from bcityper.acquisition.profiles import load_profile
from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError
from bcityper.sites import canonical_site

if TYPE_CHECKING:
    import mne

_TRIGGER = re.compile(r"trg|trig(ger)?|status|sti(m| ?\d+)?|marker|markers", re.IGNORECASE)
_NOT_SCALP = re.compile(
    r"cm|le|x\d(:.*)?|exg\d|.*(e[ocmk]g|aux|counter|battery|validation|gyro|resp|photo|diode).*|(acc|trg).*",
    re.IGNORECASE,
)
_MOVABLE_SENSORS = [f"S{number}" for number in range(1, 8)]  # of the smaller DSI headsets
_EARS = ("A1", "A2", "M1", "M2")


def new_raw(
    path: Path,
    samples: NDArray[np.float64],
    labels: Sequence[str],
    rate_hz: float,
    volts_per_unit: float,
) -> mne.io.BaseRaw:
    """A Raw that takes over `samples`, (channels, time). All but trigger codes are scaled to volts."""
    import mne

    label, count = Counter(labels).most_common(1)[0] if labels else ("", 0)
    if count != 1:
        cause = f"{count} channels called {label!r:.40}" if count else "no channels"
        raise BcityperError(f"{path} has {cause}. Give each channel a name of its own.")
    types = ["stim" if _TRIGGER.fullmatch(label) else "eeg" for label in labels]
    samples *= np.array([[1.0 if kind == "stim" else volts_per_unit] for kind in types])
    return mne.io.RawArray(samples, mne.create_info(list(labels), rate_hz, types), verbose="error")


def apply_profile(raw: mne.io.BaseRaw, headset: str) -> None:
    stream = Description("file", "EEG", raw.info["sfreq"], len(raw.ch_names), labels=tuple(raw.ch_names))
    apply_layout(raw, load_profile(headset).layout(stream, headset))


def apply_layout(raw: mne.io.BaseRaw, layout: Layout) -> None:
    """Name and type the channels as a headset profile does for the live stream."""
    sites = {raw.ch_names[column]: site for site, column in layout.scalp.items()}
    displaced = {
        name: f"{name} (unused)" for name in raw.ch_names if name in layout.scalp and name not in sites
    }
    raw.rename_channels(displaced | sites, verbose="error")
    types = {name: "eeg" if name in layout.scalp else _other_type(name) for name in raw.ch_names}
    raw.set_channel_types(types, on_unit_change="ignore", verbose="error")


def name_channels(raw: mne.io.BaseRaw, excluded: Collection[str] = ()) -> None:
    """Rename the channels that claim to be EEG to their sites, and retype those that are not."""
    labels = [name for name, kind in zip(raw.ch_names, raw.get_channel_types(), strict=True) if kind == "eeg"]
    reference = shared_reference(labels)
    names: dict[str, str] = {}
    for label in labels:
        name = _undecorated(label, reference)
        name = canonical_site(name) or name
        names[label] = label if name in raw.ch_names or name in names.values() else name
    left_out = {(canonical_site(label) or label).upper() for label in excluded}
    scalp = {name for name in _on_scalp(list(names.values())) if name.upper() not in left_out}
    raw.rename_channels(names, verbose="error")
    types = {name: _other_type(name) for name in set(names.values()) - scalp}
    raw.set_channel_types(types, on_unit_change="ignore", verbose="error")


def shared_reference(labels: Sequence[str]) -> str:
    """The "Pz" of labels such as "P3-Pz", if most have it. A bipolar montage has none."""
    endings = Counter(label.rpartition("-")[2] for label in labels if "-" in label)
    return next((ending for ending, count in endings.items() if count > max(1, len(labels) / 2)), "")


def _other_type(name: str) -> str:
    return "stim" if _TRIGGER.fullmatch(name) else "misc"


def _undecorated(label: str, reference: str) -> str:
    name = re.sub(r"^EEG[ _](?=[A-Z])", "", label).removesuffix(f"-{reference}").rstrip(". ")
    return name or label


def _on_scalp(names: list[str]) -> list[str]:
    possible = [name for name in names if not _TRIGGER.fullmatch(name) and not _NOT_SCALP.fullmatch(name)]
    sites = [name for name in possible if canonical_site(name) or name in _MOVABLE_SENSORS]
    others = [name for name in possible if name not in sites and name.upper() not in _EARS]
    # Where most are numbered (Ch1, E17, BioSemi's A1 to D32), a name says nothing about the place.
    return sites if len(sites) > len(others) else possible
