"""The session format: a header, framed chunks of EEG and a line for each event. See docs/formats.md."""

import struct
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from os.path import commonprefix
from typing import Annotated, Any, BinaryIO, Literal

import numpy as np
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter

from bcityper.acquisition.source import Chunk, Layout
from bcityper.decision.stimulus import Stimulus
from bcityper.language.advice import Advice
from bcityper.presenter.refresh import ScreenSetup

FORMAT_VERSION = 1
HEADER_FILE = "session.json"
EEG_FILE = "eeg.bin"
EVENTS_FILE = "events.jsonl"
MODEL_FILE = "model.safetensors"
VOCABULARY_FILE = "vocabulary.json"
MAX_LINE_BYTES = 1_000_000
MAX_CHUNK_BYTES = 256_000_000
MAX_ADDED_CHARACTERS = 1000  # by one stimulus; a quick phrase has up to 200

Task = Literal["calibrate", "copy", "practice", "talk"]
Outcome = Literal["finished", "out of time", "stopped"]
Seconds = Annotated[float, Field(ge=-1e11, le=1e11)]

_FRAME = struct.Struct("<Idd")  # samples, correction_s, arrived_s
_CHECKSUM = struct.Struct("<I")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Header(Record):
    format: int = FORMAT_VERSION
    program: str
    task: Task
    user: str
    started: AwareDatetime = Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
    simulated: bool
    layout: Layout | None  # None when scores were drawn from a recording, so that there is no EEG
    screen: ScreenSetup | None  # None when headless
    display_offset_s: float = Field(ge=-10, le=10)  # from a flash's stamp to its light
    protocol: dict[str, Any]
    seed: int = Field(ge=0)
    phrase: str | None = None  # the whole text to copy, context included
    text: str = ""  # at the start
    continues: str | None = None  # the interrupted session that this one goes on from

    @property
    def local_start(self) -> datetime:
        return self.started.astimezone()


class Flashed(Record):
    """A flash. Its stimulus is stored as an edit of the text, so that a long text is not repeated."""

    event: Literal["flash"] = "flash"
    onset_s: Seconds
    label: str
    delete: int = Field(0, ge=0)
    add: str = Field("", max_length=MAX_ADDED_CHARACTERS)
    command: str | None = None
    target: bool | None = None  # None in free typing

    @classmethod
    def of(cls, stimulus: Stimulus, onset_s: float, target: bool | None) -> Flashed:
        before, after = stimulus.text_before, stimulus.text_after
        kept = len(before) if after.startswith(before) else len(commonprefix([before, after]))
        edit: dict[str, Any] = {"delete": len(before) - kept, "add": after[kept:]}
        return cls(onset_s=onset_s, label=stimulus.label, command=stimulus.command, target=target, **edit)

    def stimulus(self, text: str) -> Stimulus:
        return Stimulus(self.label, text, text[: len(text) - self.delete] + self.add, self.command)


class Scored(Record):
    """The evidence of the oldest flash that had none, at the moment that the speller was given it."""

    event: Literal["evidence"] = "evidence"
    ratio: float
    abandoned: bool = False  # its EEG had not come when the wait ended


class Enough(Record):
    """The speller was asked for a flash and wanted no more."""

    event: Literal["enough"] = "enough"


class Decided(Record):
    """The end of a typing inquiry."""

    event: Literal["decision"] = "decision"
    at_s: Seconds
    text: str
    by_switch: bool = False
    command: str | None = None
    prior: tuple[tuple[str, float], ...] = ()  # the likeliest next steps before the inquiry
    candidates: tuple[tuple[str, float], ...] = ()  # and after its evidence


class Edited(Record):
    """The task set the text, as when it moves on to its next letter."""

    event: Literal["edit"] = "edit"
    text: str


class Advised(Record):
    """What the large language model contributed."""

    event: Literal["advice"] = "advice"
    advice: Advice


class Noted(Record):
    """Something that bears on the session but not on decoding, such as a pause or a late frame."""

    event: Literal["note"] = "note"
    at_s: Seconds
    what: str
    detail: str = ""


class Ended(Record):
    event: Literal["end"] = "end"
    outcome: Outcome
    eeg_bytes: int
    summary: dict[str, Any]


Event = Flashed | Scored | Enough | Decided | Edited | Advised | Noted | Ended
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def encode_line(record: Record) -> bytes:
    return record.model_dump_json().encode() + b"\n"


def encode_chunk(chunk: Chunk) -> bytes:
    frame = (
        _FRAME.pack(len(chunk.stamps_s), chunk.correction_s, chunk.arrived_s)
        + chunk.stamps_s.astype("<f8").tobytes()
        + chunk.samples.astype("<f4").tobytes()
    )
    return frame + _CHECKSUM.pack(zlib.crc32(frame))


def decode_chunks(file: BinaryIO, columns: int) -> Iterator[Chunk]:
    """Each whole chunk. A cut-off last one, as a crash leaves, is passed over; damage raises ValueError."""
    while len(head := file.read(_FRAME.size)) == _FRAME.size:
        count, correction_s, arrived_s = _FRAME.unpack(head)
        size = count * (8 + 4 * columns)
        body = file.read(min(size, MAX_CHUNK_BYTES))
        checksum = file.read(_CHECKSUM.size)
        if size <= MAX_CHUNK_BYTES and len(checksum) < _CHECKSUM.size:
            return
        if checksum != _CHECKSUM.pack(zlib.crc32(body, zlib.crc32(head))):
            # After a power cut, a file system may leave zeros where the last writes should be.
            if not any(checksum) and not any(file.read(MAX_CHUNK_BYTES)):
                return
            raise ValueError(f"the checksum before byte {file.tell():,} is wrong")
        samples = np.frombuffer(body, "<f4", offset=8 * count).reshape(count, columns)
        yield Chunk(samples, np.frombuffer(body, "<f8", count), correction_s, arrived_s)
