"""Very warm months: those above their calendar month's 90th percentile for the baseline."""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit, InputError
from ukwarming.models.display import Result
from ukwarming.models.estimates import Estimate, critical_t
from ukwarming.models.extremes.counts import Counts, require_events
from ukwarming.models.extremes.glm import LOGISTIC
from ukwarming.models.series import RECENT_YEARS, Monthly, Series, Years

PERCENTILE = 0.9
MIN_BASE_YEARS = 15
DRAWS = 200
"""How many times the baseline's years are resampled, to measure the error of the thresholds."""
DECIMALS = 6
"""Values and thresholds are rounded to this, so that rounding error never breaks a tie."""


@dataclass(frozen=True, repr=False)
class WarmTrend(Result):
    """Chance of a very warm month in the first and last years (average odds ratio per decade)"""

    probability_then: Estimate
    probability_now: Estimate
    odds_ratio: Estimate
    first_year: int
    last_year: int


@dataclass(frozen=True, repr=False)
class WarmMonthsFit(Result):
    """Very warm months (share of the last ten full years, 0 to 1)"""

    share: Estimate
    first_year: int
    last_year: int
    baseline: Years
    """The years that were used: those asked for, if the series covers them."""
    years: np.ndarray = field(repr=False)
    warm: np.ndarray = field(repr=False)
    """1, 0 or NaN, with a row for each of the `years` and a column for each calendar month."""
    redrawn: np.ndarray = field(repr=False)
    """Each year's count of very warm months, with a row for each resampling of the baseline."""

    def trend(self, since: int = 0) -> WarmTrend:
        """Fit a logistic trend to the very warm months of each full year from `since` on."""
        if not isinstance(since, Real):
            raise InputError(f"since must be a year, such as 1980, not {since!r}")
        used = (self.years >= since) & np.isfinite(self.warm).all(axis=1)
        years, shares = self.years[used], self.warm[used].mean(axis=1)
        require_events((shares > 0) & (shares < 1), "very warm months")
        errors = (self.redrawn - self.redrawn.mean(axis=0)).T[used] / np.sqrt(DRAWS - 1)
        counts = Counts.yearly(LOGISTIC, years, shares, trials=12, errors=errors)
        first, last = int(years[0]), int(years[-1])
        then, now = counts.at(first, last)
        return WarmTrend(then, now, counts.ratio(), first, last)


def fit_warm_months(series: Series, baseline: Years = BASELINE) -> WarmMonthsFit:
    """Find how often months now exceed what only one in ten did over the baseline.

    Parameters
    ----------
    series
        Monthly temperatures, with at least ten full years.
    baseline
        The first and last of the years that set each calendar month's 90th percentile. That needs
        15 years. A series that does not cover them is measured from its first decades.

    Returns
    -------
    WarmMonthsFit
        `share` is that of very warm months in the last ten full years, which would be 0.1 in an
        unchanged climate. Its interval allows for the weather and for the percentiles' error.

    Examples
    --------
    >>> fit = fit_warm_months(station.monthly["tmean"])
    >>> fit.share, fit.trend(since=1980).odds_ratio
    """
    monthly = Monthly.of(series)
    monthly.require_months("very warm months")
    first, last = monthly.baseline_years(baseline)
    years, year_row = np.unique(monthly.year, return_inverse=True)
    table = np.full((len(years), 12), np.nan)
    table[year_row, monthly.month] = monthly.values.round(DECIMALS)

    recent_rows = np.flatnonzero(np.isfinite(table).all(axis=1))[-RECENT_YEARS:]
    if len(recent_rows) < RECENT_YEARS:
        raise CannotFit(f"it has fewer than {RECENT_YEARS} full years")
    base_rows = np.flatnonzero((years >= first) & (years <= last))
    base_years = np.isfinite(table[base_rows]).sum(axis=0).min()
    if base_years < MIN_BASE_YEARS:
        raise CannotFit(f"a percentile needs {MIN_BASE_YEARS} years, and {first}–{last} has fewer")

    warm = np.where(np.isnan(table), np.nan, table > thresholds(table[base_rows]))
    errors = None
    if monthly.errors is not None:
        errors = np.zeros((*table.shape, monthly.errors.shape[1]))
        errors[year_row, monthly.month] = monthly.errors
    redrawn = _redrawn_counts(table, base_rows, errors)

    recent_shares = warm[recent_rows].mean(axis=1)
    share = _wilson_interval(
        recent_shares.mean(),
        weather_variance=recent_shares.var(ddof=1) / RECENT_YEARS,
        threshold_variance=(redrawn[:, recent_rows].mean(axis=1) / 12).var(),
        base_years=base_years,
    )
    return WarmMonthsFit(
        share=share,
        first_year=int(years[recent_rows[0]]),
        last_year=int(years[recent_rows[-1]]),
        baseline=(first, last),
        years=years,
        warm=warm,
        redrawn=redrawn,
    )


