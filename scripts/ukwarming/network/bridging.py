"""Measure a record from a baseline that it lacks, through the series of its area.

Each baseline month that the record lacks is filled with

    the area's value + the mean of (record − area) for that calendar month, where both have it.

The filled months set the normals, and nothing else: no rate, curve or count is fitted to them.
See docs/baseline.md.
"""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit, UkwarmingError
from ukwarming.homogenise.adjusted import AdjustedStation
from ukwarming.models.extremes.warm_months import WarmMonthsFit, fit_warm_months
from ukwarming.models.level import LevelFit, fit_level
from ukwarming.models.series import Monthly, Years
from ukwarming.models.then_and_now import ThenAndNowFit, fit_then_and_now, last_full_years
from ukwarming.months import years_label
from ukwarming.network.comparison import in_common_months
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.kriging import distances, on_globe
from ukwarming.station import Station
from ukwarming.variables import TMEAN, Variable

MIN_SHARED_YEARS = 8
"""The years of every calendar month that a record must share with its area.

It is under ten so that a ten-year record with a few gaps can be bridged."""
NEIGHBOURS = 12
"""The stations used for the baseline, and as many for the record's years. More do no better."""
REPORTED_SHARE = 0.5
"""The share of a period's months that a station needs, to be a neighbour in that period."""


@dataclass(frozen=True, eq=False)
class Bridged:
    """A record with its missing baseline months filled, and the results that need a baseline."""

    filled: Monthly
    """The record and the filled months, in the record's unit, with the errors of both."""
    observed: np.ndarray
    """True for each month of `filled` that is the record's own."""
    baseline: Years
    variable: Variable

    @property
    def record(self) -> Monthly:
        """The observed months alone."""
        return self.filled.where(self.observed)

    def normals(self) -> np.ndarray:
        """The baseline's mean for each calendar month, January first."""
        return self.filled.between(*self.baseline).normals()

    def anomalies(self) -> Monthly:
        """The observed months in °C from their normals or, for rain, as percentages of them."""
        if self.variable.trend == "percentage":
            return self.filled.percent_of_normal(self.baseline).where(self.observed)
        return self.record.minus_by_month(self.normals())

    def level(self) -> LevelFit:
        """The warming from the baseline to the record's last year, with its curve."""
        return fit_level(self.filled, self.baseline, observed=self.observed)

    def then_and_now(self) -> ThenAndNowFit:
        """The baseline against the record's last ten full years."""
        recent = last_full_years(self.record.index[-1])
        if self.variable.trend == "percentage":
            return fit_then_and_now(self.filled, self.baseline, "total", recent)
        return fit_then_and_now(self.filled, self.baseline, "temperature", recent)

    def warm_months(self) -> WarmMonthsFit:
        """Very warm months among those observed, by the thresholds of the filled baseline."""
        fit = fit_warm_months(self.filled, self.baseline)
        added = self.filled.where(~self.observed)
        if len(added.between(fit.first_year, fit.last_year)):
            raise CannotFit(f"it has too few full years after {years_label(self.baseline)}")
        # The filled months set the thresholds, but are not themselves counted.
        warm = fit.warm.copy()
        warm[fit.years.searchsorted(added.year), added.month] = np.nan
        kept = np.isfinite(warm).any(axis=1)
        return replace(fit, years=fit.years[kept], warm=warm[kept], redrawn=fit.redrawn[:, kept])


def bridge_station(
    station: Station, interpolator: Interpolator, variable: Variable = TMEAN
) -> Bridged:
    """Bridge one variable of a station to the interpolator's baseline.

    The area's series is made from the other stations. With any record of this site in it, the two
    would agree too well in the years that they share, and the bridge's error would be understated.

    Parameters
    ----------
    station
        Adjusted or as recorded, with a position. It need not be one of the interpolator's.
    interpolator
        The network of stations.
    variable
        A temperature, or rain.

    Raises
    ------
    CannotFit
        If the station has no position, or the stations around it cannot make a bridge.

    Examples
    --------
    >>> bridge_station(cardiff, Interpolator(stations)).level().level
    """
    if station.latitude is None or station.longitude is None:
        raise CannotFit("it has no position, so it has no area to bridge it to the baseline")
    baseline = interpolator.baseline
    if isinstance(station, AdjustedStation):
        record = station.series(variable.name)
    else:
        record = Monthly.of(station.monthly[variable.name])
    record.require_years(MIN_SHARED_YEARS, "a bridge to the baseline")
    point = on_globe(station.latitude, station.longitude)
    by_distance = distances(point, interpolator.points)[0].argsort(kind="stable")

    def is_elsewhere(id_: str) -> bool:
        return interpolator.roster.speaker_for(id_) != interpolator.roster.speaker_for(station.id)

    # Neighbours are chosen for each period in turn, so that new stations cannot crowd out the old.
    neighbours: set[int] = set()
    for first, last in baseline, (record.year[0], record.year[-1]):
        months = interpolator.months_reported(variable.name, first, last)
        reporting = by_distance[months[by_distance] >= REPORTED_SHARE * 12 * (last - first + 1)]
        others = (n for n in reporting if is_elsewhere(interpolator.stations[n].id))
        neighbours.update(islice(others, NEIGHBOURS))
    try:
        area = interpolator.series_among(variable.name, point, neighbours)
    except UkwarmingError as error:
        raise CannotFit("it has too few neighbours to bridge it to the baseline") from error
    return bridge(record, area, baseline, variable)


