"""The results for thousands of positions at once, such as every town and every cell of a map.

The positions are sorted into groups that have the same stations and the same months, of which
there are few. `place_fits` fits each group, and the results are gathered here.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.geography import coastline
from ukwarming.models.local_line import CURVE_POINTS
from ukwarming.models.series import BASELINE_SHARE, COMMON_SHARE, Monthly
from ukwarming.models.then_and_now import SEASON_MONTHS
from ukwarming.months import january_of, year_of
from ukwarming.network.interpolation import (
    NAMED_STATIONS,
    NEIGHBOURS,
    RULE,
    Interpolator,
    covered,
    latest_weights,
)
from ukwarming.network.kriging import Field, on_globe
from ukwarming.network.place_fits import EstimateArray, PlaceGroup, SpeedUps
from ukwarming.variables import TMEAN

UK_LAND_KM2 = 245_000


@dataclass(frozen=True, eq=False)
class PlaceEstimates:
    """Mean temperature at many places, in °C from the baseline or °C per decade.

    Every array but `years` has a row for each place. What cannot be estimated is NaN.
    """

    known: np.ndarray
    """Whether the place meets `requirement`. If not, it has no results at all."""
    years: np.ndarray
    annual: np.ndarray
    """The mean anomaly in each of `years`."""
    curve_years: np.ndarray
    curve: EstimateArray
    """The smooth curve of `fit_level` at each of `curve_years`, which span the place's series."""
    rate: EstimateArray
    """The rate over the common period."""
    difference: EstimateArray | None
    """That rate less the joint series', if one was given."""
    now: np.ndarray
    """The first and the last of the ten recent years that `then_and_now` compares."""
    then_and_now: dict[str, EstimateArray]
    """The change from the baseline, for the year and each season of the northern hemisphere."""
    speed_up: SpeedUps
    stations: np.ndarray
    """The ids of the three stations that weigh most in the last ten years."""

    @property
    def level(self) -> EstimateArray:
        """The warming so far, which is the end of the curve."""
        return self.curve.column(-1)

    @property
    def year(self) -> int:
        """The year of `level`. A place whose series ends earlier has its year in `curve_years`."""
        return int(np.nanmax(self.curve_years))


def requirement(since: int) -> str:
    """Say what a place needs in order to have results."""
    return (
        f"{COMMON_SHARE:.0%} of the months since {since}, "
        f"and {BASELINE_SHARE:.0%} of the baseline, with {RULE}"
    )


def estimate_places(
    interpolator: Interpolator,
    places: np.ndarray,
    since: int,
    harmonics: int,
    joint: Monthly | None = None,
) -> PlaceEstimates:
    """Give, for many places at once, the results of fits to `Interpolator.series` at each.

    With up to 48 stations the values equal those of the direct fits. With more, nearby places
    share one choice of stations, so they differ slightly. Intervals differ by a few percent.

    Parameters
    ----------
    interpolator
        The stations and the baseline.
    places
        A row for each place, with its longitude and then its latitude, in degrees.
    since
        The first year of the common period.
    harmonics
        The pairs of sines and cosines in the seasonal cycle of the trend fits.
    joint
        The mean temperature of a joint series, to compare each place's rate with.

    Raises
    ------
    CannotFit
        If no place meets `requirement`, or the common period is too short for a rate.

    Examples
    --------
    >>> places = np.array([[-1.55, 53.80], [0.12, 52.21]])
    >>> found = estimate_places(Interpolator(stations), places, since=1980, harmonics=2)
    >>> found.rate[0], found.then_and_now["summer"].value
    """
    found = _blank(interpolator, len(places), with_difference=joint is not None)
    points = on_globe(places[:, 1], places[:, 0])
    for rows, field, months in _groups(interpolator, places, points):
        if not _has_enough_months(interpolator, field.index[months], since):
            continue
        group = PlaceGroup(interpolator, field, points[rows], months)
        found.known[rows] = True
        years, annual = group.annual()
        found.annual[np.ix_(rows, years - found.years[0])] = annual
        found.curve_years[rows], curve = group.curve()
        _fill(found.curve, rows, curve)
        _fill(found.rate, rows, group.rate(since, harmonics))
        if joint is not None and found.difference is not None:
            with suppress(CannotFit):
                _fill(found.difference, rows, group.difference(joint, since))
        with suppress(CannotFit):
            found.now[rows], changes = group.then_and_now()
            for season, change in changes.items():
                _fill(found.then_and_now[season], rows, change)
        with suppress(CannotFit):
            _fill(found.speed_up, rows, group.speed_up(harmonics))
        found.stations[rows] = _heaviest_stations(field, points[rows], months)
    if not found.known.any():
        raise CannotFit(f"no place has {requirement(since)}")
    return found


