"""The rate and the warming so far at every large town, and on a grid of the land for the maps.

Both are weighted sums of months, so they are worked out once for many points. Only the weather's
part of each interval is not: it is fitted at a few points, and varies smoothly between them.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ukwarming.analysis.rows import MapCells, Town
from ukwarming.analysis.scope import COMMON_SHARE, Scope
from ukwarming.analysis.tables import Tables
from ukwarming.data import land
from ukwarming.data.names import UK
from ukwarming.data.towns import large_towns
from ukwarming.errors import CannotFit
from ukwarming.models.climate import fit_level
from ukwarming.models.estimates import Estimate
from ukwarming.models.local_line import smoother
from ukwarming.models.series import BASELINE_SHARE, Monthly, Years
from ukwarming.models.trends import fit_linear, straight_line
from ukwarming.network.interpolation import LATEST_MONTHS, NEIGHBOURS, RULE, Interpolator, covered
from ukwarming.network.kriging import Field, covariances, distances, on_globe
from ukwarming.variables import TMEAN

WEATHER_POINTS, NAMED_STATIONS, LAND_KM2 = 10, 3, 245_000


def add_places(tables: Tables, interpolator: Interpolator, scope: Scope) -> None:
    towns = large_towns()
    places = np.vstack([[(town.longitude, town.latitude) for town in towns], land.cells()])
    points = on_globe(places[:, 1], places[:, 0])
    values, errors = np.full((2, len(places), 2), np.nan)
    stations = np.empty((len(places), NAMED_STATIONS), object)
    year = 1970 + (interpolator.newest - 5) // 12
    need = f"90% of the months since {scope.since}, and 80% of the baseline, with {RULE}"
    with tables.attempt("towns and maps", UK):
        for at in _tiles(places, len(interpolator.stations)):
            centre = on_globe(*places[at].mean(axis=0)[::-1])
            field = interpolator.field(TMEAN.name, centre)
            usable, months = _coverage(interpolator, field, points[at], scope.since)
            if len(at := at[usable]):
                sums = _rate_and_level(field.index, months, scope, interpolator.baseline, year)
                values[at] = field.likeness(points[at]) @ (sums @ field.coefficients).T
                errors[at] = np.sqrt([field.error_variances(points[at], w) for w in sums]).T
                latest = field.index > interpolator.newest - LATEST_MONTHS
                heaviest = np.argsort(-field.weights(points[at], latest))[:, :NAMED_STATIONS]
                stations[at] = np.array(field.ids)[heaviest]
        if not (known := np.isfinite(values[:, 0])).any():
            raise CannotFit(f"no place has {need}")
        weather, df = _weather(interpolator, places, known, scope)
        se, names = np.hypot(weather, errors), {s.id: s.name for s in interpolator.stations}
        for n, town in enumerate(towns):
            if known[n]:
                about = town.id, town.name, town.nation, town.latitude, town.longitude
                rate, level = map(Estimate.of, values[n], se[n], df)
                heavy = "; ".join(names[id_] or id_ for id_ in stations[n])
                tables.add(Town(*about, town.population, scope.since, year, rate, level, heavy))
        if missing := np.count_nonzero(~known[: len(towns)]):
            tables.leave_out(UK, "some towns", f"{missing} lack {need}")
        cells = np.c_[places[:, ::-1], values, se, errors][len(towns) :].round(4)
        tables.add(MapCells(*cells.T, scope.since, year))  # type: ignore[call-arg]


def _tiles(places: np.ndarray, stations: int) -> Iterator[np.ndarray]:
    """Groups of places close enough to share their neighbours."""
    side = np.sqrt(LAND_KM2 * NEIGHBOURS / 2 / stations) if stations > NEIGHBOURS else np.inf
    km = land.project(places)
    _, tile = np.unique((km - km.min(axis=0)) // side @ [1, 1j], return_inverse=True)
    return (np.flatnonzero(tile == n) for n in range(tile.max() + 1))


def _coverage(
    interpolator: Interpolator, field: Field, points: np.ndarray, since: int
) -> tuple[np.ndarray, np.ndarray]:
    """The points that have the common period and the baseline, and the months that most have."""
    has, year = covered(field, points), 1970 + field.index // 12
    (first, last), common = interpolator.baseline, interpolator.newest + 1 - 12 * (since - 1970)
    usable = has[:, year >= since].sum(axis=1) >= COMMON_SHARE * max(common, 1)
    base = has[:, (year >= first) & (year <= last)].sum(axis=1)
    usable &= base >= BASELINE_SHARE * 12 * (last - first + 1)
    return usable, has[usable].sum(axis=0) > usable.sum() / 2


def _rate_and_level(
    index: np.ndarray, months: np.ndarray, scope: Scope, baseline: Years, year: int
) -> np.ndarray:
    """The weights that turn those months into the rate, and into the level in that year."""
    series, sums = Monthly(index, np.zeros(len(index))), np.zeros((2, len(index)))
    common = months & (series.year >= scope.since)
    sums[0, common] = straight_line(series.where(common), scope.harmonics).weights[1]
    sums[1, months] = smoother(series.time[months], np.array([year + 0.5]))[0]
    base = months & (series.year >= baseline[0]) & (series.year <= baseline[1])
    # Each calendar month's normal comes off first, so its weight passes to the baseline.
    calendar = series.month[:, None] == np.arange(12)
    return sums - base * (sums @ calendar / (base @ (1 * calendar)).clip(1))[:, series.month]


def _weather(
    interpolator: Interpolator, places: np.ndarray, known: np.ndarray, scope: Scope
) -> tuple[np.ndarray, np.ndarray]:
    """The weather's standard error in the rate and the level at each place, and their df."""
    points, chosen = on_globe(places[:, 1], places[:, 0]), [int(known.argmax())]
    for _ in range(min(WEATHER_POINTS, known.sum()) - 1):
        chosen.append(int((distances(points[chosen], points).min(axis=0) * known).argmax()))
    fits = []
    for longitude, latitude in places[chosen]:
        series = replace(interpolator.series(TMEAN.name, latitude, longitude), errors=None)
        rate = fit_linear(series.between(scope.since), scope.harmonics).rate
        fits.append([(e.se, e.df) for e in (rate, fit_level(series, interpolator.baseline).level)])
    se, df = np.array(fits).transpose(2, 0, 1)
    alike, usual = covariances(points, points[chosen]), se.mean(axis=0)
    return usual + alike @ np.linalg.solve(alike[chosen], se - usual), df.mean(axis=0)
