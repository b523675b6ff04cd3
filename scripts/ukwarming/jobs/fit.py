"""The rules that fit models: to a station, to the focus station, and to the network."""

from collections.abc import Iterable
from pathlib import Path

from ukwarming.analysis import audit as auditing
from ukwarming.analysis import focus as examining
from ukwarming.analysis.network import compare
from ukwarming.analysis.reference import check_against
from ukwarming.analysis.station import analyse, describe
from ukwarming.analysis.subject import Scope
from ukwarming.data.limits import check_size
from ukwarming.data.names import UK
from ukwarming.data.reference import parse_reference
from ukwarming.errors import CannotFit, InputError
from ukwarming.jobs import plan as planning
from ukwarming.jobs.files import load, save
from ukwarming.network.panel import Panel
from ukwarming.variables import TEMPERATURES


def station(record: str, fit: str) -> None:
    loaded = load(record)
    tables = analyse(loaded.subject)
    describe(loaded.station, tables)
    save(fit, tables)


def focus(record: str, fit: str) -> None:
    save(fit, examining.examine(load(record).subject))


def network(inventory: str, reference: Path | None, fit: str) -> None:
    panel, scope = _panel(inventory, (*TEMPERATURES, "af"))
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


def audit(inventory: str, variable: str, fit: str) -> None:
    panel, scope = _panel(inventory, [variable])
    save(fit, auditing.audit(panel, variable, scope))


def _panel(inventory: str, variables: Iterable[str]) -> tuple[Panel, Scope]:
    paths = list(planning.inventory(inventory)["records"].values())
    return Panel.of((load(path).station for path in paths), variables), load(paths[0]).scope
