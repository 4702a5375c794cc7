"""A user's comfort options and quick phrases, and the advanced choices."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from bcityper.console.advanced import Advanced
from bcityper.console.desk import NamedUser, ThisVisit, Visit
from bcityper.console.fields import ADVANCED, COMFORT, COMFORT_FIELDS, Field, complaint, filled_in
from bcityper.console.wording import explain
from bcityper.errors import BcityperError
from bcityper.presenter.appearance import Appearance
from bcityper.session.preferences import Preferences
from bcityper.session.store import User

SAVED = "Saved. It applies from the next session."

router = APIRouter(prefix="/users/{name}/settings")


async def _form(request: Request) -> dict[str, str]:
    return {key: value for key, value in (await request.form(max_files=0)).items() if isinstance(value, str)}


Sent = Annotated[dict[str, str], Depends(_form)]


@router.get("")
def show(visit: ThisVisit, user: NamedUser) -> Response:
    return _page(visit, user)


@router.post("")
def save_comfort(visit: ThisVisit, user: NamedUser, form: Sent) -> Response:
    try:
        _preferences(form).save(user)
    except BcityperError as error:
        return _refusal(visit, user, error, COMFORT_FIELDS, form)
    return visit.go_to("users", user.name, "settings", saying=SAVED)


@router.post("/advanced")
def save_advanced(visit: ThisVisit, user: NamedUser, form: Sent) -> Response:
    try:
        Advanced.checked(filled_in(ADVANCED, form), "Settings").save(user)
    except BcityperError as error:
        return _refusal(visit, user, error, ADVANCED, form)
    return visit.go_to("users", user.name, "settings", saying=SAVED)


def _preferences(form: dict[str, str]) -> Preferences:
    values: dict[str, Any] = filled_in(COMFORT_FIELDS, form)
    values |= {each.key: each.key in values for each in COMFORT_FIELDS if each.kind == "checkbox"}
    values["quick_phrases"] = list(filter(None, map(str.strip, form.get("quick_phrases", "").splitlines())))
    appearance = {key: values.pop(key) for key in Appearance.model_fields if key in values}
    return Preferences.checked(values | {"appearance": appearance}, "Preferences")


def _refusal(
    visit: Visit, user: User, error: BcityperError, fields: Iterable[Field], form: dict[str, str]
) -> Response:
    """The form as it was filled in."""
    faulty, problem = complaint(error, fields)
    entered = {each.key: form.get(each.key, "") for each in fields}
    return _page(visit, user, entered, faulty, f"Nothing was saved. {problem}")


def _page(
    visit: Visit,
    user: User,
    entered: dict[str, str] | None = None,
    faulty: str | None = None,
    problem: str = "",
) -> Response:
    values: dict[str, Any] = {}
    for kind in (Preferences, Advanced):
        try:
            values |= kind.of(user).model_dump()
        except BcityperError as error:  # the form is the carer's only way to mend the file
            values |= kind().model_dump()
            problem = problem or f"{explain(error)} The usual settings are shown. Save to use them."
    values |= values["appearance"] | {"quick_phrases": "\n".join(values["quick_phrases"])} | (entered or {})
    form = {"comfort": COMFORT, "advanced": ADVANCED, "values": values, "faulty": faulty}
    return visit.page("settings", 400 if entered else 200, user=user, problem=problem, **form)
