"""Headset profiles: how to recognise a headset's stream, and which of its columns are scalp EEG."""

import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from pydantic import Field, field_validator

from bcityper.acquisition.description import MAKER, MAX_CHANNELS, RATE_LIMITS_HZ, Description
from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError, suggest
from bcityper.settings import Settings, builtin_files, load_settings
from bcityper.sites import canonical_site

FOLDER = "calibration/headsets"
GENERIC = "generic"

_VOLTS_PER_UNIT = {
    **dict.fromkeys(["", "microvolt", "uv", "μv"], 1e-6),  # LSL's convention, if none is declared
    **dict.fromkeys(["nanovolt", "nv"], 1e-9),
    **dict.fromkeys(["millivolt", "mv"], 1e-3),
    **dict.fromkeys(["volt", "v"], 1.0),
}
_NOT_EEG = "eog|emg|ecg|ekg|aux|acc|gyro|misc|stim|trig|marker|counter"


class Signs(Settings):
    """A stream is recognised if it shows all of these. Text may hold * and is in any letter case."""

    name: str = "*"
    type: str = "eeg"
    manufacturer: str = "*"
    labels: tuple[str, ...] = ()  # all among the stream's
    channels: tuple[int, ...] = ()  # any one
    rate_hz: tuple[float, ...] = ()  # any one

    def fit(self, stream: Description) -> bool:
        return (
            _matches(stream.name, self.name)
            and _matches(stream.type, self.type)
            and _matches(stream.manufacturer, self.manufacturer)
            and all(any(_matches(label, wanted) for label in stream.labels) for wanted in self.labels)
            and stream.channels in (self.channels or [stream.channels])
            and stream.rate_hz in (self.rate_hz or [stream.rate_hz])
        )


class Profile(Settings):
    recognise: Signs | None = None
    labels: tuple[str, ...] = ()  # of the first columns, for a stream that declares none
    rename: dict[str, str] = Field(default_factory=dict)  # a label, or a column from 1 -> its site
    also_scalp: tuple[str, ...] = ()  # labels that are scalp EEG though they name no site
    ignore: tuple[str, ...] = ()
    trigger: tuple[str, ...] = ("TRG", "trigger*")
    unit: str | None = None  # in place of the declared one
    scale: float = Field(1.0, gt=0)  # units in one step of the stream's numbers
    lasting_source_id: bool = False  # the source_id names the device, so another one is another headset
    note: str = ""

    @field_validator("unit")
    @classmethod
    def _is_a_unit(cls, unit: str | None) -> str | None:
        if unit is not None and _volts_per(unit) is None:
            raise ValueError("must be microvolts, nanovolts, millivolts or volts")
        return unit

    def layout(self, stream: Description, headset: str) -> Layout:
        """Raises BcityperError, saying why, if the stream cannot be decoded."""
        _check_kind(stream, self.recognise)
        labels = tuple(
            label or f"Ch{number}"
            for number, label in enumerate(stream.labels or [""] * stream.channels, start=1)
        )
        names = self._names(labels, labelled=any(stream.labels))
        scalp = self._scalp(names, labels, stream.types or ("",) * stream.channels)
        triggers = [column for column, name in enumerate(names) if _matches(name, *self.trigger)]
        return Layout(
            stream=stream.name,
            headset=headset,
            rate_hz=stream.rate_hz,
            labels=labels,
            scalp=scalp,
            volts_per_unit=self.scale * self._volts_per_unit(stream, scalp),
            trigger_column=triggers[0] if triggers else None,
            simulated=stream.manufacturer.startswith(MAKER),
            reference=stream.reference,
        )

    def _names(self, labels: tuple[str, ...], labelled: bool) -> list[str]:
        given = list(labels if labelled else (self.labels + labels[len(self.labels) :])[: len(labels)])
        columns = {label.lower(): column for column, label in enumerate(given)}
        columns = {str(column + 1): column for column in range(len(given))} | columns
        names = given.copy()
        for key, site in self.rename.items():
            if key.lower() not in columns:
                raise BcityperError(f"The profile renames '{key}', which it lacks. {suggest(key, given)}")
            if not (canonical_site(site) or _matches(site, *self.trigger, *self.also_scalp)):
                raise BcityperError(
                    f"The profile renames '{key}' to '{site}', which is not a scalp site such as Cz. "
                    "Correct it, or list it under 'also_scalp'."
                )
            names[columns[key.lower()]] = site
        return names

    def _scalp(self, names: list[str], labels: tuple[str, ...], types: tuple[str, ...]) -> dict[str, int]:
        scalp: dict[str, int] = {}
        for column, (name, label, kind) in enumerate(zip(names, labels, types, strict=True)):
            site = canonical_site(name) or (name if _matches(name, *self.also_scalp) else None)
            other_sensor = re.search(_NOT_EEG, kind.lower()) and name not in self.rename.values()
            if not site or other_sensor or _matches(name, *self.ignore) or _matches(label, *self.ignore):
                continue
            if site in scalp:
                raise BcityperError(
                    f"Columns {scalp[site] + 1} and {column + 1} are both {site}. "
                    "Give --headset a profile that renames one by its number."
                )
            scalp[site] = column
        if not scalp:
            raise BcityperError(
                f"No channel names a scalp site ({' '.join(names):.60}). "
                "Give --headset a profile with a rename map: see docs/headsets.md."
            )
        return scalp

    def _volts_per_unit(self, stream: Description, scalp: dict[str, int]) -> float:
        declared = {stream.units[column] for column in scalp.values()} if stream.units else {""}
        factors = {_volts_per(unit) for unit in ([self.unit] if self.unit else declared)}
        if len(factors) > 1 or (factor := factors.pop()) is None:
            raise BcityperError(
                f"Its unit ({', '.join(sorted(declared)):.60}) is not one known voltage. "
                "Give --headset a profile that sets 'unit' and 'scale'."
            )
        return factor


