"""Tell a sound record with a few impossible months from a file that is wrong throughout."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.variables import TEMPERATURES

COLDEST, HOTTEST = -75, 50
HOTTEST_MEDIAN = 38
FURTHEST_FROM_USUAL = 15
TOLERATED_SHARE = 0.1

Columns = dict[str, np.ndarray]


def distinct_rows(months: pd.PeriodIndex, columns: Columns, lines: Sequence[int]) -> np.ndarray:
    """Row numbers in date order. An exact repeat is dropped; a conflicting one is refused."""
    _, first, copy_of = np.unique(months.asi8, return_index=True, return_inverse=True)
    values = np.column_stack([columns[name] for name in (*TEMPERATURES, "af")])
    differs = ~np.isclose(values, values[first[copy_of]], equal_nan=True).all(axis=1)
    if differs.any():
        at = int(differs.argmax())
        raise InputError(
            f"line {lines[at]}: {months[at].strftime('%B %Y')} ({months[at]}) appears twice with "
            f"different values, first on line {lines[first[copy_of[at]]]}. Give one row a month, "
            "not daily rows, and a station column if there are several stations"
        )
    for before, after in np.c_[first[:-1], first[1:]][np.diff(months.asi8[first]) > 24]:
        if months[after] > pd.Period.now("M"):
            raise InputError(
                f"line {lines[after]}: {months[after]} is in the future, "
                f"long after {months[before]}"
            )
    return first


def set_aside_impossible(months: pd.PeriodIndex, columns: Columns) -> dict[pd.Period, str]:
    """Blank the values that cannot be true, in place, and say why for each month."""
    tmax, tmin, tmean, frost = (columns[name] for name in ("tmax", "tmin", "tmean", "af"))
    count = np.isfinite(tmean).sum()
    if not count:
        raise InputError("it has no observations of temperature")
    values = np.column_stack([tmax, tmin, tmean])
    outside = ((values < COLDEST) | (values > HOTTEST)).any(axis=1)
    tolerated = max(1, TOLERATED_SHARE * count)
    if outside.sum() > tolerated or np.nanmedian(tmean) > HOTTEST_MEDIAN:
        raise InputError(
            f"its temperatures, from {np.nanmin(values):g} to {np.nanmax(values):g}, cannot be °C. "
            "Convert Fahrenheit, kelvin or tenths of a degree to Celsius"
        )
    swapped = tmin > tmax
    if swapped.sum() > tolerated:
        raise InputError(
            f"tmin is above tmax in {swapped.sum()} of {count} months. Are the columns swapped?"
        )
    usual = pd.DataFrame(values).groupby(months.asi8 % 12).transform("median").to_numpy()
    wild = outside | (abs(values - usual) > FURTHEST_FROM_USUAL).any(axis=1)
    reasons = {}
    for at in np.flatnonzero((frost < 0) | (frost > 31)):
        reasons[months[at]] = f"impossible count of frost days ({frost[at]:g})"
        frost[at] = np.nan
    for at in np.flatnonzero(wild | swapped):
        shown = f"tmax {tmax[at]:g}, tmin {tmin[at]:g}"
        cause = "impossible for the time of year" if wild[at] else "tmin is above tmax"
        reasons[months[at]] = f"{cause} ({f'{tmean[at]:g}' if 'nan' in shown else shown})"
        tmax[at] = tmin[at] = tmean[at] = np.nan
    return reasons
