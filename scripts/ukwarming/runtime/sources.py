"""The files that a run reads, and a fingerprint of everything that its results depend on."""

import hashlib
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ukwarming.downloading import catalogue
from ukwarming.downloading.catalogue import is_address, kept_file, kept_folder
from ukwarming.errors import InputError
from ukwarming.names import id_from_path
from ukwarming.reading import limits
from ukwarming.reading.folder import list_files, looks_readable
from ukwarming.runtime.files import file_hash
from ukwarming.settings import DEMO, Settings

LIBRARIES = ("numpy", "scipy", "pandas", "openpyxl", "matplotlib", "jinja2", "typst", "snakemake")
"""The libraries whose versions could change a result."""


def to_download(settings: Settings) -> list[str]:
    """The ids of the stations that come from an address. There are none for a local source."""
    offered = catalogue.on_offer(settings.stations) if is_address(settings.source) else []
    return [station for station in offered if settings.wants(station)]


def needs_downloads(settings: Settings) -> bool:
    """Whether anything that the run reads comes from an address."""
    return any(map(is_address, (settings.source, settings.reference, settings.globe)))


def download_marker(settings: Settings) -> str:
    """The empty file that shows that a download from these addresses has been tried."""
    return f".snakemake/downloaded/{digest(settings.source, settings.reference, settings.globe)}"


def not_yet_kept(settings: Settings) -> list[Path]:
    """Where the station files that have still to be downloaded will be kept."""
    copies = (kept_file(settings.source, station) for station in to_download(settings))
    return [path for path in copies if not path.exists()]


def listing(settings: Settings) -> list[Path]:
    """Every file in a local source and its subfolders, whether or not it can be read."""
    if settings.source == DEMO or is_address(settings.source):
        return []
    source = Path(settings.source)
    if not source.exists():
        raise InputError(f"source ({source}) does not exist. Give a folder, a file or demo")
    paths = list_files(source)
    for path in paths:
        try:
            str(path).encode()
        except UnicodeEncodeError:
            # The name could not be written in the tables or the provenance.
            raise InputError(f"the name {str(path)!a} is not valid UTF-8. Rename it") from None
    return paths


def files(settings: Settings) -> list[Path]:
    """The station files to read. One that the settings rule out is not opened, so may be broken."""
    if settings.source == DEMO:
        return []
    if is_address(settings.source):
        found = [kept_file(settings.source, station) for station in to_download(settings)]
    else:
        found = _local_files(settings)
    if not found:
        raise InputError(f"source ({settings.source}) has no station files to read")
    return found


def _local_files(settings: Settings) -> list[Path]:
    """The readable files of a local source, less those that `stations` or `exclude` rules out."""
    source = Path(settings.source)
    candidates = [path for path in listing(settings) if path == source or looks_readable(path)]
    each_chosen_has_a_file = set(settings.stations) <= set(map(id_from_path, candidates))
    chosen = []
    for path in candidates:
        station = id_from_path(path)
        # A table may hold any station, so it must be opened. A file named <id>data.txt is taken
        # to hold only that one, unless a chosen station has no file of its own name.
        is_another_station = path.name.endswith("data.txt") and not settings.wants(station)
        if station in settings.exclude or (is_another_station and each_chosen_has_a_file):
            continue
        limits.check_size(path)
        if not os.access(path, os.R_OK):
            raise InputError(f"{path}: permission to read it is denied")
        chosen.append(path)
    limits.check_count(len(chosen), "files")
    return chosen


def reference(settings: Settings) -> Path | None:
    """The file of the Met Office's UK series, or None if none was asked for. It may not exist."""
    return _local_copy(settings.reference, "UK.txt")


def globe(settings: Settings) -> Path | None:
    """The file of global temperature, or None if none was asked for. It may not exist."""
    return _local_copy(settings.globe, "globe.csv")


def _local_copy(location: str | None, kept_name: str) -> Path | None:
    if location is None:
        return None
    return kept_folder(location) / kept_name if is_address(location) else Path(location)


def inputs(settings: Settings) -> list[Path]:
    """Every file that the run reads, some of which may not have been downloaded yet."""
    return [*files(settings), *filter(None, [reference(settings), globe(settings)])]


def fingerprint(settings: Settings) -> str:
    """A hash of the data, the settings and the code. If it is unchanged, so are the results.

    It goes by the files' contents, since their dates miss a file that was restored from a backup.
    """
    readable = (path for path in inputs(settings) if path.is_file() and os.access(path, os.R_OK))
    contents = {str(path): file_hash(path) for path in readable}
    return digest(settings, catalogue.catalogue(), listing(settings), contents, code_hash())


def digest(*parts: object) -> str:
    """A short hash of these values, which goes by their `repr`."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


@cache
def library_versions() -> dict[str, str]:
    """The installed version of each of LIBRARIES."""
    return {name: version(name) for name in LIBRARIES}


@cache
def code_hash() -> str:
    """A hash of the package's modules, templates and data, and of its libraries' versions."""
    package = Path(__file__).parents[1]
    not_hidden = sorted(package.rglob("[!.]*.*"))
    code = (path for path in not_hidden if path.parent.name != "__pycache__" and path.is_file())
    return digest(*map(file_hash, code), library_versions())
