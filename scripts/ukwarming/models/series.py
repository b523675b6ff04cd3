"""A monthly series as plain arrays, with its normals and annual means."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from ukwarming.errors import CannotFit, InputError

BASE_YEARS = range(1961, 1991)
MIN_BASE_YEARS = 24
MIN_MONTHS_A_YEAR = 10


@dataclass(frozen=True, eq=False)
class Monthly:
    """Values without gaps filled: `index` counts months from January 1970, and increases."""

    index: np.ndarray
    values: np.ndarray
    errors: np.ndarray | None = None
    """E, with a row a month, where E Eᵀ is the covariance of any error besides the weather:
    that of an adjustment or an interpolation. Every interval and test allows for it."""

    @classmethod
    def of(cls, series: "Series") -> "Monthly":
        if isinstance(series, Monthly):
            return series
        index = getattr(series, "index", None)
        if isinstance(index, pd.DatetimeIndex):
            index = index.tz_localize(None).to_period("M")
        if not isinstance(index, pd.PeriodIndex) or index.hasnans or series.ndim != 1:
            raise InputError("a series must be a pandas Series on a PeriodIndex or DatetimeIndex")
        if index.freqstr != "M" or index.has_duplicates:
            raise InputError("a series must be monthly, with no month twice and no daily values")
        values = series.to_numpy(float, na_value=np.nan)
        if np.isinf(values).any():
            raise InputError("a series cannot hold infinite values")
        order = index.asi8.argsort()
        return cls(index.asi8[order], values[order]).without_gaps()

    def __len__(self) -> int:
        return len(self.index)

    @property
    def year(self) -> np.ndarray:
        return self.index // 12 + 1970

    @property
    def month(self) -> np.ndarray:
        """0 for January."""
        return self.index % 12

    @property
    def time(self) -> np.ndarray:
        """The middle of each month, in years."""
        return 1970 + (self.index + 0.5) / 12

    @property
    def span(self) -> tuple[str, str]:
        return label(self.index[0]), label(self.index[-1])

    def where(self, keep: np.ndarray) -> "Monthly":
        errors = None if self.errors is None else self.errors[keep]
        return Monthly(self.index[keep], self.values[keep], errors)

    def without_gaps(self) -> "Monthly":
        return self.where(np.isfinite(self.values))

    def between(self, first: float = -np.inf, last: float = np.inf) -> "Monthly":
        """From the start of year `first` to the end of year `last`."""
        return self.where((self.year >= first) & (self.year <= last))

    def require_years(self, years: int, purpose: str) -> None:
        covered = (self.index[-1] - self.index[0] + 1) // 12 if len(self) else 0
        if covered < years or len(np.unique(self.year)) < years or len(self) < 2 * years:
            raise CannotFit(
                f"too short for {purpose}, which needs {years} years: "
                f"it has {len(self)} months in {min(covered, len(np.unique(self.year)))} years"
            )

    def base(self) -> "Monthly | None":
        """1961-1990, if every calendar month has enough of those years."""
        base = self.between(BASE_YEARS[0], BASE_YEARS[-1])
        return base if np.bincount(base.month, minlength=12).min() >= MIN_BASE_YEARS else None

    def normals(self) -> np.ndarray:
        """The mean of each calendar month."""
        counts = np.bincount(self.month, minlength=12)
        return np.bincount(self.month, self.values, 12) / np.where(counts, counts, np.nan)

    def baseline_normals(self) -> np.ndarray:
        """Those of 1961-1990 or, where the series does not cover those years, of all of it."""
        return (self.base() or self).normals()

    def less(self, normals: np.ndarray) -> "Monthly":
        return Monthly(self.index, self.values - normals[self.month], self.errors)

    def annual(self, min_months: int = MIN_MONTHS_A_YEAR) -> pd.Series:
        """Each year's mean. Unless `min_months` is 12, take the normals off first."""
        years, position, counts = np.unique(self.year, return_inverse=True, return_counts=True)
        enough = counts >= min_months
        return pd.Series((np.bincount(position, self.values) / counts)[enough], years[enough])


Series: TypeAlias = pd.Series | Monthly


def label(index: int) -> str:
    return f"{index // 12 + 1970}-{index % 12 + 1:02}"
