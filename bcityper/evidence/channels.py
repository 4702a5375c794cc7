"""Matching channels by name, whatever their order, letter case or generation of the 10-20 system."""

from collections.abc import Sequence

from bcityper.errors import BcityperError
from bcityper.recording import Recording
from bcityper.sites import canonical_site


def columns_by_site(channels: Sequence[str]) -> dict[str, int]:
    """Where each site is among `channels`."""
    columns: dict[str, int] = {}
    for column, name in enumerate(channels):
        first = columns.setdefault(site_of(name), column)
        if first != column:
            raise BcityperError(
                f"Channels '{channels[first]}' and '{name}' name one site. Rename one of them."
            )
    return columns


def site_of(channel: str) -> str:
    return canonical_site(channel) or channel.strip().upper()


def eeg_channels(recording: Recording) -> dict[str, int]:
    """The index of each channel that is EEG and not marked bad, by name."""
    raw = recording.raw
    kinds = enumerate(zip(raw.ch_names, raw.get_channel_types(), strict=True))
    return {name: index for index, (name, kind) in kinds if kind == "eeg" and name not in raw.info["bads"]}


def references_differ(one: str, other: str) -> bool:
    """Whether both are known, and not the same."""
    return bool(one and other) and one.casefold() != other.casefold()
