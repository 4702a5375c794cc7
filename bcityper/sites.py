"""Electrode sites by one spelling, so that channels can be matched by name across headsets and files."""

import re

_OLD_NAMES = {"T3": "T7", "T4": "T8", "T5": "P7", "T6": "P8"}
_ROWS = "N|NFP|FP|AFP|AF|AFF|F|FFC|FFT|FC|FT|FCC|FTT|C|T|CCP|TTP|CP|TP|CPP|TPP|P|PPO|PO|POO|O|OI|I"
_SITE = re.compile(rf"({_ROWS})(Z|(?:10|[1-9])H?)")  # the 10-5 system, which includes 10-10 and 10-20


def canonical_site(label: str) -> str | None:
    """The modern name of a scalp site ("T3" is "T7", "fc1" is "FC1"); None for any other channel."""
    name = label.strip().upper()
    site = _SITE.fullmatch(_OLD_NAMES.get(name, name))
    return site[1].replace("FP", "Fp") + site[2].lower() if site else None
