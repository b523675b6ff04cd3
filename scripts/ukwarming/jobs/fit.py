"""The rules that fit models: to the network, to a batch of stations, and to the focus."""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import pandas as pd

from ukwarming import simulate
from ukwarming.analysis.focus import examine_joint, examine_place, examine_station
from ukwarming.analysis.one_station import analyse_station
from ukwarming.analysis.places import analyse_places
from ukwarming.analysis.regional import Network, analyse_network
from ukwarming.analysis.series_data import attempt
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.errors import CannotFit, InputError
from ukwarming.homogenise.adjustment import adjust_each
from ukwarming.models.per_degree import GlobalWarming
from ukwarming.names import JOINT_NAMES, UK
from ukwarming.network.roster import Roster
from ukwarming.reading.globe import parse_globe
from ukwarming.reading.limits import check_size
from ukwarming.reading.read import parse_reference
from ukwarming.results.whole_run import AnalysisSettings
from ukwarming.runtime import sources
from ukwarming.runtime.files import load, load_each, loader, save, save_each
from ukwarming.runtime.inventory import Inventory
from ukwarming.settings import Settings

STATIONS_KEPT = 64
"""The stations that a worker keeps loaded. That is enough for all those behind one place."""

_surroundings_by_run: dict[str, Surroundings] = {}


def adjust(settings: Settings, inventory: str, records: str, adjusted: str) -> None:
    """Save every station as adjusted, or as recorded if the settings turn adjustment off."""
    stations = load_each(records)
    if settings.adjust:
        stations = adjust_each(stations, load(inventory).copies)
    save_each(adjusted, ((station.id, station) for station in stations))


def fit_stations(
    settings: Settings, inventory: str, records: str, adjusted: str, batch: str, fits: str
) -> None:
    """Analyse each station of one batch, holding only one station's results at a time."""
    found = load(inventory)
    surroundings = _surroundings(settings, found, adjusted)
    stations = load_each(records, found.batch(int(batch)))
    save_each(fits, ((station.id, analyse_station(station, surroundings)) for station in stations))


def examine_focus(
    settings: Settings, inventory: str, records: str, adjusted: str, fit: str
) -> None:
    """Take a closer look at the place, joint series or station that the report is about."""
    found = load(inventory)
    surroundings = _surroundings(settings, found, adjusted)
    if found.place:
        examined = examine_place(found.place, Network(surroundings))
    elif found.focus in JOINT_NAMES:
        examined = examine_joint(found.focus, Network(surroundings))
    else:
        examined = examine_station(next(load_each(records, [found.focus])), surroundings)
    save(fit, examined)


def compare(settings: Settings, inventory: str, adjusted: str, fit: str) -> None:
    """Join the stations into the UK and national series, and compare each station with those."""
    found = load(inventory)
    network = Network(_surroundings(settings, found, adjusted))
    save(fit, analyse_network(network, partial(_read_reference, settings, found)))


def locate(settings: Settings, inventory: str, adjusted: str, fit: str) -> None:
    """Estimate the places between the stations, for the tables, the maps and the page."""
    surroundings = _surroundings(settings, load(inventory), adjusted)
    save(fit, attempt(UK, "towns and maps", partial(analyse_places, surroundings)))


def analysis_settings(settings: Settings, found: Inventory) -> AnalysisSettings:
    """The settings that the analysis needs, with those that depend on the data filled in."""
    return AnalysisSettings(
        newest=pd.Period(found.newest, "M").ordinal,
        since=settings.since,
        harmonics=settings.harmonics,
        baseline=found.baseline,
        hot_day=settings.hot_day,
        adjust=settings.adjust,
        baseline_is_substitute=found.baseline != settings.baseline,
    )


def _surroundings(settings: Settings, found: Inventory, adjusted: str) -> Surroundings:
    """The same object for all of a worker's jobs, so that they share what it has worked out."""
    if found.fingerprint not in _surroundings_by_run:
        globe = attempt(UK, "globe", partial(_read_globe, settings, found))
        stations = Roster(found.ids, lru_cache(STATIONS_KEPT)(loader(adjusted)), found.copies)
        _surroundings_by_run[found.fingerprint] = Surroundings(
            analysis_settings(settings, found), globe, stations
        )
    return _surroundings_by_run[found.fingerprint]


def _read_reference(settings: Settings, found: Inventory) -> pd.Series:
    if found.simulated:
        raise CannotFit("the stations are simulated")
    return _read_series(sources.reference(settings), parse_reference, "reference")


def _read_globe(settings: Settings, found: Inventory) -> GlobalWarming:
    """Simulated stations are only ever set against the simulated globe."""
    if found.simulated:
        annual = simulate.globe()
    else:
        annual = _read_series(sources.globe(settings), parse_globe, "global temperature")
    if settings.until:
        last_whole_year = (pd.Period(settings.until, "M") + 1).year - 1
        annual = annual.loc[:last_whole_year]
    try:
        return GlobalWarming.of(annual)
    except InputError as error:
        raise CannotFit(str(error)) from None


def _read_series(path: Path | None, parse: Callable[[bytes], pd.Series], what: str) -> pd.Series:
    """A run goes on without either of these series, so any fault becomes CannotFit."""
    if path is None:
        raise CannotFit(f"no {what} was given")
    try:
        check_size(path)
        return parse(path.read_bytes())
    except OSError:
        raise CannotFit(f"the {what} is absent or could not be fetched") from None
    except InputError as error:
        raise CannotFit(f"the {what} is unusable: {error}") from None
