"""The monthly series of any position, estimated from the stations around it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from numbers import Real

import numpy as np
import pandas as pd

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit, InputError
from ukwarming.models.series import Monthly, Years
from ukwarming.months import year_of
from ukwarming.network.kriging import ErrorModel, Field, distances, on_globe
from ukwarming.network.panel import stations_for_rain, supported_months
from ukwarming.network.roster import Listing, Roster
from ukwarming.station import Station, checked_stations
from ukwarming.variables import RAIN, TMEAN, VARIABLES

NEIGHBOURS = 48
"""The most stations that one estimate uses."""
NEAR_KM, AROUND_KM, STATIONS_AROUND = 250, 500, 3
RULE = f"a station within {NEAR_KM} km, and {STATIONS_AROUND} within {AROUND_KM} km"
"""What a month needs in order to be estimated."""
DECADE_MONTHS = 120
"""The months over which a place's first weights, and its latest, are averaged."""
NAMED_STATIONS = 3
"""The heaviest stations, which are named as those that an estimate rests on."""
ERROR_COLUMNS = 30
"""The principal components of the error that a series keeps."""


@dataclass(frozen=True)
class Source:
    """A station that an estimate rests on."""

    id: str
    name: str
    km: float
    """Its distance from the place."""
    weight: float


@dataclass(frozen=True)
class EarlySupport:
    """What the first ten years of a place's mean temperature rest on."""

    first_year: int
    last_year: int
    stations: list[Source]
    """The three that weigh most in those years, with the heaviest first."""


def interpolate(
    stations: Iterable[Station], latitude: float, longitude: float, baseline: Years = BASELINE
) -> pd.Series:
    """Estimate the monthly mean temperature at a position, from the stations around it.

    Parameters
    ----------
    stations
        The stations to use, as they are given. Pass them through `adjust` first, unless you want
        their changes of site in the result.
    latitude, longitude
        The position, in degrees north and east. It need not be in the UK.
    baseline
        The first and last of the years that the result is measured from.

    Returns
    -------
    pandas.Series
        °C above the baseline's mean for that calendar month. It has the months in which a station
        reports within 250 km, and three within 500 km. It carries the error of interpolation, so
        the intervals of any fit to it allow for that.

    Raises
    ------
    InputError
        If the position is more than 250 km from every station.
    CannotFit
        If no month has enough stations.

    Examples
    --------
    >>> stations = ukwarming.adjust(ukwarming.read_stations("demo"))
    >>> leeds = ukwarming.interpolate(stations, 53.80, -1.55)
    >>> ukwarming.fit_linear(leeds["1980":]).rate
    """
    interpolator = Interpolator(checked_stations(stations), baseline)
    series = interpolator.series(TMEAN.name, latitude, longitude)
    series.warn_unless_covered(baseline)
    return series.to_pandas(TMEAN.name)


def covered(field: Field, points: np.ndarray) -> np.ndarray:
    """Say whether RULE is met, with a row for each point and a column for each set of stations."""
    km = distances(points, field.points)
    has_one_near = field.count_reporting(km <= NEAR_KM) >= 1
    return has_one_near & (field.count_reporting(km <= AROUND_KM) >= STATIONS_AROUND)


def latest_weights(field: Field, points: np.ndarray, months: np.ndarray) -> np.ndarray:
    """Give `Field.weights` over the last ten years of the months that are marked."""
    last_decade = field.index > field.index[months][-1] - DECADE_MONTHS
    return field.weights(points, months & last_decade)


