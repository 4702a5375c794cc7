"""What an LSL stream says about itself, as a plain value."""

from dataclasses import dataclass
from typing import Any

from bcityper.acquisition.lsl import load_lsl

MAX_CHANNELS = 1024
RATE_LIMITS_HZ = (50, 20_000)
MAKER = "bcityper"  # begins the manufacturer of all our streams, none of which is a person's live EEG
PRIVATE_PREFIX = "bcityper-private-"  # names a stream that a run sends to itself


@dataclass(frozen=True)
class Description:
    name: str
    type: str
    rate_hz: float
    channels: int
    labels: tuple[str, ...] = ()  # one a column, or none; "" where a column has none
    units: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    manufacturer: str = ""
    serial_number: str = ""
    reference: str = ""
    source_id: str = ""
    host: str = ""
    numeric: bool = True

    @classmethod
    def from_info(cls, info: Any) -> Description:
        """From a pylsl.StreamInfo. Only one that an inlet fetched holds labels."""
        desc, count = info.desc(), info.channel_count()
        channels: list[Any] = []
        channel = desc.child("channels").child("channel")
        while not channel.empty() and len(channels) <= MAX_CHANNELS:
            channels.append(channel)
            channel = channel.next_sibling("channel")
        if len(channels) != count:  # there is no telling which column each one means
            channels = []
        acquisition = desc.child("acquisition")
        return cls(
            name=_printable(info.name()),
            type=_printable(info.type()),
            rate_hz=info.nominal_srate(),
            channels=count,
            labels=tuple(_child(one, "label") or _child(one, "name") for one in channels),
            units=tuple(_child(one, "unit") for one in channels),
            types=tuple(_child(one, "type") for one in channels),
            manufacturer=_child(desc, "manufacturer") or _child(acquisition, "manufacturer"),
            serial_number=_child(acquisition, "serial_number"),
            reference=_child(desc.child("reference"), "label"),
            source_id=_printable(info.source_id()),
            host=_printable(info.hostname()),
            numeric=info.channel_format() != load_lsl().cf_string,
        )

    @property
    def place(self) -> tuple[str, str]:
        return self.name, self.host

    @property
    def too_large(self) -> bool:
        return self.channels > MAX_CHANNELS or self.rate_hz > RATE_LIMITS_HZ[1]

    def open_outlet(self) -> Any:
        """A pylsl.StreamOutlet that declares all this. It closes when the last reference to it goes."""
        pylsl = load_lsl()
        kind = "float32" if self.numeric else "string"
        info = pylsl.StreamInfo(self.name, self.type, self.channels, self.rate_hz, kind, self.source_id)
        info.desc().append_child_value("manufacturer", self.manufacturer)
        info.desc().append_child("acquisition").append_child_value("serial_number", self.serial_number)
        info.desc().append_child("reference").append_child_value("label", self.reference)
        if self.labels:
            info.set_channel_labels(list(self.labels))
        if self.units:
            info.set_channel_units(list(self.units))
        if self.types:
            info.set_channel_types(list(self.types))
        return pylsl.StreamOutlet(info)


def _child(element: Any, name: str) -> str:
    return _printable(element.child_value(name))


def _printable(text: str) -> str:
    """A stream's words come from another program, and must not steer the terminal."""
    return "".join(filter(str.isprintable, text)).strip()
