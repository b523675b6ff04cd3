"""From a text file or workbook to its headings and rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bs4 import UnicodeDammit

from ukwarming.data.columns import role
from ukwarming.data.limits import MAX_UNPACKED_BYTES
from ukwarming.errors import InputError

HEADING_WITHIN_LINES = 100
MAX_COLUMNS, MAX_ROWS = 200, 2**20
SPACES = " "


class NoHeadings(InputError):
    """Text that is not a table of months at all."""


@dataclass(frozen=True)
class Sheet:
    preamble: list[str]
    """The lines above the headings."""
    headings: list[str]
    rows: list[tuple[int, list[str]]]
    """Line number and cells of each row below the headings that is not blank."""
    title: str = ""
    """The worksheet's name, where a workbook has several tables."""
    spaced: bool = False
    """Cells are separated by spaces, so an empty one cannot be seen."""
    unterminated: bool = False
    """The text stops without ending its last line."""


def decode(content: bytes) -> str:
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def from_text(content: bytes) -> list[Sheet]:
    text = decode(content)
    if re.match(r"(?is)\s*<(!doctype|html|head|body|\?xml)", text):
        raise InputError("it is a web page, not station data")
    lines = re.sub(r"\r+\n|\r", "\n", text).split("\n")
    top = lines[:HEADING_WITHIN_LINES]
    try:
        delimiter = max("\t;,|" + SPACES, key=lambda d: max(map(_score, _split(top, d))))
        rows = list(_split(lines, delimiter))
    except csv.Error as error:
        raise InputError(f"it is not a readable table: {error}") from None
    if len(rows) < len(lines):
        _check_quotes(rows, delimiter)
    return [_sheet(rows, spaced=delimiter == SPACES, unterminated=bool(lines[-1].strip()))]


def from_workbook(content: bytes) -> list[Sheet]:
    import openpyxl  # slow to import, and most runs have no workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist)
        if unpacked > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks past the limit of {MAX_UNPACKED_BYTES // 10**6} MB")
        grids = {}
        for page in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
            page.reset_dimensions()
            grids[page.title] = [
                ["" if cell is None else str(cell).strip() for cell in row[:MAX_COLUMNS]]
                for row in islice(page.values, MAX_ROWS)
            ]
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise InputError(f"it is not a readable xlsx workbook: {error}") from None
    tables = {
        title: grid
        for title, grid in grids.items()
        if any(_score(row)[0] for row in grid[:HEADING_WITHIN_LINES])
    }
    if len(tables) > 1:
        return [_sheet(grid, title) for title, grid in tables.items()]
    return [_sheet(next(iter((tables or grids).values()), []))]


def _split(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == SPACES:
        return (line.replace('"', " ").split()[:MAX_COLUMNS] for line in lines)
    rows = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    return ([cell.strip() for cell in row[:MAX_COLUMNS]] for row in rows)


def _check_quotes(rows: list[list[str]], delimiter: str) -> None:
    swallowed_row = re.compile(rf"\n(?=[^\n]*\d{{4}})[^\n]*{re.escape(delimiter)} ?-?\d")
    for line, row in enumerate(rows, 1):
        if any(map(swallowed_row.search, row)):
            raise InputError(f"line {line} opens a quotation mark that runs on over later rows")


def _score(cells: list[str]) -> tuple[bool, int]:
    """How much a row looks like headings: it names a time and a temperature, and how much else."""
    roles = {role(cell) for cell in cells if not cell[:1].isdigit()} - {None}
    timed = bool(roles & {"year", "month", "date"})
    return timed and bool(roles & {"tmax", "tmin", "tmean"}), len(roles)


def _sheet(
    grid: list[list[str]], title: str = "", spaced: bool = False, unterminated: bool = False
) -> Sheet:
    scores = [_score(row) for row in grid[:HEADING_WITHIN_LINES]]
    if not any(map(any, grid)):
        raise NoHeadings("it is empty, with no observations")
    if max(scores, default=(False, 0))[1] < 2:
        first = " ".join(next(filter(any, grid)))[:80]
        raise NoHeadings(
            f"it has no column headings that name a date and a temperature. It starts {first!r}; "
            "needed are year and month (or date), and tmax and tmin (or tmean)"
        )
    at = scores.index(max(scores))
    preamble = [" ".join(filter(None, row)) for row in grid[:at] if any(row)]
    rows = [(line, row) for line, row in enumerate(grid[at + 1 :], at + 2) if any(row)]
    return Sheet(preamble, grid[at], rows, title, spaced, unterminated)
