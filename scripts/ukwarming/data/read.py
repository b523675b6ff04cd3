"""Read stations from a Met Office file or a CSV, TSV or xlsx table."""

import math
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ukwarming.data import checks, layout, limits, metoffice, sheets
from ukwarming.data.columns import number
from ukwarming.data.dates import read_months
from ukwarming.data.names import NATIONS, id_from_name, id_from_path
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
    groups = defaultdict(list)
    for line, cells in rows:
        groups[" ".join(cells[columns["station"]].split())].append((line, cells))
    limits.check_count(len(groups))
    stations = []
    for name, own in groups.items():
        if not name:
            raise InputError(f"line {own[0][0]} has no station name; give it on every row")
        station_id = id_from_name(name) or "unnamed"
        try:
            stations.append(_station(station_id, replace(site, name=name), own, columns))
        except InputError as error:
            raise InputError(f"station {name[:40]}: {error}") from None
    return stations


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
) -> dict[str, float | str]:
    """The latest position, height and nation in a table's own columns."""
    place: dict[str, float | str] = {}
    for name in _COORDINATE_LIMITS.keys() & cells.keys():
        values = _numbers(name, cells[name], lines)[order]
        if len(known := values[np.isfinite(values)]):
            place[name] = float(known[-1])
            if math.fabs(known[-1]) > _COORDINATE_LIMITS[name]:
                raise InputError(f"its {name} of {known[-1]:g} is impossible")
    nations = {cell.title() for cell in set(cells.get("nation", ()))} & set(NATIONS.values())
    return place | ({"nation": nations.pop()} if len(nations) == 1 else {})
