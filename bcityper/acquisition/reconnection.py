"""Finds a lost headset again. To decode somebody else's EEG would be worse than to wait."""

from typing import Any

from bcityper.acquisition.description import Description
from bcityper.acquisition.discovery import ANSWER_S, SEARCH_S, Found, Stream, examine, inquire
from bcityper.acquisition.lsl import load_lsl
from bcityper.acquisition.profiles import choose_profile

QUICK_SEARCH_S = 0.1  # enough for our own streams, which are on this computer
OVERLAP_S = 0.5  # a relaunched bridge may appear while the last samples of the old one are on their way


def find_again(lost: Found, lost_uid: str, silent_since_s: float) -> tuple[Stream, list[int]] | None:
    """The same headset's present stream, with the column in it of each of the original columns.

    `silent_since_s` is on LSL's clock.
    """
    infos = load_lsl().resolve_streams(QUICK_SEARCH_S if lost.layout.simulated else SEARCH_S)
    itself, relaunched = [], []
    for info in infos:
        if Description.from_info(info).place != lost.description.place:
            continue
        stream = examine(info, lost.profile, own=True)
        columns = _columns_in(stream, lost)
        if columns and _is_same_device(stream, lost):
            if info.uid() == lost_uid:
                itself.append((stream, columns))
            elif _started_s(info) > silent_since_s - OVERLAP_S:  # one that ran alongside ours is another
                relaunched.append((stream, columns))
    matches = relaunched or itself  # a bridge that hangs still answers
    return matches[0] if len(matches) == 1 else None


def _is_same_device(stream: Stream, lost: Found) -> bool:
    new, old = stream.description, lost.description
    needs_id = lost.has_twin or choose_profile(old, lost.profile)[1].lasting_source_id
    same_make = (new.manufacturer, new.serial_number) == (old.manufacturer, old.serial_number)
    return same_make and new.reference == old.reference and (new.source_id == old.source_id or not needs_id)


def _columns_in(stream: Stream, lost: Found) -> list[int] | None:
    new, old = stream.layout, lost.layout
    if not new or (new.rate_hz, new.volts_per_unit) != (old.rate_hz, old.volts_per_unit):
        return None
    if new.labels == old.labels:
        return list(range(len(old.labels)))
    if not set(old.labels) <= set(new.labels):
        return None
    columns = [new.labels.index(label) for label in old.labels]
    same_sites = all(new.scalp.get(site) == columns[column] for site, column in old.scalp.items())
    return columns if same_sites else None


def _started_s(info: Any) -> float:
    return info.created_at() + inquire(info).time_correction(ANSWER_S)
