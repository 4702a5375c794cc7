"""The words that talking has learnt from a typist: listing, importing and erasing them."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response, UploadFile

from bcityper.console.desk import NamedUser, ThisVisit, Visit
from bcityper.console.wording import plain
from bcityper.errors import BcityperError
from bcityper.session.store import User
from bcityper.session.vocabulary import Vocabulary

MAX_LISTED = 300

router = APIRouter(prefix="/users/{name}/words")


@router.get("")
def show(visit: ThisVisit, user: NamedUser) -> Response:
    return _page(visit, user)


@router.post("")
def import_text(visit: ThisVisit, user: NamedUser, file: UploadFile) -> Response:
    with visit.desk.scratch() as scratch:
        path = Path(scratch, "upload.txt")
        path.write_bytes(file.file.read())
        try:
            lines = Vocabulary(user).import_file(path)
        except BcityperError as error:
            return _page(visit, user, plain(str(error).replace(str(path), file.filename or "The file")))
    return visit.go_to("users", user.name, "words", saying=f"New lines learnt: {lines}.")


@router.post("/forget")
def forget(visit: ThisVisit, user: NamedUser, word: Annotated[str, Form(max_length=200)]) -> Response:
    uses = Vocabulary(user).forget(word)
    saying = f"“{word}” is forgotten." if uses else f"“{word}” was not among the learnt words."
    return visit.go_to("users", user.name, "words", saying=saying)


@router.get("/erase")
def ask_before_erasing(visit: ThisVisit, user: NamedUser) -> Response:
    return visit.page("erase_words", user=user)


@router.post("/erase")
def erase(visit: ThisVisit, user: NamedUser) -> Response:
    Vocabulary(user).erase()
    return visit.go_to("users", user.name, "words", saying="All the learnt words are erased.")


def _page(visit: Visit, user: User, problem: str = "") -> Response:
    vocabulary = Vocabulary(user)
    words = list(vocabulary.learnt_words().items())
    counts = {"total": len(words), "messages": len(vocabulary.texts())}
    code = 400 if problem else 200
    return visit.page("words", code, user=user, problem=problem, words=words[:MAX_LISTED], **counts)
