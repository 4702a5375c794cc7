"""Loads Lab Streaming Layer, configured so that discovery stays on this computer unless asked otherwise."""

import configparser
import io
import os
import threading
import time
from ipaddress import ip_address
from pathlib import Path
from types import ModuleType

from bcityper.errors import BcityperError

_USUAL_FILES = ("lsl_api.cfg", "~/lsl_api/lsl_api.cfg", "/etc/lsl_api/lsl_api.cfg")  # in liblsl's order
_QUIET = {"log": {"level": "-3"}}
_LOOPBACK = {
    "ports": {"IPv6": "disable"},
    "multicast": {
        "ResolveScope": "machine",
        "MachineAddresses": "{127.0.0.1}",
        "AddressesOverride": "{}",
        "ListenAddress": "127.0.0.1",
        "Interfaces": "{127.0.0.1}",
    },
    "lab": {"KnownPeers": "{127.0.0.1}"},  # without multicast, only this finds more than one outlet
}
_QUICK_DISCOVERY = {"MulticastMinRTT": "0.01", "UnicastMinRTT": "0.15"}  # the defaults wait for a network
# Given any other value, liblsl forgets the whole configuration and uses multicast.
_CHOICES = {
    ("ports", "IPv6"): ["disable", "disabled", "allow", "allowed", "force", "forced"],
    ("multicast", "ResolveScope"): ["machine", "link", "site", "organization", "global"],
    ("log", "level"): [str(level) for level in range(-3, 10)],
}

_lock = threading.Lock()
_loaded_config: str | None = None


def load_lsl(network: bool = False) -> ModuleType:
    """The pylsl module. liblsl reads its configuration once, so the first call decides about `network`."""
    global _loaded_config
    pylsl = _import_pylsl()
    with _lock:
        if _loaded_config is None:
            config = lsl_config(network)
            try:
                pylsl.set_config_content(config)
            except NotImplementedError as error:
                raise BcityperError(
                    "This liblsl is too old to be kept off the network. Unset PYLSL_LIB, or install 1.17.7+."
                ) from error
            _loaded_config = config
        elif network and lsl_config(network) != _loaded_config:
            raise BcityperError("LSL is already confined to this computer. Start again with --network.")
    return pylsl


def lsl_config(network: bool) -> str:
    """The text that configures liblsl: the user's own file, if any, with our defaults."""
    chosen = os.environ.get("LSLAPICFG")
    usual = (file for name in _USUAL_FILES if (file := Path(name).expanduser()).is_file())
    path = Path(chosen) if chosen else next(usual, None)
    own = _read(path) if path else {}

    config = _parser()
    config.read_dict(_QUIET)
    config.read_dict(own)
    # A file that merely lies in a usual place may set ports or a session, but cannot open the network.
    if not network and not (chosen and "ResolveScope" in own.get("multicast", {})):
        config.read_dict(_LOOPBACK)
        config.read_dict(own if chosen else {})
    if config.get("multicast", "ResolveScope", fallback="") == "machine":
        config.read_dict({"tuning": _QUICK_DISCOVERY | own.get("tuning", {})})
    text = io.StringIO()
    config.write(text)
    return text.getvalue()


class LslClock:
    """The real clock: the one that LSL stamps samples with."""

    def __init__(self) -> None:
        self._local_clock = _import_pylsl().local_clock  # needs no configuration, and opens no socket

    def now(self) -> float:
        return self._local_clock()

    def wait_until(self, time_s: float) -> None:
        while (left_s := time_s - self.now()) > 0:
            time.sleep(left_s)


def _import_pylsl() -> ModuleType:
    try:
        import pylsl
    except (ImportError, RuntimeError, OSError) as error:
        raise BcityperError(
            "The LSL library (liblsl) could not be loaded, so no EEG can be received.\n"
            "Reinstall pylsl, or install liblsl and set PYLSL_LIB to its file."
        ) from error
    return pylsl


def _parser() -> configparser.ConfigParser:
    parser = configparser.ConfigParser(delimiters=["="], interpolation=None)
    parser.optionxform = str  # type: ignore[assignment,method-assign]
    return parser


def _read(path: Path) -> dict[str, dict[str, str]]:
    parser = _parser()
    try:
        parser.read_file(map(str.strip, path.read_text(encoding="utf-8-sig").splitlines()), path.name)
        sections = {name: {k: v for k, v in parser[name].items() if v} for name in parser.sections()}
        _check(sections)
    except (OSError, ValueError, configparser.Error) as error:
        reason = " ".join(str(error).split())
        raise BcityperError(
            f"The LSL settings in {path} cannot be used: {reason:.200}\nCorrect the file, or unset LSLAPICFG."
        ) from error
    return sections


def _check(sections: dict[str, dict[str, str]]) -> None:
    for (section, key), choices in _CHOICES.items():
        if sections.get(section, {}).get(key, choices[0]) not in choices:
            raise ValueError(f"{key} must be one of {', '.join(choices)}")
    for key, value in sections.get("multicast", {}).items():
        if key == "IPv6MulticastGroup":
            ip_address(f"FF02:{value}")
        elif "Addresses" in key or key == "Interfaces":
            for address in filter(str.strip, value.strip("{}").split(",")):
                ip_address(address.strip())
