"""The seasons: the shape of their cycle, and whether they warm at different rates."""

from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import design
from ukwarming.models.display import Result
from ukwarming.models.estimates import Estimate
from ukwarming.models.regression import Regression, regress
from ukwarming.models.series import Monthly, Series
from ukwarming.models.trends import MIN_YEARS

DAYS_A_YEAR = 365
NEW_YEARS_DAY = date(2001, 1, 1)
"""That of any year that is not a leap year."""


@dataclass(frozen=True, repr=False)
class SeasonsFit(Result):
    """Rate in each season ({unit} per decade; p tests whether they differ)"""

    winter: Estimate
    spring: Estimate
    summer: Estimate
    autumn: Estimate
    p: float
    unit: str = field(repr=False)


@dataclass(frozen=True)
class SeasonalCycle:
    """The size and timing of a fitted seasonal cycle."""

    amplitude: Estimate
    """Half the difference between its warmest and coldest days, in °C."""
    peak: date
    """Its warmest day. The year means nothing."""


def fit_seasons(series: Series) -> SeasonsFit:
    """Fit a rate for each season, in one model with a level for each calendar month.

    Parameters
    ----------
    series
        A monthly pandas Series, for at least ten years. It may have gaps.

    Returns
    -------
    SeasonsFit
        `winter` (December to February), `spring`, `summer` and `autumn` are rates in the unit of
        the series per decade. `p` is that of the F-test that all four are equal.

    Examples
    --------
    >>> fit = fit_seasons(station.monthly["tmean"].loc["1980":])
    >>> fit.winter, fit.summer, fit.p
    """
    monthly = Monthly.of(series)
    monthly.require_months("seasonal rates")
    monthly.require_years(MIN_YEARS, "seasonal rates")
    if monthly.months_a_year < 12:
        raise CannotFit(f"seasonal rates need all 12 months, and it has {monthly.months_a_year}")
    centre = design.centre_year(monthly.time)
    terms = (
        design.Design()
        .plus(design.line, centre)
        .plus(design.calendar_months, trend=False)
        .plus(design.seasonal_rates, centre, trend=False)
    )
    model = regress(monthly, terms, quick=True)
    # "rate" is winter's, and each other season's weight is its difference from that.
    others = ["spring", "summer", "autumn"]
    sums = [{"rate": 1.0, season: 1.0} for season in others]
    winter, spring, summer, autumn = model.estimates(["rate", *sums])
    return SeasonsFit(winter, spring, summer, autumn, model.f_test(others).p, monthly.unit)


def seasonal_cycle(line: Regression, harmonics: int) -> SeasonalCycle:
    """Describe the cycle in a regression that has this many pairs of harmonics."""
    middays = (np.arange(DAYS_A_YEAR) + 0.5) / DAYS_A_YEAR
    waves = design.harmonics(middays, harmonics)
    cycle = line.contribution(waves)
    peak, trough = int(cycle.argmax()), int(cycle.argmin())
    half_range = {name: (wave[peak] - wave[trough]) / 2 for name, wave in waves.items()}
    return SeasonalCycle(line.estimate(half_range), NEW_YEARS_DAY + timedelta(days=peak))
