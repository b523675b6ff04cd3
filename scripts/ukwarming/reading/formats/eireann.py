"""Met Éireann's files, by month or by day, for its synoptic and its climate stations."""

from ukwarming.reading.record import Record, Step, make_record, title_case
from ukwarming.reading.rows import dated_rows
from ukwarming.reading.table import Table
from ukwarming.reading.text import Sheet
from ukwarming.station import Site

CREDIT = (
    "Copyright Met Éireann. Source: https://www.met.ie/. Published under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/), and modified here. Met Éireann does not "
    "accept any liability whatsoever for any error or omission in the data, their availability, "
    "or for any loss or damage arising from their use."
)
# For each layout: its step, its headings by role, and others that tell it from a user's table.
_LAYOUTS: list[tuple[Step, dict[str, str], list[str]]] = [
    # A synoptic station's months also have maxtp and mintp, but those are the month's extremes.
    ("month", {"year": "year", "month": "month", "tmax": "mnmax", "tmin": "mnmin"}, []),
    ("day", {"date": "date", "tmax": "maxtp", "tmin": "mintp"}, []),
    # A climate station has temperatures only by day. Its monthly file is of rain.
    ("day", {"date": "date", "tmax": "maxt", "tmin": "mint"}, ["ind"]),
    ("month", {"year": "year", "month": "month", "rain": "rain"}, ["ind", "gdf"]),
]


def read(sheet: Sheet) -> list[Record] | None:
    """One station's months or days."""
    for step, headings, others in _LAYOUTS:
        in_any_order = "".join(rf"(?=.*\b{word}\b)" for word in [*headings.values(), *others])
        pattern = f"(?i:{in_any_order}.)"
        if sheet.find(f"^{pattern}"):
            table = Table.under(sheet, pattern)
            columns = table.required(**headings)
            columns |= table.optional(tmean="meant", rain="rain", sun="sun")
            site = _site(sheet)
            key = f"eireann {site.name}" if site.name else ""
            return [make_record(dated_rows(table, columns), site, step, key=key)]
    return None


def _site(sheet: Sheet) -> Site:
    return Site(
        name=title_case(sheet.find("^Station Name: (.+)")),
        latitude=sheet.find_number("Latitude: ?NUMBER"),
        longitude=sheet.find_number("Longitude: ?NUMBER"),
        height=sheet.find_number("Station Height: ?NUMBER"),
        credit=CREDIT,
    )
