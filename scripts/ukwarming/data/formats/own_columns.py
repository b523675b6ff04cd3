"""Where the headings of a user's table are, and what each column holds."""

import re

import numpy as np

from ukwarming.data.columns import Column, heading, subject, unit_among, unit_in_title
from ukwarming.data.dates import DATE_ROLES
from ukwarming.data.lines import SEPARATORS, split
from ukwarming.data.rows import Rows
from ukwarming.data.sheets import NoHeadings, NotARecord, Sheet
from ukwarming.data.table import Table
from ukwarming.data.units import SCALES, is_number
from ukwarming.data.wide import month_columns
from ukwarming.errors import InputError
from ukwarming.variables import TEMPERATURES, VARIABLES

_NEEDED = "year and month (or date), and tmax and tmin (or tmean)"


def find_table(sheet: Sheet) -> Table:
    """Under the line, and with the separator, that give the most likely headings."""
    worded = [at for at, line in enumerate(sheet.top) if _is_wordy(line)]
    options = [(at, s) for s in SEPARATORS for at in worded if s in sheet.top[at]]
    scores = [_score(split(sheet.top[at], separator)) for at, separator in options]
    if max(scores, default=(False, 0))[1] >= 2:
        at, separator = options[scores.index(max(scores))]
        return Table(sheet, at + 1, separator, split(sheet.top[at], separator))
    for (at, separator), (_, roles) in zip(options, scores):
        table = Table(sheet, at + 1, separator, split(sheet.top[at], separator))
        below = split("".join(sheet.top[at + 1 : at + 2]), separator)
        if roles and len(below) == len(table.headings) and all(map(is_number, below)):
            return table
    if not re.search(rb"[^\s,;]", sheet.text):
        raise NoHeadings("it is empty, with no observations")
    first = sheet.words.strip().partition("\n")[0][:80]
    if is_number(first):
        raise NoHeadings(
            f"its rows have no headings: it starts {first!r}. Add a line above them that names "
            f"each column, with {_NEEDED}"
        )
    raise NoHeadings(
        f"it has no column headings that name a date and a temperature. It starts {first!r}; "
        f"needed are {_NEEDED}"
    )


def _is_wordy(line: str) -> bool:
    return len(re.sub("[^A-Za-z]+", "", line)) > len(re.sub(r"\D+", "", line))


def _score(cells: list[str]) -> tuple[bool, int]:
    """How much a row looks like headings: it names a time and a temperature, and how much else."""
    roles = {heading(cell).role for cell in cells if not cell[:1].isdigit()} - {""}
    if len(cells) >= 12 and month_columns(cells):
        return True, 12 + len(roles)
    return bool(roles & {*DATE_ROLES} and roles & {*TEMPERATURES, "value"}), len(roles)


def find_columns(table: Table) -> dict[str, Column]:
    columns = _by_role(table)
    if "value" in columns and not columns.keys() & {*TEMPERATURES}:
        variable, unit = subject_of(table)
        columns |= {variable: Column(columns["value"].at, variable, unit)} if variable else {}
    found = f"Its columns are {', '.join(filter(None, table.headings))[:200]}"
    if not columns.keys() & {*TEMPERATURES}:
        raise NotARecord(f"it lacks a temperature column. {found}; needed: tmax and tmin, or tmean")
    if not {"year", "month"} <= columns.keys():
        timing = {role: columns.pop(role) for role in DATE_ROLES[::-1] if role in columns}
        dated = [timing[role] for role in ("date", "month", "day") if role in timing]
        if not dated:
            raise NotARecord(f"it has no months. {found}; needed: year and month, or date")
        columns["date"] = dated[0]
        if "year" in timing and "date" not in timing:
            raise NotARecord(f"it has no months. {found}; needed: year and month, or date")
    return {role: column for role, column in columns.items() if role not in ("value", "status")}


def of_place(table: Table) -> dict[str, Column]:
    """The columns that say whose rows they are."""
    roles = "station", "station_id", "nation", "latitude", "longitude", "height"
    return _by_role(table, roles)


