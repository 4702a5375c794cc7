"""Puts the pages together, and serves them on loopback."""

import mimetypes
import socket
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bcityper.console.desk import Desk, Visit
from bcityper.console.guard import LOOPBACK, Guard
from bcityper.console.pages import history, live, settings, users, words
from bcityper.console.wording import explain
from bcityper.errors import BcityperError
from bcityper.session.options import RigOptions


class Server:
    """It listens from the start, so `url` works as soon as it is known. Port 0 takes any that is free."""

    def __init__(self, options: RigOptions, port: int = 0) -> None:
        app = _build_app(Desk(options))
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise BcityperError(f"Port {port} is taken or not allowed. Leave out --port.") from error
        self._guard = Guard(app, self._socket.getsockname()[1])
        self.url = self._guard.url
        config = uvicorn.Config(
            self._guard,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            access_log=False,  # every path holds the token
            log_level="warning",
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)

    def open_browser(self) -> None:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[self._guard.one_time_url()], daemon=True).start()

    def serve(self) -> None:
        """Until Ctrl+C or `stop`."""
        with self._socket, suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _build_app(desk: Desk) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.desk = desk
    for page in (users, live, settings, words, history):
        app.include_router(page.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (BcityperError, OSError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _error_page)
    return app


def _error_page(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code, problem = error.status_code, "There is no such page. What it showed may have been deleted."
    elif isinstance(error, RequestValidationError):
        code, problem = 400, "The form was incomplete. Go back, and fill it in."
    else:
        code, problem = 400 if isinstance(error, BcityperError) else 500, explain(error)
    return Visit(request).page("error", code, problem=problem)
