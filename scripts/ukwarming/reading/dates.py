"""Which day, month or year each row belongs to, however its date was typed."""

import re
from datetime import date, timedelta
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.months import MONTH_NAMES
from ukwarming.reading.limits import YEARS
from ukwarming.reading.table import TextColumn
from ukwarming.reading.text import EXCEL_EPOCH

SPLIT_YEAR = re.compile(r"\d{4} ?[/–-] ?\d\d")
"""A financial or academic year, such as 1991/92."""
NOT_CALENDAR_YEARS = (
    "its years seem to be financial or academic ones. Give each month's calendar year"
)

_MONTH_STARTS = np.arange(f"{YEARS[0]}-01", f"{YEARS.stop}-02", dtype="M8[M]").astype("M8[D]")
_CLOCK = re.compile(r"[T ](\d\d?):(\d\d)(?::[\d.]+)? ?(.*)")
_WEEKDAY = re.compile(r"(?i)^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\W*")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](1[6-9]\d\d|2[01]\d\d)")
_FIXED_WIDTH = [
    re.compile(r"(?P<year>\d{4})(-?)(?P<month>\d\d)\2(?P<day>\d\d)(?:[T ]\d\d:\d\d.{,20})?"),
    re.compile(r"(?P<day>\d\d)([/.-])(?P<month>\d\d)\2(?P<year>\d{4})"),
]
_UTC = ("Z", "UTC", "GMT", "+00:00", "+0000")


class Dates(NamedTuple):
    """Each row's date as written, which may not exist. The year is 0 if the row has no date."""

    year: np.ndarray
    month: np.ndarray
    day: np.ndarray
    """It is 1 if only a month or a year is given."""
    only_years: bool = False

    def take(self, rows: Any) -> "Dates":
        return Dates(self.year[rows], self.month[rows], self.day[rows], self.only_years)

    def as_days(self) -> np.ndarray:
        """As numpy's datetime64, with NaT where there is no such day."""
        at = (self.year - YEARS[0]).astype(np.intp) * 12 + self.month.clip(1, 12) - 1
        starts = _MONTH_STARTS.view(int)
        ordinals = starts[at] + self.day - 1
        days = ordinals.view("M8[D]")
        days[(self.month < 1) | (self.month > 12) | (ordinals >= starts[1:][at])] = "NaT"
        return days


class _CellDate(NamedTuple):
    """One cell's date. A part that the cell does not give is 0."""

    year: int = 0
    month: int = 0
    day: int = 0
    either_order: bool = False
    """True for a date such as 01/02/2024, which is held here as if the day came first."""


def month_number(word: str) -> int | None:
    """1 to 12 for a month's name, or for an abbreviation of three letters or more."""
    names = enumerate(MONTH_NAMES, 1)
    return next((n for n, name in names if len(word) > 2 and name.startswith(word.title())), None)


def read_dates(columns: dict[str, Any], epoch: date, first_line: int) -> Dates:
    """The rows' dates, from a column "date" or from "year" and any of the other date roles."""
    if "year" in columns:
        return _from_parts(columns, epoch)
    if isinstance(columns["date"], TextColumn):
        return _from_text(columns["date"], epoch, first_line)
    yyyymmdd = columns["date"]  # A publisher's dates may be read as numbers, which is quicker.
    is_date = (yyyymmdd > YEARS[0] * 10_000) & (yyyymmdd < YEARS.stop * 10_000)
    year, month_and_day = np.divmod(np.where(is_date, yyyymmdd, 0).astype(np.int32), 10_000)
    month, day = np.divmod(month_and_day, 100)
    return Dates(year, month, day.clip(1))


def is_date(cell: str) -> bool:
    """Whether a cell gives a year and a month, other than as a spreadsheet's serial number."""
    return not re.fullmatch(r"\d{5}", cell) and _cell_date(cell, EXCEL_EPOCH).month > 0


def why_not_a_date(cell: str, epoch: date) -> str:
    """The end of a sentence about a cell that gave no date, such as "has no year"."""
    try:
        parsed = _parse(cell, epoch)
    except ValueError as error:
        return str(error)
    return "has an impossible month or day" if parsed.month else "is not a year and month"


def _from_parts(columns: dict[str, TextColumn], epoch: date) -> Dates:
    year = columns["year"].map(lambda cell: _year(cell, epoch), np.int16)
    ones = np.ones_like(year)
    if "day_of_year" in columns:
        return _from_day_of_year(year, columns["day_of_year"].numbers())
    if "month" not in columns:
        return Dates(year, ones, ones, only_years=True)
    month = columns["month"].map(_month_or_day, np.int16)
    day = columns["day"].map(_month_or_day, np.int16) if "day" in columns else 0 * ones
    if "date" in columns and not day.any():
        # The column headed Date holds whole dates, or else the days of the month.
        whole_year, first, second, _ = _parse_all(columns["date"].texts, epoch)
        codes = columns["date"].codes
        # Whichever order a whole date has, its day is the number that is not the month.
        day = np.where(second[codes] > 0, (first + second)[codes] - month, 0).clip(0)
        if not whole_year.any():
            day = columns["date"].map(_month_or_day, np.int16)
    is_daily = day.mean() > 2  # In a monthly table, the day is absent or is the 1st.
    is_undated = (month == 0) | ((day == 0) & is_daily)
    return Dates(np.where(is_undated, 0, year), month, day.clip(1))


