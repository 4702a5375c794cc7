"""BciPy's parameters.json, 1.x or 2.x, as a typing protocol and a calibration protocol."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bcityper.errors import BcityperError
from bcityper.recordings.bcipy_json import read_parameters
from bcityper.settings import Settings

TYPING, CALIBRATION = "typing", "calibration"
EXTENDS = {TYPING: "bcipy", CALIBRATION: "paper"}  # the built-in protocols that behave as BciPy does

_OLD_NAMES = {
    "time_cross": "time_fixation",
    "time_target": "time_prompt",
    "task_buffer_len": "task_buffer_length",
    "feedback_flash_time": "feedback_duration",
    "max_inq_per_trial": "max_inq_per_series",
    "max_seq_per_trial": "max_inq_per_series",
    "languagemodelenabled": "lang_model_enabled",
    "filter_high_pass": "filter_high",
    "filter_low_pass": "filter_low",
    "collection_window_after_trial_length": "trial_length",
}
_ELSEWHERE = {
    "task_text": "give the phrase to: bcityper copy PHRASE",
    "data_save_loc": "use --data-dir",
    "fake_data": "use --source synthetic",
    "acq_device": "the headset is recognised by its stream",
    "static_trigger_offset": "measure it with: bcityper timing",
    **dict.fromkeys(
        ("font", "stim_font", "stim_color", "background_color", "full_screen", "stim_screen"),
        "a display setting: see docs/display.md",
    ),
}


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _is_on(text: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ValueError(f"{text!r} is neither true nor false")
    return text.lower() == "true"


def _band_hz(one: str, other: str) -> list[float]:
    return sorted([_number(one), _number(other)])  # 1.4 named the two the other way round


class _Rule(NamedTuple):
    sources: tuple[str, ...]
    key: str  # ours, with dots between its levels
    protocols: tuple[str, ...]
    value: Callable[..., Any] = _number


_BOTH = (TYPING, CALIBRATION)
_RULES = (  # of two for one key, the later wins
    _Rule(("time_flash",), "pace.flash_s", _BOTH),
    _Rule(("time_fixation",), "pace.fixation_s", _BOTH),
    _Rule(("task_buffer_length",), "pace.pause_s", (CALIBRATION,)),
    # While typing, BciPy waits this long both before and after each inquiry.
    _Rule(("task_buffer_length",), "pace.pause_s", (TYPING,), lambda seconds: 2 * _number(seconds)),
    _Rule(
        ("show_feedback", "feedback_duration"),
        "pace.feedback_s",
        (TYPING,),
        lambda shown, seconds: _number(seconds) if _is_on(shown) else 0.0,
    ),
    _Rule(("stim_length",), "inquiry_length", (TYPING,), int),
    _Rule(("decision_threshold",), "stopping.threshold", (TYPING,)),
    _Rule(("max_inq_per_series",), "stopping.max_inquiries", (TYPING,), int),
    _Rule(("lm_backspace_prob",), "backspace_prior", (TYPING,)),
    _Rule(
        ("backspace_always_shown",),
        "query",
        (TYPING,),
        lambda always: "top-n-with-backspace" if _is_on(always) else "top-n",
    ),
    _Rule(
        ("lang_model_type",),
        "language_model",
        (TYPING,),
        lambda kind: "uniform" if kind.lower() == "uniform" else "default",
    ),
    _Rule(
        ("lang_model_enabled",),
        "language_model",
        (TYPING,),
        lambda on: "default" if _is_on(on) else "uniform",
    ),
    _Rule(("stim_length",), "flashes", (CALIBRATION,), int),
    _Rule(("stim_number",), "inquiries", (CALIBRATION,), int),
    _Rule(("time_prompt",), "prompt_s", (CALIBRATION,)),
    _Rule(("trials_before_break",), "rest_every", (CALIBRATION,), int),
    _Rule(
        ("enable_breaks", "break_len"),
        "rest_s",
        (CALIBRATION,),
        lambda on, seconds: _number(seconds) if _is_on(on) else 0.0,
    ),
    _Rule(("filter_low", "filter_high"), "preprocessing.band_hz", (CALIBRATION,), _band_hz),
    _Rule(("notch_filter_frequency",), "preprocessing.notch_hz", (CALIBRATION,), lambda hz: [_number(hz)]),
    _Rule(("trial_length",), "preprocessing.window_s", (CALIBRATION,), lambda end: [0.0, _number(end)]),
    _Rule(
        ("trial_window",),
        "preprocessing.window_s",
        (CALIBRATION,),
        lambda window: [_number(edge) for edge in window.split(":")],
    ),
)


class Unmatched(NamedTuple):
    value: str
    note: str  # empty if there is simply no such setting


@dataclass
class Conversion:
    settings: dict[str, dict[str, Any]] = field(default_factory=lambda: {TYPING: {}, CALIBRATION: {}})
    unmatched: dict[str, Unmatched] = field(default_factory=dict)

    def as_yaml(self, protocol: str, **more: Any) -> str:
        values = {"extends": EXTENDS[protocol], **more, **self.settings[protocol]}
        return f"# A {protocol} protocol, converted from BciPy's parameters.\n" + yaml.safe_dump(
            values, sort_keys=False, allow_unicode=True
        )


def convert_parameters(path: Path, bases: dict[str, Settings]) -> Conversion:
    """`bases` holds the protocols that EXTENDS names. A value that they refuse is listed, not copied."""
    given = read_parameters(path)
    # Where a version has both names, the old one is what its copy-phrase task reads.
    spelling = {name: name for name in given} | {new: old for old, new in _OLD_NAMES.items() if old in given}
    conversion, used = Conversion(), set[str]()
    for rule in _RULES:
        if all(source in spelling for source in rule.sources):
            values = {spelling[source]: given[spelling[source]] for source in rule.sources}
            used.update(values)
            for protocol in rule.protocols:
                if refusal := _apply(
                    rule, list(values.values()), conversion.settings[protocol], bases[protocol]
                ):
                    conversion.unmatched |= {
                        name: Unmatched(value, refusal) for name, value in values.items()
                    }
    if not used:
        raise BcityperError(
            f"{path} holds none of BciPy's parameters, such as time_flash. Give parameters.json."
        )
    if conversion.settings[TYPING].get("language_model") == "default" and "lang_model_type" in given:
        conversion.unmatched["lang_model_type"] = Unmatched(
            given["lang_model_type"], "our default model stands in"
        )
    conversion.unmatched |= {
        name: Unmatched(value, _ELSEWHERE.get(name, "")) for name, value in given.items() if name not in used
    }
    return conversion


def _apply(rule: _Rule, values: list[str], settings: dict[str, Any], base: Settings) -> str | None:
    """Put the rule's value among `settings`, or say why that cannot be."""
    group, _, key = rule.key.rpartition(".")
    try:
        change = {key: rule.value(*values)}
        base.changed(**({group: change} if group else change))
    except (ValueError, BcityperError) as error:
        return f"left at our default: {str(error).removeprefix('Settings: '):.160}"
    (settings.setdefault(group, {}) if group else settings).update(change)
    return None
