"""Users' tables: their rows, the flags on those rows, and the station that each row belongs to."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.names import NATIONS, id_from_name
from ukwarming.reading import dates, limits
from ukwarming.reading.assembly import FURTHEST_MOVE, is_far
from ukwarming.reading.formats import metoffice, user_columns
from ukwarming.reading.headings import DATE_ROLES, Hints, has_mean, interpret
from ukwarming.reading.record import Record, last_text, make_record, rows_by_station
from ukwarming.reading.rows import (
    Rows,
    StackedTables,
    dated_rows,
    month_columns,
    rows_from_month_columns,
)
from ukwarming.reading.table import Column, Table, TextColumn
from ukwarming.reading.text import NotARecord, Sheet
from ukwarming.station import FLAGS, Site
from ukwarming.variables import TEMPERATURES, TMEAN, VARIABLES

_NOT_PART_OF_A_NAME = re.compile(r"(?i)\b(1[6-9]|20)\d\ds?\b|\bcont(inued|d)?\b|\bpage \d+")
_YES = ("true", "yes", "y", "1", "x", "*")
_DENIAL = r"(?:\b(?:not|no|none|never)[ _-]|\bnon-?|\bun)WORD|WORD ?[:=] ?(?:no|false|0)"
"""As in "not estimated", "non-provisional" or "estimated: no"."""
_LINES_AT_ONCE = 2**16


def read(sheet: Sheet, hints: Hints) -> list[Record]:
    """The records in a sheet that is in no publisher's format."""
    try:
        return _read_table(user_columns.find_table(sheet, hints), hints)
    except StackedTables as stacked:
        sheet.unread.clear()  # The first table is about to be read again.
        return _read_stacked(sheet, stacked.first_lines, hints)


def _read_table(table: Table, hints: Hints) -> list[Record]:
    missing_columns, columns = "", {}
    if month_columns(table.headings):
        others = user_columns.columns_beside_months(table, hints)
        variable, unit = user_columns.variable_of_months(table, hints)
        rows = rows_from_month_columns(table, variable or "tmean", unit, **others)
        if not variable:
            _check_looks_like_temperature(table, rows)
    else:
        columns = user_columns.columns_by_date(table, hints)
        temperatures = [columns[name] for name in TEMPERATURES if name in columns]
        unit = temperatures[0].unit if temperatures else None
        positions = {role: column.position for role, column in columns.items()}
        if not has_mean(columns):
            missing_columns = user_columns.describe_missing(table, positions, hints)
        rows = dated_rows(table, columns)
    for flag in FLAGS:
        rows[flag] = _flagged(table, rows, flag)
    rows["estimated"] |= rows["starred"]
    # A Met Office file that has been through a spreadsheet is read as a user's table.
    closed = "site closed" in " ".join(table.cells(table.stop - 1)).lower()
    records = _records_by_station(rows, replace(metoffice.read_site(table.preamble), closed=closed))
    for record in records:
        record.temperature_unit = unit if record.values.keys() & set(TEMPERATURES) else None
        record.missing_columns = missing_columns
        if record.step == "month" and columns.keys() & set(DATE_ROLES) == {"date"}:
            _choose_months_or_years(record, table, rows, hints, columns["date"].position)
        if record.step == "year":
            _check_holds_years(record, table, columns)
    return records


def _choose_months_or_years(
    record: Record, table: Table, rows: Rows, hints: Hints, date_position: int
) -> None:
    """One date a year, such as 1 July, may stand for the whole year or for just that month.

    The role of the column decides. Failing that, only a year's first or last day means the year.
    """
    years = record.times.astype("M8[Y]")
    year_count = len(np.unique(years))
    if year_count < 3 or year_count < len(np.unique(record.times)):
        return
    heading = table.headings[date_position]
    named = {at: role for role, at in hints.positions(table.headings).items()}
    role = named.get(date_position) or interpret(heading).role
    if role == "month":
        return
    _, month, day = dates.year_month_day(rows["day"][np.searchsorted(rows["line"], record.lines)])
    is_year_mark = ((month == 1) & (day == 1)).all() or ((month == 12) & (day == 31)).all()
    if role != "year" and not is_year_mark:
        as_years, as_months = (
            user_columns.columns_setting({step: heading or "HEADING"}) for step in ("year", "month")
        )
        raise InputError(
            f"line {record.lines[0]}: it has one date in each year, so its values could be those "
            f"of whole years or of single months. For years use the setting {as_years}, and for "
            f"months {as_months}"
        )
    record.step, record.times = "year", years.astype("M8[M]")


