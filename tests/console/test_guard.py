"""Every request here goes to the console that the test itself started."""

from urllib.parse import urlsplit

import pytest

from bcityper.console.guard import Guard
from bcityper.console.server import Server
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions
from bcityper.session.store import list_users


def test_it_listens_on_loopback_with_a_new_token_at_each_launch(server):
    address = urlsplit(server.url)
    assert server._socket.getsockname() == ("127.0.0.1", address.port)
    assert Guard(None, address.port).url != server.url
    assert len(address.path) > 32


def test_nothing_is_served_without_the_token(client, server):
    address = urlsplit(server.url)
    token = address.path.strip("/")
    for path in ("", "news", "static/base.css", f"{token[:-1]}/", f"{token}x/", "é/", f"x/{token}/"):
        response = client.get(f"http://{address.netloc}/{path}")
        assert response.status_code == 403
        assert token not in response.text


@pytest.mark.parametrize(
    "headers", [{"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(client, data_dir, headers):
    assert client.get("", headers=headers).status_code == 403
    assert client.post("", data={"name": "Ann"}, headers=headers).status_code == 403
    assert list_users(data_dir) == []


def test_the_address_that_starts_the_browser_works_once(client, server):
    once = server._guard.one_time_url()
    assert client.get(once).url == server.url
    assert client.get(once).status_code == 403


def test_pages_are_not_cached_and_may_run_only_our_own_script(client):
    headers = client.get("").headers
    assert headers["cache-control"] == "no-store"
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_an_oversized_request_is_refused(client):
    assert client.post("", data={"name": "a" * 5_000_001}).status_code == 413


def test_a_taken_port_is_named(server, data_dir):
    port = urlsplit(server.url).port
    with pytest.raises(BcityperError, match=f"Port {port} is taken"):
        Server(RigOptions(data_dir), port)
