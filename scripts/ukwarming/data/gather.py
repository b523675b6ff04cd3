"""From the bytes of many files to distinct stations, and a note of all that was passed over."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ukwarming.data import formats, limits
from ukwarming.data.assemble import assemble
from ukwarming.data.names import collision_key, id_from_name, id_from_path
from ukwarming.data.record import Record
from ukwarming.data.sheets import NoHeadings, NotARecord, OtherData, sheets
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


@contextmanager
def naming(place: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}") from None
    except InputError as error:
        raise type(error)(f"{place}: {error}" if place else str(error)) from None


def gather(files: Iterable[tuple[Path, bytes]], alone: bool = False) -> Reading:
    reading = Reading()
    groups: dict[object, list[tuple[Path, Record]]] = defaultdict(list)
    counted = set()
    for path, content in files:
        with naming(path):
            try:
                records = _records(content, path, reading.unread)
            except (NoHeadings, OtherData) as error:
                is_notes = path.suffix in (".txt", ".dat") and not path.name.endswith("data.txt")
                if alone or not (is_notes or isinstance(error, OtherData)):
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
            with naming(where):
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
    # Of two copies, that in the file with the shorter name is taken as the original.
    groups.sort(key=lambda group: len(group[0][0].name))
    groups.reverse()
    while groups:  # each record is let go as its station is made
        group, notes = groups.pop(), list[str]()
        group.sort(key=lambda part: not part[1].values)
        first, paths = group[0][1], list(dict.fromkeys(path for path, _ in group))
        if first.suffix and shared[collision_key(first.id)] > 1:
            first.id += f"_{id_from_name(first.suffix)}"
        who = f"station {(first.site.name or first.id)[:40]}: " if len(shared) > 1 else ""
        try:
            with naming(paths[0]), naming(who[:-2] if first.id != id_from_path(paths[0]) else ""):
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
            raise collision(station, paths, f"that of {rival.name!r} in {where}")
        if is_copy:
            notes = [f"{station.id} is a copy of {original.id}, value for value"]
        else:
            reading.stations.append(station)
            reading.origins[station.id] = paths
        reading.unread += [(paths[0].name, f"{'' if is_copy else who}{why}") for why in notes]
    if refusal and not reading.stations:
        raise refusal


def collision(station: Station, paths: list[Path], other: str) -> InputError:
    who = f"{station.name!r} in {paths[0]}"
    return InputError(f"the id {station.id!r} of {who} collides with {other}. Rename one")