def _check_holds_years(record: Record, table: Table, columns: dict[str, Column]) -> None:
    """Refuse a table that looks annual only because its months were not recognised."""
    if len(record.times) > 2 * len(np.unique(record.times)):
        setting = user_columns.columns_setting({"month": "HEADING", "day": "HEADING"})
        raise NotARecord(
            "it has several rows for each year, but no column of months. "
            f"{user_columns.describe_headings(table)}. Name the month, day_of_year, date or "
            f"station in a setting such as {setting}"
        )
    for name in columns.keys() & VARIABLES.keys():
        from_here = table.headings[columns[name].position :]
        if len(from_here) >= 12 and re.fullmatch(r"(?i)jan\w*\.?|0?1", from_here[0]):
            raise InputError(
                "it seems to have a column for each month, which must be headed Jan to Dec, in "
                f"English. {user_columns.describe_headings(table)}"
            )


def _check_looks_like_temperature(table: Table, rows: Rows) -> None:
    """With nothing to say what months hold, only a strong cycle that peaks in late July will do.

    Sunshine peaks in June, frost peaks in winter, and rain has little cycle.
    """
    departures = rows["tmean"] - rows["tmean"].mean()
    mid_months = rows["day"].astype("M8[M]").view(int) % 12 + 0.5
    # The annual cycle is A cos(2 pi (t - peak) / 12), with t in months from 1 January. Its Fourier
    # coefficient has modulus A and argument 2 pi peak / 12, and its variance is A^2 / 2.
    coefficient = 2 * np.mean(departures * np.exp(2j * np.pi * mid_months / 12))
    peak = np.angle(coefficient) / (2 * np.pi) * 12 % 12
    peaks_in_high_summer = 6.2 < peak < 8  # This is from 7 July to the end of August.
    is_mostly_cycle = abs(coefficient) ** 2 / 2 > 0.7 * departures.var()
    if not (peaks_in_high_summer and is_mostly_cycle and rows["tmean"].max() < TMEAN.limits[1]):
        january = table.headings[month_columns(table.headings)[0]]
        raise NotARecord(
            "nothing says what its months hold, and they do not look like temperatures in °C. If "
            "they are, add a title such as 'Mean temperature (°C)' above the headings, or use the "
            f"setting {user_columns.columns_setting({'tmean': january})}"
        )


def _flagged(table: Table, rows: Rows, flag: str) -> np.ndarray:
    """The rows that say a word anywhere without denying it, or say yes in its column."""
    sheet, word = table.sheet, flag.encode()
    denial = re.compile(_DENIAL.replace("WORD", flag).encode())
    says_it = np.zeros(table.stop, bool)
    for start in range(table.start, table.stop, _LINES_AT_ONCE):
        stop = min(start + _LINES_AT_ONCE, table.stop)
        block = sheet.lines(start, stop)
        # Most tables are only numbers, which a search for single letters shows very quickly.
        has_letters = all(a in block or b in block for a, b in zip(word, word.upper()))
        if has_letters and word in block.lower():
            lines = block.lower().split(b"\n")[: stop - start]
            says_it[start:stop] = [word in line and not denial.search(line) for line in lines]
    flagged = says_it[rows["line"] - sheet.first_line]
    if flag in rows:
        flagged |= rows[flag].map(lambda cell: cell.lower() in _YES)
    return flagged


