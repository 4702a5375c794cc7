import os
import shutil
import time

import pytest

from bcityper.console.link import Link, Reporter
from bcityper.console.status import Ending, Status
from bcityper.errors import BcityperError
from tests.console.visiting import words
from tests.waiting import until


def left_behind(data_dir):
    return b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())


def test_typed_text_is_there_only_while_the_session_runs(data_dir, reporting):
    private = {"text": "secret", "phrase": "secret", "message": "secret", "messages": ["secret"]}
    with reporting(**private, candidates=[("secret", 1.0)]) as session:
        assert Link(data_dir).running().text == "secret"
        session.ending = Ending(went_well=True, headline="Done.")
    assert b"secret" not in left_behind(data_dir)
    assert Link(data_dir).status().ending.headline == "Done."


def test_what_a_dead_process_left_is_tidied_away_and_raises_the_alarm(data_dir):
    link = Link(data_dir)
    link.write(Status(user="Ann", session="somewhere", text="secret", updated_s=time.time()))
    (link.folder / "session" / ".half-written").write_text("secret", encoding="utf-8")
    status = link.status()
    assert "unexpectedly" in status.ending.headline
    assert link.needs_help(status)
    assert b"secret" not in left_behind(data_dir)


def test_an_old_call_or_a_refusal_to_start_raises_no_alarm(data_dir):
    refused = Ending(went_well=False, headline="No headset.", unexpected=True)
    assert not Link(data_dir).needs_help(Status(ending=refused, updated_s=time.time()))
    assert not Link(data_dir).needs_help(Status(help_calls=1, updated_s=time.time() - 24 * 3600))


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes")
def test_only_the_owner_can_read_the_link(data_dir, reporting):
    with reporting():
        Link(data_dir).answer(1)
        paths = [data_dir, *(path for path in data_dir.rglob("*") if not path.name.startswith("."))]
        assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_a_double_click_on_pause_does_not_resume(data_dir, reporting):
    link, keys = Link(data_dir), []
    with reporting() as session:
        link.ask("pause")
        until(lambda: link.running().paused)
        link.ask("pause")
        link.ask("stop")
        until(lambda: keys.extend(session.keys()) or "escape" in keys)
    assert keys == ["pause", "escape"]


def test_a_second_session_is_refused_and_disturbs_nothing(data_dir, reporting):
    with reporting(text="mine"):
        with pytest.raises(BcityperError, match="already running"), Reporter(Link(data_dir)).reporting():
            pass
        assert Link(data_dir).running().text == "mine"


def test_a_failing_disk_is_shown_and_outlived(data_dir, reporting, client):
    link = Link(data_dir)
    exchange = link.folder / "session"

    def block():
        shutil.rmtree(exchange, ignore_errors=True)
        try:
            exchange.touch(exist_ok=False)  # a file where the folder was: every write fails
        except FileExistsError:
            return False
        return True

    with reporting() as session:
        until(block)
        session.update(text="still typing")
        assert session.keys() == []
        assert "does not report" in words(client.get("session"))
        exchange.unlink()
        until(lambda: link.running().text == "still typing")


def test_ending_at_once_is_offered_only_when_a_stop_goes_unheeded(client, reporting):
    with reporting(stop_asked_s=time.time() + 3600) as session:
        assert "end it at once" not in words(client.get("session"))
        session.update(stop_asked_s=time.time() - 60)
        until(lambda: "end it at once" in words(client.get("session")))