def bridge(
    record: Monthly, area: Monthly, baseline: Years = BASELINE, variable: Variable = TMEAN
) -> Bridged:
    """Fill the baseline months that a record lacks, from the series of its area.

    Parameters
    ----------
    record
        A station's months, in °C or mm. It may start after the baseline, end before it, or have
        gaps in it.
    area
        The same variable at the station's position, as `Interpolator.series` gives it from the
        other stations: °C from normal, or rain as a percentage of normal. Its `errors` say how
        far the place may stray from it.
    baseline
        The first and last years to measure from.
    variable
        Rain is filled in proportion to the area, and a temperature by an offset from it.

    Raises
    ------
    CannotFit
        If the area lacks the baseline too, or shares too few years with the record.

    Examples
    --------
    >>> area = Interpolator(others).series("tmean", cardiff.latitude, cardiff.longitude)
    >>> bridge(cardiff.series("tmean"), area).normals()
    """
    record.require_months("a bridge to the baseline")
    area_base = area.baseline_part(baseline)
    if area_base is None or area_base.months_a_year < 12:
        raise CannotFit(f"the stations around it do not cover {years_label(baseline)} either")
    shared, area_shared = in_common_months(record, area)
    shared_years = np.bincount(shared.month, minlength=12).min()
    if shared_years < MIN_SHARED_YEARS:
        raise CannotFit(
            f"a bridge to the baseline needs {MIN_SHARED_YEARS} years in common with the "
            f"stations around it, and it has {shared_years}"
        )

    # For each calendar month, record ≈ offset + scale × area.
    if variable.trend == "percentage":
        if (area_shared.normals() <= 0).any():
            raise CannotFit("a calendar month has no rain in its area to be measured against")
        offset, scale = np.zeros(12), shared.normals() / area_shared.normals()
    else:
        offset, scale = shared.normals() - area_shared.normals(), np.ones(12)

    def estimate(part: Monthly) -> np.ndarray:
        return offset[part.month] + scale[part.month] * part.values

    lacking = area_base.where(~np.isin(area_base.index, record.index))
    misses = replace(shared, values=shared.values - estimate(area_shared))
    errors = _errors(record, misses, area_shared, lacking, scale)

    index = np.concatenate([record.index, lacking.index])
    values = np.concatenate([record.values, estimate(lacking)])
    order = index.argsort()
    filled = Monthly(index[order], values[order], errors[order], record.unit)
    observed = np.isin(filled.index, record.index)
    return Bridged(filled, observed, baseline, variable)


def _errors(
    record: Monthly, misses: Monthly, area_shared: Monthly, lacking: Monthly, scale: np.ndarray
) -> np.ndarray:
    """The errors of the record's months and then of the filled ones, as in `Monthly.errors`.

    `misses` is the record less its estimate in the shared months, with the record's errors.
    There are three independent sources of error, each with its own block of columns.
    """
    # 1. An error in the record, such as an adjustment's, passes to the filled months on average.
    inherited = np.zeros((len(record) + len(lacking), 0))
    if record.errors is not None and misses.errors is not None:
        passed_on = np.tile(misses.errors.mean(axis=0), (len(lacking), 1))
        inherited = np.vstack([record.errors, passed_on])

    # 2. The place may have stood differently to its area then than in the shared years.
    drift = np.zeros((len(lacking), 0))
    if lacking.errors is not None and area_shared.errors is not None:
        drift = (lacking.errors - area_shared.errors.mean(axis=0)) * scale[lacking.month, None]

    # 3. Single months scatter about the estimate. That blurs each calendar month's offset, and
    # its mean over the filled months.
    shared_counts = np.bincount(misses.month, minlength=12)
    filled_counts = np.bincount(lacking.month, minlength=12).clip(1)
    variances = np.bincount(misses.month, misses.values**2) / (shared_counts - 1)
    scatter = np.diag(np.sqrt(variances * (1 / shared_counts + 1 / filled_counts)))[lacking.month]

    only_in_filled = np.pad(np.hstack([drift, scatter]), [(len(record), 0), (0, 0)])
    return np.hstack([inherited, only_in_filled])