def _from_day_of_year(year: np.ndarray, number: np.ndarray) -> Dates:
    is_dated = (year > 0) & np.isin(number, np.arange(1, 367))
    january = np.where(is_dated, year - YEARS[0], 0).astype(int) * 12
    days = _MONTH_STARTS[january] + np.where(is_dated, number - 1, 0).astype(int)
    # Day 366 of a common year becomes 32 December, and is dealt with like any impossible day.
    month = np.minimum(np.searchsorted(_MONTH_STARTS, days, "right") - january, 12)
    day = (days - _MONTH_STARTS[january + month - 1]).astype(int) + 1
    return Dates(np.where(is_dated, year, 0), month, day)


def _from_text(column: TextColumn, epoch: date, first_line: int) -> Dates:
    fields = _parse_all(column.texts, epoch)
    year, month, day, either_order = fields[0], fields[1], fields[2], fields[3].astype(bool)

    def where(is_example: np.ndarray) -> str:
        row = is_example[column.codes].argmax()
        return f"line {first_line + row} ({column.texts[column.codes[row]].strip()[:40]!r})"

    if (either_order & (month != day)).any():
        day_first = either_order & (day > 12) & (month <= 12)
        month_first = either_order & (month > 12) & (day <= 12)
        if day_first.any() and month_first.any():
            raise InputError(
                f"its dates are day-first on {where(day_first)}, but month-first on "
                f"{where(month_first)}. Write them all as 2024-06-30"
            )
        swapped = np.where(either_order, day, month)
        if month_first.any() or (not day_first.any() and _gives_more_months(year, swapped, month)):
            month, day = swapped, np.where(either_order, month, day)
    dated = year > 0
    # Financial years, such as 2001-02 and 2002-03, have been parsed as February and March.
    if dated.sum() > 2 and not day.any() and (month == (year + 1) % 100)[dated].all():
        raise InputError(f"{where(dated)}: {NOT_CALENDAR_YEARS}")
    only_years = not month.any()
    if only_years:
        month = month + 1
    else:
        year = np.where(month > 0, year, 0)
    return Dates(year, month, day.clip(1), only_years).take(column.codes)


def _gives_more_months(year: np.ndarray, swapped: np.ndarray, month: np.ndarray) -> bool:
    """Where both orders are possible, the right one gives a row to each of more months."""
    with_swap, without = (len(set(zip(year, months))) for months in (swapped, month))
    if with_swap == without:
        raise InputError("its dates could be day-first or month-first; write them as 2024-06-01")
    return with_swap > without


