"""Read stations from files in any of the formats."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ukwarming.data import formats, limits, metoffice
from ukwarming.data.assemble import assemble
from ukwarming.data.folder import NOT_A_TABLE, looks_readable
from ukwarming.data.names import JOINT_NAMES, collision_key, id_from_name, id_from_path
from ukwarming.data.record import Record
from ukwarming.data.sheets import NoHeadings, NotARecord, sheets
from ukwarming.data.station import Station
from ukwarming.errors import InputError

SHORTEST_COPY = 24
"""Months that two records must have, all equal, for one to be taken as a copy of the other."""


@dataclass
class Reading:
    stations: list[Station] = field(default_factory=list)
    origins: dict[str, list[Path]] = field(default_factory=dict)
    """The files behind each id."""
    unread: list[tuple[str, str]] = field(default_factory=list)
    """Each file, sheet or table that was passed over, and why."""


def read_station(path: str | os.PathLike[str], station: str | None = None) -> Station:
    """The station in a file or folder. `station` picks one of several, by id or name."""
    stations = chosen = _read_and_warn(path)
    if station is not None:
        chosen = [s for s in stations if id_from_name(station) == id_from_name(s.id)]
        chosen = chosen or [s for s in stations if id_from_name(station) == id_from_name(s.name)]
    if len(chosen) != 1:
        ids = ", ".join(s.id for s in stations[:40])
        raise InputError(f"{path} holds {ids}: choose one with station=, or use read_stations")
    return chosen[0]


def read_stations(path: str | os.PathLike[str]) -> list[Station]:
    """Every station in a file, a folder or "demo". A warning names whatever was not read.

    Raises InputError, with the file, line and cause.
    """
    return _read_and_warn(path)


def read_files(paths: Sequence[Path]) -> Reading:
    """Every station in these files, in order of id. Ids that collide are refused."""
    reading = _read(((path, _content(path)) for path in paths), alone=len(paths) == 1)
    reserved = {collision_key(joint): joint for joint in JOINT_NAMES}
    for station in reading.stations:
        if joint := reserved.get(collision_key(station.id)):
            raise _collision(station, reading.origins[station.id], f"the reserved id {joint!r}")
    reading.stations.sort(key=lambda station: station.id)
    return reading


def parse(content: bytes, path: Path) -> list[Station]:
    """The stations in one file's bytes."""
    return _read([(path, content)], alone=True).stations


def _read_and_warn(source: str | os.PathLike[str]) -> list[Station]:
    path = Path(source).expanduser()
    if source == "demo":
        from ukwarming.data.simulate import network

        reading = _read((Path(f"{s.id}data.txt"), metoffice.to_text(s).encode()) for s in network())
    elif os.path.isdir(path):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
        with _naming(path):
            entries = sorted(entry for entry in path.iterdir() if entry.name[0] not in ".~")
        reading = read_files(list(filter(looks_readable, entries)))
        reading.unread += [
            (entry.name, NOT_A_TABLE) for entry in entries if not looks_readable(entry)
        ]
    else:
        reading = _read([(path, _content(path))], alone=True)
    unread = "".join(f"\n  {name}: {why}" for name, why in reading.unread)
    if not reading.stations:
        raise InputError(f"{path} holds no station{unread}")
    if unread:
        warnings.warn(f"Not read from {path}:{unread}", stacklevel=3)
    return reading.stations


@contextmanager
def _naming(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}") from None
    except InputError as error:
        raise type(error)(f"{place}: {error}" if place else str(error)) from None


def _content(path: Path) -> bytes:
    with _naming(path):
        path.stat()
    limits.check_size(path)
    with _naming(path):
        return path.read_bytes()


