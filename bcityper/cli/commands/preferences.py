from typing import Annotated

from typer import Argument

from bcityper.cli.context import Context, Result
from bcityper.cli.flags import UserName


def preferences(
    context: Context,
    changes: Annotated[
        list[str] | None, Argument(help="Such as flash_s=0.25 or appearance.letter_size=0.12. KEY= resets.")
    ] = None,
    user: UserName = None,
) -> Result:
    """Show or change a typist's comfort options, quick phrases and switch."""
    import yaml

    from bcityper.session.preferences import Preferences
    from bcityper.session.store import User

    owner = User(context.data_dir, user)
    chosen = Preferences.of(owner).assigned(changes or [])
    if changes:
        chosen.save(owner)
    values = chosen.model_dump(mode="json")
    return Result(values, yaml.safe_dump(values, allow_unicode=True, sort_keys=False).strip())
