"""A monthly or annual series as plain arrays, with its baseline, normals and annual means."""

import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit, InputError
from ukwarming.models import inputs
from ukwarming.models.carried_errors import ATTRS_KEY, CarriedErrors, OriginalColumn, carrying
from ukwarming.months import EPOCH, month_label, year_of, years_label

Years: TypeAlias = tuple[int, int]
"""A span of years: the first and the last, both included."""
BASELINE_SHARE = 0.8
"""The share of a baseline's years that each calendar month needs, for a series to cover it."""
COMMON_SHARE = 0.9
"""The share of the common period's months that a series needs, to be compared over it."""
DRIEST_SHARE = 0.1
"""The least normal, as a share of the average month's. Percentages of less would swamp the rest."""
MIN_MONTHS_A_YEAR = 10
"""The months that a year needs, to have an annual mean."""
NORMAL_YEARS = 30
"""The length of the baseline that a series is given when it lacks the one asked for."""
RECENT_YEARS = 10
"""The last years of a record, which stand for today."""


@dataclass(frozen=True, eq=False, repr=False)
class Monthly:
    """A series as arrays, in order of time. A month that has no value is simply absent."""

    index: np.ndarray
    """The ordinal of each value's month, counted from January 1970."""
    values: np.ndarray
    errors: np.ndarray | None = None
    """A matrix E with a row for each value, where E Eᵀ is the covariance of any error besides the
    weather: that of an adjustment or an interpolation. Every interval and test allows for it."""
    unit: str = ""
    step: int = 1
    """The months that each value spans, from its `index`: 12 in an annual series."""
    source: pd.Series | None = None
    """The pandas Series that it was made from, whose labels results take."""

    @classmethod
    def of(cls, series: "Series", what: str = "a series") -> "Monthly":
        """Check and convert a pandas Series. `what` names it in the message of an InputError."""
        if isinstance(series, Monthly):
            return series
        values = inputs.read_numbers(series, what)
        index, step = inputs.read_months(series.index, what)
        order = index.argsort()
        if not np.diff(index[order]).all():
            raise InputError(f"{what} must be monthly or annual, with no month or year twice")
        order = order[np.isfinite(values[order])]
        index, values, errors = index[order], values[order], None
        if isinstance(carried := series.attrs.get(ATTRS_KEY), CarriedErrors):
            errors = carried.errors_for(series.name, index, step, values)
        return cls(index, values, errors, inputs.read_unit(series), step, series.copy(deep=False))

    def to_pandas(self, name: Hashable = None) -> pd.Series:
        """As a pandas Series of this name, which carries its unit and errors."""
        series = pd.Series(self.values, self.labels, name=name)
        series.attrs["unit"] = self.unit
        if columns := _original_columns({name: self}):
            series.attrs[ATTRS_KEY] = CarriedErrors.of(columns)
        return series

    @property
    def labels(self) -> pd.Index:
        """Its months, as the kind of pandas index that it came with."""
        if self.source is None:
            return pd.PeriodIndex.from_ordinals(self.index, freq="M", name="month")
        source_months, _ = inputs.read_months(self.source.index, "a series")
        return self.source.index[pd.Index(source_months).get_indexer(self.index)]

    def __repr__(self) -> str:
        span = ", {} to {}".format(*self.span) if len(self) else ""
        return f"A series of {len(self)} values{span}; .between(first, last) takes some years"

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def year(self) -> np.ndarray:
        return year_of(self.index)

    @cached_property
    def month(self) -> np.ndarray:
        """The calendar month of each value, with 0 for January."""
        return self.index % 12

    @cached_property
    def time(self) -> np.ndarray:
        """The middle of each value's month or year, in years."""
        return mid_time(self.index, self.step)

    @property
    def span(self) -> tuple[str, str]:
        """The first and last months as text, such as 2024-12, or the years if it is annual."""
        first, last = self.index[0], self.index[-1]
        if self.step == 1:
            return month_label(first), month_label(last)
        return str(year_of(first)), str(year_of(last))

    @cached_property
    def months_a_year(self) -> int:
        """How many calendar months occur in it: 1 in an annual series, or in one of Julys."""
        return int(np.count_nonzero(np.bincount(self.month)))

    def where(self, keep: np.ndarray | slice) -> "Monthly":
        """The values that a boolean mask, an array of positions or a slice picks out."""
        errors = None if self.errors is None else self.errors[keep]
        return Monthly(
            self.index[keep], self.values[keep], errors, self.unit, self.step, self.source
        )

    def without_gaps(self) -> "Monthly":
        """Without the months whose value is NaN."""
        return self.where(np.isfinite(self.values))

    def between(self, first: float = -np.inf, last: float = np.inf) -> "Monthly":
        """From the start of year `first` to the end of year `last`."""
        start, stop = self.year.searchsorted(first), self.year.searchsorted(last, "right")
        return self if stop - start == len(self) else self.where(slice(start, stop))

    def require_years(self, years: int, purpose: str) -> None:
        """Raise CannotFit unless it spans this many years, and has values in as many."""
        years_held = self._years_held
        # One stray month in each year does not make a monthly record.
        values_a_year = min(2, self.months_a_year)
        if years_held < years or len(self) < values_a_year * years:
            months_held = f"{len(self)} months in " if self.step == 1 else ""
            raise CannotFit(
                f"too short for {purpose}, which needs {years} years: "
                f"it has {months_held}{years_held} years"
            )

    @cached_property
    def _years_held(self) -> int:
        if not len(self):
            return 0
        years_spanned = (self.index[-1] - self.index[0] + self.step) // 12
        return int(min(years_spanned, np.count_nonzero(self.year[1:] != self.year[:-1]) + 1))

    def require_months(self, purpose: str) -> None:
        """Raise InputError if the series is annual."""
        if self.step > 1:
            raise InputError(f"a fit of {purpose} needs a monthly series, not an annual one")

    def baseline_part(self, baseline: Years = BASELINE) -> "Monthly | None":
        """Its values in the baseline, or None unless each calendar month has 80% of those years."""
        match baseline:
            case (Integral(), Integral()) if baseline[0] <= baseline[1]:
                first, last = baseline
            case _:
                raise InputError(f"baseline must be a first and a last year, not {baseline!r}")
        part = self.between(first, last)
        covered = np.bincount(part.month) / (last - first + 1) >= BASELINE_SHARE
        return part if len(part) and covered.sum() == self.months_a_year else None

    def baseline_years(self, baseline: Years = BASELINE) -> Years:
        """The baseline if the series covers it, and otherwise the series' first decades.

        Those are the earliest 30 years that it covers. They end before its last ten years, or by
        half way in a record of under twenty, because a baseline that included today would hide
        much of the warming. So a short or broken record gets fewer than 30.
        """
        if self.baseline_part(baseline) or not len(self):
            return int(baseline[0]), int(baseline[1])
        first = self.year[0]
        present = np.zeros((self.year[-1] - first + 1, 12), bool)
        present[self.year - first, self.month] = True
        start, length = _first_decades(present[:, present.any(axis=0)])
        used = self.between(first + start, first + start + length - 1)
        return int(used.year[0]), int(used.year[-1])

    def warn_unless_covered(self, baseline: Years) -> None:
        """Warn if other years stand in for the baseline, since a plain Series cannot say so."""
        if len(self) and not self.baseline_part(baseline):
            wanted, used = years_label(baseline), years_label(self.baseline_years(baseline))
            message = f"The series does not cover {wanted}, so it is measured from {used}"
            warnings.warn(message, stacklevel=3)

    def normals(self) -> np.ndarray:
        """The mean of each of the twelve calendar months, or NaN for one that it lacks."""
        counts = np.bincount(self.month, minlength=12)
        totals = np.bincount(self.month, weights=self.values, minlength=12)
        return totals / np.where(counts, counts, np.nan)

    def baseline_normals(self, baseline: Years = BASELINE) -> np.ndarray:
        """The normals over `baseline_years`."""
        part = self.baseline_part(baseline) or self.between(*self.baseline_years(baseline))
        return part.normals()

    def minus_by_month(self, normals: np.ndarray) -> "Monthly":
        """Anomalies: each value less its calendar month's entry in the twelve `normals`."""
        return replace(self, values=self.values - normals[self.month])

    def percent_of_normal(self, baseline: Years = BASELINE) -> "Monthly":
        """Each month as a percentage of its calendar month's normal, so 100 over the baseline."""
        if (self.values < 0).any():
            raise InputError("a percentage of normal needs amounts, which cannot be negative")
        normal = self.baseline_normals(baseline)[self.month]
        if len(self) and normal.min() <= DRIEST_SHARE * normal.mean():
            raise CannotFit("a calendar month's normal is too near zero for percentages of it")
        errors = None if self.errors is None else 100 * self.errors / normal[:, None]
        return replace(self, values=100 * self.values / normal, errors=errors, unit="% of normal")

    def annual(self, min_months: int = MIN_MONTHS_A_YEAR) -> pd.Series:
        """The mean of each year that has `min_months`, indexed by year.

        A year that lacks a winter month looks warm, so use this on anomalies, or ask for all 12.
        """
        years, means = self.annual_means(min_months)
        return pd.Series(means, years)

    def annual_means(self, min_months: int = MIN_MONTHS_A_YEAR) -> tuple[np.ndarray, np.ndarray]:
        """The years and the means of `annual`, as plain arrays."""
        first_year = self.year[0] if len(self) else 0
        year_row = self.year - first_year
        counts, totals = np.bincount(year_row), np.bincount(year_row, weights=self.values)
        enough = np.flatnonzero(counts * self.step >= max(min_months, 1))
        return first_year + enough, totals[enough] / counts[enough]


