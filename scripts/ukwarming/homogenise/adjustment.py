"""`adjust`: a network's temperatures, freed of changes of site, instrument and screen."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ukwarming.geography.coastline import positions_of
from ukwarming.homogenise.adjusted import AdjustedStation
from ukwarming.homogenise.changepoints import ChangepointPosterior, ChangepointPrior
from ukwarming.homogenise.copies import find_copies
from ukwarming.homogenise.departures import PERSISTENCE, Departures, robust_variance
from ukwarming.homogenise.neighbours import (
    MIN_MONTHS_A_YEAR,
    MIN_NEIGHBOURS,
    MIN_YEARS,
    SMALLEST_VARIANCE,
    annual_anomalies,
    checkable_years,
)
from ukwarming.homogenise.offsets import (
    EXTREMES,
    Biases,
    MeanKinds,
    Offsets,
    Timeline,
    Wander,
    keep_midpoint,
    offsets_from,
)
from ukwarming.homogenise.solver import SMALLEST_LEVEL_SD, fit_biases
from ukwarming.months import year_of
from ukwarming.station import Station, checked_stations
from ukwarming.variables import TEMPERATURES

NAMED_NEIGHBOURS = 6
COPY_BREAK_RATE = 1 / 100
"""Breaks a year in the difference between two records of one site."""
TOO_SHORT = f"it needs {MIN_YEARS} years with at least {MIN_MONTHS_A_YEAR} months each"
TOO_FEW = f"it needs {MIN_NEIGHBOURS} neighbours that share its weather for {MIN_YEARS} years"
ANNUAL_ONLY = "it has one value a year, and the adjustment needs months"


def adjust(stations: Iterable[Station], seed: int = 0) -> list[AdjustedStation]:
    """Adjust each station's temperatures for steps that its neighbours do not share.

    A move, a new screen or a new thermometer puts a step in a record. Each record is brought to
    the level of its latest year. A temperature needs ten years in which two neighbours report too.
    docs/adjustment.md gives the method and its limits.

    Parameters
    ----------
    stations
        The network, in any order. Several records of one site count once, but each is adjusted.
        A station that was adjusted before starts again from what it recorded.
    seed
        For the random draws behind the errors and the lists of breaks. The adjusted values do not
        depend on it.

    Returns
    -------
    list of AdjustedStation
        The same stations in the same order. In each, `monthly` holds the adjusted temperatures in
        °C, and carries their errors into any fit. `adjustments` has the offsets and breaks by
        variable, and `unadjusted` says why any temperature stays as recorded.

    Examples
    --------
    >>> import ukwarming as uw
    >>> station = uw.adjust(uw.read_stations("demo"))[1]
    >>> [step.documented for step in station.adjustments["tmean"].breaks]
    [True]
    >>> rate = uw.fit_linear(station.monthly["tmean"].loc["1980":]).rate
    """
    recorded = [
        station.as_recorded() if isinstance(station, AdjustedStation) else station
        for station in checked_stations(stations)
    ]
    return list(adjust_each(recorded, find_copies(recorded), seed))


def adjust_each(
    stations: Iterable[Station], speaker_of: dict[str, str], seed: int = 0
) -> Iterator[AdjustedStation]:
    """Give the stations of `adjust` one at a time, so that they need not all be held at once.

    The stations must be as recorded, and `speaker_of` is what `find_copies` gives for them. Where
    a site has several records, one speaks for it in the network, and its copies follow it.
    """
    recorded = {station.id: station for station in stations}
    timelines, mean_kinds = {}, {}
    for id, station in recorded.items():
        speaker = recorded[speaker_of.get(id, id)]
        timelines[id] = Timeline(station, [*station.moves, *_moves_within(speaker, station)])
        mean_kinds[id] = MeanKinds.of(station, timelines[id])

    # tmean usually follows from tmax and tmin, and then needs no solution of its own.
    needs_tmean = any(kinds.independent.any() for kinds in mean_kinds.values())
    variables = [*EXTREMES, "tmean"] if needs_tmean else EXTREMES
    found = {name: _offsets(recorded, timelines, speaker_of, name, seed) for name in variables}

    for id, station in recorded.items():
        offsets = {name: found[name].pop(id) for name in variables if id in found[name]}
        offsets = keep_midpoint(offsets, mean_kinds[id])
        reasons = {
            name: _obstacle(station, name) or TOO_FEW
            for name in TEMPERATURES
            if name not in offsets
        }
        yield AdjustedStation.of(station, timelines[id], offsets, reasons)


def _moves_within(speaker: Station, station: Station) -> list[pd.Period]:
    """The moves that a site's speaker documents, if they fall within this record of the site."""
    months = station.monthly.index
    return [move for move in speaker.moves if len(months) and months[0] < move <= months[-1]]


