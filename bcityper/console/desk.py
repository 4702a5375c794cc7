"""What the pages share: the console's few memories, and the way to answer a request."""

import shutil
import threading
from collections.abc import Sequence
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from bcityper.console.headsets import Headset
from bcityper.console.link import Link
from bcityper.console.status import Status
from bcityper.console.wording import TASK_NAMES, plain, spelt_out
from bcityper.files import private_folder
from bcityper.session.options import RigOptions
from bcityper.session.store import User, list_users


def _points(trace_uv: Sequence[float]) -> str:
    """For an SVG polyline, whose y runs downwards."""
    return " ".join(f"{at},{-microvolts:.0f}" for at, microvolts in enumerate(trace_uv))


_TEMPLATES = Environment(
    loader=PackageLoader("bcityper.console"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["task_names"] = TASK_NAMES
_TEMPLATES.filters |= {"plain": plain, "spelt_out": spelt_out, "points": _points}


class Desk:
    def __init__(self, options: RigOptions) -> None:
        self.options = options
        self.link = Link(options.data_dir)
        self._scratch = self.link.folder / "scratch"
        self.headsets: dict[str, Headset] = {}  # by user; chosen afresh at each launch
        self.confirmation = ""  # for the next page
        self.heavy_work = threading.Lock()  # one report, export or replay at a time leaves the typist a core
        self.link.status()  # tidies up after a session that crashed
        shutil.rmtree(self._scratch, ignore_errors=True)  # and after a console that did

    def scratch(self) -> TemporaryDirectory[str]:
        """For a report, export or upload on its way, as private as the data that it comes from."""
        return TemporaryDirectory(dir=private_folder(self._scratch))


class Visit:
    """One request."""

    def __init__(self, request: Request) -> None:
        self.desk: Desk = request.app.state.desk
        self._root: str = request.scope["root_path"]

    @cached_property
    def status(self) -> Status | None:
        return self.desk.link.status()

    @property
    def running(self) -> Status | None:
        return self.status if self.status and not self.status.ending else None

    @property
    def needs_help(self) -> bool:
        return self.status is not None and self.desk.link.needs_help(self.status)

    def url(self, *parts: str) -> str:
        return f"{self._root}/" + "/".join(quote(part, safe="") for part in parts)

    def parts(self) -> Any:
        """The macros for the parts of a page that follow the session."""
        return _TEMPLATES.get_template("live_parts.html").make_module({"visit": self, "url": self.url})

    def page(self, template: str, code: int = 200, **values: Any) -> HTMLResponse:
        confirmation, self.desk.confirmation = self.desk.confirmation, ""
        shared = {"visit": self, "url": self.url, "confirmation": confirmation}
        shared |= {"user": None, "problem": "", "faulty": None}  # `faulty` is the key of the field at fault
        return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(shared | values), code)

    def go_to(self, *parts: str, saying: str = "") -> RedirectResponse:
        self.desk.confirmation = saying
        return RedirectResponse(self.url(*parts), 303)


ThisVisit = Annotated[Visit, Depends()]


def _named_user(name: str, visit: ThisVisit) -> User:
    for user in list_users(visit.desk.options.data_dir):
        if user.name == name:
            return user
    raise HTTPException(404)


NamedUser = Annotated[User, Depends(_named_user)]
