"""The closer look at the report's subject: a station, a joint series or a place."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from ukwarming.analysis import world
from ukwarming.analysis.comparisons import compare_one
from ukwarming.analysis.diagnostics import diagnose
from ukwarming.analysis.extreme_events import fit_very_warm_months
from ukwarming.analysis.one_series import analyse_series
from ukwarming.analysis.present import warming_so_far
from ukwarming.analysis.rates import fit_bends
from ukwarming.analysis.regional import Network
from ukwarming.analysis.series_data import SeriesData, estimated_data, station_data
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.errors import CannotFit
from ukwarming.geography.gazetteer import Place
from ukwarming.models.trends import fit_linear, straight_line
from ukwarming.results import tables
from ukwarming.results.findings import FocusResults, NearestStation
from ukwarming.results.tables import LeftOut
from ukwarming.station import Station
from ukwarming.variables import FITTED, TEMPERATURES, TMEAN, VARIABLES, Variable


def examine_station(station: Station, surroundings: Surroundings) -> FocusResults:
    """Examine a station, given as recorded, and the area around it if it has a position."""
    data = station_data(station, surroundings)
    if station.kind != "station" or station.latitude is None or station.longitude is None:
        return _examine(data)
    # The stations around it often reach further back, and go on after it has closed.
    place = Place(station.id, station.name, station.latitude, station.longitude)
    temperatures = [VARIABLES[name] for name in TEMPERATURES]
    area = data.attempt("area", partial(_place_data, place, temperatures, surroundings))
    if isinstance(area, LeftOut):
        return replace(_examine(data), area=area)
    return replace(
        _examine(data, area),
        area=data.attempt("area", partial(_area_row, area)),
        area_outlook=_area_outlook(area),
    )


def examine_joint(id_: str, network: Network) -> FocusResults:
    """Examine a joint series. A nation's is also compared with the UK's."""
    data = network.joint_series(network.region(id_))
    is_widest = id_ == network.regions[0].id
    return replace(_examine(data), comparison=None if is_widest else _comparison(data, network))


def examine_place(place: Place, network: Network) -> FocusResults:
    """Examine a place. No other job analyses it, so the result also holds its own fits."""
    position, interpolator = place.position, network.surroundings.interpolator
    data = _place_data(place, FITTED, network.surroundings)
    weights = interpolator.weights(*position)
    nearest = None
    with suppress(CannotFit):
        nearest = NearestStation(*interpolator.nearest_open_station(*position))
    return replace(
        _examine(data),
        place=analyse_series(data),
        weights=[tables.Weight(place.id, id_, weight) for id_, weight in weights.items()],
        early_support=interpolator.early_support(*position),
        nearest_station=nearest,
        comparison=_comparison(data, network),
    )


def _place_data(place: Place, variables: list[Variable], surroundings: Surroundings) -> SeriesData:
    """The estimate for a place: its mean temperature, and whichever other variables can be had."""
    position = place.position
    series = {TMEAN.name: surroundings.area(TMEAN, position)}
    for variable in variables:
        if variable is not TMEAN:
            with suppress(CannotFit):
                series[variable.name] = surroundings.area(variable, position)
    weights = surroundings.interpolator.weights(*position)
    used = [station for station in surroundings.stations.listings if station.id in weights]
    data = estimated_data(place.id, place.name, "estimate", series, series, used, surroundings)
    info = replace(data.info, latitude=place.latitude, longitude=place.longitude, note=place.note)
    return replace(data, info=info)


def _examine(data: SeriesData, area: SeriesData | None = None) -> FocusResults:
    """What every kind of focus gets. A station's `area` stands in for it against the globe."""
    link: tables.World | LeftOut | None = None
    years = None
    if data.globe:
        fit = partial(world.against_world, area or data, of_area=area is not None)
        found = data.attempt("against the world", fit)
        link, years = (found, None) if isinstance(found, LeftOut) else found
    return FocusResults(
        id=data.id,
        place=None,
        diagnostics=data.attempt("sensitivity", partial(diagnose, data)),
        warm_months=_warm_months(data),
        world=link,
        world_years=years,
        since_late_1800s=world.since_late_1800s(data, area.adjusted[TMEAN.name] if area else None),
    )


def _warm_months(data: SeriesData) -> tables.WarmMonths | None:
    try:
        fit = fit_very_warm_months(data)
    except CannotFit:
        return None  # the series' own results give the reason
    row, month = np.nonzero(np.isfinite(fit.warm))
    return tables.WarmMonths(data.id, fit.years[row], month + 1, fit.warm[row, month] > 0)


def _comparison(data: SeriesData, network: Network) -> tables.Comparison | LeftOut:
    def compare() -> tables.Comparison:
        return compare_one(data, network.joint_series(network.regions[0], [TMEAN.name]))

    return data.attempt("comparison", compare, TMEAN.name, "common")


def _area_row(area: SeriesData) -> tables.Area:
    series, settings = area.adjusted[TMEAN.name], area.settings
    bends = fit_bends(straight_line(series, settings.harmonics))
    level = warming_so_far(area, TMEAN).level
    recent = fit_linear(series.between(settings.since), settings.harmonics)
    return tables.Area(
        station=area.id,
        start=area.info.start,
        end=area.info.end,
        level=level.level,
        baseline=level.baseline,
        knot=bends.piecewise.knot,
        knot_low=bends.piecewise.knot_low,
        knot_high=bends.piecewise.knot_high,
        rate_before=bends.piecewise.rate_before,
        rate_after=bends.piecewise.rate_after,
        p_piecewise=bends.piecewise.p,
        verdict=bends.verdict,
        year=level.year,
        rate_start=recent.start,
        rate=recent.rate,
    )


def _area_outlook(area: SeriesData) -> dict[str, list[tables.Outlook] | LeftOut]:
    def outlook(variable: Variable) -> list[tables.Outlook] | LeftOut:
        return world.outlook(area, variable, world.fit_to_globe(area, area.adjusted[variable.name]))

    if not area.globe:
        return {}
    return {
        name: area.attempt("outlook", partial(outlook, VARIABLES[name]), name)
        for name in area.adjusted
    }
