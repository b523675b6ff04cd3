"""Read stations from a Met Office file or a CSV, TSV or xlsx table."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ukwarming.data import checks, layout, limits, metoffice, sheets
from ukwarming.data.columns import number
from ukwarming.data.dates import read_months
from ukwarming.data.names import JOINT_NAMES, NATIONS, collision_key, id_from_name, id_from_path
from ukwarming.data.station import Site, Station
from ukwarming.errors import InputError

_MEASURES = ("tmax", "tmin", "tmean", "af", "rain", "sun")
_COORDINATE_LIMITS = {"latitude": 90, "longitude": 360, "height": 9000}


def read_station(path: str | os.PathLike[str], station: str | None = None) -> Station:
    """The station in a file. `station` picks one by name or id from a table of several."""
    stations = read_stations(path)
    chosen = [s for s in stations if station is None or id_from_name(station) == id_from_name(s.id)]
    if len(chosen) != 1:
        ids = ", ".join(s.id for s in stations[:40])
        raise InputError(f"{path} holds {ids}: choose one with station=, or use read_stations")
    return chosen[0]


def read_stations(path: str | os.PathLike[str]) -> list[Station]:
    """Every station in a file. Raises InputError, with the file, line and cause."""
    path = Path(path).expanduser()
    try:
        limits.check_size(path)
        return parse(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@dataclass
class Reading:
    stations: list[Station] = field(default_factory=list)
    origins: dict[str, list[Path]] = field(default_factory=dict)
    """The files behind each id."""
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Each file, sheet or table that was passed over, and why."""


def read_files(paths: Sequence[Path]) -> Reading:
    """Every station in these files, in order of id. Ids that collide are refused."""
    reading = Reading()
    taken = {collision_key(joint): f"the reserved id {joint!r}" for joint in JOINT_NAMES}
    for path in paths:
        try:
            stations = read_stations(path)
        except sheets.NoHeadings:
            if path.suffix != ".txt" or path.name.endswith("data.txt") or len(paths) == 1:
                raise
            reading.unread.append((path.name, "it holds no table of months"))
            continue
        for station in stations:
            key, who = collision_key(station.id), f"{station.name!r} in {path}"
            if key in taken:
                raise InputError(
                    f"the id {station.id!r} of {who} collides with {taken[key]}. Rename one"
                )
            taken[key], reading.origins[station.id] = f"that of {who}", [path]
        reading.stations += stations
        limits.check_count(len(reading.stations))
    reading.stations.sort(key=lambda station: station.id)
    return reading


def parse(content: bytes, path: Path) -> list[Station]:
    split = sheets.from_workbook if path.suffix.lower() == ".xlsx" else sheets.from_text
    try:
        return [station for sheet in split(content) for station in _stations(sheet, path)]
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _stations(sheet: sheets.Sheet, path: Path) -> list[Station]:
    columns = layout.find_columns(sheet.headings)
    rows = layout.data_rows(sheet, columns)
    site = metoffice.read_site(sheet.preamble)
    site = replace(site, closed="site closed" in " ".join(sheet.rows[-1][1]).lower())
    if "station" not in columns:
        station_id = id_from_name(sheet.title) or id_from_path(path)
        named = replace(site, name=site.name or sheet.title or station_id)
        return [_station(station_id, named, rows, columns)]
    stations = []
    for station_id, (name, own) in _by_station(rows, columns).items():
        try:
            stations.append(_station(station_id, replace(site, name=name), own, columns))
        except InputError as error:
            raise InputError(f"station {name[:40]}: {error}") from None
    return stations


