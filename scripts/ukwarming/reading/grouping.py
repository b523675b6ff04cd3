"""Decide which records belong to one station, and what its id is.

Records that name their station are grouped by that name, or by their publisher's number. The rest
are named after their files and worksheets. Those belong together if their names differ only by a
variable or a date, as site_tmax.csv and site_tmin.csv do, and their values do not overlap.
"""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from ukwarming.months import MONTH_NAMES
from ukwarming.names import collision_key, id_from_name, id_from_path
from ukwarming.reading.headings import interpret, subject
from ukwarming.reading.record import Record
from ukwarming.variables import VARIABLES

MOST_OVERLAP = 0.1
"""The share of values that files may have in common, and still be parts of one record."""

_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTH_NAMES)
_PERIOD = re.compile(
    rf"(?i)(?:(?<![a-z])(?<!of[ _-])(?:{_MONTH})[ _-]?)?(?<!\d)(?P<year>(?:1[6-9]|20)\d\d)"
    rf"(?:s\b|[ _-]?(?:{_MONTH})(?![a-z])|(?: ?(?:[_–-]|to) ?)?\d\d)*(?!\d)"
)
"""A date in a name, such as 2001, Jan 2001, 2001-01, 2001 to 2005 or 1990s."""


@dataclass
class Group:
    """One station's records."""

    id: str
    records: list[Record]
    fallback_name: str = ""
    """The station's name, if none of the records gives one."""

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(record.path for record in self.records))


def group_records(records: list[Record]) -> list[Group]:
    """The records of each station. A position that belongs to no values is dropped."""
    named, unnamed = defaultdict(list), defaultdict(list)
    for record in sorted(records, key=lambda record: not record.values):
        if record.id:
            named[record.key or id(record)].append(record)
        else:
            unnamed[record.path, record.worksheet].append(record)
    groups = [
        Group(parts[0].id, parts, parts[0].fallback_name)
        for parts in named.values()
        if parts[0].values
    ]
    groups += _group_by_file_name(list(unnamed.values()))
    ids = Counter(collision_key(group.id) for group in groups)
    for group in groups:
        suffix = group.records[0].id_suffix
        if suffix and ids[collision_key(group.id)] > 1:
            group.id += f"_{id_from_name(suffix)}"
    return groups


def _group_by_file_name(sheets: list[list[Record]]) -> list[Group]:
    """Groups from the records of each file or worksheet that gives no id."""
    families = defaultdict(list)
    for records in sheets:
        # A lone file has nothing to join.
        key = records[0].key or (_shared_names(records[0]) if len(sheets) > 1 else ())
        families[key].append(records)
    groups = []
    for key, family in families.items():
        records = [record for sheet in family for record in sheet]
        if len(family) > 1 and not _overlap(records):
            groups.append(Group(_joint_id(family, key), records))
            continue
        for sheet in family:
            worksheet, path = sheet[0].worksheet, sheet[0].path
            groups.append(Group(id_from_name(worksheet) or id_from_path(path), sheet, worksheet))
    _tell_apart_by_folder(groups)
    return groups


def _joint_id(family: list[list[Record]], key: str | tuple[str, ...]) -> str:
    """The id of sheets that are joined, by a publisher's key or by the names that they share."""
    firsts = [records[0] for records in family]
    file_id = id_from_path(firsts[0].path)
    if len({record.path for record in firsts}) == 1:
        return file_id
    if isinstance(key, str):
        return id_from_name(firsts[0].site.name) or file_id
    # A word such as Sun is part of the name if every file has it.
    names = {_without_period(id_from_path(record.path), record).strip(" _-") for record in firsts}
    return names.pop() if len(names) == 1 and "" not in names else key[-1]


def _shared_names(first: Record) -> tuple[str, ...]:
    """The names of a sheet's folders, file and worksheet, without its variables and dates."""
    path = first.path.absolute()
    # Only the nearest folder may be named after a year or a variable.
    names = [path.parent.name, *filter(None, [id_from_path(path), first.worksheet])]
    names[-1] = _without_month(names[-1], first)
    kept = [_without_variable(_without_period(name, first)) for name in names]
    return *path.parent.parent.parts, *filter(None, kept)


def _without_period(name: str, record: Record) -> str:
    """A name without the year, month or range of years in which its record starts."""
    for period in _PERIOD.finditer(name):
        first_year = record.times.min().item().year
        is_decade = period[0].lower().endswith("0s")
        if -1 <= first_year - int(period["year"]) <= (9 if is_decade else 1):
            return f"{name[: period.start()]} {name[period.end() :]}"
    return name


def _without_month(name: str, record: Record) -> str:
    """A name such as January, "hall Jan" or 01 without its month, if the record has no other."""
    start, end = record.times.min().item(), record.times.max().item()
    # A name with a year is left to _without_period, so that "May Hill 2001-05" keeps its May.
    if (start.year, start.month) != (end.year, end.month) or _PERIOD.search(name):
        return name
    month = MONTH_NAMES[start.month - 1]
    return re.sub(rf"(?i)(?<![a-z])({month}|{month[:3]})(?![a-z])|^0?{start.month}\b", "", name)


def _without_variable(name: str) -> str:
    """A name without words such as "tmax" or "rainfall", and without loose punctuation."""
    if interpret(name).role in VARIABLES:
        return ""
    words = re.findall(r"([\W_]*)([^\W_]+)", name)
    kept = (gap[:1] + word for gap, word in words if not _is_variable(word))
    return re.sub(r"^[\W_]+", "", "".join(kept))


@lru_cache(maxsize=2**12)
def _is_variable(word: str) -> bool:
    """Whether a word names a variable as a heading would, or as a title would with "maxima"."""
    return interpret(word).role in VARIABLES or (word.isalpha() and subject(word) in VARIABLES)


def _overlap(records: list[Record]) -> bool:
    """Whether the records give many values for the same variable and time."""
    times = defaultdict(list)
    for record in records:
        for name in record.values.keys() & VARIABLES.keys():
            times[name, record.step].append(record.times[np.isfinite(record.values[name])])
    joined = [np.concatenate(parts) for parts in times.values()]
    repeats = sum(len(part) - len(np.unique(part)) for part in joined)
    return repeats > MOST_OVERLAP * sum(map(len, joined))


def _tell_apart_by_folder(groups: list[Group]) -> None:
    """Where folders side by side each hold a file such as data.csv, add the folder's name."""
    namesakes = defaultdict(list)
    for group in groups:
        if not group.records[0].site.name:
            # A station's files may lie in a subfolder for each year.
            folder = Path(os.path.commonpath([path.absolute().parent for path in group.paths]))
            namesakes[folder.parent, group.id].append((folder.name, group))
    for rivals in namesakes.values():
        if len({folder_name for folder_name, _ in rivals}) > 1:
            for folder_name, group in rivals:
                group.id = f"{folder_name}_{group.id}"
