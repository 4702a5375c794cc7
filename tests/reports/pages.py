"""Small stored sessions whose every figure is known, and the text of a report."""

import html
import re
from datetime import UTC, datetime

from bcityper.decision.protocol import TypingProtocol
from bcityper.decision.stimulus import Stimulus
from bcityper.session import format
from bcityper.session.format import Decided, Ended, Flashed, Header, Scored

INQUIRY_S = 6.0


def text_of(report):
    body = report.read_text(encoding="utf-8").split("<body>")[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def store_session(folder, task="copy", steps=(), summary=None, **header):
    """`steps` are (text, command) after each inquiry of two flashes. Without `summary` it is incomplete."""
    defaults = {"user": "Ann", "simulated": False, "layout": None, "screen": None, "display_offset_s": 0}
    stored = Header(
        program="bcityper",
        task=task,
        started=datetime(2027, 1, 4, 12, tzinfo=UTC),
        protocol=TypingProtocol().model_dump(mode="json"),
        seed=0,
        **defaults | header,
    )
    records, text = [stored], ""
    for number, (after, command) in enumerate(steps):
        start_s = 100 + number * INQUIRY_S
        for place, letter in enumerate("hx"):
            records += [Flashed.of(Stimulus.adding(text, letter), start_s + place / 5, None), Scored(ratio=1)]
        odds = {"prior": (("t", 0.4), ("a", 0.062)), "candidates": (("h", 0.9), ("t", 0.05))}
        records.append(Decided(at_s=start_s + INQUIRY_S, text=after, command=command, **odds))
        text = after
    if summary is not None:
        records.append(Ended(outcome="finished", eeg_bytes=0, summary=summary))
    folder.mkdir(parents=True)
    (folder / format.HEADER_FILE).write_text(stored.model_dump_json(), encoding="utf-8")
    (folder / format.EVENTS_FILE).write_bytes(b"".join(map(format.encode_line, records)))
    return folder


def texts(*each):
    return [(text, None) for text in each]
