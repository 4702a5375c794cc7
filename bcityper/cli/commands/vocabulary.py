from pathlib import Path
from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import UserName


def vocabulary(
    context: Context,
    user: UserName = None,
    files: Annotated[list[Path] | None, Option("--import", help="A text file to learn from.")] = None,
    forget: Annotated[list[str] | None, Option(help="A word to erase.")] = None,
    erase: Annotated[bool, Option("--erase", help="Erase all that was learnt.")] = False,
) -> Result:
    """List, add to or erase the words that `talk` has learnt from a typist."""
    from bcityper.language.phrases import read_text
    from bcityper.session.store import User
    from bcityper.session.vocabulary import Vocabulary

    owner = User(context.data_dir, user)
    learnt = Vocabulary(owner)
    if (erase or forget) and not files:
        owner.require_known()
    for path in files or ():
        read_text(path)  # a bad file is refused before anything is changed
    if erase:
        learnt.erase()
    lines = [f"Learnt {learnt.import_file(path)} new lines from {path}." for path in files or ()]
    lines += [f"Erased {learnt.forget(word)} uses of '{word}'." for word in forget or ()]
    if erase or forget:
        lines.append("The transcript and past talk sessions still hold what was said and learnt by then.")
    words, texts = learnt.learnt_words(), len(learnt.texts())
    lines.append(f"{owner.name} has {texts} learnt messages, with {len(words)} unusual words.")
    lines += [f"{uses:>6}  {word}" for word, uses in words.items()]
    return Result({"user": owner.name, "messages": texts, "words": words}, "\n".join(lines))
