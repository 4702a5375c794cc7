"""Lets in only this launch's own pages.

The token is the first part of every path. A cookie would also be sent to any other program that
listens on this computer.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 5_000_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",  # pages hold what was typed
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "This address is incomplete or out of date. Use the one that `bcityper console` printed last."


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._origin = f"http://{LOOPBACK}:{port}"
        self._token = secrets.token_urlsafe(24)
        self._ticket: str | None = None
        self.url = f"{self._origin}/{self._token}/"

    def one_time_url(self) -> str:
        """To start a browser with, since other users of this computer can read its command line."""
        self._ticket = secrets.token_urlsafe(24)
        return f"{self._origin}/{self._ticket}/"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._turn_away(scope["path"], Headers(scope=scope)) or self._app
        await answer(scope | {"root_path": f"/{self._token}"}, receive, send_with_headers)  # type: ignore[operator]

    def _turn_away(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The console answers only its own pages, on this computer.", 403)
        given = path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if self._ticket and secrets.compare_digest(given, self._ticket.encode()):
            self._ticket = None
            return RedirectResponse(self.url, 303)
        if not secrets.compare_digest(given, self._token.encode()):
            return PlainTextResponse(_NO_TOKEN, 403)
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return PlainTextResponse(
                f"That is over {MAX_BODY_BYTES / 1e6:g} MB. Go back, and send less.", 413
            )
        return None
