"""Find a table's rows of observations, and check that none is shifted, cut or unreadable.

`dated_rows` reads a table with a row for each date. `rows_from_month_columns` reads one with a
row for each year and a column for each month.
"""

import re
from typing import Any

import numpy as np

from ukwarming.errors import InputError
from ukwarming.months import MONTH_NAMES
from ukwarming.reading import dates, limits
from ukwarming.reading.dates import NOT_CALENDAR_YEARS, Dates, month_number
from ukwarming.reading.headings import DATE_ROLES, interpret
from ukwarming.reading.table import (
    SAMPLE_ROWS,
    SPACES,
    TOO_FEW_CELLS,
    TOO_MANY_CELLS,
    Column,
    Table,
    TextColumn,
)
from ukwarming.reading.text import UNSAVED_FORMULA
from ukwarming.reading.units import Unit, starts_with_number
from ukwarming.variables import TEMPERATURES

Rows = dict[str, Any]
"""An array or a TextColumn for each role. "day" holds each row's date as datetime64, "line" its
line in the file, and "is_year" whether it gives only a year."""

_SUMMARY = re.compile(r"(?i)(grand )?(total|average|mean|sum|annual)s?\b")
_FOOTER = re.compile(rf"{_SUMMARY.pattern}|site closed|source|notes?\b")
_UNSAVED = "holds a formula with no saved value. Open the workbook, let it calculate, and save it"
_NO_OBSERVATIONS = "it has headings but no observations"


class StackedTables(InputError):
    """More tables follow the first. A reader that can take them one at a time catches this."""

    def __init__(self, message: str, first_lines: list[int] | None = None) -> None:
        super().__init__(message)
        self.first_lines = first_lines or []
        """The line on which each later table, or its title, starts."""


def take(rows: Rows, chosen: Any) -> Rows:
    """Some of the rows, chosen by a mask, a slice or their positions."""
    return {role: column[chosen] for role, column in rows.items()}


def dated_rows(table: Table, columns: dict[str, Column]) -> Rows:
    """The rows of observations, without units, notes, totals and blank lines."""
    if table.start >= table.stop:
        raise InputError(_NO_OBSERVATIONS)
    rows = table.read(columns)
    rows["line"] = np.arange(table.start, table.stop) + table.sheet.first_line
    date_columns = {role: rows[role] for role in DATE_ROLES if role in columns}
    written = dates.read_dates(date_columns, table.sheet.epoch, rows["line"][0])
    is_dated = written.year > 0
    if not is_dated.all():
        _check_undated_rows(table, columns, rows, is_dated)
        rows, written = take(rows, is_dated), written.take(is_dated)
    if not is_dated.any():
        raise InputError(_NO_OBSERVATIONS)
    _check_last_row(table, columns, rows["line"][-1])
    _check_alignment(table, rows)
    _check_numbers(table, columns, rows)
    if "month" in columns and "day" not in columns:
        _check_calendar_years(written, rows["line"])
    rows["day"] = written.as_days()
    rows["is_year"] = np.full(len(rows["day"]), written.only_years)
    no_such_day = np.isnat(rows["day"])
    if no_such_day.any():
        # A form with 31 rows for every month has a 30 February, which is harmless if it is empty.
        has_value = [np.isfinite(rows[role]) for role in _temperature_roles(columns)]
        is_wrong = no_such_day & np.any(has_value, axis=0)
        if is_wrong.any():
            raise _not_a_date(table, columns, rows["line"][is_wrong][0])
        rows = take(rows, ~no_such_day)
        if no_such_day.all():
            raise InputError(_NO_OBSERVATIONS)
    if list(date_columns) == ["date"] and isinstance(rows["date"], TextColumn):
        rows["day"] += dates.names_the_day_before(rows["date"], rows["day"])
    return rows


def month_columns(headings: list[str]) -> list[int]:
    """Where January to December stand. The list is empty unless all twelve do, once each."""
    if len(headings) < 12:
        return []
    months = [month_number(heading.partition("(")[0].strip(" .")) for heading in headings]
    if sorted(filter(None, months)) != list(range(1, 13)):
        return []
    return [months.index(month) for month in range(1, 13)]


