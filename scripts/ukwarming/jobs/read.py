"""Rule `read`: every source file to one record a station, and an inventory of them.

A record's name holds a hash of all that its results depend on, and it is written only if that
name is new. So its time tells Snakemake whether the station needs fitting again.
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ukwarming.analysis.subject import Scope, Subject
from ukwarming.data import limits, metoffice, names
from ukwarming.data.read import parse
from ukwarming.data.sheets import NoHeadings
from ukwarming.data.station import Station
from ukwarming.errors import InputError
from ukwarming.jobs.files import load, save, write
from ukwarming.jobs.plan import Plan, code_hash, digest
from ukwarming.jobs.settings import DEMO


@dataclass(frozen=True)
class Record:
    station: Station
    scope: Scope
    newest: int

    @property
    def subject(self) -> Subject:
        return Subject.of(self.station, self.scope, self.newest)


def sources(plan: Plan, inventory: str) -> None:
    settings, folder = plan.settings, Path(inventory).parent
    left_out = [
        (p.name, "reading", "it is not a .txt, .csv, .tsv or .xlsx file") for p in plan.unread
    ]
    found = list(_read_files(plan, left_out))
    _check_ids(found)
    settings.check_ids([*(s.id for s, _ in found), *map(names.id_from_path, plan.folder)])
    inputs, stations = {}, []
    for station, origin in sorted(found, key=lambda pair: pair[0].id):
        if settings.wants(station.id):
            inputs[station.id] = origin | {"last_month": str(station.observed[-1])}
            station = station.until(pd.Period(settings.until)) if settings.until else station
            if len(station.observed):
                stations.append(_as_catalogued(station, plan))
            else:
                left_out.append((station.id, "everything", f"it starts after {settings.until}"))
    focus = _focus([station.id for station in stations], settings.focus)
    if len({station.simulated for station in stations}) > 1:
        raise InputError("source mixes simulated stations with real ones; keep them apart")

    newest = max(station.observed[-1] for station in stations)
    records = {}
    for station in stations:
        record = Record(station, Scope(settings.since, settings.harmonics), newest.ordinal)
        inputs[station.id]["values_sha256"] = station.values_hash
        path = folder / f"{_digest(record, station.id == focus)}.pickle"
        if not path.exists():
            save(path, record)
        records[names.file_stem(station.id)] = str(path)
    _prune(folder, set(map(Path, records.values())))
    contents = {
        "records": records,
        "focus": focus,
        "newest": str(newest),
        "simulated": stations[0].simulated,
        "inputs": inputs,
        "left_out": left_out,
    }
    write(inventory, json.dumps(contents))


def _read_files(plan: Plan, left_out: list) -> Iterator[tuple[Station, dict[str, str]]]:
    count, cache, used = 0, Path(plan.settings.outdir, "work", "parsed"), set()
    for path in _write_demo(plan) if plan.settings.source == DEMO else plan.files:
        content = path.read_bytes()
        sha256 = hashlib.sha256(content).hexdigest()
        used.add(parsed := cache / f"{digest(sha256, path.name, code_hash())}.pickle")
        try:
            stations = _parse_once(content, path, parsed)
        except NoHeadings:
            is_notes = path.suffix == ".txt" and not path.name.endswith("data.txt")
            if not is_notes or len(plan.files) == 1:
                raise
            left_out.append((path.name, "reading", "it holds no table of months"))
            continue
        limits.check_count(count := count + len(stations))
        origin = plan.addresses.get(path, str(path))
        for station in stations:
            yield station, {"origin": origin, "sha256": sha256}
    _prune(cache, used)


def _parse_once(content: bytes, path: Path, parsed: Path) -> list[Station]:
    if parsed.exists():
        return load(parsed)
    save(parsed, stations := parse(content, path))
    return stations


def _prune(folder: Path, kept: set[Path]) -> None:
    for stale in set(folder.glob("*")) - kept:
        stale.unlink()


def _write_demo(plan: Plan) -> Iterator[Path]:
    from ukwarming.data import simulate

    for station in simulate.network():
        path = Path(plan.settings.outdir, "work", "simulated", f"{station.id}data.txt")
        write(path, metoffice.to_text(station))
        yield path


def _check_ids(found: list[tuple[Station, dict[str, str]]]) -> None:
    taken = {
        names.collision_key(joint): f"the reserved id {joint!r}" for joint in names.JOINT_NAMES
    }
    for station, origin in found:
        key, who = names.collision_key(station.id), f"{station.name!r} in {origin['origin']}"
        if key in taken:
            raise InputError(
                f"the id {station.id!r} of {who} collides with {taken[key]}. Rename one"
            )
        taken[key] = f"that of {who}"


def _as_catalogued(station: Station, plan: Plan) -> Station:
    """With the listed nation, and the listed name where the file's title is a longer form of it."""
    if not (listed := plan.catalogue.get(station.id)):
        return station
    longer = names.id_from_name(station.name).startswith(names.id_from_name(listed["name"]))
    name = listed["name"] if longer else station.name
    return replace(station, name=name, nation=station.nation or listed["nation"])


def _focus(ids: list[str], chosen: str | None) -> str:
    if not ids:
        raise InputError("no station is left to analyse; check source, stations, exclude and until")
    if chosen and chosen not in ids:
        raise InputError(f"focus: {chosen!r} is left out by stations, exclude or until")
    return chosen or ("cambridge" if "cambridge" in ids else ids[0])


def _digest(record: Record, is_focus: bool) -> str:
    subject = record.subject
    described = {name: value for name, value in vars(record.station).items() if name != "monthly"}
    arrays = [*subject.flagged.values()]
    arrays += [
        array for series in subject.series.values() for array in (series.index, series.values)
    ]
    values = [hashlib.sha256(array.tobytes()).hexdigest() for array in arrays]
    return digest(described, values, subject.scope, subject.shortfalls, is_focus, code_hash())