def _parse_all(cells: np.ndarray, epoch: date) -> np.ndarray:
    """The four fields of _CellDate, as rows. Dates of fixed width are read all at once."""
    fields = np.zeros((len(_CellDate._fields), len(cells)), np.int16)
    for pattern in _FIXED_WIDTH:
        if typical := pattern.fullmatch(cells[len(cells) // 2]):
            fields = _parse_like(typical, cells)
    rest = np.flatnonzero(fields[0] == 0)
    parsed = chain.from_iterable(_cell_date(cell, epoch) for cell in cells[rest])
    fields[:, rest] = np.fromiter(parsed, np.int16).reshape(-1, len(fields)).T
    return fields


def _parse_like(typical: re.Match[str], cells: np.ndarray) -> np.ndarray:
    """The fields of the cells whose digits stand where a typical cell's do, and 0 for the rest."""
    width = len(typical[0]) + 1  # The spare place shows whether a cell is longer.
    characters = cells.astype(f"U{width}").view(np.int32).reshape(-1, width).T
    fits = (characters[-2] != 0) & (characters[-1] == 0)
    fields = np.zeros((len(_CellDate._fields), len(cells)), np.int16)
    for field, part in zip(fields, ("year", "month", "day")):
        for digits in characters[slice(*typical.span(part))] - ord("0"):
            fits &= (digits >= 0) & (digits <= 9)
            field[:] = 10 * field + digits
    date_length = max(typical.end("year"), typical.end("day"))
    for at, character in enumerate(typical[0][:date_length]):
        if not character.isdigit():
            fits &= characters[at] == ord(character)
    fields[_CellDate._fields.index("either_order")] = typical.start("day") == 0
    return fields * (fits & (fields[0] >= YEARS[0]) & (fields[0] <= YEARS[-1]))


def year_month_day(days: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parts of each datetime64 day."""
    months = days.astype("M8[M]")
    at = (months - np.datetime64(f"{YEARS[0]}-01")).view(int)
    year, month = np.divmod(at, 12)
    return year + YEARS[0], month + 1, (days - _MONTH_STARTS[at]).view(int) + 1


def _year(cell: str, epoch: date) -> int:
    """The year in a cell, or 0. It is parsed as a date, so it is given a month."""
    return 0 if SPLIT_YEAR.fullmatch(cell) else _cell_date(f"{cell} 1", epoch).year


def _month_or_day(cell: str) -> int:
    digits = re.fullmatch(r"'?(\d\d?)([.,]0*)?", cell)
    return int(digits[1]) if digits else month_number(cell.rstrip(".")) or 0


@lru_cache(maxsize=2**17)
def _cell_date(cell: str, epoch: date) -> _CellDate:
    try:
        return _parse(cell, epoch)
    except ValueError:
        return _CellDate()


def _parse(cell: str, epoch: date) -> _CellDate:
    """One cell's date. The message of any ValueError completes a sentence about the cell."""
    if plain := _YEAR_LAST.fullmatch(cell):  # A short cut for the commonest form, 1/2/2024.
        return _CellDate(int(plain[3]), int(plain[2]), int(plain[1]), either_order=True)
    text = _WEEKDAY.sub("", _CLOCK.sub("", cell.strip()[:60]))
    text = re.sub(r"^([12])[,.\s](\d{3})\b", r"\1\2", text)  # A year may be written as 2,024.
    text = re.sub(r"[.,]0+(?= |$)|(?<=\d)(st|nd|rd|th)\b", "", text)  # As in 2024.0, or 1st.
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # This is a spreadsheet's count of days.
        text = str(epoch + timedelta(int(text[:5])))
    text = re.sub(r"^(\d{4})M?(\d\d)(\d\d)?$", r"\1 \2 \3", text)  # As in 20240630, or 2024M06.
    numbers = re.findall(r"\d+", text)
    named_months = [month_number(word) for word in re.findall(r"[^\W\d_]+", text)]
    if None in named_months:
        raise ValueError("is not a date. A month must be a number, or have its English name")
    if len(named_months) > 1 or any(len(number) not in (1, 2, 4) for number in numbers):
        raise ValueError("is not a date")
    years = [int(number) for number in numbers if len(number) == 4]
    rest = [*filter(None, named_months), *(int(number) for number in numbers if len(number) < 3)]
    if text.startswith("#"):
        raise ValueError("may be commented out. Delete the row, or its #")
    if not years and len(rest) > 1:
        raise ValueError("has no four-digit year, so its century is unknown")
    if not years:
        raise ValueError("has no year. Every row must give its whole date")
    if len(years) > 1 or len(rest) > 2:
        raise ValueError("is not a year and month")
    if years[0] not in YEARS:
        raise ValueError(f"is outside the years {YEARS[0]} to {YEARS[-1]}")
    if len(rest) == 2 and not named_months and len(numbers[0]) != 4:
        return _CellDate(years[0], month=rest[1], day=rest[0], either_order=True)
    month, day, *_ = [*rest, 0, 0]
    return _CellDate(years[0], month, day)


def names_the_day_before(column: TextColumn, days: np.ndarray) -> np.ndarray:
    """Which rows give a local midnight in UTC, such as 23:00 on 30 June for 1 July."""
    no_rows = np.zeros(len(days), bool)
    # In minutes after midnight, 13:00 UTC is midnight in a zone 11 hours ahead. Daily rows are
    # moved only from 22:00, since an earlier time is as likely to be an evening reading.
    earliest_for_months, earliest_for_days = 13 * 60, 22 * 60
    may_be_months = len(column.texts) < 12 * len(YEARS)
    first_year = column.texts[column.codes[:400]]  # It is enough to show both of the clocks.
    latest = max((_clock(cell)[0] for cell in first_year), default=0)
    if latest < (earliest_for_months if may_be_months else earliest_for_days):
        return no_rows
    minutes, is_utc = column.map(_clock).T
    is_late = (minutes >= earliest_for_months) & (minutes % 15 == 0)
    # With summer time there are two clocks. One clock with no zone, or many, mean what they say.
    clocks = len(pd.unique(minutes))
    if not is_late.any() or not (clocks == 2 or (clocks == 1 and is_utc.all())):
        return no_rows
    next_days = days[is_late] + 1
    all_end_months = (next_days.astype("M8[M]") == next_days).all()
    return is_late & (all_end_months | (minutes >= earliest_for_days))


@lru_cache(maxsize=2**17)
def _clock(cell: str) -> tuple[int, bool]:
    """The minutes since midnight in a timestamp, and whether it says that it is in UTC."""
    found = _CLOCK.search(cell[:60])
    if not found:
        return 0, False
    return int(found[1]) * 60 + int(found[2]), found[3] in _UTC
