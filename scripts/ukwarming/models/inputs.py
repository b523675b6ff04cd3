"""A user's pandas objects as plain arrays, or the reason why they cannot be used."""

from typing import Any

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.variables import VARIABLES

LARGEST = 1e15
YEARS = range(1000, 3000)
"""Whole numbers that an index may use for years. Others are more likely to be row numbers."""


def read_months(index: Any, what: str, step: int | None = None) -> tuple[np.ndarray, int]:
    """Each label's first month, counted from January 1970, and the months that it spans.

    Unless `step` says, dates stand for years if all are 1 January, or all 31 December.
    """
    if isinstance(index, pd.DatetimeIndex) and not index.hasnans:
        annual = len(index) > 1 and any(
            ((index.month == month) & (index.day == day)).all() for month, day in ((1, 1), (12, 31))
        )
        index = index.tz_localize(None).to_period("Y" if (step == 12 if step else annual) else "M")
    if isinstance(index, pd.PeriodIndex) and not index.hasnans:
        if index.freqstr == "M":
            return index.asi8, 1
        if index.freqstr.startswith("Y"):
            return index.asfreq("M", "start").asi8, 12
        raise InputError(f"{what} must be monthly or annual, with no daily values")
    if isinstance(index, pd.Index) and index.dtype.kind in "iu" and index.isin(YEARS).all():
        return (index.to_numpy(np.int64) - 1970) * 12, 12
    raise InputError(
        f"{what} must be on a PeriodIndex, a DatetimeIndex or years, with none missing"
    )


def read_numbers(series: Any, what: str) -> np.ndarray:
    """Floats, with NaN in the gaps."""
    if not isinstance(series, pd.Series):
        raise InputError(f"{what} must be a pandas Series, not {type(series).__name__}")
    if series.dtype.kind in "mMc":
        raise InputError(f"{what} must hold real numbers, not {series.dtype}")
    if series.dtype.kind not in "fiub":
        numbers = pd.to_numeric(series.astype(object), errors="coerce")
        if len(text := series[numbers.isna() & series.notna()]):
            raise InputError(f"{what} must hold numbers, but {text.index[0]} has {text.iloc[0]!r}")
        series = numbers
    values = series.to_numpy(float, na_value=np.nan)
    if (abs(values) > LARGEST).any():
        raise InputError(f"{what} cannot hold infinite values, or any beyond ±{LARGEST:g}")
    return values


def read_unit(series: pd.Series) -> str:
    """Empty unless the series says, or is named after a variable."""
    variable = VARIABLES.get(str(series.name))
    return str(series.attrs.get("unit", variable.unit if variable else ""))


def read_days(series: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The year, the day of the year from 0, and the value, in order and without the gaps."""
    values, index = read_numbers(series, "a daily series"), series.index
    if isinstance(index, pd.DatetimeIndex):
        index = index.tz_localize(None).to_period("D")
    if not isinstance(index, pd.PeriodIndex) or index.hasnans:
        raise InputError("a daily series must be on a DatetimeIndex or PeriodIndex")
    order = index.asi8.argsort()
    steps = np.diff(index.asi8[order])
    if index.freqstr != "D" or (len(steps) and not 0 < steps.min() < 28):
        raise InputError("hot days need daily records, with one value for each day")
    order = order[np.isfinite(values[order])]
    days = index.asi8[order].astype("datetime64[D]")
    years = days.astype("datetime64[Y]")
    return years.astype(int) + 1970, (days - years).astype(int), values[order]
