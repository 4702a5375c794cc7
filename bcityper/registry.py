"""Named, replaceable parts: stopping rules, query policies, classifiers, language models."""

from functools import cache
from importlib.metadata import entry_points

from bcityper.errors import BcityperError, suggest


@cache
def _load_plugins() -> None:
    # Only installed packages can add parts. A protocol or model file names a part, never a module to run.
    for plugin in entry_points(group="bcityper.plugins"):
        plugin.load()


class Registry[T]:
    """Parts of one kind by name, in any letter case. Add your own with `register`."""

    def __init__(self, kind: str, parts: dict[str, T], aliases: dict[str, str] | None = None) -> None:
        self._kind = kind
        self._parts = {name.lower(): part for name, part in parts.items()}
        self._aliases = {alias.lower(): name for alias, name in (aliases or {}).items()}

    def register(self, name: str, part: T) -> None:
        self._parts[name.lower()] = part

    def names(self) -> list[str]:
        return list(self._parts)

    def canonical(self, name: str) -> str:
        """The registered name that `name` stands for."""
        key = self._aliases.get(name.lower(), name.lower())
        if key not in self._parts:
            _load_plugins()
        if key not in self._parts:
            raise BcityperError(f"There is no {self._kind} called '{name}'. {suggest(name, self._parts)}")
        return key

    def __getitem__(self, name: str) -> T:
        return self._parts[self.canonical(name)]