def rows_from_month_columns(
    table: Table, variable: str, unit: Unit | None = None, **other_columns: Column
) -> Rows:
    """A row for each month that has a value, from a table with a row for each year."""
    months = month_columns(table.headings)
    if not months:
        raise InputError("it lacks a column for each of the twelve months")
    if months != sorted(months):
        raise InputError("its months do not run from January to December, so years are unclear")
    if months[0] == 0 and table.separator == SPACES:  # The years have no heading.
        table = Table(table.sheet, table.start, SPACES, ["year", *table.headings])
        months = [position + 1 for position in months]
    if months[0] == 0:
        raise InputError("it has no column of years before January")
    years = [at for at in range(months[0]) if interpret(table.headings[at]).role == "year"]
    columns = {"year": Column(years[0] if years else months[0] - 1), **other_columns}
    columns |= {name: Column(at, variable, unit) for name, at in zip(MONTH_NAMES, months)}
    if "win" in table.headings:
        columns["winter"] = Column(table.headings.index("win"), variable)
    limits.check_count(12 * (table.stop - table.start), "months", limits.MAX_ROWS)
    rows = dated_rows(table, columns)
    values = np.column_stack([rows.pop(name) for name in MONTH_NAMES])
    # In the Met Office's regional series, a last year that has its March must have its winter.
    has_winter = np.isfinite(rows.pop("winter", []))
    if has_winter[-2:].tolist() == [True, False] and np.isfinite(values[-1, 2]):
        raise InputError(
            f"line {rows['line'][-1]}: its seasons have slid into the months still to come, as "
            "happens when a spreadsheet splits the file on spaces. Use the file as published"
        )
    row, month = np.nonzero(~np.isnan(values))
    if not len(row):
        raise InputError(_NO_OBSERVATIONS)
    rows = take(rows, row)
    rows["day"] = (rows["day"].astype("M8[M]") + month).astype("M8[D]")
    rows["is_year"][:] = False
    rows[variable] = values[row, month]
    return rows


def _temperature_roles(columns: dict[str, Column]) -> list[str]:
    return [role for role, column in columns.items() if column.quantity in TEMPERATURES]


def _cells_of_line(table: Table, line: int) -> list[str]:
    cells = table.cells(line - table.sheet.first_line)
    return cells + [""] * (len(table.headings) - len(cells))


def _date_cells(cells: list[str], columns: dict[str, Column]) -> list[str]:
    return [cells[columns[role].position] for role in DATE_ROLES if role in columns]


def _not_a_date(table: Table, columns: dict[str, Column], line: int) -> InputError:
    cells = _date_cells(_cells_of_line(table, line), columns)
    if UNSAVED_FORMULA in cells:
        return InputError(f"line {line} {_UNSAVED}")
    if "year" in columns and not cells[0]:
        return InputError(f"line {line} has no year; give it on every row, with no merged cells")
    if "year" in columns and dates.SPLIT_YEAR.fullmatch(cells[0]):
        return InputError(f"line {line}: {NOT_CALENDAR_YEARS}")
    date = " ".join(cells).strip()
    is_a_measurement = re.search(r"\.\d", cells[0]) and not re.search(r"\d{3}", cells[0])
    if "year" in columns and is_a_measurement:
        return InputError(
            f"line {line} has values but no date: it starts {date[:40]!r}. If it is a row of "
            "totals, delete it"
        )
    return InputError(f"line {line}: {date[:40]!r} {dates.why_not_a_date(date, table.sheet.epoch)}")


def _check_undated_rows(
    table: Table, columns: dict[str, Column], rows: Rows, is_dated: np.ndarray
) -> None:
    """A row without a date must be a note, or a line of headings."""
    is_filled = np.zeros(len(is_dated), bool)
    for role, column in columns.items():
        is_filled |= ~np.isnan(rows[role]) if column.quantity else rows[role].map(bool)
    undated_lines, dated_lines = rows["line"][is_filled & ~is_dated], rows["line"][is_dated]
    limits.check_count(len(undated_lines), "rows without a date", limits.MAX_DIFFERENT_TEXTS)
    later_tables: list[int] = []
    first_wrong = None
    for line in undated_lines.tolist():
        cells = _cells_of_line(table, line)
        rows_above = np.searchsorted(dated_lines, line)
        if rows_above and _is_line_of_headings(cells, table.separator):
            if start := _start_of_new_table(table, int(dated_lines[rows_above - 1]) + 1, line):
                later_tables.append(start)
                limits.check_count(len(later_tables), "tables")
        elif not first_wrong and not _is_note(cells, columns, table.separator):
            first_wrong = line
    if later_tables and not (first_wrong and first_wrong < later_tables[0]):
        message = f"line {later_tables[0]} starts another table. Give each a file of its own"
        raise StackedTables(message, sorted(set(later_tables)))
    if first_wrong:
        raise _not_a_date(table, columns, first_wrong)


def _start_of_new_table(table: Table, after_rows: int, headings_line: int) -> int | None:
    """The line where a later table starts, or None if the same headings are merely repeated."""
    start, offset = after_rows, table.sheet.first_line
    while start < headings_line and _FOOTER.match(_cells_of_line(table, start)[0]):
        start += 1
    has_title = table.sheet.lines(start - offset, headings_line - offset).strip(b'\n\t ,;"')
    is_repeat = table.cells(headings_line - offset) == table.cells(max(table.start - 1, 0))
    return start if has_title or not is_repeat else None


def _is_line_of_headings(cells: list[str], separator: str) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) < 2 or any(map(starts_with_number, filled)):
        return False
    roles = [interpret(cell).role for cell in filled]
    if separator == SPACES and 2 * sum(map(bool, roles)) <= len(roles):
        return bool(month_columns(filled))  # Otherwise it is a sentence.
    return bool(set(roles) & set(DATE_ROLES) or month_columns(filled))


