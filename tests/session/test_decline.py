from types import SimpleNamespace

from bcityper.decision.stimulus import Selection
from bcityper.session.decline import Decline

MODEL = SimpleNamespace(channels=("Cz", "Pz"), bad_channels={})
ADDED, DELETED = Selection("a", "ab", None, 0.9), Selection("ab", "a", None, 0.9)


def reasons(selections, strength=1.0):
    decline = Decline(MODEL)
    return [decline.follow(selection, strength, (), 0.0) for selection in selections]


def test_a_weak_response_counts_only_while_the_typist_is_typing():
    assert not any(reasons([None] * 100, strength=0.45))
    assert not any(reasons([ADDED] * 100, strength=0.8))
    assert "weak" in reasons([ADDED] * 5, strength=0.45)[-1]


def test_deleting_as_much_as_is_typed_is_a_decline():
    assert not any(reasons([ADDED, ADDED, DELETED] * 20))
    assert "wrong" in reasons([ADDED, DELETED] * 10)[-1]
