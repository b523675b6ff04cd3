"""Hot days: a logistic model of each day, with the seasons and a trend."""

from dataclasses import dataclass, field
from numbers import Real
from typing import Literal

import numpy as np
import pandas as pd

from ukwarming.defaults import HARMONICS, HOT_DAY
from ukwarming.errors import InputError
from ukwarming.models import design
from ukwarming.models.display import Result
from ukwarming.models.estimates import Curve, Estimate
from ukwarming.models.extremes.counts import Counts, require_events
from ukwarming.models.extremes.glm import LOGISTIC, fit_glm
from ukwarming.models.inputs import read_days

FITTED_SHARE, COUNTED_SHARE = 0.5, 0.9
"""The share of the season of hot days that a year needs to be fitted, and to be in `yearly`."""
SEASON_SD = 10
"""The standard deviation of a weak prior on each harmonic's weight. Nothing else bounds the odds in
months that are never hot."""
DAYS_A_YEAR, DAYS_A_LEAP_YEAR = 365, 366
DECIMALS = 4
"""Temperatures are rounded to this, so that 77 °F is not a hair under 25 °C."""


@dataclass(frozen=True, repr=False)
class HotDaysFit(Result):
    """Days of {self.threshold:g} °C or more (odds ratio per decade; days expected in a year)"""

    odds_ratio: Estimate
    days_then: Estimate
    days_now: Estimate
    first_year: int
    last_year: int
    threshold: float = field(repr=False)
    yearly: pd.Series = field(repr=False)
    """The hot days in each year that has nearly all of their season."""
    trend: Counts = field(repr=False)

    @property
    def curve(self) -> Curve:
        """The expected days in each year, from `days_then` to `days_now`."""
        return self.trend.curve()


def fit_hot_days(
    daily_tmax: pd.Series,
    threshold: float = HOT_DAY,
    keep: float = 1.0,
    correction: Literal["weights", "offset"] = "weights",
    seed: int = 0,
) -> HotDaysFit:
    """Fit the trend in the chance that a day is hot.

    Parameters
    ----------
    daily_tmax
        Each day's maximum in °C, as in ``station.daily["tmax"]``, for at least ten years.
    threshold
        The temperature in °C at or above which a day is hot.
    keep
        The share of the other days to fit, drawn at random. Every hot day is always fitted.
    correction
        How to correct for a `keep` below 1: by importance "weights", or by an "offset" to the log
        odds. The offset is exact only if days are independent, and overstates a trend a little
        when hot days come in spells.
    seed
        The seed of that random draw.

    Returns
    -------
    HotDaysFit
        `odds_ratio` is the factor by which the odds of a hot day changed in an average decade.
        `days_then` and `days_now` are the hot days expected in the first and last years.

    Examples
    --------
    >>> fit = fit_hot_days(station.daily["tmax"], threshold=30)
    >>> fit.days_then, fit.days_now
    """
    if not isinstance(threshold, Real) or not np.isfinite(threshold):
        raise InputError(f"threshold must be a temperature in °C, not {threshold!r}")
    if not isinstance(keep, Real) or not 0 < keep <= 1:
        raise InputError(f"keep must be above 0 and at most 1, not {keep!r}")
    if correction not in ("offset", "weights"):
        raise InputError(f"correction must be 'offset' or 'weights', not {correction!r}")
    year, day, tmax = read_days(daily_tmax)
    hot = tmax.round(DECIMALS) >= threshold
    years, year_row = np.unique(year, return_inverse=True)
    hot_days = np.bincount(year_row, weights=hot)
    coverage = _share_of_season(year_row, day, hot)
    year_is_fitted = coverage >= FITTED_SHARE

    drawn = np.random.default_rng(seed).random(len(hot)) < keep
    kept = year_is_fitted[year_row] & (hot | drawn)
    informative = (hot_days > 0) & (np.bincount(year_row, weights=kept & ~hot) > 0)
    require_events(informative[year_is_fitted], f"days of {threshold:g} °C or more")

    # A record of summers alone says nothing of the other dates, so they add no expected days.
    dates_recorded = np.unique(day[year_is_fitted[year_row] & (day < DAYS_A_YEAR)])
    year, day, hot = year[kept], day[kept], hot[kept]
    if correction == "weights":
        weights, offset = np.where(hot, 1, 1 / keep), np.zeros(len(hot))
    else:
        weights, offset = np.ones(len(hot)), np.full(len(hot), -np.log(keep))
    season = _seasonal_log_odds(year, day, hot, weights, offset)
    trend = Counts(
        LOGISTIC,
        year,
        observed=hot.astype(float),
        trials=weights,
        offset=season[day] + offset,
        whole_year=season[dates_recorded],
    )
    first, last = int(year[0]), int(year[-1])
    days_then, days_now = trend.at(first, last)
    return HotDaysFit(
        odds_ratio=trend.ratio(),
        days_then=days_then,
        days_now=days_now,
        first_year=first,
        last_year=last,
        threshold=float(threshold),
        yearly=pd.Series(hot_days, years)[coverage >= COUNTED_SHARE],
        trend=trend,
    )


def _share_of_season(year_row: np.ndarray, day: np.ndarray, hot: np.ndarray) -> np.ndarray:
    """For each year, the share of a usual year's hot days that fall on the dates that it has."""
    times_recorded = np.bincount(day, minlength=DAYS_A_LEAP_YEAR)
    # The tiny addition makes all dates count equally in a record that has no hot day.
    times_hot = np.bincount(day, weights=hot + 1e-9, minlength=DAYS_A_LEAP_YEAR)
    chance = times_hot / times_recorded.clip(1)
    return np.bincount(year_row, weights=chance[day]) / chance.sum()


def _seasonal_log_odds(
    year: np.ndarray, day: np.ndarray, hot: np.ndarray, weights: np.ndarray, offset: np.ndarray
) -> np.ndarray:
    """The log odds on each day of the middle year, fitted together with a straight trend."""
    middays = (np.arange(DAYS_A_LEAP_YEAR) + 0.5) / 365.25
    waves = np.array(list(design.harmonics(middays, HARMONICS).values()))
    matrix = np.vstack([np.ones(len(year)), design.decades(year, year.mean()), waves[:, day]]).T
    ridge = np.array([0, 0, *np.full(len(waves), SEASON_SD**-2)])
    constant, _, *wave_weights = fit_glm(LOGISTIC, matrix, hot, weights, offset, ridge)
    return constant + wave_weights @ waves
