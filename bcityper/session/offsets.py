"""The photodiode offsets that were measured, one file each, and the one that applies to a set-up."""

from datetime import UTC, datetime
from math import isclose
from pathlib import Path

import yaml
from pydantic import Field

from bcityper.acquisition.source import Layout
from bcityper.files import write_private
from bcityper.presenter.refresh import ScreenSetup
from bcityper.settings import Settings, read_yaml

RATE_TOLERANCE = 0.03


class MeasuredOffset(Settings):
    offset_s: float = Field(ge=-1.0, le=1.0)
    headset: str
    stream: str
    rate_hz: float
    screen: ScreenSetup


def store_offset(data_dir: Path, layout: Layout, screen: ScreenSetup, offset_s: float) -> Path:
    measured = MeasuredOffset(
        offset_s=offset_s, headset=layout.headset, stream=layout.stream, rate_hz=layout.rate_hz, screen=screen
    )
    path = data_dir / "timing" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.yaml"
    write_private(path, yaml.safe_dump(measured.model_dump(), sort_keys=False, encoding="utf-8"))
    return path


def stored_offset(data_dir: Path, layout: Layout, screen: ScreenSetup | None) -> tuple[float, str | None]:
    """The seconds to add to each flash's onset (0 if never measured), and a notice if the set-up changed.

    Most of an offset is the headset's, so after a change its last one is a better guess than none.
    """
    if screen is None or layout.simulated:
        return 0.0, None
    paths = sorted(data_dir.glob("timing/[0-9]*.yaml"), reverse=True)
    newest_first = (MeasuredOffset.checked(read_yaml(path), str(path)) for path in paths)
    known = [each for each in newest_first if (each.headset, each.stream) == (layout.headset, layout.stream)]
    if not known:
        return 0.0, None
    for each in known:
        if each.rate_hz == layout.rate_hz and is_same_screen(each.screen, screen):
            return each.offset_s, None
    last = known[0]
    return last.offset_s, (
        f"The photodiode offset was measured with {last.screen.describe()}, and EEG at {last.rate_hz:g} Hz. "
        f"Now it is {screen.describe()}, and EEG at {layout.rate_hz:g} Hz. Run `bcityper timing` again."
    )


def is_same_screen(one: ScreenSetup, other: ScreenSetup) -> bool:
    """Whether only the error of measuring the rate sets them apart."""
    same_rate = isclose(one.rate_hz or 0, other.rate_hz or 0, rel_tol=RATE_TOLERANCE)
    return same_rate and one.model_dump(exclude={"rate_hz"}) == other.model_dump(exclude={"rate_hz"})
