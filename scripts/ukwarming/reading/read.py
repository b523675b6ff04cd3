"""The functions that read stations. Each leads its files through all the stages."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.names import JOINT_NAMES, collision_key, id_from_name, id_from_path
from ukwarming.reading import limits
from ukwarming.reading.assembly import assemble
from ukwarming.reading.folder import NOT_A_TABLE, list_files, looks_readable
from ukwarming.reading.formats.recognise import read_sheet
from ukwarming.reading.grouping import Group, group_records
from ukwarming.reading.headings import Hints, has_mean
from ukwarming.reading.record import Record
from ukwarming.reading.text import NotARecord, OtherData, sheets_of
from ukwarming.station import Station
from ukwarming.variables import TEMPERATURES

SHORTEST_COPY = 24
"""Months or years that two records must have, all equal, for one to be a copy of the other."""

_REFERENCE = Path("mean temperature")
"""The name given to a reference series, which says what a table without a title holds."""


@dataclass
class Reading:
    """The stations in some files, and an account of everything else in them."""

    stations: list[Station] = field(default_factory=list)
    origins: dict[str, list[Path]] = field(default_factory=dict)
    """The files behind each id."""
    unread: list[tuple[str, str]] = field(default_factory=list)
    """For each file, sheet, table or column that was passed over: the file's name, and why."""


def read_station(
    path: str | os.PathLike[str],
    station: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
) -> Station:
    """Read one station from a file or a folder.

    Parameters
    ----------
    path : str or Path
        A file, a folder, or "demo" for the simulated stations.
    station : str, optional
        The id or name of the station that is wanted, if there are several.
    columns, units : dict, optional
        What the columns of your tables hold, as for `read_stations`.

    Returns
    -------
    Station
        Its `monthly` table has temperatures in °C, rain in mm and sunshine in hours. A record with
        one value a year has them in `annual` instead.

    Raises
    ------
    InputError
        If a file cannot be read, or if there are several stations and none is chosen.

    Examples
    --------
    >>> read_station("cambridgedata.txt").monthly["tmean"]  # doctest: +SKIP
    """
    stations = chosen = _read_and_warn(path, Hints.from_settings(columns, units))
    if station is not None:
        wanted = id_from_name(station)
        chosen = [each for each in stations if id_from_name(each.id) == wanted]
        chosen = chosen or [each for each in stations if id_from_name(each.name) == wanted]
    if len(chosen) != 1:
        ids = ", ".join(each.id for each in stations[:40])
        raise InputError(f"{path} holds {ids}: choose one with station=, or use read_stations")
    return chosen[0]


def read_stations(
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
) -> list[Station]:
    """Read every station in a file, or in a folder and its subfolders.

    A warning names any file, sheet or column that was not read. Values that cannot be
    observations are left out, and each station's `impossible` says why.

    Parameters
    ----------
    path : str or Path
        A file, a folder, or "demo" for the simulated stations.
    columns : dict, optional
        The heading of each column that is not recognised, by its role. The roles are date, year,
        month, day, day_of_year, tmax, tmin, tmean, af, rain, sun, station, station_id, nation,
        latitude, longitude and height.
    units : dict, optional
        The unit of temperature, rain, sun or height, for tables that state none. Examples are
        "F", "in", "ft" and "0.1 mm". Without one, °C, mm, hours and metres are assumed.

    Returns
    -------
    list of Station
        Their `monthly` tables have temperatures in °C, rain in mm and sunshine in hours.

    Raises
    ------
    InputError
        If a file cannot be read. The message gives the file, the line and the cause.

    Examples
    --------
    >>> read_stations("log.csv", columns={"rain": "PPT."}, units={"rain": "in"})  # doctest: +SKIP
    """
    return _read_and_warn(path, Hints.from_settings(columns, units))


def read_files(
    paths: Sequence[Path],
    columns: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
) -> Reading:
    """Read some files as one network, whose stations come in order of id.

    `columns` and `units` are as for `read_stations`. Nothing is printed: what was passed over is
    in the result's `unread`.
    """
    return _read_network(paths, Hints.from_settings(columns, units))


def parse(content: bytes, path: Path) -> list[Station]:
    """The stations in one file's bytes. `path` gives their id, and is not opened."""
    return _read([(path, path.name, content)], Hints(), is_alone=True).stations


