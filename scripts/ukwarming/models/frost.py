"""Days of air frost each winter, as a log-linear Poisson trend."""

from dataclasses import dataclass, field

import pandas as pd
from statsmodels.genmod.families import Poisson

from ukwarming.errors import CannotFit, InputError
from ukwarming.models.counts import CountTrend, fit_counts
from ukwarming.models.estimates import Estimate, Result
from ukwarming.models.series import Monthly, Series


@dataclass(frozen=True, repr=False)
class FrostFit(Result):
    """Air frost (change in % per decade; fitted days in the first and last winters)"""

    change_percent: Estimate
    days_then: Estimate
    days_now: Estimate
    first_winter: int
    last_winter: int
    winters: pd.Series = field(repr=False)
    """Days in each complete winter, July to June, by the year in which it ends."""
    trend: CountTrend = field(repr=False)


def fit_frost(series: Series) -> FrostFit:
    """`series` is days of air frost a month. Winters are summed, as summer months are all zero."""
    monthly = Monthly.of(series)
    if not len(monthly):
        raise CannotFit("it has no frost counts (the af column)")
    if monthly.values.min() < 0:
        raise InputError("a count of frost days cannot be negative")
    winters = 12 * Monthly(monthly.index + 6, monthly.values).annual(min_months=12)
    years = winters.index.to_numpy()
    trend = fit_counts(years, winters.to_numpy(), Poisson(), "frost")
    change = trend.ratio().through(lambda ratio: 100 * (ratio - 1))
    first, last = int(years[0]), int(years[-1])
    return FrostFit(change, trend.at(first), trend.at(last), first, last, winters, trend)