Series: TypeAlias = pd.Series | Monthly
"""What every fit accepts."""


def _first_decades(present: np.ndarray) -> tuple[int, int]:
    """The first row and the number of rows for `Monthly.baseline_years`.

    `present` has a row for each year, and a column for each calendar month that the series has.
    """
    before_today = max(len(present) - RECENT_YEARS, len(present) // 2, 1)
    longest = min(NORMAL_YEARS, before_today)
    for length in range(longest, min(longest, RECENT_YEARS) - 1, -1):
        windows = sliding_window_view(present[:before_today], length, axis=0)
        covered = (windows.mean(axis=2) >= BASELINE_SHARE).all(axis=1)
        starts_with_data = windows[:, :, 0].any(axis=1)
        if (usable := covered & starts_with_data).any():
            return int(usable.argmax()), length
    # The record is patchy throughout, but every calendar month still needs a normal.
    years_until_every_month = int(present.argmax(axis=0).max()) + 1
    return 0, max(longest, years_until_every_month)


def mid_time(index: np.ndarray, step: int) -> np.ndarray:
    """The time, in years, half way through the `step` months that start at each ordinal."""
    return EPOCH + (index + step / 2) / 12


def percent_of_normal(series: Series, baseline: Years = BASELINE) -> pd.Series:
    """Express each month as a percentage of its calendar month's normal, ready for a trend fit.

    Parameters
    ----------
    series
        Monthly amounts that cannot be negative, such as rain in mm.
    baseline
        The first and last years of the normals. A series that does not cover them is measured
        from its first decades, with a warning that names them.

    Returns
    -------
    pandas.Series
        Percentages, which average 100 over the baseline. Months with no value are left out.

    Examples
    --------
    >>> fit_linear(percent_of_normal(station.monthly["rain"])).rate  # % of normal per decade
    """
    percent = Monthly.of(series).percent_of_normal(baseline)
    percent.warn_unless_covered(baseline)
    return percent.to_pandas(getattr(series, "name", None))


def with_errors(frame: pd.DataFrame, series: Mapping[str, Monthly]) -> pd.DataFrame:
    """The frame, carrying errors that any fit to one of its columns will allow for.

    Parameters
    ----------
    frame
        A table with a row for each month. It is not changed.
    series
        By the name of a column, that column's values and `errors`. These replace any errors that
        the frame carries, so an empty mapping removes them. Where two columns' errors have the
        same width, they should come from the same random draws.
    """
    return carrying(frame, _original_columns(dict(series.items())))


def _original_columns(series: dict[Hashable, Monthly]) -> dict[Hashable, OriginalColumn]:
    return {
        name: OriginalColumn.of(column.index, column.step, column.values, column.errors)
        for name, column in series.items()
        if column.errors is not None and len(column)
    }
