"""Files as other programs write them, made without any of the code under test."""

import gzip
import json
import struct
from string import ascii_uppercase

import mne
import numpy as np

RATE = 300
FIRST_STAMP = 5000.0
BCIPY_SYMBOLS = [*ascii_uppercase, "<", "_"]
STREAMER_CHANNELS = ["P3", "Cz", "CM", "A1", "T3", "X1", "A2"]


def noise(channels, samples, seed=0):
    return np.random.default_rng(seed).normal(0, 20, (channels, samples)).round(1)


def plain_raw(events=(), names=("Fz", "Cz", "Pz"), rate=256.0, samples=2600):
    """Noise in volts, with (sample, name) events."""
    info = mne.create_info(list(names), rate, "eeg")
    raw = mne.io.RawArray(noise(len(names), samples) * 1e-6, info, verbose="error")
    return raw.set_annotations(
        mne.Annotations([s / rate for s, _ in events], 0, [name for _, name in events])
    )


def write_bcipy(folder, triggers, seconds=20, lost=(), stamps=None, packed=False, **json_files):
    """Channel Cz holds each sample's true number, so that a test can see where a flash was put."""
    folder.mkdir(parents=True, exist_ok=True)
    index = np.setdiff1d(np.arange(seconds * RATE), lost)
    stamps = FIRST_STAMP + index / RATE if stamps is None else stamps(index)
    lines = ["daq_type,DSI-24", "sample_rate,300.0", "timestamp,Cz,T3,F7,X1,TRG,lsl_timestamp"]
    for row, (number, stamp) in enumerate(zip(index.tolist(), stamps.tolist(), strict=True), start=1):
        lines.append(f"{row},{number}.0,-1.5,2.25,0.5,0.0,{stamp!r}")
    content = "\n".join([*lines, ""]).encode()
    name = "raw_data.csv.gz" if packed else "raw_data.csv"
    (folder / name).write_bytes(gzip.compress(content) if packed else content)
    (folder / "triggers.txt").write_text("".join(f"{line}\n" for line in triggers), encoding="utf-8")
    for stem, values in json_files.items():
        (folder / f"{stem}.json").write_text(json.dumps(values), encoding="utf-8")
    return folder


def version_2_triggers(*flashes):
    """From (label, type, seconds after the first sample, before the static offset)."""
    return [f"starting_offset offset {-FIRST_STAMP}", *(f"{a} {b} {FIRST_STAMP + t}" for a, b, t in flashes)]


def true_samples(recording):
    return np.round(recording.raw.get_data("Cz")[0, recording.onsets()] * 1e6).astype(int).tolist()


def write_copy_phrase(folder, phrase, steps, **options):
    """A 2.x session from (text before, symbols shown, text after). Inquiries are 3 s apart."""
    flashes, series = [], {}
    for number, (before, symbols, after) in enumerate(steps):
        wanted = phrase[len(before)] if phrase.startswith(before) else "<"
        flashes.append(("+", "fixation", 1 + 3 * number))
        for place, symbol in enumerate(symbols):
            flashes.append(
                (symbol, "target" if symbol == wanted else "nontarget", 1.5 + 3 * number + place / 5)
            )
        evidence = [
            8.0 if symbol == wanted else 0.5 if symbol in symbols else 1.0 for symbol in BCIPY_SYMBOLS
        ]
        inquiry = {
            "stimuli": [["+", *symbols]],
            "current_text": before,
            "target_text": phrase,
            "next_display_state": after,
            "eeg_evidence": evidence,
            "likelihood": [ratio / sum(evidence) for ratio in evidence],
        }
        series[str(number + 1)] = {"0": inquiry}
    session = {"symbol_set": BCIPY_SYMBOLS, "series": series}
    return write_bcipy(folder, version_2_triggers(*flashes), 3 * len(steps) + 3, session=session, **options)


def streamer_rows(samples=600, codes=None, lost=()):
    """A DSI-Streamer CSV as rows of cells. `codes` maps a sample to the trigger that begins there."""
    microvolts, trigger = noise(len(STREAMER_CHANNELS), samples), np.zeros(samples, int)
    for sample, code in (codes or {}).items():
        trigger[sample : sample + 5] = code
    rows = [
        ["# Mains_Frequency_(Hz) =", "50"],
        ["# Sample_Frequency_(Hz) =", "300"],
        ["# Sensor_Data_Units =", "uV"],
        ["# Date =", "4/20/2018"],
        ["# Time =", "11:36:13"],
        ["# Reference location:", "Pz"],
        [
            "Time",
            *STREAMER_CHANNELS,
            "Trigger",
            "Time_Offset",
            "ADC_Status",
            "ADC_Sequence",
            "Event",
            "Comments",
        ],
    ]
    for i in np.setdiff1d(np.arange(samples), lost):
        counters = [trigger[i], 6 * i, 0, (i + 214) % 256, 0, "eyes open" if i == 3 else ""]
        rows.append([f"{(i + 1) / RATE:.4f}", *map(str, microvolts[:, i]), *map(str, counters)])
    return rows


def write_rows(path, rows, separator=",", ending="\n"):
    path.write_bytes("".join(separator.join(row) + ending for row in rows).encode())
    return path


def _number(value):
    return b"\x04" + struct.pack("<I", value)


def _chunk(tag, content):
    return _number(len(content) + 2) + struct.pack("<H", tag) + content


def xdf_stream(name, kind, rate, stamps, values, labels=(), unit="microvolts", offsets=((0, 0), (9000, 0))):
    """`values` holds a string for each marker, or is (time, channels). `offsets` are (time, clock offset)."""
    is_text = isinstance(values, list)
    channels = "".join(f"<channel><label>{label}</label><unit>{unit}</unit></channel>" for label in labels)
    header = (
        f"<info><name>{name}</name><type>{kind}</type><nominal_srate>{rate}</nominal_srate>"
        f"<channel_count>{1 if is_text else values.shape[1]}</channel_count>"
        f"<channel_format>{'string' if is_text else 'float32'}</channel_format>"
        f"<desc><channels>{channels}</channels></desc></info>"
    )
    rows = [_number(len(v.encode())) + v.encode() if is_text else v.astype("<f4").tobytes() for v in values]
    samples = b"".join(b"\x08" + struct.pack("<d", t) + row for t, row in zip(stamps, rows, strict=True))
    clock = [(4, struct.pack("<dd", *offset)) for offset in offsets]
    return [(2, header.encode()), (3, _number(len(rows)) + samples), *clock]


def write_xdf(path, *streams):
    chunks = [_chunk(1, b"<info><version>1.0</version></info>")]
    for number, stream in enumerate(streams, start=1):
        chunks += [_chunk(tag, struct.pack("<I", number) + content) for tag, content in stream]
    path.write_bytes(b"XDF:" + b"".join(chunks))
    return path
