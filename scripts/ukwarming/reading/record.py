"""What a format's reader gives: one place's dated values, as one file has them."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.reading import limits
from ukwarming.reading.rows import Rows, take
from ukwarming.reading.units import Unit
from ukwarming.station import FLAGS, Site
from ukwarming.variables import VARIABLES

Values = dict[str, np.ndarray]
"""An array for each variable or flag."""
Step = Literal["day", "month", "year"]

_COORDINATE_LIMITS = {"latitude": 90, "longitude": 360, "height": 9000}
_PLACEHOLDERS = {
    "latitude": [99, 99.9, 99.99, 99.999, 999, 999.9, 999.99, 9999],
    "longitude": [999, 999.9, 999.99, 999.999, 9999],
    "height": [999.9, 9999, 9999.9],
}


@dataclass
class Record:
    """One place's values in one file. A station may have a record for each year or variable."""

    site: Site
    step: Step
    times: np.ndarray
    """Days or months as numpy's datetime64, in any order. A year stands at its January."""
    values: Values
    """Any of the variables and flags, in our units."""
    lines: np.ndarray
    """The line of the file that each time came from."""

    id: str = ""
    """If it is empty, the station is named after its file or worksheet."""
    key: str = ""
    """Records that share a key belong to one station, in whatever files they are."""
    id_suffix: str = ""
    """Added to the id if another station has the same one."""
    fallback_name: str = ""
    """The station's name, if the site has none."""

    combine: Callable[[Values], Values] | None = None
    """Makes variables out of values that are complete only once the files are joined."""
    temperature_unit: Unit | None = None
    """The unit that its temperatures were said to have."""
    missing_columns: str = ""
    """The refusal to give if its table lacks temperatures and no other file supplies them."""
    notes: list[str] = field(default_factory=list)
    """What was passed over, and why."""

    path: Path = Path()
    file: str = ""
    """The file's name in messages, with any subfolders."""
    worksheet: str = ""
    """The worksheet's name, if several in its workbook hold records."""


def make_record(rows: Rows, site: Site, step: Step | None = None, **fields: Any) -> Record:
    """The record of one station's rows, at their latest position.

    If `step` is not given, the dates decide it. `fields` are any other fields of the Record.
    """
    step = step or _step_of(rows)
    times = rows["day"]
    if step == "year":
        times = times.astype("M8[Y]")
    if step != "day":
        times = times.astype("M8[M]")
    values = {name: rows[name] for name in (*VARIABLES, *FLAGS) if name in rows}
    record = Record(site, step, times, values, rows["line"], **fields)
    _set_position(record, rows)
    return record


def rows_by_station(rows: Rows, keys: np.ndarray) -> Iterator[Rows]:
    """The rows that have each key, in order of first appearance."""
    codes, different = pd.factorize(keys)
    limits.check_count(len(different))
    is_grouped = (codes[1:] >= codes[:-1]).all()
    order = None if is_grouped else np.argsort(codes, kind="stable")
    ends = np.bincount(codes).cumsum()
    for start, stop in zip([0, *ends], ends):
        yield take(rows, slice(start, stop) if order is None else order[start:stop])


def last_text(rows: Rows, role: str) -> str:
    """The last row's text in a column. It is empty if there is no such column."""
    return rows[role].texts[rows[role].codes[-1]].strip() if role in rows else ""


def title_case(name: str) -> str:
    """A name that its publisher writes in capitals or lower case, as in "St John's Point"."""
    return re.sub(r"'S\b", "'s", name.title())


def drop_flagged(rows: Rows, variable: str, is_flagged: np.ndarray) -> list[str]:
    """Blank the values that a publisher marks as suspect. Returns one note of them, or none."""
    is_flagged = is_flagged & np.isfinite(rows[variable])
    if not is_flagged.any():
        return []
    rows[variable][is_flagged] = np.nan
    days = rows["day"][is_flagged]
    return [
        f"{variable} on the days that its publisher marks as suspect ({len(days):,}, "
        f"from {days.min()} to {days.max()})"
    ]


def _step_of(rows: Rows) -> Step:
    """Rows are days if most follow the day before, or if a month has more than two on average."""
    days = rows["day"]
    if rows["is_year"][0]:
        return "year"
    if 2 * np.count_nonzero(np.diff(days.view(int)) == 1) > len(days):
        return "day"
    different = pd.unique(days.view(int)).view(days.dtype)
    months = pd.unique(different.astype("M8[M]").view(int))
    return "day" if len(different) > 2 * len(months) else "month"


def _set_position(record: Record, rows: Rows) -> None:
    """Give the site the latest coordinates in its rows, and take away any placeholders."""
    stated = {
        name: rows[name] if name in rows else np.array([getattr(record.site, name)], float)
        for name in _COORDINATE_LIMITS
    }
    at_origin = (stated["latitude"] == 0) & (stated["longitude"] == 0)
    position: dict[str, Any] = {}
    placeholders = []
    for name, column in stated.items():
        is_placeholder = np.isin(column, _PLACEHOLDERS[name])
        if len(column) == len(at_origin):  # Both are by row, or both are for the whole site.
            is_placeholder |= at_origin & (column == 0)
        if is_placeholder.any():
            placeholders.append(f"{name} {column[is_placeholder][0]:g}")
            column[is_placeholder] = np.nan
            position[name] = None
        known = np.flatnonzero(np.isfinite(column))
        if len(known):
            latest = known[rows["day"][known].argmax()]
            value = float(column[latest])
            if abs(value) > _COORDINATE_LIMITS[name]:
                raise InputError(f"its {name} of {value:g} is impossible")
            if name == "longitude":
                value = math.remainder(value, 360)  # So 358.5° east is -1.5°.
            position[name] = round(value, 10)
    record.site = replace(record.site, **position)
    if placeholders:
        record.notes.append(f"placeholders for its position: {', '.join(placeholders)}")
