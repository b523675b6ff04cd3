"""Mean temperature at every place in the gazetteer, and on a grid of the land for the maps.

All the positions are estimated in one call, and the result is then cut into its parts.
"""

from contextlib import suppress
from dataclasses import fields, replace

import numpy as np

from ukwarming import defaults
from ukwarming.analysis.present import HEADLINE_YEARS
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.errors import CannotFit
from ukwarming.geography import coastline
from ukwarming.geography.gazetteer import Place, all_places, large_towns
from ukwarming.months import year_of
from ukwarming.names import UK
from ukwarming.network.joint import uk_temperature
from ukwarming.network.many_places import PlaceEstimates, estimate_places, requirement
from ukwarming.network.place_fits import EstimateArray, SpeedUps
from ukwarming.network.roster import Listing
from ukwarming.results.findings import FocusResults
from ukwarming.results.place_estimates import (
    AreaToday,
    GazetteerEstimates,
    PlaceResults,
    is_series_of,
)
from ukwarming.results.tables import LeftOut, MapCells, Town

MAP_DECIMALS = 4


def analyse_places(surroundings: Surroundings) -> PlaceResults:
    """Estimate the warming at the gazetteer's places, at ended stations, and on the map's grid.

    Raises CannotFit unless the stations cover the UK.
    """
    settings = surroundings.settings
    uk = uk_temperature(surroundings.stations, settings.baseline)
    places, cells, ended = all_places(), coastline.cells(), _ended_stations(surroundings)
    sites: list[Place | Listing] = [*places, *ended]
    site_positions = np.array([(site.longitude, site.latitude) for site in sites])
    positions = np.vstack([site_positions, cells])
    found = estimate_places(
        surroundings.interpolator, positions, settings.since, settings.harmonics, uk
    )
    towns, missing_towns = _large_towns(found, places, surroundings)
    gazetteer = _gazetteer_estimates(found, slice(len(places)), settings.since)
    return PlaceResults(
        towns=towns,
        missing_towns=missing_towns,
        cells=_map_cells(found, slice(len(sites), None), settings.since),
        gazetteer=_with_longer_headline(gazetteer, positions[: len(places)], surroundings),
        areas={
            station.id: AreaToday(_last_year(found, row), found.level[row], found.rate[row])
            for row, station in enumerate(ended, start=len(places))
            if found.known[row]
        },
    )


def agree_with_focus(places: PlaceResults | LeftOut, focus: FocusResults) -> PlaceResults | LeftOut:
    """If the focus is a large town, give its row the numbers that the report quotes.

    The focus has a fit of its own, so its intervals differ slightly from those made in bulk.
    """
    series = focus.place
    if not (places and series and series.tmean.common and series.tmean.warming):
        return places
    rate, level = series.tmean.common.trend.rate, series.tmean.warming.level.level
    towns = [
        replace(town, rate=rate, level=level) if is_series_of(series.info, town) else town
        for town in places.towns
    ]
    return replace(places, towns=towns)


def _ended_stations(surroundings: Surroundings) -> list[Listing]:
    """The weather stations with a position whose records stop before the newest month."""
    return [
        station
        for station in surroundings.stations.listings
        if station.kind == "station"
        and None not in (station.latitude, station.longitude)
        and station.last_month is not None
        and station.last_month < surroundings.settings.newest
    ]


def _large_towns(
    found: PlaceEstimates, places: list[Place], surroundings: Surroundings
) -> tuple[list[Town], LeftOut | None]:
    """The rows of towns.csv, and the reason for any that are missing."""
    since, level = surroundings.settings.since, found.level
    names = {each.id: each.name or each.id for each in surroundings.stations.listings}
    wanted = set(large_towns())
    large = {row: place for row, place in enumerate(places) if place in wanted}
    towns = [
        Town(
            town=town.id,
            name=town.name,
            nation=town.nation,
            latitude=town.latitude,
            longitude=town.longitude,
            population=town.population,
            first_year=since,
            year=_last_year(found, row),
            rate=found.rate[row],
            level=level[row],
            stations="; ".join(names[id_] for id_ in found.stations[row]),
            county=town.county,
        )
        for row, town in large.items()
        if found.known[row]
    ]
    if missing := len(large) - len(towns):
        return towns, LeftOut(UK, "some towns", "", "", f"{missing} lack {requirement(since)}")
    return towns, None


def _map_cells(found: PlaceEstimates, rows: slice, since: int) -> MapCells:
    def column(values: np.ndarray) -> np.ndarray:
        return values[rows].round(MAP_DECIMALS)

    longitude, latitude = coastline.cells().round(MAP_DECIMALS).T
    return MapCells(
        latitude=latitude,
        longitude=longitude,
        rate=column(found.rate.value),
        level=column(found.level.value),
        rate_se=column(found.rate.se),
        level_se=column(found.level.se),
        rate_interpolation_se=column(found.rate.interpolation_se),
        level_interpolation_se=column(found.level.interpolation_se),
        first_year=since,
        year=found.year,
    )


def _gazetteer_estimates(found: PlaceEstimates, rows: slice, since: int) -> GazetteerEstimates:
    def ranges(estimates: EstimateArray) -> np.ndarray:
        return _as_ranges(estimates)[rows]

    rate, curve = ranges(found.rate), ranges(found.curve)
    speed_up = (getattr(found.speed_up, field.name)[rows] for field in fields(SpeedUps))
    # Every job that follows loads these, so what is only drawn is kept in single precision.
    return GazetteerEstimates(
        known=found.known[rows],
        requirement=requirement(since),
        years=found.years,
        annual=found.annual[rows].astype(np.float32),
        curve_years=found.curve_years[rows].astype(np.float32),
        curve=curve.astype(np.float32),
        level=curve[:, -1],
        rate=rate,
        difference=ranges(found.difference) if found.difference else np.full_like(rate, np.nan),
        headline_rate=rate,
        headline_since=np.full(len(rate), since),
        recent=found.now[rows],
        then_and_now={season: ranges(change) for season, change in found.then_and_now.items()},
        speed_up=SpeedUps(*speed_up),
        stations=found.stations[rows],
    )


def _with_longer_headline(
    gazetteer: GazetteerEstimates, positions: np.ndarray, surroundings: Surroundings
) -> GazetteerEstimates:
    """If the common period is too short to lead with, give the cards a rate over more years.

    The report would turn to the whole record and its bend, which the fits in bulk give no interval
    for. So this rate starts in the default year, or earlier if that is still too short. A place
    that lacks those years keeps the common period's rate.
    """
    settings = surroundings.settings
    latest_start = year_of(settings.newest) - HEADLINE_YEARS + 1
    if settings.since <= latest_start:
        return gazetteer
    since = min(defaults.SINCE, latest_start)
    with suppress(CannotFit):
        longer = estimate_places(surroundings.interpolator, positions, since, settings.harmonics)
        return replace(
            gazetteer,
            headline_rate=np.where(longer.known[:, None], _as_ranges(longer.rate), gazetteer.rate),
            headline_since=np.where(longer.known, since, settings.since),
        )
    return gazetteer


def _as_ranges(estimates: EstimateArray) -> np.ndarray:
    return np.stack([estimates.value, estimates.low, estimates.high], axis=-1)


def _last_year(found: PlaceEstimates, row: int) -> int:
    return int(found.curve_years[row, -1])
