"""What a run will read, and the fingerprint that says whether it has already been read.

Snakemake compares times, which a back-dated file or an edited module defeats. So `read` is
asked for a file named after a hash of the sources, the settings and the code.
"""

import csv
import hashlib
import json
import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ukwarming.data import limits
from ukwarming.data.names import id_from_path
from ukwarming.errors import InputError
from ukwarming.jobs.settings import DEMO, Settings, is_address, kept_folder

READABLE = (".txt", ".csv", ".tsv", ".xlsx")
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib", "typst", "snakemake")


@dataclass(frozen=True)
class Plan:
    settings: Settings
    catalogue: dict[str, dict[str, str]]
    """config/stations.tsv: each id's name and nation."""

    @classmethod
    def of(cls, config: dict[str, Any], root: Path) -> "Plan":
        settings = Settings.of(config, root / "workflow/config.schema.yaml")
        with (root / "config/stations.tsv").open(encoding="utf-8-sig") as lines:
            plan = cls(settings, {row["id"]: row for row in csv.DictReader(lines, delimiter="\t")})
        if is_address(settings.source):
            settings.check_ids(plan.on_offer)
        if not plan.files and settings.source != DEMO:
            raise InputError(f"source ({settings.source}) has no station files to read")
        return plan

    @property
    def on_offer(self) -> list[str]:
        """The listed stations, and any other that is asked for and is not a misspelling of one."""
        return [*self.catalogue] + [
            station
            for station in self.settings.stations
            if re.fullmatch(r"[\w-]+", station)
            and not get_close_matches(station.lower(), self.catalogue, cutoff=0.8)
        ]

    @cached_property
    def addresses(self) -> dict[Path, str]:
        """The kept copy of each station to be downloaded, and its address."""
        source = self.settings.source
        wanted = filter(self.settings.wants, self.on_offer) if is_address(source) else ()
        return {kept_folder(source) / f"{s}data.txt": f"{source}/{s}data.txt" for s in wanted}

    @cached_property
    def folder(self) -> list[Path]:
        """Everything in a local source."""
        source = Path(self.settings.source)
        if self.settings.source == DEMO or is_address(self.settings.source):
            return []
        if not source.exists():
            raise InputError(f"source ({source}) does not exist. Give a folder, a file or demo")
        return sorted(source.iterdir()) if source.is_dir() else [source]

    @cached_property
    def files(self) -> list[Path]:
        """The files to read. One that is not wanted is not opened, so it may be broken."""
        if is_address(self.settings.source):
            return list(self.addresses)
        found = {
            path: id_from_path(path)
            for path in self.folder
            if path == Path(self.settings.source) or _looks_readable(path)
        }
        chosen = set(self.settings.stations)
        by_file_name = chosen and chosen <= set(found.values())
        files = [
            path
            for path, station in found.items()
            if station not in self.settings.exclude and (station in chosen or not by_file_name)
        ]
        limits.check_count(len(files))
        for path in files:
            limits.check_size(path)
            if not os.access(path, os.R_OK):
                raise InputError(f"{path}: permission to read it is denied")
        return files

    @property
    def unread(self) -> list[Path]:
        return [p for p in self.folder if not _looks_readable(p) and p not in self.files]

    @property
    def reference(self) -> Path | None:
        if not (place := self.settings.reference):
            return None
        return kept_folder(place) / "UK.txt" if is_address(place) else Path(place)

    @property
    def downloads(self) -> bool:
        return bool(self.addresses) or is_address(self.settings.reference)

    @property
    def download_outputs(self) -> list[str]:
        """A marker and the missing copies. Never the kept ones, as Snakemake deletes outputs."""
        key = digest(self.settings.source, self.settings.reference)
        missing = [str(path) for path in self.addresses if not path.exists()]
        return [*missing, f"logs/download-{key}.done"]

    @cached_property
    def fingerprint(self) -> str:
        """Ask only once any download has finished."""
        paths = [*self.files, *filter(None, [self.reference])]
        contents = {str(path): file_hash(path) for path in paths if path.is_file()}
        return digest(self.settings, self.catalogue, self.folder, contents, code_hash())


@cache
def inventory(path: str) -> dict[str, Any]:
    """What `read` found."""
    return json.loads(Path(path).read_text(encoding="utf-8"))


def alarm(name: str, outputs: list[str]) -> str:
    """An input that is brand new while any of a rule's outputs is missing, and otherwise ancient.

    Asked for a file that exists, Snakemake does not remake a missing input far upstream.
    """
    # A folder each, since Snakemake lists a folder once and misses what is added later.
    path = Path(".snakemake", f"before-{name}", "alarm")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    if all(Path(output).exists() for output in outputs):
        os.utime(path, (1, 1))
    return str(path)


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def code_hash() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*.*"))
    code = (
        path
        for path in files
        if path.suffix in (".py", ".json", ".typ", ".html", ".css", ".js", ".toml")
    )
    return digest(*map(file_hash, code), library_versions())


def _looks_readable(path: Path) -> bool:
    return path.suffix.lower() in READABLE and path.is_file() and path.name[0] not in ".~"


def file_hash(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