def choose_profile(stream: Description, chosen: str | Path | None = None) -> tuple[str, Profile]:
    """The name and profile that the user chose, or else the one that recognises `stream`."""
    if chosen:
        return Path(chosen).stem if Path(chosen).suffix == ".yaml" else str(chosen), load_profile(chosen)
    for name, profile in _builtin_profiles().items():
        if profile.recognise and profile.recognise.fit(stream):
            return name, profile
    return GENERIC, _builtin_profiles()[GENERIC]


def load_profile(name: str | Path) -> Profile:
    """A built-in profile by name, or a user's YAML file."""
    return load_settings(Profile, name, FOLDER)


@cache
def _builtin_profiles() -> dict[str, Profile]:
    return {name: load_profile(name) for name in builtin_files(FOLDER)}


def _check_kind(stream: Description, signs: Signs | None) -> None:
    if not stream.numeric:
        raise BcityperError("It carries text, not EEG.")
    if not _matches(stream.type, "eeg", *([signs.type] if signs else [])):
        raise BcityperError(
            f"Its type is '{stream.type}', not EEG. If it is EEG, set 'recognise: type' in a profile."
        )
    if not RATE_LIMITS_HZ[0] <= stream.rate_hz <= RATE_LIMITS_HZ[1]:
        low, high = RATE_LIMITS_HZ
        raise BcityperError(f"Its rate is {stream.rate_hz:g} Hz; a steady {low} to {high:,} Hz is needed.")
    if stream.channels > MAX_CHANNELS:
        raise BcityperError(f"It has {stream.channels:,} channels; the limit is {MAX_CHANNELS:,}.")


def _matches(text: str, *patterns: str) -> bool:
    return any(fnmatchcase(text.lower(), pattern.lower()) for pattern in patterns)


def _volts_per(unit: str) -> float | None:
    if re.fullmatch(r"0|-[369]", unit):  # MNE's outlets declare a power of ten
        return 10.0 ** int(unit)
    return _VOLTS_PER_UNIT.get(unit.casefold().removesuffix("s"))
