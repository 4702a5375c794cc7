"""The report on a calibration, or on any recording in which nothing was typed."""

import re
from collections.abc import Sequence

from bcityper.errors import BcityperError
from bcityper.evidence import training
from bcityper.evidence.model import Model
from bcityper.evidence.response import GAPS_S
from bcityper.evidence.verdict import WORTH_CHECKING_BELOW, verdict
from bcityper.progress import Progress
from bcityper.recording import Recording
from bcityper.recordings.events import why_untrainable
from bcityper.reports.electrodes import (
    Electrode,
    electrode_advice,
    electrodes_section,
    electrodes_tile,
    judge_electrodes,
)
from bcityper.reports.evoked import evoked_section
from bcityper.reports.page import Badge, Cell, Facts, Meter, Page, Section, Table, Tile, Tone, Verdict
from bcityper.reports.scores import auc_interval, score_pictures
from bcityper.reports.subject import Subject, subtitle_of
from bcityper.reports.timing import timing_section
from bcityper.studies.typing.study import expected_cpm

INCOMPLETE = "This calibration broke off before its end. Go on with `bcityper calibrate --resume`."
NOT_STORED = "This model was trained for the report alone. To keep one, use `bcityper train`."


def calibration_page(subject: Subject, compare: bool, progress: Progress) -> Page:
    if (recording := subject.recording) is None:
        return _without_model(subject, [], subject.why_no_eeg)
    electrodes = judge_electrodes(subject)
    if reason := why_untrainable(recording):
        return _without_model(subject, electrodes, reason)
    stored = subject.stored_model()
    try:
        models = _trained(recording, stored, compare, progress)
    except BcityperError as error:
        return _without_model(subject, electrodes, str(error))
    model = stored or models["auto"]
    remarks = [INCOMPLETE] * subject.incomplete + [NOT_STORED] * (stored is None and model.usable)
    sections = [
        evoked_section(recording, _working_channels(model)),
        _scores_section(model),
        *([_comparison_section(models, model.classifier)] if compare else []),
        electrodes_section(electrodes),
        timing_section(subject),
        subject.about(),
    ]
    return Page(
        "Calibration report",
        subtitle_of(subject.path),
        subject.simulated,
        _verdict(model, electrodes, remarks),
        [_speed_tile(model), *_model_tiles(model), electrodes_tile(electrodes)],
        sections,
    )


def _trained(
    recording: Recording, stored: Model | None, compare: bool, progress: Progress
) -> dict[str, Model]:
    if stored and not compare:
        return {}
    preprocessing = stored.preprocessing if stored else None
    return training.compare(
        recording, None if compare else ["auto"], preprocessing=preprocessing, progress=progress
    )


def _without_model(subject: Subject, electrodes: Sequence[Electrode], reason: str) -> Page:
    details = [*reason.splitlines(), *[INCOMPLETE] * subject.incomplete, *electrode_advice(electrodes)]
    if subject.session:
        title, outcome = "Calibration report", Verdict("bad", "This calibration gave no model", details)
    else:
        title, outcome = "Recording report", Verdict("plain", "Only the signal can be judged", details)
    tiles = [electrodes_tile(electrodes)] if electrodes else []
    sections = [electrodes_section(electrodes), timing_section(subject), subject.about()]
    return Page(title, subtitle_of(subject.path), subject.simulated, outcome, tiles, sections)


def _verdict(model: Model, electrodes: Sequence[Electrode], remarks: list[str]) -> Verdict:
    advised = {each.quality.name for each in electrodes if not each.is_good}
    others = {name: fault for name, fault in model.bad_channels.items() if name not in advised}
    first, _, rest = verdict(model.auc, model.usable, others).partition(". ")
    details = [line for line in (*electrode_advice(electrodes), rest, *model.notes, *remarks) if line]
    headline = re.sub(r" \(AUC.*", "", first)  # the AUC has a tile of its own
    tone: Tone = "good" if model.auc >= WORTH_CHECKING_BELOW else "caution"
    return Verdict(tone if model.usable else "bad", headline, details)


def _working_channels(model: Model) -> list[str]:
    """One noisy channel would set the scale of every plot."""
    return [name for name in model.channels if name not in model.bad_channels] or list(model.channels)


def _speed_tile(model: Model) -> Tile:
    if not model.usable:
        return Tile("Expected speed", "None", "typing needs a usable calibration")
    meaning = "characters a minute, in a simulation of everyday phrases. Real typing may be slower."
    cpm = expected_cpm(model)
    return Tile("Expected speed", f"{cpm:.0f}" if cpm >= 3 else f"{cpm:.1f}", meaning)


def _model_tiles(model: Model) -> list[Tile]:
    is_target = model.held_out.is_target
    low, high = auc_interval(model.auc, is_target)
    strength = f"AUC: 0.5 is chance, 1 is perfect. 95% interval {low:.2f}–{high:.2f}."
    return [
        Tile("Response strength", f"{model.auc:.2f}", strength),
        Tile("Flashes", f"{len(is_target):,}", f"were scored, {is_target.sum():,} of them targets"),
    ]


def _scores_section(model: Model) -> Section:
    held_out, response, preprocessing = model.held_out, model.response, model.preprocessing
    introduction = (
        "The classifier gives each flash a score. Every flash here was scored by a classifier "
        "that had not seen it, by cross-validation in blocks of time."
    )
    gains = ", ".join(
        f"{gain:.0%} after {gap_s:g} s" for gap_s, gain in zip(GAPS_S, response.gains, strict=True)
    )
    facts: dict[str, Cell] = {
        "Classifier": f"{model.classifier}, on {len(model.channels)} channels",
        "Band and window": "{:g}–{:g} Hz, {:g}–{:g} s".format(
            *preprocessing.band_hz, *preprocessing.window_s
        ),
        "Separation (d′)": f"{response.d_prime:.2f}",
        "Response to a repeated target": f"{gains} (usual values, adjusted by any repeats that were shown)",
    }
    return Section(
        "Scores",
        [introduction, score_pictures(held_out.ratios, held_out.is_target, held_out.scores), Facts(facts)],
    )


def _comparison_section(models: dict[str, Model], reported: str) -> Section:
    introduction = (
        "Each was trained on this recording alone, with the same folds. Bars run from chance to perfect. "
        "Small differences are luck, and the winner's figure is a little flattering."
    )
    rows = [
        (
            f"{name} (shown above)" if name == reported else name,
            Meter(max(0.0, 2 * model.auc - 1), f"{model.auc:.3f}"),
            "{:.3f}–{:.3f}".format(*auc_interval(model.auc, model.held_out.is_target)),
            Badge("good", "usable") if model.usable else Badge("bad", "not usable"),
        )
        for name, model in models.items()
    ]
    table = Table("Classifiers", ("Classifier", "AUC", "95% interval", "Verdict"), rows)
    return Section("Classifier comparison", [introduction, table])