def _read_stacked(sheet: Sheet, first_lines: list[int], hints: Hints) -> list[Record]:
    """Each table is the station that its title names. One with no new title continues the last."""
    edges = [0, *(line - sheet.first_line for line in first_lines), sheet.line_count]
    tables = []
    for start, stop in pairwise(edges):
        part = replace(sheet, text=sheet.lines(start, stop), first_line=start + 1)
        try:
            table = user_columns.find_table(part, hints)
            titles = [_NOT_PART_OF_A_NAME.sub("", line).strip(" -–(),:") for line in table.preamble]
            names = [title for title in titles if title and interpret(title).role not in VARIABLES]
            tables.append((names, _read_table(table, hints)))
        except NotARecord as error:
            sheet.unread.append(f"the table from line {part.first_line}: {error}")
    if not tables:
        raise NotARecord(sheet.unread[0])
    sheet.unread[:] = dict.fromkeys(sheet.unread)
    # A line that stands over every table is not the name of any.
    titled = [set(names) for names, _ in tables if names]
    common = set.intersection(*titled) if len(titled) > 1 else set(tables[0][0])
    title = ""
    for names, records in tables:
        title = next((name for name in reversed(names) if name not in common), title)
        for record in records:
            if not record.id and (name := record.site.name or title):
                record.site, record.id = replace(record.site, name=name), id_from_name(name)
                record.key = f"{sheet.path} {sheet.title} {record.id}" if record.id else ""
    return [record for _, records in tables for record in records]


def _records_by_station(rows: Rows, site: Site) -> list[Record]:
    """A record for each name. Where there are ids as well, one for each pair of name and id."""
    naming = [rows[role] for role in ("station", "station_id") if role in rows]
    # If a column such as Location says the same throughout, the file names the station.
    if not naming and "place" in rows and len(set(rows["place"].different()) - {""}) > 1:
        naming = [rows["place"]]
    if not naming:
        return [_record(rows, site)]
    rows["station"] = naming[0]
    nameless = rows["line"][~naming[0].map(bool)]
    if len(nameless):
        raise InputError(f"line {nameless[0]} has no station name; give it on every row")
    keys = np.zeros(len(rows["line"]), int)  # Each pair of name and id gets a number of its own.
    for column in naming:
        ids = np.array([id_from_name(text[:200]) for text in column.texts], object)
        keys = keys * limits.MAX_DIFFERENT_TEXTS + pd.factorize(ids)[0][column.codes]
    records = []
    for part in rows_by_station(rows, keys):
        record = _record(part, replace(site, name=_commonest_spelling(part)))
        record.id = id_from_name(record.site.name) or "unnamed"
        record.id_suffix = last_text(part, "station_id")
        record.key = f"table {record.id} {id_from_name(record.id_suffix)}"
        records.append(record)
    return records


def _record(rows: Rows, site: Site) -> Record:
    if "nation" in rows:
        nations = {text.title() for text in rows["nation"].different()} & set(NATIONS.values())
        site = replace(site, nation=nations.pop()) if len(nations) == 1 else site
    record = make_record(rows, site)  # This blanks any placeholders among the positions.
    for name in "latitude", "longitude":
        if name in rows:
            known = np.isfinite(rows[name])
            degrees, lines = rows[name][known], rows["line"][known]
            far = lines[is_far(degrees, degrees[:1])]
            if len(far):
                raise InputError(
                    f"line {far[0]}: its {name} is over {FURTHEST_MOVE}° from that on line "
                    f"{lines[0]}, too far for one station. Give each a name in a station column"
                )
    return record


def _commonest_spelling(rows: Rows) -> str:
    """Spellings of one name are one station, unless two of them give the same date."""
    names: TextColumn = rows["station"]
    if (names.codes == names.codes[0]).all():
        return " ".join(names.texts[names.codes[0]].split())
    row_codes, used = pd.factorize(names.codes)
    stripped, spellings = pd.factorize(np.array([t.strip() for t in names.texts[used]], object))
    codes = stripped[row_codes]
    _, first_rows, day_of_row = np.unique(rows["day"], return_index=True, return_inverse=True)
    first_that_day = codes[first_rows[day_of_row]]
    clashes = np.flatnonzero(first_that_day != codes)
    if len(clashes):
        at = clashes[0]
        first, second = spellings[first_that_day[at]], spellings[codes[at]]
        raise InputError(
            f"line {rows['line'][at]}: the ids of {first!r} and {second!r} collide, "
            f"as both are {id_from_name(second)!r}. Rename one"
        )
    has_hash = np.array([spelling.startswith("#") for spelling in spellings])[codes]
    if has_hash.any() and not has_hash.all():
        raise InputError(
            f"line {rows['line'][has_hash][0]} could be commented out or a misspelt name. "
            "Delete the row, or its #"
        )
    return " ".join(spellings[np.bincount(codes).argmax()].split())
