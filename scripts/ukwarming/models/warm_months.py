"""Very warm months: those above their calendar month's 90th percentile for 1961-1990."""

from dataclasses import dataclass, field

import numpy as np
from statsmodels.genmod.families import Binomial

from ukwarming.errors import CannotFit
from ukwarming.models.counts import fit_counts
from ukwarming.models.estimates import Estimate, Result, critical_t
from ukwarming.models.series import BASE_YEARS, MIN_BASE_YEARS, Monthly, Series

PERCENTILE = 0.9
RECENT_YEARS = 10
DRAWS = 200


@dataclass(frozen=True, repr=False)
class WarmTrend(Result):
    """Logistic trend in the probability of a very warm month"""

    probability_then: Estimate
    probability_now: Estimate
    odds_ratio: Estimate
    """For a decade."""
    first_year: int
    last_year: int


@dataclass(frozen=True, repr=False)
class WarmMonthsFit(Result):
    """Very warm months (share of the last ten full years, 0 to 1)"""

    share: Estimate
    first_year: int
    last_year: int
    years: np.ndarray = field(repr=False)
    warm: np.ndarray = field(repr=False)
    """1, 0 or NaN, by year and calendar month."""
    redrawn: np.ndarray = field(repr=False)
    """Each year's count of very warm months, for each resampling of the base years."""

    def trend(self, since: int = 0) -> WarmTrend:
        """Fitted to yearly counts, so that overdispersion covers clustering within years."""
        months = np.isfinite(self.warm).sum(axis=1)
        used = (self.years >= since) & (months == 12)
        years, shares = self.years[used], self.warm[used].mean(axis=1)
        redrawn = self.redrawn[:, used] / 12
        fit = fit_counts(years, shares, Binomial(), "very warm months", months[used], redrawn)
        first, last = int(years[0]), int(years[-1])
        return WarmTrend(fit.at(first), fit.at(last), fit.ratio(), first, last)


def fit_warm_months(series: Series) -> WarmMonthsFit:
    monthly = Monthly.of(series)
    if monthly.base() is None:
        raise CannotFit(f"it has fewer than {MIN_BASE_YEARS} of the 30 base years, 1961–1990")
    years, row = np.unique(monthly.year, return_inverse=True)
    table = np.full((len(years), 12), np.nan)
    table[row, monthly.month] = monthly.values.round(6)
    recent = np.flatnonzero(np.isfinite(table).all(axis=1))[-RECENT_YEARS:]
    if len(recent) < RECENT_YEARS:
        raise CannotFit(f"it has fewer than {RECENT_YEARS} full years")

    base = table[np.isin(years, BASE_YEARS)]
    picks = np.random.default_rng(0).integers(len(base), size=(DRAWS, len(base)))
    warm = np.where(np.isnan(table), np.nan, table > _thresholds(base))
    redrawn = (table > _thresholds(base[picks])[:, None]).sum(axis=2)

    shares = warm[recent].mean(axis=1)
    weather = shares.var(ddof=1) / RECENT_YEARS
    threshold = (redrawn[:, recent].mean(axis=1) / 12).var()
    share = _wilson(shares.mean(), weather, threshold)
    return WarmMonthsFit(share, int(years[recent[0]]), int(years[recent[-1]]), years, warm, redrawn)


def _thresholds(base: np.ndarray) -> np.ndarray:
    """Percentiles over the years, by Weibull's position: a new year exceeds it 10% of the time.

    np.nanquantile gives the same, but loops in Python over every month of every draw.
    """
    counts = np.isfinite(base).sum(axis=-2, keepdims=True)
    position = np.minimum(PERCENTILE * (counts + 1), counts) - 1
    ordered = np.sort(base, axis=-2)
    below, above = (
        np.take_along_axis(ordered, whole(position).astype(int), -2)
        for whole in (np.floor, np.ceil)
    )
    return (below + position % 1 * (above - below)).squeeze(-2).round(6)


def _wilson(share: float, weather: float, threshold: float) -> Estimate:
    """Wilson's interval, for as many independent months as would give the two variances."""
    months, df = 12.0 * RECENT_YEARS, RECENT_YEARS - 1.0
    if weather > 0:
        months = min(months, share * (1 - share) / (weather + threshold))
        df = (weather + threshold) ** 2 / (weather**2 / df + threshold**2 / (MIN_BASE_YEARS - 1))
    k = critical_t(df) ** 2 / months
    centre, margin = share + k / 2, np.sqrt(k * share * (1 - share) + k * k / 4)
    low, high = np.clip([(centre - margin) / (1 + k), (centre + margin) / (1 + k)], 0, 1)
    return Estimate.within(share, min(low, share), max(high, share))