def _obstacle(station: Station, variable: str) -> str | None:
    """The reason why this temperature cannot be adjusted in any network, if there is one."""
    if station.kind != "station":
        return f"it is a {station.kind}, not a station"
    if station.annual is not None:
        return ANNUAL_ONLY
    observed = np.isfinite(station.monthly[variable].to_numpy(float))
    _, months_a_year = np.unique(year_of(station.monthly.index.asi8[observed]), return_counts=True)
    return TOO_SHORT if np.count_nonzero(months_a_year >= MIN_MONTHS_A_YEAR) < MIN_YEARS else None


def _offsets(
    stations: dict[str, Station],
    timelines: dict[str, Timeline],
    speaker_of: dict[str, str],
    variable: str,
    seed: int,
) -> dict[str, Offsets]:
    """One temperature's offsets, by the id of each station that can be adjusted."""
    rng = np.random.default_rng([seed, TEMPERATURES.index(variable)])
    eligible = [station for station in stations.values() if not _obstacle(station, variable)]
    # Short records are predicted from long ones. The id makes the order given irrelevant.
    eligible.sort(key=lambda station: (-station.monthly[variable].count(), station.id))
    network = [station for station in eligible if station.id not in speaker_of]
    found = _network_biases(network, timelines, variable, rng)
    if not found:
        return {}
    starts = np.concatenate([timelines[station.id].starts for station in eligible])
    wander = Wander(found.values(), range(year_of(starts.min()), year_of(starts.max()) + 1), rng)

    for copy in eligible:
        if (speaker := speaker_of.get(copy.id)) in found:
            timeline = timelines[copy.id]
            values = copy.monthly[variable][timeline.at_main_site()]
            difference = (values - stations[speaker].monthly[variable]).dropna()
            if biases := _copy_biases(difference, found[speaker], timeline):
                found[copy.id] = biases
    return {id: offsets_from(biases, timelines[id], wander) for id, biases in found.items()}


def _network_biases(
    network: list[Station], timelines: dict[str, Timeline], variable: str, rng: np.random.Generator
) -> dict[str, Biases]:
    """The biases of the stations that have enough neighbours, by id."""
    if len(network) <= MIN_NEIGHBOURS:
        return {}
    years, monthly = _monthly_table(network, timelines, variable)
    annual, neighbours = annual_anomalies(monthly)
    checkable, support = checkable_years(annual, neighbours)
    if not checkable.any():
        return {}
    annual[~checkable] = np.nan
    departures = Departures(annual, years, neighbours, positions_of(network))
    waits = [
        np.diff(timelines[network[column].id].clock_of_years(departures.year[span]))
        for column, span in zip(departures.columns, departures.spans)
    ]
    table = fit_biases(departures, waits, rng)
    return {
        network[column].id: Biases(
            years=departures.year[span],
            table=table[span],
            support=support[checkable[:, column], column],
            neighbours=[network[other].id for other in neighbours.of(column, NAMED_NEIGHBOURS)],
        )
        for column, span in zip(departures.columns, departures.spans)
    }


def _monthly_table(
    network: list[Station], timelines: dict[str, Timeline], variable: str
) -> tuple[np.ndarray, np.ndarray]:
    """The years that any station has, and a table of all their months by station."""
    years = np.unique(
        year_of(np.concatenate([timelines[station.id].months for station in network]))
    )
    table = np.full((12 * len(years), len(network)), np.nan)
    for column, station in enumerate(network):
        timeline = timelines[station.id]
        rows = 12 * years.searchsorted(year_of(timeline.months)) + timeline.months % 12
        kept = timeline.at_main_site()
        table[rows[kept], column] = station.monthly[variable].to_numpy(float)[kept]
    # Most records are rounded to a tenth of a degree. Rounding them all means that it hardly
    # matters whether a site's days, or a rounded export of its months, speak for it.
    return years, table.round(1)


def _copy_biases(difference: pd.Series, speaker: Biases, timeline: Timeline) -> Biases | None:
    """A copy's biases: those of its site's speaker, plus any steps in `difference` between them."""
    by_year = difference.groupby(difference.index.year)
    annual = by_year.mean()[by_year.count() >= MIN_MONTHS_A_YEAR]
    shared = np.isin(speaker.years, annual.index)
    if not shared.any():
        return None
    years = speaker.years[shared]
    apparent = annual.loc[years].to_numpy()
    apparent = apparent - apparent.mean()
    variance = PERSISTENCE * max(robust_variance(apparent), SMALLEST_VARIANCE)
    prior = ChangepointPrior(
        hazard=COPY_BREAK_RATE * np.diff(timeline.clock_of_years(years)),
        level_sd=max(apparent.std(), SMALLEST_LEVEL_SD),
    )
    steps = ChangepointPosterior(apparent, np.full(len(years), 1 / variance), prior).mean()
    table = speaker.table[shared] + steps[:, None]
    return replace(speaker, years=years, table=table, support=speaker.support[shared])
