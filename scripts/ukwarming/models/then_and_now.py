"""The baseline against the last ten full years, for the year and for each season.

A period's value is made from the mean of each calendar month in it, so a missing January does not
make a year look warm. Both periods are whole calendar years. The winter of 2015–2024 therefore
holds the Decembers of 2015 to 2024, and the four seasons make up the year exactly.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit
from ukwarming.models.display import Result
from ukwarming.models.estimates import Estimate
from ukwarming.models.noise import Noise, fit_noise
from ukwarming.models.series import BASELINE_SHARE, RECENT_YEARS, Monthly, Series, Years
from ukwarming.months import year_of, years_label

SEASON_MONTHS = {
    "year": tuple(range(12)),
    "winter": (11, 0, 1),
    "spring": (2, 3, 4),
    "summer": (5, 6, 7),
    "autumn": (8, 9, 10),
}
"""The calendar months of each season in the northern hemisphere, with 0 for January."""


@dataclass(frozen=True)
class SeasonChange:
    """One season, then and now, in the unit of the series."""

    then: float
    now: float
    change: Estimate
    """Now less then. The interval is for the change in climate that lies behind the weather."""
    percent: Estimate | None
    """The change as a percentage of `then`. A temperature has none, nor has a rainless season."""


@dataclass(frozen=True, repr=False)
class ThenAndNowFit(Result):
    """Change from the baseline to the last ten full years (in {unit})"""

    baseline: Years
    recent: Years
    seasons: dict[str, SeasonChange]
    """Under the names of SEASON_MONTHS."""
    unit: str = field(repr=False)

    def _lines(self) -> list[tuple[str, object]]:
        changes = [(name, season.change) for name, season in self.seasons.items()]
        return [*changes, ("baseline", self.baseline), ("recent", self.recent)]


def fit_then_and_now(
    series: Series,
    baseline: Years = BASELINE,
    kind: Literal["temperature", "total"] = "temperature",
    recent: Years | None = None,
) -> ThenAndNowFit:
    """Compare the baseline with the last ten full years, for the year and each season.

    Parameters
    ----------
    series
        Monthly values. The intervals allow for any `errors` that a `Monthly` carries.
    baseline
        The first and last years of "then".
    kind
        ``"temperature"`` averages a season's months. ``"total"`` adds them up, as for rain in mm.
    recent
        The first and last years of "now". The default is `last_full_years` of the series.

    Returns
    -------
    ThenAndNowFit
        Its `seasons` holds a `SeasonChange` for "year", "winter", "spring", "summer" and "autumn".

    Raises
    ------
    CannotFit
        If either period lacks over a fifth of any calendar month, or "now" is not clearly the
        later: it must end after the baseline does, and start in its second half or after it.

    Examples
    --------
    >>> fit = fit_then_and_now(station.monthly["rain"], kind="total")
    >>> fit.seasons["winter"].percent
    """
    monthly = Monthly.of(series)
    monthly.require_months("the change in each season")
    monthly.require_years(RECENT_YEARS, "then and now")
    recent = recent or last_full_years(monthly.index[-1])
    if recent[1] <= baseline[1]:
        raise CannotFit(f"its last full year, {recent[1]}, is no later than the baseline's")
    if recent[0] <= (baseline[0] + baseline[1]) / 2:
        raise CannotFit(f"its last ten full years hold most of {years_label(baseline)}")
    monthly = monthly.between(baseline[0], recent[1])

    then_weights = period_weights(monthly.index, baseline)
    now_weights = period_weights(monthly.index, recent)
    if kind == "total":
        lengths = np.array([[len(months)] for months in SEASON_MONTHS.values()])
        then_weights, now_weights = lengths * then_weights, lengths * now_weights
    then, now = then_weights @ monthly.values, now_weights @ monthly.values

    noise = _weather_noise(monthly)
    variances = noise.variances((now_weights - then_weights).T)
    seasons = {}
    for name, before, after, variance in zip(SEASON_MONTHS, then, now, variances.T):
        change = noise.estimate(after - before, variance)
        has_percent = kind == "total" and before > 0
        percent = change.scaled(float(100 / before)) if has_percent else None
        seasons[name] = SeasonChange(float(before), float(after), change, percent)
    return ThenAndNowFit(baseline, recent, seasons, monthly.unit)


def last_full_years(last_month: int) -> Years:
    """The ten latest calendar years that had ended by the end of the month with this ordinal."""
    last = year_of(int(last_month) + 1) - 1
    return last - RECENT_YEARS + 1, last


def period_weights(index: np.ndarray, period: Years) -> np.ndarray:
    """The weights that turn months into a period's mean for each season.

    Parameters
    ----------
    index
        The ordinals of the months that have values.
    period
        The first and last years.

    Returns
    -------
    numpy.ndarray
        A row for each season in SEASON_MONTHS, and a column for each month. Each row adds up to 1.
    """
    first, last = period
    year, month = year_of(index), index % 12
    inside = (year >= first) & (year <= last)
    counts = np.bincount(month[inside], minlength=12)
    if counts.min() < max(BASELINE_SHARE * (last - first + 1), 1):
        raise CannotFit(f"it lacks over {1 - BASELINE_SHARE:.0%} of some month in {first}–{last}")
    shares = np.zeros((len(SEASON_MONTHS), 12))
    for row, months in zip(shares, SEASON_MONTHS.values()):
        row[list(months)] = 1 / len(months)
    return (shares / counts)[:, month] * inside


def change_weights(index: np.ndarray, baseline: Years, recent: Years) -> np.ndarray:
    """The weights that turn months into each season's change, laid out as in `period_weights`."""
    return period_weights(index, recent) - period_weights(index, baseline)


def _weather_noise(series: Monthly) -> Noise:
    """The noise about a parabola, since a straight line would take a bend for lasting weather."""
    anomalies = series.minus_by_month(series.normals())
    decades = (series.time - series.time.mean()) / 10
    parabola = np.vander(decades, 3)
    trend = parabola @ np.linalg.solve(parabola.T @ parabola, parabola.T @ anomalies.values)
    weather = replace(anomalies, values=anomalies.values - trend)
    return fit_noise(series, parabola, weather.minus_by_month(weather.normals()).values)