def _is_note(cells: list[str], columns: dict[str, Column], separator: str) -> bool:
    """Whether an undated row is a comment, a total or some words, and not a mistyped date."""
    date, *other_parts = _date_cells(cells, columns)
    label = date or next(filter(None, cells), "")
    if label.startswith("# ") or any(map(_SUMMARY.match, [label, *other_parts])):
        return True
    # A mistyped date starts with a digit or a month, or is one word such as l990 or 2OO1.
    if re.match(r"\W*\d|\S{0,3}\d\S*$", date) or month_number(date[:3]) or date == UNSAVED_FORMULA:
        return False
    temperatures = [cells[columns[role].position] for role in _temperature_roles(columns)]
    numbers = sum(map(starts_with_number, temperatures))
    # A sentence that is split on spaces may put one of its numbers under a temperature.
    return numbers == 0 or (separator == SPACES and numbers < len(temperatures))


def _check_calendar_years(written: Dates, lines: np.ndarray) -> None:
    """Refuse months that run on in order while the year turns in some month other than January."""
    steps = np.diff(written.year.astype(int) * 12 + written.month)
    january_in_old_year = steps == 1 - 12  # December 2001 is followed by January 2001.
    early_new_year = steps == 1 + 12  # March 2001 is followed by April 2002.
    is_orderly = (january_in_old_year | early_new_year | (steps == 1)).all()
    if is_orderly and january_in_old_year.any() and early_new_year.any():
        raise InputError(f"line {lines[1:][january_in_old_year][0]}: {NOT_CALENDAR_YEARS}")


def _check_alignment(table: Table, rows: Rows) -> None:
    """Refuse a row whose values may stand under the wrong headings."""
    too_long = rows["line"][rows["shape"] == TOO_MANY_CELLS]
    if len(too_long):
        raise InputError(
            f"line {too_long[0]} has more values than there are headings. Is there a decimal "
            "comma or a stray separator?"
        )
    if table.separator != SPACES:
        return
    last_is_optional = interpret(table.headings[-1]).role in ("sun", "status")
    fewest_cells = len(table.headings) - 1 if last_is_optional else len(table.headings)
    # A fraction of a frost day is a temperature or a rainfall that has slipped sideways.
    has_slipped = np.zeros(len(rows["line"]), bool)
    if "af" in rows:
        has_slipped = np.nan_to_num(rows["af"], posinf=0) % 1 > 0
    for at in np.flatnonzero(has_slipped | (rows["shape"] == TOO_FEW_CELLS)):
        line = rows["line"][at]
        cells = table.cells(line - table.sheet.first_line)
        if has_slipped[at] or len(cells) < fewest_cells:
            raise InputError(
                f"line {line} is cut short or out of line: {' '.join(cells)[:100]!r}. "
                "Mark a missing value with ---"
            )


def _check_numbers(table: Table, columns: dict[str, Column], rows: Rows) -> None:
    """Refuse a cell that is not a number. Those of rain and sunshine are set aside later."""
    for role, column in columns.items():
        if not column.quantity or not (is_unreadable := np.isinf(rows[role])).any():
            continue
        line = rows["line"][is_unreadable][0]
        cell = _cells_of_line(table, line)[column.position]
        if cell == UNSAVED_FORMULA:
            raise InputError(f"line {line} {_UNSAVED}")
        if column.quantity in ("rain", "sun"):
            continue
        wanted = f"a number of {column.unit}" if column.unit else "a number"
        if column.unit and column.unit.parts > 1:
            wanted = f"a whole number of {column.unit}"
        if re.search(r"[\d*#]  +-?\d", cell):
            wanted += ". Were fixed-width columns split in the wrong place? Use the original"
        raise InputError(f"line {line}: {role} is {cell[:40]!r}, not {wanted}")


def _check_last_row(table: Table, columns: dict[str, Column], line: int) -> None:
    """A file that stops without ending its last row may have been cut."""
    last = line - table.sheet.first_line
    if table.sheet.lines(last, last + 1).endswith(b"\n"):
        return
    cells = table.cells(last)
    essential = [*TEMPERATURES, *DATE_ROLES]
    if table.separator == SPACES:
        essential += ["af", "rain"]
    if len(cells) <= max(column.position for role, column in columns.items() if role in essential):
        raise InputError(f"line {line} is cut short: the file stops inside its last row")
    rows_above = map(table.cells, range(max(table.start, last - SAMPLE_ROWS), last))
    above = [row[len(cells) - 1] for row in rows_above if len(row) >= len(cells)]
    numbers = list(filter(starts_with_number, above))
    all_have_decimals = numbers and all(re.search(r"[.,]\d", number) for number in numbers)
    if all_have_decimals and re.fullmatch(r"-?\d+[.,]?|-", cells[-1]):
        raise InputError(
            f"line {line} seems cut short: the file stops inside the number {cells[-1]!r}. "
            "If it is complete, end the line"
        )
