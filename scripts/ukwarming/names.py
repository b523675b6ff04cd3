"""Fixed names, and the rules that keep station ids distinct and safe to use in paths."""

import re
import unicodedata
from pathlib import Path

NATIONS = {
    "england": "England",
    "scotland": "Scotland",
    "wales": "Wales",
    "northern_ireland": "Northern Ireland",
}
UK, AVERAGE = "uk", "station_average"
JOINT_NAMES = {UK: "the UK", **NATIONS, AVERAGE: "the station average"}
"""The name of each joint series, which averages many stations, by its id."""


def id_from_path(path: Path) -> str:
    """The file's name less its ending: both oxforddata.txt and oxford.csv give oxford."""
    stem = re.sub(r"(?i)(?<=.)data\.txt$", "", path.name)
    return path.stem if stem == path.name else stem


def id_from_name(name: str) -> str:
    """Letters and digits only, as in the Met Office's file names: Ross-on-Wye is rossonwye."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))).lower()


def file_stem(station_id: str) -> str:
    """The name of a station's files among the results."""
    return re.sub(r"[^\w-]", "_", station_id)[:50]


def collision_key(station_id: str) -> str:
    """Equal for ids that a reader or a case-blind file system would confuse."""
    return re.sub(r"[_-]", "", file_stem(station_id)).casefold()