def _groups(
    interpolator: Interpolator, places: np.ndarray, points: np.ndarray
) -> Iterator[tuple[np.ndarray, Field, np.ndarray]]:
    """Give each group's rows among the places, its field, and the field's months that it has."""
    for rows in _tiles(places, len(interpolator.stations)):
        centre = points[rows].mean(axis=0, keepdims=True)
        field = interpolator.field(TMEAN.name, centre / np.linalg.norm(centre))
        coverage = covered(field, points[rows])
        # Places have the same months if the same sets of stations cover them.
        alike: dict[bytes, list[int]] = {}
        for n, pattern in enumerate(coverage):
            alike.setdefault(pattern.tobytes(), []).append(n)
        for members in alike.values():
            yield rows[members], field, coverage[members[0], field.set_of_month]


def _tiles(places: np.ndarray, stations: int) -> list[np.ndarray]:
    """Split the places into squares small enough to share their choice of stations."""
    if stations <= NEIGHBOURS or not len(places):
        return [np.arange(len(places))] if len(places) else []
    # Spread evenly over the UK, half of a square's NEIGHBOURS would lie in it, and half around it.
    side_km = np.sqrt(UK_LAND_KM2 / stations * NEIGHBOURS / 2)
    km = coastline.project(places)
    _, tile = np.unique((km - km.min(axis=0)) // side_km, axis=0, return_inverse=True)
    return [np.flatnonzero(tile == n) for n in range(tile.max() + 1)]


def _has_enough_months(interpolator: Interpolator, index: np.ndarray, since: int) -> bool:
    common_months = max(interpolator.newest + 1 - january_of(since), 1)
    if np.count_nonzero(year_of(index) >= since) < COMMON_SHARE * common_months:
        return False
    return Monthly(index, np.zeros(len(index))).baseline_part(interpolator.baseline) is not None


def _heaviest_stations(field: Field, points: np.ndarray, months: np.ndarray) -> np.ndarray:
    heaviest = np.argsort(-latest_weights(field, points, months))[:, :NAMED_STATIONS]
    return np.array(field.ids, dtype=object)[heaviest]


def _blank(interpolator: Interpolator, places: int, with_difference: bool) -> PlaceEstimates:
    """Make a result in which nothing is known yet."""

    def unknown(*columns: int) -> np.ndarray:
        return np.full((places, *columns), np.nan)

    def estimates(*columns: int) -> EstimateArray:
        return EstimateArray(*(unknown(*columns) for _ in fields(EstimateArray)))

    return PlaceEstimates(
        known=np.zeros(places, dtype=bool),
        years=interpolator.years,
        annual=unknown(len(interpolator.years)),
        curve_years=unknown(CURVE_POINTS),
        curve=estimates(CURVE_POINTS),
        rate=estimates(),
        difference=estimates() if with_difference else None,
        now=unknown(2),
        then_and_now={season: estimates() for season in SEASON_MONTHS},
        speed_up=SpeedUps(
            knot=unknown(),
            rate_before=unknown(),
            rate_after=unknown(),
            p=unknown(),
            fragile=np.zeros(places, dtype=bool),
        ),
        stations=np.full((places, NAMED_STATIONS), None),
    )


def _fill(
    whole: EstimateArray | SpeedUps, rows: np.ndarray, part: EstimateArray | SpeedUps
) -> None:
    """Copy each of a group's arrays into its rows of the result."""
    for array in fields(whole):
        getattr(whole, array.name)[rows] = getattr(part, array.name)