def _by_role(table: Table, wanted: tuple[str, ...] = ()) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    doubted = {}
    # A column headed Time is the date only if no other is.
    for at, text in sorted(enumerate(table.headings), key=lambda pair: pair[1].lower() == "time"):
        role, unit, doubt = heading(text)
        if not role or (wanted and role not in wanted):
            continue
        if role == "station" and {*map(str.lower, table.headings)} >= {"station", "name"}:
            role = "station_id" if text.lower() == "station" else role
        if doubt:
            doubted[role] = f"the column {text!r}, since {doubt!r} is not a unit that is known"
        elif role not in columns:
            measured = role in SCALES
            columns[role] = (
                Column(at, role, unit or _unit_near(table, role)) if measured else Column(at)
            )
        elif role in (*TEMPERATURES, "year", "station"):
            raise InputError(
                f"columns {table.headings[columns[role].at]!r} and {text!r} could both be {role}; "
                "rename or remove one"
            )
    for role, why in doubted.items():
        if role in TEMPERATURES and not ("tmean" in columns or {"tmax", "tmin"} <= columns.keys()):
            raise NotARecord(f"it cannot read {why}. If it is air temperature, head it {role} (°C)")
        table.sheet.unread.append(why)
    return columns


def _unit_near(table: Table, quantity: str) -> str:
    """From a row of units under the headings, or else from the title."""
    below = table.cells(table.start) if table.start < table.stop else []
    is_unit = [len(cell) < 25 and any(unit_among(cell, q) for q in VARIABLES) for cell in below]
    if 2 * sum(is_unit) < sum(map(bool, below)) or any(re.match(r"-?[1-9]", c) for c in below):
        below = []
    if quantity not in VARIABLES:  # letters such as m and s in that row may be other columns'
        below = [c for c, text in zip(below, table.headings) if heading(text).role == quantity]
    unit = unit_among(" / ".join(below), quantity)
    if unit is None:
        raise InputError("the row under its headings gives several units; put each in its heading")
    titled = unit_in_title(" ".join(table.preamble), quantity)
    return unit or (titled if quantity in TEMPERATURES or titled == "inches" else "")


def subject_of(table: Table) -> tuple[str, str]:
    """The variable and unit of a table whose headings name none, from the nearest words that do."""
    sheet = table.sheet
    titles = [" ".join(table.headings[:2]), *table.preamble[::-1], sheet.title, sheet.path.stem]
    named = [(subject(title), title) for title in titles if subject(title)]
    variable, title = named[0] if named else ("", "")
    if variable == "tmean":  # under "Temperatures in °C", a sheet called Max is of maxima
        variable = next((name for name, _ in named[1:] if name in TEMPERATURES[1:]), variable)
        variable = "tmean" if re.search(r"(?i)mean|average", title) else variable
    if variable == "other":
        raise NotARecord(f"it holds no air temperatures, to judge by {title[:80]!r}")
    return variable, unit_in_title(" ".join([*titles, *table.headings]), variable or "tmean")


def check_looks_like_temperature(rows: Rows) -> None:
    """With no title, only a strong seasonal cycle that peaks after midsummer will do.

    Sunshine peaks in June, frost in winter, and rain has little cycle.
    """
    values = rows["tmean"] - rows["tmean"].mean()
    angles = 2 * np.pi * (rows["day"].astype("M8[M]").view(int) % 12 + 0.5) / 12
    cycle = 2 * np.mean(values * np.exp(1j * angles))
    peak = np.angle(cycle) % (2 * np.pi) * 12 / (2 * np.pi)  # in months from New Year
    if not (
        6.2 < peak < 8 and abs(cycle) ** 2 / 2 > 0.7 * values.var() and rows["tmean"].max() < 50
    ):
        raise NotARecord(
            "nothing says what its months hold, and they do not look like temperatures in °C. If "
            "they are, add a title such as 'Mean temperature (°C)' above the headings"
        )
