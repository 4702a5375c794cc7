"""Drives a speller as a program of someone else's would, with scores five flashes late."""

from collections import deque
from types import SimpleNamespace

from bcityper.evidence.response import Response

STRONG = SimpleNamespace(response=Response.from_auc(0.98))


def flash_all(speller, score):
    """One inquiry up to its decision. Gives the stimuli."""
    shown, waiting = [], deque()
    while (stimulus := speller.next_flash()) is not None:
        shown.append(stimulus)
        waiting.append(stimulus)
        if len(waiting) == 5:
            speller.observe(waiting[0], score(waiting.popleft()))
    for stimulus in waiting:
        speller.observe(stimulus, score(stimulus))
    return shown


def wanting(message, command=None):
    """A typist who never errs."""
    return lambda stimulus: 4.0 if stimulus.is_wanted(message, command) else -4.0


def away(stimulus):
    return -4.0


def selections_until(speller, score, done, most=60):
    """Inquire until `done(selections so far)`."""
    selections = []
    for _ in range(most):
        flash_all(speller, score)
        selections += filter(None, [speller.end_inquiry()])
        if done(selections):
            return selections
    raise AssertionError(f"stuck at {speller.text!r} after {selections}")


def type_phrase(speller, phrase, most=60):
    return selections_until(speller, wanting(phrase + " "), lambda _: speller.text.startswith(phrase), most)


def command(speller, name, message=None):
    """The first selection with a command, for a typist who wants `message` and then `name`."""
    score = wanting(speller.text if message is None else message, name)
    return selections_until(speller, score, lambda selections: selections and selections[-1].command)[-1]