def parse_reference(content: bytes) -> pd.Series:
    """Monthly mean temperature in °C, from the bytes of a file that holds one series."""
    refusal = "it is not a table of monthly mean temperatures"
    try:
        series, *others = parse(content, _REFERENCE)
    except InputError as error:
        raise InputError(f"{refusal}: {str(error).removeprefix(f'{_REFERENCE}: ')}") from None
    if others:
        raise InputError(f"it holds {len(others) + 1} series, and a reference is one")
    if series.annual is not None:
        raise InputError(f"{refusal}: it has one value a year")
    return series.monthly["tmean"].dropna()


def _read_and_warn(source: str | os.PathLike[str], hints: Hints) -> list[Station]:
    if source == "demo":
        from ukwarming.simulate import network  # It needs scipy, which reading does not.

        return list(network())
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a path must be one file or folder, not a {type(source).__name__}")
    path = Path(source).expanduser()
    files = list_files(path)
    if files == [path]:
        reading = _read([(path, path.name, _content(path))], hints, is_alone=True)
    else:
        reading = _read_network(list(filter(looks_readable, files)), hints)
        others = (file for file in files if not looks_readable(file))
        reading.unread += [(file.relative_to(path).as_posix(), NOT_A_TABLE) for file in others]
    unread = _as_lines(reading.unread)
    if not reading.stations:
        raise InputError(f"{path} holds no station{unread}")
    if unread:
        warnings.warn(f"Not read from {path}:{unread}", stacklevel=3)
    return reading.stations


def _as_lines(unread: list[tuple[str, str]]) -> str:
    """A line for each reason, since a file a year would otherwise repeat it many times."""
    names_by_reason: dict[str, list[str]] = {}
    for name, why in unread:
        names_by_reason.setdefault(why, []).append(name)
    return "".join(f"\n  {', '.join(names)}: {why}" for why, names in names_by_reason.items())


def _read_network(paths: Sequence[Path], hints: Hints) -> Reading:
    if not paths:
        return Reading()
    root = os.path.commonpath([path.absolute().parent for path in paths])
    files = ((p, p.absolute().relative_to(root).as_posix(), _content(p)) for p in paths)
    reading = _read(files, hints, is_alone=len(paths) == 1)
    reserved = {collision_key(joint): joint for joint in JOINT_NAMES}
    for station in reading.stations:
        if joint := reserved.get(collision_key(station.id)):
            path = reading.origins[station.id][0]
            raise _collision(station, path, f"the reserved id {joint!r}")
    reading.stations.sort(key=lambda station: station.id)
    return reading


def _read(files: Iterable[tuple[Path, str, bytes]], hints: Hints, is_alone: bool) -> Reading:
    """Read files, each given as its path, its name in messages and its content.

    A file that `is_alone` must hold a record, whereas one among others may be only notes.
    """
    reading, records = Reading(), []
    stations_so_far = set()
    for path, name, content in files:
        notes: list[str] = []
        try:
            with _naming(path):
                found = _records_in(content, path, hints, notes)
        except NotARecord as error:
            if is_alone or not (isinstance(error, OtherData) or _may_be_notes(path)):
                raise
            found, notes = [], [str(error).removeprefix(f"{path}: ")]
        reading.unread += [(name, note) for note in notes]
        for record in found:
            record.path, record.file = path, name
        records += found
        # Files that give no id may yet be joined, so they are counted only once they have been.
        stations_so_far |= {r.key or (path, r.id) for r in found if r.id and r.values}
        limits.check_count(len(stations_so_far))
    groups = group_records(records)
    limits.check_count(len(groups))
    if is_alone and not groups:
        raise InputError(f"{path}: it holds no observations")
    del records, found  # Each group's records can now be freed as soon as its station is made.
    _add_stations(reading, groups)
    for role, heading in hints.headings.items():
        if heading and role not in hints.roles_found:
            unread = _as_lines(reading.unread[:5])
            raise InputError(
                f"columns: no table has the heading {heading!r}, which is given for {role}. The "
                f"setting does not apply to publishers' files, whose columns are known.{unread}"
            )
    return reading


def _may_be_notes(path: Path) -> bool:
    """Whether a file might be the notes that come with data, so that it need not hold a record."""
    return path.suffix.lower() in (".txt", ".dat") and not path.name.endswith("data.txt")