def _read(files: Iterable[tuple[Path, bytes]], alone: bool = False) -> Reading:
    reading = Reading()
    groups: dict[object, list[tuple[Path, Record]]] = defaultdict(list)
    counted = set()
    for path, content in files:
        with _naming(path):
            try:
                records = _records(content, path, reading.unread)
            except NoHeadings as error:
                if alone or path.suffix not in (".txt", ".dat") or path.name.endswith("data.txt"):
                    raise
                reading.unread.append((path.name, str(error)))
                continue
        for record in records:
            groups[key := record.code or object()].append((path, record))
            counted |= {key} if record.values else set()
        limits.check_count(len(counted))
    _add_stations(reading, [groups.pop(key) for key in list(groups) if key in counted])
    if alone and not reading.stations:
        raise InputError(f"{path}: it holds no observations")
    return reading


def _records(content: bytes, path: Path, unread: list[tuple[str, str]]) -> list[Record]:
    """A sheet that holds no record is named and passed over, unless no sheet holds one."""
    found, refusals, notes = [], [], []
    pages = sheets(content, path)
    pages = [page for page in pages if page.text.strip()] or pages[:1] if len(pages) > 1 else pages
    for sheet in pages:
        where = f"sheet {sheet.title!r}" if len(pages) > 1 else ""
        try:
            with _naming(where):
                found.append((sheet.title, formats.read(sheet)))
            notes += [f"{where}: {why}" if where else why for why in sheet.unread]
        except NotARecord as error:
            refusals.append(error)
    if not found:
        raise min(
            refusals, key=lambda e: isinstance(e, NoHeadings), default=NoHeadings("it is empty")
        )
    unread += [(path.name, str(why)) for why in (*refusals, *notes)]
    for title, records in found:
        for record in (record for record in records if not record.id):
            record.id = (len(found) > 1 and id_from_name(title)) or id_from_path(path)
            record.title = title if len(found) > 1 else ""
    return [record for _, records in found for record in records]


def _add_stations(reading: Reading, groups: list[list[tuple[Path, Record]]]) -> None:
    shared = Counter(collision_key(group[0][1].id) for group in groups)
    taken: dict[str, Station] = {}
    originals: dict[object, Station] = {}
    refusal = None
    groups.reverse()
    while groups:  # each record is let go as its station is made
        group, notes = groups.pop(), list[str]()
        group.sort(key=lambda part: not part[1].values)
        first, paths = group[0][1], list(dict.fromkeys(path for path, _ in group))
        if first.suffix and shared[collision_key(first.id)] > 1:
            first.id += f"_{id_from_name(first.suffix)}"
        who = f"station {(first.site.name or first.id)[:40]}: " if len(shared) > 1 else ""
        try:
            with _naming(paths[0]), _naming(who[:-2] if first.id != id_from_path(paths[0]) else ""):
                station = assemble([(path.name, record) for path, record in group], notes)
        except NotARecord as error:
            refusal = refusal or error
            reading.unread.append((paths[0].name, str(error).removeprefix(f"{paths[0]}: ")))
            continue
        likeness = station.values_hash, station.name, station.latitude, station.longitude
        station = replace(station, name=station.name or first.title or station.id)
        original = originals.setdefault(likeness, station)
        rival = taken.setdefault(collision_key(station.id), station)
        is_copy = original is not station and len(station.monthly) >= SHORTEST_COPY
        if rival is not station and not (is_copy and reading.origins.get(rival.id) == paths):
            where = reading.origins.get(rival.id, paths)[0]
            raise _collision(station, paths, f"that of {rival.name!r} in {where}")
        if is_copy:
            notes = [f"{station.id} is a copy of {original.id}, value for value"]
        else:
            reading.stations.append(station)
            reading.origins[station.id] = paths
        reading.unread += [(paths[0].name, f"{'' if is_copy else who}{why}") for why in notes]
    if refusal and not reading.stations:
        raise refusal


def _collision(station: Station, paths: list[Path], other: str) -> InputError:
    who = f"{station.name!r} in {paths[0]}"
    return InputError(f"the id {station.id!r} of {who} collides with {other}. Rename one")
