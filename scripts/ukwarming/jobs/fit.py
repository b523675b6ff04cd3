"""The rules that fit models: to a batch of stations, to the focus station, and to the network."""

import pandas as pd

from ukwarming.analysis import audit as auditing
from ukwarming.analysis import focus as examining
from ukwarming.analysis.network import compare
from ukwarming.analysis.reference import check_against
from ukwarming.analysis.station import analyse, describe
from ukwarming.analysis.subject import Scope, Subject
from ukwarming.analysis.tables import Tables
from ukwarming.data.limits import check_size
from ukwarming.data.names import UK
from ukwarming.data.reference import parse_reference
from ukwarming.data.station import Station
from ukwarming.errors import CannotFit, InputError
from ukwarming.jobs import sources
from ukwarming.jobs.files import load, load_each, save, save_each
from ukwarming.jobs.inventory import Inventory
from ukwarming.jobs.settings import Settings
from ukwarming.network.panel import Panel
from ukwarming.variables import TEMPERATURES


def stations(settings: Settings, inventory: str, records: str, batch: str, fits: str) -> None:
    found = load(inventory)

    def fitted(station: Station) -> tuple[str, Tables]:
        tables = analyse(_subject(station, settings, found))
        describe(station, tables)
        return station.id, tables

    save_each(fits, map(fitted, load_each(records, found.batch(int(batch)))))


def focus(settings: Settings, inventory: str, records: str, fit: str) -> None:
    found = load(inventory)
    (station,) = load_each(records, [found.focus])
    save(fit, examining.examine(_subject(station, settings, found)))


def network(settings: Settings, records: str, fit: str) -> None:
    panel, scope = Panel.of(load_each(records), (*TEMPERATURES, "af")), _scope(settings)
    reference = sources.reference(settings)
    tables = compare(panel, scope)
    with tables.attempt("reference", UK):
        if any(site.simulated for site in panel.sites):
            raise CannotFit("the stations are simulated")
        if reference is None:
            raise CannotFit("no reference was given")
        try:
            check_size(reference)
            series = parse_reference(reference.read_bytes())
        except OSError:
            raise CannotFit("the reference is absent or could not be fetched") from None
        except InputError as error:
            raise CannotFit(f"the reference is unusable: {error}") from None
        check_against(tables, series, scope)
    save(fit, tables)


def audit(settings: Settings, records: str, variable: str, fit: str) -> None:
    save(fit, auditing.audit(Panel.of(load_each(records), [variable]), variable, _scope(settings)))


def _scope(settings: Settings) -> Scope:
    return Scope(settings.since, settings.harmonics)


def _subject(station: Station, settings: Settings, found: Inventory) -> Subject:
    return Subject.of(station, _scope(settings), pd.Period(found.newest).ordinal)