class Interpolator:
    """Estimates series at any number of positions, doing the work that they share only once.

    Parameters
    ----------
    stations
        Records of any kind. Only stations with a position and monthly mean temperatures are used,
        and only one record of each site.
    baseline
        The first and last of the years that every series is measured from.

    Attributes
    ----------
    roster
        Every station that was given.
    stations, points
        The listings of the stations that are used, and their positions as `on_globe` gives them.
    newest
        The ordinal of the last month that any of them has.
    years
        Every year from the first that any of them has to the last.
    """

    def __init__(self, stations: Iterable[Station] | Roster, baseline: Years = BASELINE) -> None:
        self.baseline = baseline
        self.roster = Roster.of(stations)
        self.stations = _usable_stations(self.roster)
        self.points = _points_of(self.stations)
        self._months_a_year = cache(self._count_months_a_year)
        self._cached_field = lru_cache(len(VARIABLES))(self._make_field)

        spans = [each.months[each.has_value[TMEAN.name]][[0, -1]] for each in self.stations]
        oldest, self.newest = int(np.min(spans)), int(np.max(spans))
        self.years = np.arange(year_of(oldest), year_of(self.newest) + 1)
        self._reports_in_year = self._months_a_year(TMEAN.name).T > 0

    def series(self, variable: str, latitude: float, longitude: float) -> Monthly:
        """Estimate one variable at a position in degrees, with the error of interpolation.

        A temperature is in °C from the baseline, and rain is a percentage of the baseline's.
        Raises the same errors as `interpolate`.
        """
        return self.series_in(variable, *self._locate(variable, latitude, longitude))

    def series_among(self, variable: str, point: np.ndarray, members: Iterable[int]) -> Monthly:
        """Give `series` for a point from `on_globe`, using only these rows of `stations`."""
        field = self._make_field(variable, tuple(sorted(members)))
        return self.series_in(variable, point, field, _covered_months(variable, field, point))

    def series_in(
        self, variable: str, point: np.ndarray, field: Field, months: np.ndarray
    ) -> Monthly:
        """Give `series` for a point from `on_globe`, in the field's months that are marked."""
        values = field.coefficients @ field.basis(point)[0]
        series = Monthly(field.index, values, unit=VARIABLES[variable].unit).where(months)
        errors = self._errors(series, field.variances(point)[months], field.error_model)
        if VARIABLES[variable].trend == "percentage":
            series = replace(series, values=series.values.clip(0), errors=errors)
            return series.percent_of_normal(self.baseline)
        return replace(series, errors=errors).minus_by_month(series.baseline_normals(self.baseline))

    def weights(self, latitude: float, longitude: float) -> dict[str, float]:
        """Give each station's weight in a position's last ten years of mean temperature.

        The heaviest station's id comes first, and the weights add up to 1. A station that lies
        behind nearer ones can have a small negative weight.
        """
        point, field, months = self._locate(TMEAN.name, latitude, longitude)
        weights = latest_weights(field, point, months)[0]
        return {field.ids[n]: float(weights[n]) for n in np.argsort(-weights) if weights[n]}

    def early_support(self, latitude: float, longitude: float) -> EarlySupport:
        """Say which stations a position's first ten years rest on, and how far away they are."""
        point, field, months = self._locate(TMEAN.name, latitude, longitude)
        earliest = months & (field.index < field.index[months][0] + DECADE_MONTHS)
        weights = field.weights(point, earliest)[0]
        km = distances(point, field.points)[0]
        names = {station.id: station.name or station.id for station in self.stations}
        sources = [
            Source(field.ids[n], names[field.ids[n]], float(km[n]), float(weights[n]))
            for n in np.argsort(-weights)[:NAMED_STATIONS]
            if weights[n] > 0
        ]
        first_year, last_year = year_of(field.index[earliest][[0, -1]]).tolist()
        return EarlySupport(first_year, last_year, sources)

    def nearest_open_station(self, latitude: float, longitude: float) -> tuple[str, float]:
        """Give the id of the nearest station that still reports, and its distance in km.

        The rule is that of `Station.still_reports`. Raises CannotFit if no station meets it.
        """
        km = distances(_checked_point(latitude, longitude), self.points)[0]
        for n in km.argsort(kind="stable"):
            if self.roster[self.stations[n].id].still_reports(self.newest):
                return self.stations[n].id, float(km[n])
        raise CannotFit("no station with a position still reports")

    def field(self, variable: str, point: np.ndarray) -> Field:
        """Give the field of the NEIGHBOURS stations that matter most to a point.

        Each station is ranked by distance among those that report in the same year, and keeps its
        best rank in any year. A crowd of new stations therefore cannot hide the old ones.
        """
        by_distance = distances(point, self.points)[0].argsort(kind="stable")
        reports = self._reports_in_year[by_distance]
        rank_in_year = np.where(reports, reports.cumsum(axis=0), len(by_distance))
        chosen = by_distance[rank_in_year.min(axis=1).argsort(kind="stable")[:NEIGHBOURS]]
        return self._cached_field(variable, tuple(sorted(chosen)))

    def months_reported(self, variable: str, first: int, last: int) -> np.ndarray:
        """Count each station's months of a variable, from the year `first` to the year `last`."""
        januaries = self.roster.calendar[::12]
        years = year_of(januaries)
        return self._months_a_year(variable)[(years >= first) & (years <= last)].sum(axis=0)

    def _count_months_a_year(self, variable: str) -> np.ndarray:
        """Count each station's months (columns) in each year of the roster's calendar (rows)."""
        is_used = np.isin(list(self.roster), [station.id for station in self.stations])
        reporting = self.roster.reporting(variable)[:, is_used]
        return reporting.reshape(-1, 12, len(self.stations)).sum(axis=1, dtype=np.int8)

    def _locate(
        self, variable: str, latitude: float, longitude: float
    ) -> tuple[np.ndarray, Field, np.ndarray]:
        """Check a position, and give its point, its field, and the field's months that it has."""
        point = _checked_point(latitude, longitude)
        nearest_km = distances(point, self.points).min()
        if nearest_km > NEAR_KM:
            raise InputError(
                f"latitude {latitude}, longitude {longitude} is too far from any station: "
                f"the nearest is {nearest_km:,.0f} km away, and the limit is {NEAR_KM}"
            )
        field = self.field(variable, point)
        return point, field, _covered_months(variable, field, point)

    def _make_field(self, variable: str, members: tuple[int, ...]) -> Field:
        """Build the field of the stations in these rows of `stations`."""
        ids = [self.stations[n].id for n in members]
        panel = self.roster.panel(variable, ids)
        values = panel.values
        years, offsets = year_of(panel.index), np.zeros(values.shape, order="F")
        for column, adjustment in enumerate(panel.adjustments):
            if VARIABLES[variable].trend == "percentage":
                normals = panel.record(column).normals()
                normals[normals <= 0] = np.nan
                values[:, column] *= 100 / normals[panel.index % 12]
            if adjustment:
                offsets[:, column] = np.interp(years, adjustment.years, adjustment.offset)
        present = np.isfinite(values)
        if not present.any():
            raise CannotFit(f"no station nearby records {VARIABLES[variable].label}")
        if variable == RAIN.name:
            to_start = stations_for_rain(present.any(axis=0).sum())
            values[~supported_months(present, to_start)] = np.nan
            if np.isnan(values).all():
                raise CannotFit(f"it needs {to_start} stations that record rain at the same time")
        return Field(ids, self.points[list(members)], panel.index, values, offsets)

    def _errors(self, series: Monthly, variances: np.ndarray, model: ErrorModel) -> np.ndarray:
        """Give the error of interpolation in the form of `Monthly.errors`.

        With v[y] for year y's mean kriging variance, the errors of two years have the covariance

            white × v[y] (if they are the same year) + drift × Σ v, up to the earlier of them.

        The error is measured from its mean over the baseline, as the series is. The columns of the
        result are the largest principal components of that covariance.
        """
        years, row_of_month, months = np.unique(
            series.year, return_inverse=True, return_counts=True
        )
        yearly_variances = np.bincount(row_of_month, variances) / months
        walk = np.cumsum(model.drift * yearly_variances * np.diff(years, prepend=years[0]))
        covariance = np.minimum.outer(walk, walk) + np.diag(model.white * yearly_variances)

        first, last = series.baseline_years(self.baseline)
        in_baseline = (years >= first) & (years <= last)
        less_baseline = np.eye(len(years)) - in_baseline / in_baseline.sum()
        eigenvalues, eigenvectors = np.linalg.eigh(less_baseline @ covariance @ less_baseline.T)
        components = (eigenvectors * np.sqrt(eigenvalues.clip(0)))[:, -ERROR_COLUMNS:]
        # Rounding can flip an eigenvector's sign, which would change any seeded draw from it.
        components *= np.where(components[-1] < 0, -1, 1)
        return components[row_of_month]


