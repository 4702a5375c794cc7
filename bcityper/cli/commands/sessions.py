from typing import Annotated

from typer import Option

from bcityper.cli.context import Context, Result


def sessions(
    context: Context, user: Annotated[str | None, Option(help="List only this user's.")] = None
) -> Result:
    """List the stored sessions, oldest first."""
    from bcityper.session.listing import list_sessions
    from bcityper.session.store import User, list_users

    users = [User(context.data_dir, user)] if user else list_users(context.data_dir)
    listed = [entry for each in users for entry in list_sessions(each)]
    lines = [
        f"{row.user}  {row.when}  {row.task}{' (simulated)' * row.simulated}  {row.result}\n  {row.path}"
        for row in listed
    ]
    whose, next_step = (
        (f" of '{user}'", "Leave out --user to list all.") if user else ("", "Try: bcityper demo")
    )
    empty = f"There are no sessions{whose} in {context.data_dir}. {next_step}"
    return Result({"sessions": [vars(each) for each in listed]}, "\n".join(lines) or empty)
