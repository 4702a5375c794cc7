"""Choosing, adding and deleting users, and each one's home page with its next step."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Form, Response

from bcityper.console import job
from bcityper.console.advanced import Advanced
from bcityper.console.desk import NamedUser, ThisVisit, Visit
from bcityper.console.headsets import STAND_IN, search
from bcityper.console.in_use import refuse_if_in_use
from bcityper.console.status import Step
from bcityper.console.steps import standing
from bcityper.console.wording import explain
from bcityper.errors import BcityperError
from bcityper.presenter.appearance import PHOTOSENSITIVITY_NOTICE
from bcityper.session.store import User, list_users

HEADSET_WAIT_S = 3.0  # it was there a moment ago

router = APIRouter()


@router.get("/")
def choose_user(visit: ThisVisit) -> Response:
    return visit.page("users", users=list_users(visit.desk.options.data_dir), name="")


@router.post("/")
def add_user(visit: ThisVisit, name: Annotated[str, Form()] = "") -> Response:
    data_dir = visit.desk.options.data_dir
    try:
        user = User(data_dir, name)
        if user.folder.exists():  # two people must not share a model and a transcript by accident
            raise BcityperError(f"There is already a user called {user.name}. Choose them, or add a surname.")
    except BcityperError as error:
        return visit.page("users", 400, users=list_users(data_dir), name=name, problem=explain(error))
    user.create()
    return visit.go_to("users", user.name)


@router.get("/users/{name}")
def home(visit: ThisVisit, user: NamedUser) -> Response:
    return _home(visit, user)


@router.get("/users/{name}/headset")
def list_headsets(visit: ThisVisit, user: NamedUser) -> Response:
    return visit.page("headsets", user=user, found=search(visit.desk.options), last=None)


@router.post("/users/{name}/headset")
def choose_headset(visit: ThisVisit, user: NamedUser, source: Annotated[str, Form()]) -> Response:
    choices = [STAND_IN] if source == STAND_IN.source else search(visit.desk.options).headsets
    headset = next((each for each in choices if each.source == source), None)
    if headset is None:
        raise BcityperError("That headset is no longer there. Start its program, and look again.")
    visit.desk.headsets[user.name] = headset
    return visit.go_to("users", user.name)


@router.post("/users/{name}/start")
def start(
    visit: ThisVisit,
    user: NamedUser,
    task: Annotated[Step, Form()],
    variant: Annotated[str, Form()] = "",
    phrase: Annotated[str, Form()] = "",
) -> Response:
    headset = visit.desk.headsets.get(user.name)
    if headset is None:
        return visit.go_to("users", user.name)
    options = replace(visit.desk.options, user=user.name, source=headset.source, wait_s=HEADSET_WAIT_S)
    is_check = task == "check"  # which is for the carer, so no window hides this page
    options = replace(
        options,
        headless=options.headless or is_check,
        accelerated=options.accelerated and headset == STAND_IN and not is_check,
    )
    try:
        if task == "copy":
            _check_phrase(user, phrase)
        variants = {"quick": variant == "quick", "resume": variant == "resume"}
        job.start(job.Job(task=task, options=options, simulated=headset.simulated, phrase=phrase, **variants))
    except BcityperError as error:
        return _home(visit, user, 400, problem=explain(error), phrase=phrase)
    return visit.go_to("session")


@router.get("/users/{name}/delete")
def ask_before_deleting(visit: ThisVisit, user: NamedUser) -> Response:
    return visit.page("delete_user", user=user, sessions=len(user.session_folders()))


@router.post("/users/{name}/delete")
def delete(visit: ThisVisit, user: NamedUser) -> Response:
    link = visit.desk.link
    with link.lock("start", job.START_S):
        refuse_if_in_use(user, visit.running)
        user.delete()
        if visit.status and visit.status.user == user.name:
            link.clear()
    visit.desk.headsets.pop(user.name, None)
    return visit.go_to(saying=f"All of {user.name}'s data is deleted.")


def _home(visit: Visit, user: User, code: int = 200, **values: Any) -> Response:
    headsets = visit.desk.headsets
    if visit.running and visit.running.user == user.name and not values:
        return visit.go_to("session")
    if visit.running:
        return visit.page("busy", code, user=user, **values)
    last = visit.status if visit.status and visit.status.user == user.name else None
    if user.name not in headsets:
        found = search(visit.desk.options)
        if not found.obvious:
            return visit.page("headsets", code, user=user, found=found, last=last, **values)
        headsets[user.name] = found.obvious
    shown = {
        "user": user,
        "headset": headsets[user.name],
        "standing": standing(user, headsets[user.name].simulated, last),
        "last": last,
        "photosensitivity": PHOTOSENSITIVITY_NOTICE.splitlines()[1:],
        "phrase": "hello world",
    }
    return visit.page("home", code, **shown | values)


def _check_phrase(user: User, phrase: str) -> None:
    from bcityper.session.copying import CopyTask

    CopyTask.of(phrase, "", Advanced.of(user).typing_protocol(user, "copy").symbols)
