"""KNMI's Climate Explorer: notes after #, then a year and twelve values, or a day and one."""

import re
from typing import Literal

from ukwarming.months import MONTH_NAMES
from ukwarming.reading.headings import subject
from ukwarming.reading.record import Record, make_record, title_case
from ukwarming.reading.rows import dated_rows, rows_from_month_columns
from ukwarming.reading.table import SPACES, Column, Table, separator_of, split
from ukwarming.reading.text import OtherData, Sheet
from ukwarming.reading.units import KELVIN, unit_called
from ukwarming.station import Site
from ukwarming.variables import TEMPERATURES

CREDIT = (
    "Series from the KNMI Climate Explorer (https://climexp.knmi.nl), whose notes give its source."
)
# The files have no headings, so the number of cells in a row says what they are.
_HEADINGS = {13: ["year", *MONTH_NAMES], 4: ["year", "month", "day", ""], 2: ["date", ""]}
_NOT_AIR = ("t1", "sst")
"""The codes of the minimum just above the ground, and of the sea's temperature."""


def read(sheet: Sheet) -> list[Record] | None:
    """One series of temperatures. A station's maxima and minima come in separate files."""
    # The description is "tmax [Celsius] daily maximum", or in older files "TMAX ... in [Celsius]".
    description = sheet.find(r"^# (\S+ (?:[^\[\n]* in )?\[[^\]\n]*\].*)")
    if not (description and sheet.find(r"^[^#\n]").isdigit()):
        return None
    variable = subject(description) or "tmean"
    unit = unit_called(re.findall(r"\[(.*?)\]", description)[0].split(" ")[-1], "tmean")
    if variable not in TEMPERATURES or not unit or description.split()[0].lower() in _NOT_AIR:
        raise OtherData(f"it holds {description[:60]!r}, not air temperature")
    if unit == KELVIN and sheet.find("(?i)anomal"):
        unit = None
    table, site = _table(sheet), _site(sheet)
    station = sheet.find(r"^# station_code :: (.+)") or site.name
    key = f"knmi {station} {site.name}" if station else ""
    if "January" in table.headings:
        return [make_record(rows_from_month_columns(table, variable, unit), site, "month", key=key)]
    columns = table.optional(year="year", month="month", day="day", date="date")
    columns[variable] = Column(len(table.headings) - 1, variable, unit)
    return [make_record(dated_rows(table, columns), site, "day", key=key)]


def _table(sheet: Sheet) -> Table:
    start = next(at for at, words in enumerate(sheet.words.split("\n")) if words[:1].isdigit())
    separator = separator_of(sheet.top[start])
    cells = split(sheet.top[start], separator)
    filled = [cell for cell in cells if cell]
    if len(filled) not in _HEADINGS or (len(filled) == 2 and len(filled[0]) != len("yyyymmdd")):
        raise OtherData("its rows are neither a year and twelve values, nor a day and one value")
    # A spreadsheet turns the space before each row into an empty column.
    indent = [""] if separator != SPACES and not cells[0] else []
    return Table(sheet, start, separator, indent + _HEADINGS[len(filled)])


def _site(sheet: Sheet) -> Site:
    """Newer notes have "# latitude :: 52.00", and older "# coordinates: 52.00N, -1.00E, 50.0m"."""

    def coordinate(name: str, in_older_notes: str) -> float | None:
        return sheet.find_number(f"^# (?:{name} :: |coordinates:{in_older_notes})NUMBER")

    kind: Literal["station", "region", "reanalysis"] = "station"
    is_averaged = sheet.find(r"(?i)averaging|interpolating|using closest|global|hemispher\w+ mean")
    if sheet.find(r"(?i)reanalysis|\bERA-?(?:5|int)"):
        kind = "reanalysis"
    elif is_averaged and not sheet.find("(?i)^# station"):
        kind = "region"
    return Site(
        name=title_case(sheet.find(r"^# station_name :: (.+)").replace("_", " ")),
        latitude=coordinate("latitude", r" (?=\S+N)"),
        longitude=coordinate("longitude", r".* (?=\S*\dE)"),
        height=coordinate("(?:altitude|elevation)", r".*?E (?=\S*\dm)"),
        kind=kind,
        credit=CREDIT,
    )
