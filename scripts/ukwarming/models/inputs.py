"""A user's pandas objects as plain arrays, or the reason why they cannot be used.

Each function's `what` names the object in its messages, as in "feature 'co2'".
"""

from typing import Any

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.months import EPOCH, january_of
from ukwarming.variables import VARIABLES

LARGEST_VALUE = 1e15
PLAUSIBLE_YEARS = range(1000, 3000)
"""Whole numbers that an index may use for years. Others are more likely to be row numbers."""
SHORTEST_MONTH_DAYS = 28


def read_months(index: Any, what: str, step: int | None = None) -> tuple[np.ndarray, int]:
    """The ordinal of each label's first month, and how many months a label spans: 1 or 12.

    An ordinal counts months from January 1970, as pandas does.
    Unless `step` says which, dates stand for years if all are 1 January, or all 31 December.
    """
    if isinstance(index, pd.DatetimeIndex) and not index.hasnans:
        annual = _dates_stand_for_years(index) if step is None else step == 12
        index = index.tz_localize(None).to_period("Y" if annual else "M")
    if isinstance(index, pd.PeriodIndex) and not index.hasnans:
        if index.freqstr == "M":
            return index.asi8, 1
        if index.freqstr.startswith("Y"):
            return index.asfreq("M", "start").asi8, 12
        raise InputError(f"{what} must be monthly or annual, not in periods of {index.freqstr!r}")
    if isinstance(index, pd.Index) and index.dtype.kind in "iu":
        years = index.to_numpy(np.int64, na_value=0)
        if np.isin(years, PLAUSIBLE_YEARS).all():
            return january_of(years), 12
    raise InputError(
        f"{what} must be on a PeriodIndex, a DatetimeIndex or years, with none missing"
    )


def _dates_stand_for_years(dates: pd.DatetimeIndex) -> bool:
    return len(dates) > 1 and any(
        ((dates.month == month) & (dates.day == day)).all() for month, day in [(1, 1), (12, 31)]
    )


def read_numbers(series: Any, what: str) -> np.ndarray:
    """The values as floats, with NaN in the gaps."""
    if not isinstance(series, pd.Series):
        raise InputError(f"{what} must be a pandas Series, not {type(series).__name__}")
    if series.dtype.kind in "mMc":  # These are durations, dates and complex numbers.
        raise InputError(f"{what} must hold real numbers, not {series.dtype}")
    if not pd.api.types.is_numeric_dtype(series.dtype):
        numbers = pd.to_numeric(series.astype(object), errors="coerce")
        text = series[numbers.isna() & series.notna()]
        if len(text):
            raise InputError(f"{what} must hold numbers, but {text.index[0]} has {text.iloc[0]!r}")
        series = numbers
    values = series.to_numpy(float, na_value=np.nan)
    if (abs(values) > LARGEST_VALUE).any():
        raise InputError(f"{what} cannot hold infinite values, or any beyond ±{LARGEST_VALUE:g}")
    return values


def read_unit(series: pd.Series) -> str:
    """The unit in `attrs`, or else that of the variable that the series is named after, or ""."""
    variable = VARIABLES.get(str(series.name))
    return str(series.attrs.get("unit", variable.unit if variable else ""))


def read_days(series: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each day's year, its day of the year from 0, and its value: in order, without the gaps."""
    values = read_numbers(series, "a daily series")
    index = series.index
    if isinstance(index, pd.DatetimeIndex):
        index = index.tz_localize(None).to_period("D")
    if not isinstance(index, pd.PeriodIndex) or index.hasnans:
        raise InputError("a daily series must be on a DatetimeIndex or PeriodIndex")
    order = index.asi8.argsort()
    days_apart = np.diff(index.asi8[order])
    # A repeated day means hourly values, and dates that are all weeks apart mean monthly ones.
    spaced_daily = not len(days_apart) or 0 < days_apart.min() < SHORTEST_MONTH_DAYS
    if index.freqstr != "D" or not spaced_daily:
        raise InputError("hot days need daily records, with one value for each day")
    order = order[np.isfinite(values[order])]
    days = index.asi8[order].astype("datetime64[D]")
    years = days.astype("datetime64[Y]")
    return years.astype(int) + EPOCH, (days - years).astype(int), values[order]
