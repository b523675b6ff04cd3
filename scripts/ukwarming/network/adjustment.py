"""Temperatures adjusted for changes of site, instrument and screen. See docs/adjustment.md."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from ukwarming.data import land
from ukwarming.data.station import Station
from ukwarming.models.series import Monthly
from ukwarming.network.biases import sample_biases
from ukwarming.network.departures import departures
from ukwarming.network.likeness import annual_anomalies
from ukwarming.network.offsets import Adjustment, Break, Offsets, moves, stretches
from ukwarming.variables import TEMPERATURES

__all__ = ["AdjustedStation", "Adjustment", "Break", "adjust"]

MIN_YEARS = 10
MIN_NEIGHBOURS = 2
NAMED_NEIGHBOURS = 6
MIDPOINT_WITHIN = 0.051
TOO_SHORT = f"it has under {MIN_YEARS} years of values"
TOO_FEW = f"it needs {MIN_NEIGHBOURS} neighbours that share its weather for {MIN_YEARS} years"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AdjustedStation(Station):
    """A station whose monthly temperatures are as its latest site would have recorded them."""

    adjustments: dict[str, Adjustment]
    unadjusted: dict[str, str]
    """Why each other temperature stays as recorded."""

    def series(self, variable: str) -> Monthly:
        """With the adjustment's errors, which widen the intervals of any fit."""
        series = Monthly.of(self.monthly[variable])
        if variable not in self.adjustments:
            return series
        rows = stretches(self).searchsorted(series.index, "right") - 1
        errors = self.adjustments[variable].errors[rows].astype(float)
        return Monthly(series.index, series.values, errors)


def adjust(stations: Iterable[Station], seed: int = 0) -> list[AdjustedStation]:
    """The same stations in the same order, each adjusted against its neighbours."""
    stations = list(stations)
    found = {name: _offsets(stations, name, seed) for name in ("tmax", "tmin")}
    halfway = [_halfway(station) for station in stations]
    direct = _offsets(stations, "tmean", seed) if not all(map(np.all, halfway)) else {}
    adjusted = []
    for n, station in enumerate(stations):
        own = {name: offsets.pop(n) for name, offsets in found.items() if n in offsets}
        if tmean := _mean_offsets(list(own.values()), direct.pop(n, None), halfway[n]):
            own["tmean"] = tmean
        adjusted.append(_apply(station, own))
    return adjusted


def _obstacle(station: Station, variable: str) -> str | None:
    if station.kind != "station":
        return f"it is a {station.kind}, not a station"
    return TOO_SHORT if station.monthly[variable].count() < 12 * MIN_YEARS else None


def _offsets(stations: list[Station], variable: str, seed: int) -> dict[int, Offsets]:
    """For those that can be adjusted, by their place in the list."""
    places = [n for n, station in enumerate(stations) if not _obstacle(station, variable)]
    if len(places) <= MIN_NEIGHBOURS:
        return {}
    places.sort(key=lambda n: (-stations[n].monthly[variable].count(), stations[n].id))
    network = [stations[n] for n in places]
    years = np.unique(np.concatenate([s.monthly.index.asi8 // 12 for s in network]))
    values = np.full((12 * len(years), len(network)), np.nan)
    for column, station in zip(values.T, network):
        months = station.monthly.index.asi8
        # The year of a move counts for the site that had July.
        kept = _site(station, months) == _site(station, months // 12 * 12 + 6)
        rows = 12 * years.searchsorted(months // 12) + months % 12
        column[rows[kept]] = station.monthly[variable].to_numpy(float)[kept]
    annual, likeness = annual_anomalies(values)
    known = np.isfinite(annual)
    known &= known @ likeness.linked.astype(np.float32) >= MIN_NEIGHBOURS
    known &= known.sum(axis=0) >= MIN_YEARS
    annual[~known] = np.nan
    usable = np.flatnonzero(known.any(axis=0)).tolist()
    if len(usable) <= MIN_NEIGHBOURS:
        return {}
    positions = land.project(np.array([(s.longitude, s.latitude) for s in network], dtype=float))
    matrix = departures(annual, likeness, positions)
    times = [_time(network[n], 12 * years[known[:, n]] + 6) for n in usable]
    rng = np.random.default_rng([seed, TEMPERATURES.index(variable)])
    mean, draws = sample_biases(annual.T[known.T], matrix, list(map(np.diff, times)), rng)
    tables = np.split(np.c_[mean.astype(np.float32), draws], np.cumsum(list(map(len, times))))
    found = {}
    for n, time, table in zip(usable, times, tables):
        nearest = abs(_time(network[n], stretches(network[n]))[:, None] - time).argmin(axis=1)
        near = [network[k].id for k in likeness.neighbours(n)[:NAMED_NEIGHBOURS]]
        found[places[n]] = Offsets((table[-1] - table[nearest]).astype(float).round(4), near)
    return found


def _site(station: Station, months: np.ndarray) -> np.ndarray:
    return moves(station).searchsorted(months, "right")


def _time(station: Station, months: np.ndarray) -> np.ndarray:
    """In years, on a clock that leaps so far at each move that a break there is sure."""
    return months // 12 + 10_000 * _site(station, months)


def _halfway(station: Station) -> np.ndarray:
    """For each stretch, whether its mean temperatures, if any, are midpoints of tmax and tmin."""
    tmean, tmax, tmin = (station.monthly[name].to_numpy(float) for name in TEMPERATURES)
    starts = stretches(station)
    rows = starts.searchsorted(station.monthly.index.asi8, "right") - 1
    midpoints = rows[abs(tmean - (tmax + tmin) / 2) < MIDPOINT_WITHIN]
    every = np.arange(len(starts))
    return np.isin(every, midpoints) | ~np.isin(every, rows[np.isfinite(tmean)])


def _mean_offsets(
    extremes: list[Offsets], direct: Offsets | None, halfway: np.ndarray
) -> Offsets | None:
    if not extremes:
        return None if halfway.all() else direct
    table = np.sum([part.table for part in extremes], axis=0) / 2
    if direct and not halfway.all():
        table = np.where(halfway[:, None], table, direct.table)
    return Offsets(table, extremes[0].neighbours)


def _apply(station: Station, offsets: dict[str, Offsets]) -> AdjustedStation:
    monthly = station.monthly.copy()
    rows = stretches(station).searchsorted(monthly.index.asi8, "right") - 1
    for name, own in offsets.items():
        monthly[name] = monthly[name].to_numpy(float) + own.table[rows, 0]
    return AdjustedStation(
        **{f.name: getattr(station, f.name) for f in fields(Station)} | {"monthly": monthly},
        adjustments={name: Adjustment.of(station, name, own) for name, own in offsets.items()},
        unadjusted={
            name: _obstacle(station, name) or TOO_FEW
            for name in TEMPERATURES
            if name not in offsets
        },
    )
