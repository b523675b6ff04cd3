"""Rule `read`: from the source's files to a record for each station, and an inventory."""

from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ukwarming import names, simulate
from ukwarming.analysis.baseline import choose_baseline
from ukwarming.downloading import catalogue as addresses
from ukwarming.errors import InputError
from ukwarming.jobs.choose_focus import choose
from ukwarming.network.roster import Roster
from ukwarming.reading.folder import NOT_A_TABLE, looks_readable
from ukwarming.reading.formats import metoffice
from ukwarming.reading.read import parse, read_files
from ukwarming.runtime import sources
from ukwarming.runtime.files import file_hash, save, save_each
from ukwarming.runtime.inventory import Inventory
from ukwarming.settings import DEMO, Settings
from ukwarming.station import Station

UK_LATITUDES, UK_LONGITUDES = (49.8, 61.0), (-8.7, 1.8)
EXCLUDED_TABLE = (
    "its name is in exclude, so it was not opened. If it holds other stations too, rename it"
)


class Found(NamedTuple):
    """A station, where it came from, and the hash of each file behind it."""

    station: Station
    origin: str
    sha256: str


def read(settings: Settings, fingerprint: str, inventory: str, records: str) -> None:
    """Save each chosen station in the file `records`, and the run's Inventory in `inventory`."""
    found, unread = (_simulated(), []) if settings.source == DEMO else _from_files(settings)
    left_out = [(name, "reading", reason) for name, reason in unread]
    known = [each.station.id for each in found]
    known += map(names.id_from_path, filter(looks_readable, sources.listing(settings)))
    settings.check_ids(known + list(settings.exclude if sources.to_download(settings) else ()))

    inputs, kept = {}, {}
    for station, origin, file_hashes in found:
        if not settings.wants(station.id):
            continue
        last_month = str(station.last_month)
        inputs[station.id] = {"origin": origin, "sha256": file_hashes, "last_month": last_month}
        if settings.until:
            station = station.until(pd.Period(settings.until))
        if station.last_month is None:
            left_out.append((station.id, "everything", f"it starts after {settings.until}"))
            continue
        kept[station.id] = _as_catalogued(station)
        inputs[station.id]["values_sha256"] = station.values_hash
    if not kept:
        raise InputError("no station is left to analyse; check source, stations, exclude and until")
    simulated, *mixed = {station.simulated for station in kept.values()}
    if mixed:
        raise InputError("source mixes simulated stations with real ones; keep them apart")

    offered = addresses.catalogue() if addresses.is_address(settings.source) else known
    stations = Roster.of(kept.values())
    focus, place = choose(settings.focus, stations, offered)
    description = Inventory(
        fingerprint=fingerprint,
        ids=list(stations),
        copies=stations.copies,
        focus=focus,
        place=place,
        newest=max(str(station.last_month) for station in stations.values()),
        baseline=choose_baseline(stations, settings.baseline),
        simulated=simulated,
        left_out=left_out,
        inputs=inputs,
    )
    save_each(records, stations.items())
    save(inventory, description)


def _from_files(settings: Settings) -> tuple[list[Found], list[tuple[str, str]]]:
    """The stations, and the name of each thing that was not read, with the reason."""
    paths, hash_once = sources.files(settings), cache(file_hash)
    reading, found = read_files(paths, settings.columns, settings.units), []
    for station in reading.stations:
        files = reading.origins[station.id]
        origins = [str(path) for path in files]
        if addresses.is_address(settings.source):
            origins = [f"{settings.source}/{path.name}" for path in files]
        found.append(Found(station, "; ".join(origins), "; ".join(map(hash_once, files))))
    unopened = []
    for path in sorted(set(sources.listing(settings)) - set(paths)):
        # A file named <id>data.txt holds just that station, but any other table may hold several.
        if not (looks_readable(path) and path.name.endswith("data.txt")):
            why = EXCLUDED_TABLE if looks_readable(path) else NOT_A_TABLE
            unopened.append((path.relative_to(settings.source).as_posix(), why))
    return found, unopened + reading.unread


def _simulated() -> list[Found]:
    """The demo's stations go by way of the Met Office's format, to exercise the reader."""
    found = []
    for made in simulate.network():
        content = simulate.as_met_office_file(made).encode()
        (station,) = parse(content, Path(f"{made.id}data.txt"))
        found.append(Found(station, DEMO, sha256(content).hexdigest()))
    return found


def _as_catalogued(station: Station) -> Station:
    """One of the Met Office's stations gets its listed nation, and its listed name if shorter."""
    listed = addresses.catalogue().get(station.id)
    if not listed or not _is_in_the_uk(station):
        return station
    is_longer_form = names.id_from_name(station.name).startswith(names.id_from_name(listed["name"]))
    name = listed["name"] if is_longer_form else station.name
    return replace(station, name=name, nation=station.nation or listed["nation"])


def _is_in_the_uk(station: Station) -> bool:
    """A name proves nothing, since New Zealand has an Oxford and a Cambridge too."""
    if station.latitude is None or station.longitude is None:
        return station.credit == metoffice.CREDIT
    (south, north), (west, east) = UK_LATITUDES, UK_LONGITUDES
    return south <= station.latitude <= north and west <= station.longitude <= east