def _redrawn_counts(
    table: np.ndarray, base_rows: np.ndarray, errors: np.ndarray | None
) -> np.ndarray:
    """Each year's very warm months, with a row for each bootstrap sample of the base years.

    `table` has years as rows and calendar months as columns. Each sample also gets a random draw
    of any `errors`, which are those of a `Monthly`, laid out like the table.
    """
    rng = np.random.default_rng(0)
    samples = base_rows[rng.integers(len(base_rows), size=(DRAWS, len(base_rows)))]
    if errors is not None:
        shocks = rng.standard_normal((DRAWS, errors.shape[2]))
    counts = np.zeros((len(table), DRAWS), int)
    # Taking one calendar month at a time keeps the arrays small, which is quicker.
    for month in range(12):
        values = np.broadcast_to(table[:, [month]], counts.shape)
        if errors is not None:
            values = values + errors[:, month] @ shocks.T
        counts += values > thresholds(values[samples.T, np.arange(DRAWS)])
    return counts.T


def thresholds(base: np.ndarray) -> np.ndarray:
    """Each column's 90th percentile, which a new value exceeds 10% of the time.

    Among n sorted values it lies at position 0.9 (n + 1). `np.nanquantile(method="weibull")` gives
    the same, but loops in Python over the columns.
    """
    counts = np.isfinite(base).sum(axis=0)
    position = np.minimum(PERCENTILE * (counts + 1), counts) - 1
    ordered, columns = np.sort(base, axis=0), np.arange(base.shape[1])
    below = ordered[np.floor(position).astype(int), columns]
    above = ordered[np.ceil(position).astype(int), columns]
    return (below + position % 1 * (above - below)).round(DECIMALS)


def _wilson_interval(
    share: float, weather_variance: float, threshold_variance: float, base_years: int
) -> Estimate:
    """Wilson's (1927) score interval, for as many independent months as would vary so much.

    For a share s of n months, and k = t² / n, it is (s + k/2 ± √(k s (1 − s) + k²/4)) / (1 + k).
    """
    months, df = 12.0 * RECENT_YEARS, RECENT_YEARS - 1.0
    if weather_variance > 0:
        variance = weather_variance + threshold_variance
        months = min(months, share * (1 - share) / variance)
        # These are Welch and Satterthwaite's degrees of freedom for a sum of two variances.
        df = variance**2 / (weather_variance**2 / df + threshold_variance**2 / (base_years - 1))
    k = critical_t(df) ** 2 / months
    centre, margin = share + k / 2, np.sqrt(k * share * (1 - share) + k * k / 4)
    low, high = np.clip([(centre - margin) / (1 + k), (centre + margin) / (1 + k)], 0, 1)
    p = 1.0 if share == 0 else 0.0  # One very warm month rules out a true share of zero.
    return Estimate.from_interval(share, min(low, share), max(high, share), p)
