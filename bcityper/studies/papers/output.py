"""A reproduction as JSON, and as files that never replace earlier ones."""

import json
from collections.abc import Mapping
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from bcityper.files import private_folder
from bcityper.studies.papers.study import Reproduction
from bcityper.studies.papers.style import STYLE

PNG_DPI = 200


def as_json(result: Reproduction) -> dict[str, Any]:
    """Plain values. JSON has no NaN or infinity, so an undefined or endless value becomes null."""
    rows = json.loads(result.table.to_json(orient="records"))
    return {**result.data, "notes": list(result.notes), "rows": rows}


def save(result: Reproduction, record: Mapping[str, Any], folder: Path, name: str) -> list[Path]:
    """Write the table as CSV, `record` as JSON, and the figure as PDF and PNG."""
    contents = {
        "csv": _as_csv(result.table),
        "json": json.dumps(record).encode(),
        **_as_pictures(result),
    }
    private_folder(folder)
    stems = (name if number == 1 else f"{name}-run-{number}" for number in count(1))
    candidates = ([folder / f"{stem}.{suffix}" for suffix in contents] for stem in stems)
    paths = next(paths for paths in candidates if not any(path.exists() for path in paths))
    for path, content in zip(paths, contents.values(), strict=True):
        with path.open("xb") as file:
            file.write(content)
    return paths


def _as_csv(table: pd.DataFrame) -> bytes:
    # A typist is named after a user's file, and a spreadsheet would run a name that starts like a formula.
    inert = table.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    return inert.to_csv(index=False, float_format="%.6g", lineterminator="\n").encode()


def _as_pictures(result: Reproduction) -> dict[str, bytes]:
    from matplotlib import style
    from matplotlib.figure import Figure

    pdf, png = BytesIO(), BytesIO()
    with style.context(["default", STYLE]):
        figure = Figure(layout="constrained")
        result.draw(figure)
        figure.savefig(png, format="png", dpi=PNG_DPI)
        figure.set_layout_engine("none")  # the layout is settled, and takes most of the time
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"pdf": pdf.getvalue(), "png": png.getvalue()}
