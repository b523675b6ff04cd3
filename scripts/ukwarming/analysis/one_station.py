"""One station: its fits, its description, and what the adjustment did to it."""

import math

import numpy as np

from ukwarming.analysis.one_series import analyse_series
from ukwarming.analysis.series_data import station_data
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.homogenise.adjusted import AdjustedStation
from ukwarming.months import year_of
from ukwarming.results import tables
from ukwarming.results.findings import SeriesInfo, SiteChanges, StationResults
from ukwarming.results.tables import LeftOut
from ukwarming.station import Station
from ukwarming.variables import TEMPERATURES, TMEAN


def analyse_station(station: Station, surroundings: Surroundings) -> StationResults:
    """Analyse a station, given as recorded."""
    data = station_data(station, surroundings)
    return StationResults(
        **vars(analyse_series(data)),
        summary=_summary(station, data.info),
        impossible_months=[
            tables.ImpossibleMonth(station.id, str(month), reason)
            for month, reason in station.impossible.items()
        ],
        site_changes={
            variable: _site_changes(surroundings.stations[station.id], variable)
            for variable in TEMPERATURES
            if variable in data.recorded
        },
    )


def _summary(station: Station, info: SeriesInfo) -> tables.StationSummary:
    monthly = station.monthly
    observed = np.isfinite(monthly[TMEAN.name].to_numpy())
    estimated, provisional = (
        observed & monthly[flag].to_numpy(bool) for flag in ("estimated", "provisional")
    )
    years, estimated_months = np.unique(year_of(monthly.index.asi8[estimated]), return_counts=True)
    months = int(observed.sum())
    return tables.StationSummary(
        station=station.id,
        name=station.name,
        nation=station.nation,
        latitude=station.latitude,
        longitude=station.longitude,
        height=station.height,
        start=info.start,
        end=info.end,
        months=months,
        estimated_share=estimated.sum() / months if months else 0.0,
        estimated_years=" ".join(map(str, years[estimated_months == 12])),
        provisional_months=int(provisional.sum()),
        moves=" ".join(map(str, station.moves)),
        closed=station.closed,
        baseline=info.baseline,
    )


def _site_changes(station: Station, variable: str) -> SiteChanges | LeftOut:
    if not isinstance(station, AdjustedStation):
        return LeftOut(station.id, "adjustment", variable, "", "the setting adjust is false")
    if not (found := station.adjustments.get(variable)):
        return LeftOut(station.id, "adjustment", variable, "", station.unadjusted[variable])
    steps, untested_moves = [], []
    for step in found.breaks:
        if math.isnan(step.size.value):
            reason = "a documented move has too few data on one side"
            untested_moves.append(LeftOut(station.id, "test of a move", variable, "", reason))
        else:
            steps.append(
                tables.Step(
                    station=station.id,
                    variable=variable,
                    year=step.year,
                    month=step.month,
                    size=step.size,
                    documented=step.documented,
                    probability=step.probability,
                )
            )
    adjustment = tables.YearlyAdjustment(
        station.id, variable, found.years, found.offset, found.low, found.high
    )
    return SiteChanges(adjustment, steps, untested_moves)
