"""Past sessions: their list, reports, export, replay and deletion."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from starlette.background import BackgroundTask

from bcityper.console.desk import NamedUser, ThisVisit, Visit
from bcityper.console.fields import EXPORT, REPLAY, complaint, filled_in
from bcityper.console.in_use import refuse_if_in_use
from bcityper.errors import BcityperError
from bcityper.session.listing import Listed, list_sessions
from bcityper.session.store import User

PAGE_LENGTH = 50
# A report holds what was typed. Whatever is in it, it can run no script and reach nothing.
REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)

router = APIRouter(prefix="/users/{name}")


def _named_session(user: NamedUser, session: str) -> Listed:
    for listed in list_sessions(user):
        if listed.path.name == session:
            return listed
    raise HTTPException(404)


NamedSession = Annotated[Listed, Depends(_named_session)]


@router.get("/history")
def history(visit: ThisVisit, user: NamedUser, skip: Annotated[int, Query(ge=0)] = 0) -> Response:
    sessions, end = list_sessions(user)[::-1], skip + PAGE_LENGTH
    older = end if end < len(sessions) else None
    return visit.page("history", user=user, sessions=sessions[skip:end], skip=skip, older=older)


@router.get("/report")
def user_report(visit: ThisVisit, user: NamedUser) -> Response:
    from bcityper.reports.writing import write_user_report

    return _report(visit, partial(write_user_report, user))


@router.get("/history/{session}")
def past_session(visit: ThisVisit, user: NamedUser, listed: NamedSession) -> Response:
    return _session_page(visit, user, listed)


@router.get("/history/{session}/report")
def session_report(visit: ThisVisit, listed: NamedSession) -> Response:
    from bcityper.reports.writing import write_report

    return _report(visit, partial(write_report, listed.path))


@router.get("/history/{session}/replay")
def replay_session(request: Request, visit: ThisVisit, user: NamedUser, listed: NamedSession) -> Response:
    from bcityper.session.replay import replay

    entered = dict(request.query_params)
    try:
        chosen = filled_in(REPLAY, entered)
        with visit.desk.heavy_work:
            replayed = replay(
                listed.path,
                protocol=chosen.get("protocol"),
                stopping={"rule": chosen.get("rule"), "threshold": chosen.get("threshold")},
                language_model=chosen.get("language_model"),
            )
    except BcityperError as error:
        faulty, problem = complaint(error, REPLAY)
        return _session_page(visit, user, listed, 400, values=entered, faulty=faulty, problem=problem)
    return _session_page(visit, user, listed, values=entered, replayed=replayed)


@router.post("/history/{session}/export")
def export(
    visit: ThisVisit,
    listed: NamedSession,
    file_format: Annotated[str, Form()],
    anonymise: Annotated[bool, Form()] = False,
) -> Response:
    scratch = visit.desk.scratch()
    try:
        with visit.desk.heavy_work:
            download = _exported(listed.path, Path(scratch.name), file_format, anonymise)
    except BaseException:
        scratch.cleanup()
        raise
    return FileResponse(download, filename=download.name, background=BackgroundTask(scratch.cleanup))


@router.get("/history/{session}/delete")
def ask_before_deleting(visit: ThisVisit, user: NamedUser, listed: NamedSession) -> Response:
    return visit.page("delete_session", user=user, listed=listed)


@router.post("/history/{session}/delete")
def delete(visit: ThisVisit, user: NamedUser, listed: NamedSession) -> Response:
    refuse_if_in_use(user, visit.running, listed.path)
    shutil.rmtree(listed.path)
    return visit.go_to("users", user.name, "history", saying="The session is deleted.")


def _session_page(visit: Visit, user: User, listed: Listed, code: int = 200, **values: Any) -> Response:
    form: dict[str, Any] = {"replay_fields": REPLAY, "export_fields": EXPORT, "values": {}, "replayed": None}
    return visit.page("past_session", code, user=user, listed=listed, **form | values)


def _report(visit: Visit, write: Callable[[Path], Path]) -> Response:
    with visit.desk.heavy_work, visit.desk.scratch() as scratch:
        page = write(Path(scratch, "report.html")).read_bytes()
    return HTMLResponse(page, headers={"Content-Security-Policy": REPORT_POLICY})


def _exported(session: Path, scratch: Path, file_format: str, anonymise: bool) -> Path:
    """One file to download: the export itself, or a zip if it is a folder or has several parts."""
    from bcityper.recordings.export import default_destination, export_recording, format_of
    from bcityper.session.reading import read_recording, read_typing_log

    file_format = format_of(None, file_format)
    destination = scratch / "export" / default_destination(session, file_format, anonymise)
    export_recording(
        read_recording(session), read_typing_log(session), destination, file_format, anonymise=anonymise
    )
    if destination.is_file() and list(destination.parent.iterdir()) == [destination]:
        return destination
    return Path(shutil.make_archive(str(scratch / destination.stem), "zip", destination.parent))
