"""Settings as validated values, read from built-in or users' YAML files that may extend one another."""

import re
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from bcityper.errors import BcityperError, suggest

MAX_FILE_BYTES = 100_000
MAX_NESTING = 20
MAX_EXTENDS = 10

_PACKAGE = Path(__file__).parent
_DECIMAL_COMMA = re.compile(r"-?\d+,\d{1,2}|-?0,\d+")  # "1,000" stays text, since it could be either


class Settings(BaseModel):
    """Base of all settings: frozen, and strict about keys so that a misspelling never passes silently."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_people_type_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        values = {}
        for written, value in given.items():
            key = _plain_key(written)
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{written}'. {suggest(key, cls.model_fields)}")
            is_number = cls.model_fields[key].annotation in (float, float | None)
            if is_number and isinstance(value, str) and _DECIMAL_COMMA.fullmatch(value):
                value = value.replace(",", ".")
            values[key] = value
        return values

    @classmethod
    def checked(cls, values: Any, origin: str) -> Self:
        """Validate `values`; an error names `origin` and the key at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"])
            reason = (
                first["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list, like [a, b]")
            )
            if isinstance(first["input"], str | int | float):
                reason += f" (got {first['input']!r:.60})"
            elif first["input"] is None:
                reason += " (got nothing)"
            raise BcityperError(f"{origin}: {where + ': ' if where else ''}{reason}") from error

    def changed(self, **changes: Any) -> Self:
        """A validated copy. Nested dicts merge, and None keeps the present value, as for an absent flag."""
        return self.checked(_merged(self.model_dump(), _without_none(changes)), "Settings")


def builtin_files(folder: str) -> dict[str, Path]:
    """The YAML files that ship in `folder`, such as "protocols", by name."""
    # A wheel holds the folders inside the package; a checkout has them beside it.
    root = _PACKAGE if (_PACKAGE / "protocols").is_dir() else _PACKAGE.parent
    return {path.stem: path for path in sorted((root / folder).glob("*.yaml"))}


def load_settings[S: Settings](kind: type[S], name: str | Path, folder: str) -> S:
    """Read a built-in of `folder` by name, or a user's file by path, with all that it extends."""
    values: dict[str, Any] = {}
    path = first = _find(name, folder, Path())
    for _ in range(MAX_EXTENDS):
        own = read_yaml(path)
        parents = [own.pop(key) for key in list(own) if _plain_key(key) == "extends"]
        values = _merged(own, values)
        if not parents:
            return kind.checked(values, str(first))
        if not parents[0]:
            raise BcityperError(f"{path}: 'extends' is empty. Name a built-in or a file, or remove the line.")
        path = _find(str(parents[0]), folder, path.parent)
    raise BcityperError(f"{first}: 'extends' runs in a circle or through over {MAX_EXTENDS} files.")


def read_yaml(path: Path) -> dict[str, Any]:
    """The mapping in a YAML file, with its values as text. It refuses what could exhaust time or memory."""
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise BcityperError(f"{path} is over {MAX_FILE_BYTES:,} bytes, too large for a settings file.")
    # Lines pasted from a web page can be indented with no-break spaces, which YAML takes for letters.
    content = content.replace("\xa0".encode(), b" ")
    try:
        _check_shape(content, path)
        values = yaml.load(content, _TextLoader)
    except yaml.reader.ReaderError as error:
        raise BcityperError(f"{path} is not text in UTF-8. Save it with the encoding UTF-8.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BcityperError(
            f"{path}{line} is not valid YAML: {error.problem}.\n"
            "Write 'key: value', indent with spaces, and put a Windows path in single quotes."
        ) from error
    except (yaml.YAMLError, ValueError) as error:
        raise BcityperError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict):
        raise BcityperError(f"{path} must hold 'key: value' lines.")
    return values


class _TextLoader(yaml.SafeLoader):
    """Leaves types to the settings. By YAML's own rules, the word "no" is false and 010 is eight."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if _plain_key(key.value) in seen:
                raise ValueError(f"line {key.start_mark.line + 1} sets '{key.value}' a second time")
            seen.add(_plain_key(key.value))
        return super().construct_mapping(node, deep)


for _kind in ("bool", "int", "float", "timestamp"):
    _TextLoader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda _, node: node.value.lower())


def _check_shape(content: bytes, path: Path) -> None:
    depth = 0
    for event in yaml.parse(content, yaml.SafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_NESTING:
            raise BcityperError(f"{path} is nested more than {MAX_NESTING} deep.")
        if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
            raise BcityperError(f"{path} uses a YAML alias or tag. Write the value out, or use 'extends'.")


def _find(name: str | Path, folder: str, beside: Path) -> Path:
    builtins = builtin_files(folder)
    if isinstance(name, str) and name.lower() in builtins:
        return builtins[name.lower()]
    if (beside / name).is_file():
        return beside / name
    raise BcityperError(f"'{name}' is neither a built-in name nor a file. {suggest(str(name), builtins)}")


def _plain_key(key: Any) -> str:
    return re.sub(r"[- ]", "_", str(key).strip().lower())


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    spelling = {_plain_key(key): key for key in base}
    for written, value in changes.items():
        key = spelling.get(_plain_key(written), written)
        both_nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merged(merged[key], value) if both_nested else value
    return merged


def _without_none(values: dict[str, Any]) -> dict[str, Any]:
    return {k: _without_none(v) if isinstance(v, dict) else v for k, v in values.items() if v is not None}
