"""A copy of a recording that says neither who, nor when, nor what they typed."""

from dataclasses import replace

from bcityper.recording import BOUNDARY, UNLABELLED, Recording
from bcityper.recordings.events import Event, set_events

ANONYMOUS = "anonymous"


def anonymised(recording: Recording, was_typing: bool) -> Recording:
    """Built up from what is known to be harmless: the scalp EEG, its gaps, and a calibration's flashes.

    A typing session loses every flash. The speller is deterministic, so even bare onsets, with the EEG,
    would let someone run it again and read the text. Other channels go too: triggers can carry the letters.
    """
    import mne

    raw, rate_hz = recording.raw, recording.raw.info["sfreq"]
    scalp = [name for name, kind in zip(raw.ch_names, raw.get_channel_types(), strict=True) if kind == "eeg"]
    copy = mne.io.RawArray(raw.get_data(scalp), mne.create_info(scalp, rate_hz, "eeg"), verbose="error")
    copy.info["line_freq"] = raw.info["line_freq"]
    copy.info["bads"] = [name for name in raw.info["bads"] if name in scalp]
    marks = [(sample, BOUNDARY) for sample in recording.boundaries()]
    if not was_typing and UNLABELLED not in recording.labels():
        marks += zip(recording.onsets(), recording.labels().tolist(), strict=True)
    set_events(copy, (Event(sample / rate_hz, name) for sample, name in marks))
    return replace(recording, raw=copy, name=ANONYMOUS)
