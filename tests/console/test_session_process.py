"""Sessions in processes of their own, on the real clock."""

from contextlib import closing

import httpx

from bcityper.acquisition.lsl import LslClock
from bcityper.acquisition.synthetic import SyntheticHeadset
from bcityper.console.link import Link
from bcityper.session.format import Flashed
from bcityper.session.stored import StoredSession
from tests.console.visiting import console_process, words
from tests.rigs import USER
from tests.waiting import PATIENCE_S, until

HOME = f"users/{USER}"


def flashes(session):
    return sum(isinstance(event, Flashed) for event in StoredSession(session).events())


def test_a_session_outlives_the_console_and_a_new_one_takes_it_up(calibrated, program, request):
    link = Link(calibrated)
    with (
        console_process(program, calibrated) as url,
        httpx.Client(base_url=url, timeout=PATIENCE_S, trust_env=False) as first,
    ):
        first.post(f"{HOME}/headset", data={"source": "synthetic"})
        first.post(f"{HOME}/start", data={"task": "talk"})
    # That console has been killed.
    client = request.getfixturevalue("client")
    session = until(lambda: link.running().session)
    until(lambda: flashes(session))
    assert "Talking SIMULATED" in words(client.get(HOME))

    client.post("session", data={"wish": "pause"})
    until(lambda: "Paused" in link.running().message)
    client.post("session", data={"wish": "resume"})
    until(lambda: "Paused" not in link.running().message)

    client.post(f"{HOME}/headset", data={"source": "synthetic"})
    assert "already running" in words(client.post(f"{HOME}/start", data={"task": "check"}))
    for path in (f"{HOME}/delete", f"{HOME}/history/{session.name}/delete"):
        assert "nothing was deleted" in words(client.post(path))

    client.post("session", data={"wish": "stop"})
    until(lambda: not link.running())
    assert "Talking has ended." in words(client.get("session"))
    assert StoredSession(session).complete


def test_the_carer_chooses_among_headsets_and_hears_of_one_that_has_gone(client, user, data_dir):
    with (
        closing(SyntheticHeadset(LslClock(), name="bed-1")),
        closing(SyntheticHeadset(LslClock(), layout="dsi-24", name="<b>bed/2")),
    ):
        until(lambda: words(client.get(HOME)).count("electrodes at") == 2)
        assert "<b>" not in client.get(f"{HOME}/headset").text
        until(lambda: "bed-1 SIMULATED" in words(client.post(f"{HOME}/headset", data={"source": "bed-1"})))

    client.post(f"{HOME}/start", data={"task": "check"})
    until(lambda: not Link(data_dir).running())
    shown = words(client.get("session"))
    assert "No stream called 'bed-1' was found on this computer. Start the headset's LSL program." in shown
    assert "--" not in shown
    assert "Next step Check the signal" in shown


def test_a_session_can_be_ended_at_once(client, user, data_dir):
    client.post(f"{HOME}/headset", data={"source": "synthetic"})
    client.post(f"{HOME}/start", data={"task": "check"})
    client.post("session", data={"wish": "abandon"})
    until(lambda: not Link(data_dir).running())
    assert "ended at once" in words(client.get("session"))
