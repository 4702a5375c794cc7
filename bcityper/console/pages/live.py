"""The running session: its page, the news that every page asks for, and the carer's controls."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Response

from bcityper.console.desk import ThisVisit, Visit
from bcityper.console.link import Wish
from bcityper.session.store import User

SESSION_PAGE_POLL_S = 0.25
OTHER_PAGE_POLL_S = 0.75

router = APIRouter()


@router.get("/session")
def session_page(visit: ThisVisit) -> Response:
    if visit.running:
        user = User(visit.desk.options.data_dir, visit.running.user) if visit.running.user else None
        return visit.page("session", user=user, parts=_session_parts(visit))
    return visit.go_to("users", visit.status.user) if visit.status else visit.go_to()


async def _pace(watching: bool = False) -> None:
    """The waiting is done here, as a browser slows a hidden tab's timers to one a minute."""
    await asyncio.sleep(SESSION_PAGE_POLL_S if watching else OTHER_PAGE_POLL_S)


@router.get("/news", dependencies=[Depends(_pace)])
def news(visit: ThisVisit, watching: bool = False) -> dict[str, Any]:
    parts = {"help": visit.parts().help()}
    if not watching:
        parts["running"] = visit.parts().running()
    elif visit.running:
        parts |= _session_parts(visit)
    return {"running": visit.running is not None, "help": visit.needs_help, "parts": parts}


@router.post("/session")
def control(visit: ThisVisit, wish: Annotated[Wish, Form()]) -> Response:
    if visit.running:
        visit.desk.link.ask(wish)
    return Response(status_code=204)  # the browser stays where it is


@router.post("/help")
def answer_help(visit: ThisVisit, alarm: Annotated[int, Form()]) -> Response:
    visit.desk.link.answer(alarm)
    return Response(status_code=204)


def _session_parts(visit: Visit) -> dict[str, str]:
    macros = visit.parts()
    return {
        name: getattr(macros, name)(visit.running) for name in ("heading", "controls", "warnings", "detail")
    }
