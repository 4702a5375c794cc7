import pytest

from bcityper.acquisition.description import Description
from bcityper.acquisition.discovery import find_headset, list_streams, no_headset_message, pick
from bcityper.acquisition.lsl import LslClock
from bcityper.acquisition.synthetic import SyntheticHeadset
from bcityper.errors import BcityperError
from tests.waiting import until


@pytest.fixture
def streams():
    return lambda count: until(lambda: len(seen := list_streams(wait_s=0.3)) == count and seen)


def test_with_no_stream_the_wait_ends_and_the_diagnosis_names_the_ways_on():
    assert find_headset(wait_s=0.2) is None
    message = no_headset_message(network=False)
    assert all(word in message for word in ("--network", "firewall", "--source synthetic"))
    assert len(message.splitlines()) == 2
    assert "--network" not in no_headset_message(network=True)


def test_the_one_usable_stream_is_found_among_others(outlets, streams):
    outlets.open(1, Description("obci_eeg1", "EEG", 250, 8, source_id="openbcigui"))
    outlets.open(2, Description("obci_eeg2", "EEG", 0, 125, source_id="openbcigui"))
    outlets.open(3, Description("Events", "Markers", 0, 1, numeric=False))
    seen = streams(3)
    assert [bool(stream.reason) for stream in seen] == [True, False, True]
    assert find_headset(wait_s=30).layout.stream == "obci_eeg1"
    with pytest.raises(BcityperError, match=r"obci_eeg2' cannot be used. Its rate"):
        pick(seen, "obci_eeg2")
    assert "'obci_eeg2': Its rate" in no_headset_message(False, [seen[0], seen[2]])


def test_of_two_headsets_neither_is_taken_without_asking(outlets, dsi, streams):
    outlets.open(1, dsi(name="Ann"))
    outlets.open(2, dsi(name="Bob's"))
    seen = streams(2)
    with pytest.raises(BcityperError, match='--source "Ann" or --source "Bob\'s"'):
        pick(seen)
    assert pick(seen, "bob's").layout.stream == "Bob's"


def test_two_streams_with_one_name_are_told_apart_by_source_id(outlets, dsi, streams):
    outlets.open(1, dsi(source_id="left"))
    outlets.open(2, dsi(source_id="right"))
    seen = streams(2)
    with pytest.raises(BcityperError, match='--source "left" or --source "right"'):
        pick(seen, "WS-default")
    found = pick(seen, "right")
    assert (found.description.source_id, found.has_twin) == ("right", True)


def test_a_served_simulation_declares_itself_and_a_private_one_is_left_alone(streams):
    headsets = [SyntheticHeadset(LslClock()), SyntheticHeadset(LslClock(), name="served")]
    try:
        layout = pick(streams(2)).layout
    finally:
        for headset in headsets:
            headset.close()
    assert (layout.stream, layout.simulated, len(layout.scalp)) == ("served", True, 16)


def test_an_unknown_profile_is_an_error_even_with_no_stream():
    with pytest.raises(BcityperError, match="Did you mean 'dsi-24'"):
        find_headset(profile="dsi24")
