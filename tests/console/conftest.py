"""A real console on loopback, with a plain HTTP client and a Chromium page to visit it."""

import threading
from contextlib import contextmanager

import httpx
import pytest

from bcityper.console.link import Link, Reporter
from bcityper.console.server import Server
from bcityper.session.options import RigOptions
from tests.rigs import USER
from tests.waiting import PATIENCE_S, until


@pytest.fixture
def data_dir(tmp_path):
    """The folder that `calibrated` and `cli` use."""
    yield tmp_path / "data"
    Link(tmp_path / "data").ask("abandon")  # a failed test leaves no session running


@pytest.fixture
def server(request, data_dir):
    if "calibrated" in request.fixturenames:
        request.getfixturevalue("calibrated")  # it must make the folder
    server = Server(RigOptions(data_dir, headless=True))
    thread = threading.Thread(target=server.serve)
    thread.start()
    yield server
    server.stop()
    thread.join()


@pytest.fixture
def client(server):
    with httpx.Client(
        base_url=server.url, follow_redirects=True, timeout=PATIENCE_S, trust_env=False
    ) as client:
        yield client


@pytest.fixture
def user(client):
    client.post("", data={"name": USER})
    return USER


@pytest.fixture
def page(browser):
    """It fails the test on a script's error, or on anything that the page's own policy blocked."""
    from playwright.sync_api import expect

    expect.set_options(timeout=1000 * PATIENCE_S)
    complaints = []
    with browser.new_context() as context:
        context.set_default_timeout(1000 * PATIENCE_S)
        page = context.new_page()
        page.on("pageerror", complaints.append)
        page.on("console", lambda line: "Security Policy" in line.text and complaints.append(line.text))
        yield page
    assert not complaints


@pytest.fixture
def reporting(data_dir):
    """The session's end of the link, for a test to play the session."""

    @contextmanager
    def reporting(**facts):
        link = Link(data_dir)
        reporter = Reporter(
            link, **{"user": USER, "task": "talk", "session": "somewhere", "message": ""} | facts
        )
        with reporter.reporting():
            until(lambda: link.running().user)
            yield reporter

    return reporting