def _covered_months(variable: str, field: Field, point: np.ndarray) -> np.ndarray:
    """Mark the field's months that meet RULE at a point. Raises CannotFit if none does."""
    months = covered(field, point)[0, field.set_of_month]
    if not months.any():
        raise CannotFit(f"too few stations: no month has {VARIABLES[variable].label} at {RULE}")
    return months


def _usable_stations(roster: Roster) -> list[Listing]:
    """Keep the stations that have a position and monthly temperatures, with one record a site."""
    placed = [
        station
        for station in roster.listings
        if station.kind == "station"
        and np.isfinite(np.array([station.latitude, station.longitude], dtype=float)).all()
    ]
    if not placed:
        raise CannotFit("no station has a position")
    monthly = [station for station in placed if station.has_value[TMEAN.name].any()]
    if not monthly:
        raise CannotFit("no station with a position has monthly mean temperatures")

    # The record that speaks for a site may have no position. Its longest copy then stands in.
    def preference(station: Listing) -> tuple[bool, int]:
        speaks_for_site = station.id not in roster.copies
        return speaks_for_site, int(np.count_nonzero(station.has_value[TMEAN.name]))

    records_by_site = defaultdict(list)
    for station in monthly:
        records_by_site[roster.speaker_for(station.id)].append(station)
    chosen = {max(records, key=preference).id for records in records_by_site.values()}
    return [station for station in monthly if station.id in chosen]


def _checked_point(latitude: float, longitude: float) -> np.ndarray:
    are_numbers = isinstance(latitude, Real) and isinstance(longitude, Real)
    if not (are_numbers and abs(latitude) <= 90 and abs(longitude) <= 360):
        raise InputError(
            f"latitude {latitude}, longitude {longitude} is not a position in degrees, "
            "as two numbers"
        )
    return on_globe(latitude, longitude)


def _points_of(stations: list[Listing]) -> np.ndarray:
    latitudes, longitudes = np.array([(each.latitude, each.longitude) for each in stations]).T
    return on_globe(latitudes, longitudes)
