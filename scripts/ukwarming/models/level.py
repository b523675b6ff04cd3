"""Today's climate, against a baseline: the end of a smooth curve through the record."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit
from ukwarming.models import design, fit_plot
from ukwarming.models.display import Result
from ukwarming.models.estimates import Curve, Estimate
from ukwarming.models.local_line import CURVE_POINTS, smoother
from ukwarming.models.noise import Noise, fit_noise
from ukwarming.models.series import MIN_MONTHS_A_YEAR, RECENT_YEARS, Monthly, Series, Years
from ukwarming.models.trends import MIN_YEARS

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False)
class LevelFit(Result):
    """Climate in the record's last year, less that of the baseline (in {unit})"""

    level: Estimate
    year: int
    """The last year that has at least half of its months."""
    last_ten_years: float
    """The plain mean of the last ten annual anomalies."""
    baseline: Years
    """The years that were used: those asked for, if the series covers them."""
    unit: str = field(repr=False)
    annual: pd.Series = field(repr=False, compare=False)
    """The mean anomaly of each year that is nearly whole, under the name of the series."""
    _make_curve: Callable[[], Curve] = field(repr=False, compare=False)

    @cached_property
    def curve(self) -> Curve:
        """The same local line through the whole record. It ends at `level`, in mid-`year`."""
        return self._make_curve()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the annual anomalies, and the smooth curve with its band.

        It draws on the matplotlib axes `ax`, or on a new pyplot figure, and returns the axes.
        """
        first, last = self.baseline
        quantity = fit_plot.axis_label(self.annual.name, self.unit, f"from {first}–{last}")
        return fit_plot.draw_fit(ax, quantity, self.annual, self.curve, "Smooth curve")


def fit_level(
    series: Series, baseline: Years = BASELINE, *, observed: np.ndarray | None = None
) -> LevelFit:
    """Estimate how far the climate now stands above that of the baseline.

    The estimate is the end of a straight line through the last 42 years, in which the latest
    years count most. A line through a whole long record would miss the present.

    Parameters
    ----------
    series
        Monthly or annual values, for at least ten years.
    baseline
        The first and last years to measure from. A series that does not cover them is measured
        from its first decades.
    observed
        For a series whose baseline was filled in from another: True for each value that was
        really observed. The other values count towards the normals, but not towards the curve.

    Returns
    -------
    LevelFit
        `level` is in the unit of the series. Its interval allows for the weather of recent
        decades, and for that of the baseline.

    Examples
    --------
    >>> fit = fit_level(station.monthly["tmean"], baseline=(1991, 2020))
    >>> fit.level, fit.year
    >>> fit.plot()
    """
    monthly = Monthly.of(series)
    used = monthly.baseline_years(baseline)
    anomalies = monthly.minus_by_month(monthly.between(*used).normals())
    record = anomalies if observed is None else anomalies.where(observed)
    record.require_years(MIN_YEARS, "today's climate")

    first_year, last_year = _years_of_curve(record)
    if used[1] >= last_year and not monthly.baseline_part(baseline):
        raise CannotFit("it lacks the baseline, and some calendar months have no earlier years")
    dates = np.linspace(first_year, last_year, CURVE_POINTS) + 0.5
    weights = smoother(record.time, dates)
    levels = weights @ record.values
    if observed is not None:
        record_weights, weights = weights, np.zeros((len(dates), len(monthly)))
        weights[:, observed] = record_weights

    noise = _fit_weather(monthly, anomalies.values - np.interp(monthly.time, dates, levels))
    weights = _with_baseline(weights, monthly, used)
    annual = record.annual(min(MIN_MONTHS_A_YEAR, record.months_a_year * record.step))
    annual.name = getattr(monthly.source, "name", None)
    return LevelFit(
        level=noise.estimate(levels[-1], noise.variances(weights[-1:].T)[:, 0]),
        year=last_year,
        last_ten_years=_mean_of_last_ten_years(record.between(last=last_year)),
        baseline=used,
        unit=monthly.unit,
        annual=annual,
        _make_curve=partial(_curve, dates, levels, weights, noise),
    )


def _curve(dates: np.ndarray, levels: np.ndarray, weights: np.ndarray, noise: Noise) -> Curve:
    """The band is slow to work out and is often not wanted, so it waits until it is asked for."""
    return noise.band(dates, levels, noise.variances(weights.T))


def _years_of_curve(series: Monthly) -> Years:
    """The first and last years that have half their months, unless too few years do."""
    years, counts = np.unique(series.year, return_counts=True)
    half_complete = years[counts * series.step >= series.months_a_year // 2]
    if len(half_complete) >= MIN_YEARS:
        years = half_complete
    return int(years[0]), int(years[-1])


def _fit_weather(series: Monthly, departures: np.ndarray) -> Noise:
    """The noise about the smooth curve, since a straight line would take a bend for weather."""
    weather = replace(series, values=departures)
    residuals = weather.minus_by_month(weather.normals()).values
    line = design.line(series.time, design.centre_year(series.time))
    return fit_noise(series, np.column_stack(list(line.values())), residuals)


def _with_baseline(weights: np.ndarray, series: Monthly, baseline: Years) -> np.ndarray:
    """Turn weights on anomalies into weights on the observations.

    An anomaly is an observation less its normal, and each normal is a mean of the baseline's
    observations. So a calendar month's total weight also falls, negated, on those.
    """
    calendar = series.month[:, None] == np.arange(12)
    in_baseline = (series.year >= baseline[0]) & (series.year <= baseline[1])
    in_normal = calendar & in_baseline[:, None]
    shares_of_normal = in_normal / in_normal.sum(axis=0).clip(1)
    return weights - (weights @ calendar) @ shares_of_normal.T


def _mean_of_last_ten_years(anomalies: Monthly) -> float:
    """The mean of the last ten nearly whole years or, failing ten, of the last ten of any kind."""
    _, means = anomalies.annual_means()
    if len(means) < RECENT_YEARS:
        _, means = anomalies.annual_means(min_months=1)
    return float(means[-RECENT_YEARS:].mean())
