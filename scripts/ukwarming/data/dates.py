"""Which month each row belongs to, however its date was typed."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
import pandas as pd

from ukwarming.data.limits import YEARS
from ukwarming.data.station import month_index
from ukwarming.errors import InputError

MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_DAILY = "it has daily rows, several in one month; ukwarming needs monthly means, one row a month"


def month_number(word: str) -> int | None:
    """1 to 12 for a month's name or an abbreviation of it."""
    names = enumerate(MONTH_NAMES, 1)
    return next((n for n, name in names if len(word) > 2 and name.startswith(word.title())), None)


def read_months(cells: Sequence[str], lines: Sequence[int]) -> pd.PeriodIndex:
    """Day-first and month-first dates are told apart by which gives one row a month."""
    parsed = []
    for cell, line in zip(cells, lines):
        try:
            parsed.append(_parse(cell))
        except ValueError as error:
            raise InputError(f"line {line}: {cell[:40]!r} {error}") from None
    years, months, days, either_way = np.array(parsed).T
    orders = [(months, days)]
    if either_way.any():
        orders.append((np.where(either_way, days, months), np.where(either_way, months, days)))
    valid = [(m, d) for m, d in orders if ((m >= 1) & (m <= 12) & (d <= 31)).all()]
    if not valid:
        at = int(np.argmax((months < 1) | (months > 12) | (days > 31)))
        raise InputError(f"line {lines[at]}: {cells[at]!r} has an impossible month or day")
    counts = [len(np.unique(years * 12 + m)) for m, _ in valid]
    months, days = valid[int(np.argmax(counts))]
    if counts.count(max(counts)) > 1 and (valid[0][0] != valid[1][0]).any():
        if len(cells) > 2 * max(counts):
            raise InputError(_DAILY)
        raise InputError("its dates could be day-first or month-first; write them as 2024-06")
    if len(np.unique((years * 12 + months) * 32 + days)) > 2 * max(counts):
        raise InputError(_DAILY)
    return month_index(years, months)


@lru_cache(maxsize=2**16)
def _parse(cell: str) -> tuple[int, int, int, bool]:
    """Year, month, day (0 if not given), and whether month and day might be the other way round."""
    text = re.sub(r"[T ]\d\d?:\d\d.*", "", cell[:60])
    text = re.sub(r"^([12])[,.\s](\d{3})\b", r"\1\2", text)  # a year with a thousands separator
    text = re.sub(r"\.0+(?= |$)|(?<=\d)(st|nd|rd|th)\b", "", text)
    if re.fullmatch(r"\d{5}", text):
        text = str(_SPREADSHEET_EPOCH + timedelta(int(text)))
    text = re.sub(r"^(\d{4})M?(\d\d)(\d\d)?$", r"\1 \2 \3", text)
    numbers = re.findall(r"\d+", text)
    named = [month_number(word) for word in re.findall(r"[^\W\d_]+", text)]
    years = [int(n) for n in numbers if len(n) == 4]
    rest = [*filter(None, named), *(int(n) for n in numbers if len(n) < 3)]
    if None in named or len(years) + len(rest) != len(numbers) + len(named) or len(named) > 1:
        raise ValueError("is not a date")
    if not years and len(rest) > 1:
        raise ValueError("has no four-digit year, so its century is unknown")
    if len(years) != 1 or len(rest) not in (1, 2):
        raise ValueError("is not a year and month")
    if years[0] not in YEARS:
        raise ValueError(f"is outside the years {YEARS[0]} to {YEARS[-1]}")
    if len(rest) == 2 and not named and len(numbers[0]) != 4:
        return years[0], rest[1], rest[0], True
    return years[0], rest[0], rest[1] if len(rest) == 2 else 0, False