def _records_in(content: bytes, path: Path, hints: Hints, notes: list[str]) -> list[Record]:
    """A file's records. A worksheet that has none is noted, unless no worksheet has any."""
    sheets = [
        sheet for sheet in sheets_of(content, path) if sheet.text and not sheet.text.isspace()
    ]
    if not sheets:
        raise NotARecord("it is empty, with no observations")
    by_worksheet, refusals = {}, []
    for sheet in sheets:
        where = f"sheet {sheet.title!r}" if len(sheets) > 1 else ""
        try:
            with _naming(where):
                by_worksheet[sheet.title] = read_sheet(sheet, hints)
            notes += [f"{where}: {note}" if where else note for note in sheet.unread]
        except NotARecord as error:
            refusals.append((len(sheet.text), error))
    if not by_worksheet:
        # A sheet of notes may come first, so the largest sheet's refusal is the one to show.
        raise max(refusals, key=lambda pair: pair[0])[1]
    notes += [str(error) for _, error in refusals]
    for title, records in by_worksheet.items():
        for record in records:
            record.worksheet = title if len(by_worksheet) > 1 else ""
    return [record for records in by_worksheet.values() for record in records]


def _add_stations(reading: Reading, groups: list[Group]) -> None:
    """Add each group's station. A copy is named and passed over, and colliding ids are refused."""
    # Of two copies, the original is likely to be in the file with the shorter name.
    groups.sort(key=lambda group: len(group.records[0].file))
    by_id: dict[str, Station] = {}
    by_content: dict[tuple, Station] = {}
    namesakes = Counter(name for group in groups for name in {r.site.name for r in group.records})
    refusals = []
    for group in groups:
        paths, file = group.paths, group.records[0].file
        try:
            station = _assemble_group(group, reading, is_one_of_several=len(groups) > 1)
        except NotARecord as error:
            refusals.append(error)
            continue
        # A copy has its original's name, so the values of most stations need not be hashed.
        content = (station.name,) if namesakes[station.name] == 1 else _content_key(station)
        if not station.name:
            station = replace(station, name=group.fallback_name or station.id)
        original = by_content.setdefault(content, station)
        length = len(station.monthly if station.annual is None else station.annual)
        is_copy = original is not station and length >= SHORTEST_COPY
        rival = by_id.setdefault(collision_key(station.id), station)
        rival_path = reading.origins.get(rival.id, paths)[0]
        if rival is not station and not (is_copy and rival_path.name == paths[0].name):
            raise _collision(station, paths[0], f"that of {rival.name!r} in {rival_path}")
        if is_copy:
            reading.unread.append(
                (file, f"{station.id} is a copy of {original.id}, value for value")
            )
        else:
            reading.stations.append(station)
            reading.origins[station.id] = paths
    if refusals and not reading.stations:
        raise refusals[0]


def _content_key(station: Station) -> tuple:
    """Equal for two stations only if neither holds anything that the other lacks."""
    totals = [round(np.nansum(station.monthly[name].to_numpy()), 3) for name in ("rain", "sun")]
    return station.values_hash, *totals, station.name, station.latitude, station.longitude


def _assemble_group(group: Group, reading: Reading, is_one_of_several: bool) -> Station:
    """A group's station. NotARecord means that it has been named as unread."""
    records, group.records = group.records, []
    first = records[0]
    who = ""
    if is_one_of_several and group.id != id_from_path(first.path):
        who = f"station {(first.site.name or group.id)[:40]}: "
    notes: list[str] = []
    try:
        station = assemble(records, group.id, notes)
    except NotARecord as error:
        held = {name for record in records for name in record.values}
        lacks_columns = first.missing_columns and not has_mean(held)
        why = who + (first.missing_columns if lacks_columns else str(error))
        # A whole file with no known temperature column was surely meant to be read.
        is_whole_file = not (who or first.worksheet or _may_be_notes(first.path))
        if lacks_columns and is_whole_file and not held & set(TEMPERATURES):
            raise InputError(f"{first.path}: {why}") from None
        reading.unread += [(file, why) for file in dict.fromkeys(r.file for r in records)]
        raise NotARecord(f"{first.path}: {why}") from None
    except InputError as error:
        raise InputError(f"{first.path}: {who}{error}") from None
    reading.unread += [(record.file, who + note) for record in records for note in record.notes]
    reading.unread += [(first.file, who + note) for note in notes]
    return station


def _collision(station: Station, path: Path, other: str) -> InputError:
    return InputError(
        f"the id {station.id!r} of {station.name!r} in {path} collides with {other}. Rename one"
    )


def _content(path: Path) -> bytes:
    try:
        limits.check_size(path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@contextmanager
def _naming(place: object) -> Iterator[None]:
    """Put the name of a file or worksheet in front of the message of any refusal."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}" if place else str(error)) from None
