"""Which of a sheet's columns and rows hold observations, and that none is shifted or cut."""

import re

from ukwarming.data.columns import is_number, number, role
from ukwarming.data.dates import month_number
from ukwarming.data.sheets import Sheet
from ukwarming.errors import InputError
from ukwarming.variables import TEMPERATURES

Rows = list[tuple[int, list[str]]]
_SUMMARY = re.compile(r"(?i)(grand )?(total|average|mean|sum)s?\b")


def find_columns(headings: list[str]) -> dict[str, int]:
    """Each role's column number."""
    columns: dict[str, int] = {}
    for at, name in enumerate(map(role, headings)):
        if (
            name
            and columns.setdefault(name, at) != at
            and name in (*TEMPERATURES, "year", "station")
        ):
            raise InputError(
                f"columns {headings[columns[name]]!r} and {headings[at]!r} could both be {name}; "
                "rename or remove one"
            )
    found = f"Its columns are {', '.join(filter(None, headings))[:200]}"
    if not ("tmean" in columns or {"tmax", "tmin"} <= columns.keys()):
        raise InputError(f"it lacks a temperature column. {found}; needed: tmax and tmin, or tmean")
    if not {"month", "date"} & columns.keys():
        raise InputError(f"it has no months. {found}; needed: year and month, or date")
    if "station_id" in columns:
        columns.setdefault("station", columns["station_id"])
    return columns


def date_columns(columns: dict[str, int]) -> list[int]:
    if "date" in columns and not {"year", "month"} <= columns.keys():
        return [columns["date"]]
    return [columns[name] for name in ("year", "month", "day") if name in columns]


def data_rows(sheet: Sheet, columns: dict[str, int]) -> Rows:
    """The rows of observations, padded to the headings' width, without units, notes and totals."""
    width, dated = len(sheet.headings), date_columns(columns)[0]
    needed = 1 + max(columns[name] for name in columns.keys() & {*TEMPERATURES, "month", "date"})
    rows = []
    for line, cells in sheet.rows:
        padded = cells if len(cells) >= width else cells + [""] * (width - len(cells))
        if not padded[dated].isdigit() and _is_note(padded, columns, sheet.spaced):
            continue
        if sheet.spaced and not _is_in_line(cells, columns, width):
            raise InputError(
                f"line {line} is cut short or out of line: {' '.join(cells)!r}. "
                "Mark a missing value with ---"
            )
        if sheet.unterminated and len(cells) < needed and line == sheet.rows[-1][0]:
            raise InputError(f"line {line} is cut short: the file stops inside its last row")
        if len(cells) > width and re.match(r"-|\.?\d", cells[width]):
            raise InputError(
                f"line {line} has more values than there are headings. Is there a decimal comma "
                "or a stray separator?"
            )
        rows.append((line, padded))
    if not rows:
        raise InputError("it has headings but no observations")
    if sheet.unterminated and rows[-1][0] == sheet.rows[-1][0]:
        _check_last_number(rows, len(sheet.rows[-1][1]) - 1)
    return rows


def _is_note(cells: list[str], columns: dict[str, int], spaced: bool) -> bool:
    date = cells[date_columns(columns)[0]]
    label = date or next(filter(None, cells))
    if label.startswith("# ") or _SUMMARY.match(label):
        return True
    if re.match(r"\W*\d|\S{0,3}\d\S*$", date) or month_number(date[:3]):
        return False
    measured = [is_number(cells[columns[name]]) for name in TEMPERATURES if name in columns]
    return not (all if spaced else any)(measured)


def _is_in_line(cells: list[str], columns: dict[str, int], width: int) -> bool:
    """Whether spaced cells stand under their headings. Only sun or status may be absent."""
    optional = width - 1 in (columns.get("sun"), columns.get("status"))
    if len(cells) < width - optional:
        return False
    # A fraction of a frost day is a temperature or rainfall that has slipped sideways.
    return "af" not in columns or not number(cells[columns["af"]], notes_allowed=True) % 1 > 0


def _check_last_number(rows: Rows, at: int) -> None:
    """Where a column always has decimals, a last value without them was cut in the middle."""
    line, cells = rows[-1]
    others = [row[at] for _, row in rows[:-1] if at < len(row) and is_number(row[at])]
    decimals = others and all(re.search(r"[.,]\d", cell) for cell in others)
    if decimals and re.fullmatch(r"-?\d+[.,]?|-", cells[at]):
        raise InputError(
            f"line {line} seems cut short: the file stops inside the number {cells[at]!r}. "
            "If it is complete, end the line"
        )
