"""A change of the text, in the signs that flashes use."""

from os.path import commonprefix

from bcityper.decision.stimulus import DELETE_LABEL, Stimulus


def edit_label(before: str, after: str, command: str | None) -> str:
    if command:
        return Stimulus.commanding(before, command).label
    kept = len(commonprefix([before, after]))
    return DELETE_LABEL * (len(before) > kept) + Stimulus.adding("", after[kept:]).label


def first_letter(before: str, after: str) -> str:
    """What a selection counts as, where each stands for one letter."""
    return after[len(before) :][:1] or DELETE_LABEL