def _by_station(rows: layout.Rows, columns: dict[str, int]) -> dict[str, tuple[str, layout.Rows]]:
    """Spellings of one name are one station, unless they both have the same month."""
    groups, id_of = defaultdict(list), cache(id_from_name)
    at, dated = columns["station"], itemgetter(*layout.date_columns(columns))
    for line, cells in rows:
        if not cells[at]:
            raise InputError(f"line {line} has no station name; give it on every row")
        groups[id_of(cells[at]) or "unnamed"].append((line, cells))
    limits.check_count(len(groups))
    named = {}
    for station_id, own in groups.items():
        spellings: dict[object, str] = {}
        for line, cells in own:
            if (other := spellings.setdefault(dated(cells), cells[at])) != cells[at]:
                raise InputError(
                    f"line {line}: the ids of {other!r} and {cells[at]!r} collide, "
                    f"as both are {station_id!r}. Rename one"
                )
        hashed = [line for line, cells in own if cells[at].startswith("#")]
        if 0 < len(hashed) < len(own):
            raise InputError(
                f"line {hashed[0]} could be commented out or a misspelt name. "
                "Delete the row, or its #"
            )
        ((name, _),) = Counter(spellings.values()).most_common(1)
        named[station_id] = " ".join(name.split()), own
    return named


def _station(station_id: str, site: Site, rows: layout.Rows, columns: dict[str, int]) -> Station:
    if len(site.name) > limits.MAX_NAME_LENGTH:
        raise InputError(f"the name is over the limit of {limits.MAX_NAME_LENGTH} characters")
    lines, table = zip(*rows)
    transposed = list(zip(*table))
    cells = {name: transposed[at] for name, at in columns.items()}
    dates = zip(*(transposed[at] for at in layout.date_columns(columns)))
    months = read_months(list(map(" ".join, dates)), lines)
    values = {name: _numbers(name, cells.get(name), lines) for name in _MEASURES}
    midpoint = (values["tmax"] + values["tmin"]) / 2
    values["tmean"] = np.where(np.isnan(midpoint), values["tmean"], midpoint)
    values |= _flags(cells, table)
    order = checks.distinct_rows(months, values, lines)
    months, values = months[order], {name: column[order] for name, column in values.items()}
    impossible = checks.set_aside_impossible(months, values)
    described = vars(site) | _place(cells, lines, order)
    described["name"] = "".join(filter(str.isprintable, site.name))
    monthly = pd.DataFrame(values, months)
    return Station(**described, id=station_id, monthly=monthly, impossible=impossible)


def _numbers(name: str, cells: tuple[str, ...] | None, lines: tuple[int, ...]) -> np.ndarray:
    if cells is None:
        return np.full(len(lines), np.nan)
    # Nothing is fitted to rain or sun, and the Met Office glues notes to them.
    notes_allowed = name in ("rain", "sun")
    values = {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = number(cell, notes_allowed)
        except ValueError:
            line = lines[cells.index(cell)]
            raise InputError(f"line {line}: {name} is {cell[:40]!r}, not a number") from None
    return np.array([values[cell] for cell in cells])


def _flags(cells: dict[str, tuple[str, ...]], table: tuple[list[str], ...]) -> checks.Columns:
    temperatures = zip(*(cells[name] for name in ("tmax", "tmin", "tmean") if name in cells))
    text = ["".join(row).lower() for row in table]
    flags = {name: np.array([name in row for row in text]) for name in ("estimated", "provisional")}
    flags["estimated"] |= np.array(["*" in "".join(row) for row in temperatures])
    for name in flags.keys() & cells.keys():
        flags[name] |= np.array([c.lower() in ("true", "yes", "y", "1") for c in cells[name]])
    return flags


def _place(
    cells: dict[str, tuple[str, ...]], lines: tuple[int, ...], order: np.ndarray
) -> dict[str, Any]:
    """The latest position, height and nation in a table's own columns."""
    place: dict[str, Any] = {}
    for name in _COORDINATE_LIMITS.keys() & cells.keys():
        values = _numbers(name, cells[name], lines)[order]
        if len(known := values[np.isfinite(values)]):
            place[name] = float(known[-1])
            if abs(known[-1]) > _COORDINATE_LIMITS[name]:
                raise InputError(f"its {name} of {known[-1]:g} is impossible")
    nations = {cell.title() for cell in set(cells.get("nation", ()))} & set(NATIONS.values())
    return place | ({"nation": nations.pop()} if len(nations) == 1 else {})
