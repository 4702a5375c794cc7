"""What one typist finds comfortable. Whatever is not set here is left to the protocol."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, model_validator

from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.errors import BcityperError, suggest
from bcityper.files import write_private
from bcityper.presenter.appearance import Appearance
from bcityper.session.calibration_plan import CalibrationProtocol, load_calibration
from bcityper.session.store import User
from bcityper.settings import Settings, read_yaml


class Preferences(Settings):
    appearance: Appearance = Appearance()
    flash_s: float | None = Field(None, ge=0.1, le=2.0)
    blink_pause_s: float | None = Field(None, ge=0.0, le=30.0)  # after each inquiry
    inquiry_length: int | None = Field(None, ge=2, le=100)
    rest_every_min: float | None = Field(None, ge=0.5, le=600)  # of typing
    rest_s: float = Field(20.0, ge=1.0, le=3600)
    quick_phrases: tuple[Annotated[str, Field(min_length=1, max_length=200)], ...] = Field((), max_length=90)
    switch: bool = False  # whether a key confirms or undoes

    @model_validator(mode="after")
    def _phrases_can_be_typed(self) -> Self:
        if self.quick_phrases:
            try:
                self.typing_protocol("talk")
            except BcityperError as error:
                raise ValueError(str(error).removeprefix("Settings: ")) from error
        return self

    @classmethod
    def of(cls, user: User) -> Self:
        path = _path(user)
        return cls.checked(read_yaml(path), str(path)) if path.exists() else cls()

    def assigned(self, assignments: Sequence[str]) -> Self:
        """With each "key=value" or "appearance.key=value" applied. An empty value restores the default."""
        values = self.model_dump(mode="json", exclude_defaults=True)
        for assignment in assignments:
            path, equals, value = assignment.partition("=")
            if not equals:
                raise BcityperError(f"'{assignment}' has no '='. Write it like flash_s=0.25.")
            key = path.strip().lower().replace("-", "_").removeprefix("appearance.")
            known = {*type(self).model_fields, *Appearance.model_fields}
            if key not in known:
                raise BcityperError(f"There is no preference called '{path}'. {suggest(key, known)}")
            if key == "appearance" and value:
                raise BcityperError("Set one part of the appearance, like appearance.letter_size=0.12.")
            holder = values.setdefault("appearance", {}) if key in Appearance.model_fields else values
            holder.pop(key, None)
            if value:
                phrases = [each.strip() for each in value.split(";") if each.strip()]
                holder[key] = phrases if key == "quick_phrases" else value
        return self.checked(values, "Preferences")

    def save(self, user: User) -> None:
        from bcityper.presenter.lettering import Typeface

        Typeface(self.appearance.font)  # a missing font is refused now, not when the typist is waiting
        values = self.model_dump(mode="json", exclude_defaults=True)
        if (font := Path(self.appearance.font)).is_file():  # sessions may start in another folder
            values.setdefault("appearance", {})["font"] = str(font.resolve())
        write_private(_path(user), yaml.safe_dump(values, allow_unicode=True, encoding="utf-8"))

    def typing_protocol(self, name: str | Path, **changes: Any) -> TypingProtocol:
        """A protocol as this typist likes it, with `changes` on top."""
        protocol = load_protocol(name)
        phrases = protocol.quick_phrases + self.quick_phrases if protocol.commands else None
        liked = protocol.changed(pace=self._pace(), inquiry_length=self.inquiry_length, quick_phrases=phrases)
        # A file may name others that lie beside it.
        for key in ("calibration", "language_model"):
            if (beside := Path(name).parent / getattr(protocol, key)).suffix and beside.is_file():
                liked = liked.changed(**{key: str(beside.resolve())})
        return liked.changed(**changes)

    def calibration_protocol(self, name: str | Path, **changes: Any) -> CalibrationProtocol:
        return load_calibration(name).changed(pace=self._pace()).changed(**changes)

    def _pace(self) -> dict[str, float | None]:
        return {"flash_s": self.flash_s, "pause_s": self.blink_pause_s}


def _path(user: User) -> Path:
    return user.folder / "preferences.yaml"
