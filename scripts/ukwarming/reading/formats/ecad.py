"""The European Climate Assessment & Dataset: a file for each variable, and stations.txt."""

import re

import numpy as np

from ukwarming.names import id_from_name
from ukwarming.reading.record import Record, drop_flagged, make_record, rows_by_station, title_case
from ukwarming.reading.rows import dated_rows
from ukwarming.reading.table import Column, Table
from ukwarming.reading.text import OtherData, Sheet
from ukwarming.reading.units import TENTHS, parse_cell
from ukwarming.station import Site

CREDIT = (
    "Data from ECA&D (Klein Tank et al. 2002; https://www.ecad.eu), for non-commercial research "
    "and education only."
)
ELEMENTS = {"TX": "tmax", "TN": "tmin", "TG": "tmean", "RR": "rain", "SS": "sun"}

_DAYS = r"(?:STAID )?SOUID DATE (\w+) Q_\w+$"
_STATIONS = "STAID STANAME CN LAT LON HGHT$"
_OTHER_LISTS = r"(?:STAID )?SOUID SOUNAME|ELEID DESC"
_ANGLE = r"[+-]?\d+:\d\d:\d\d"
_MOST_STATIONS = 100_000
_TITLE = re.compile(r"(?m)series (?:of station|\(SOUID: ?\d+\) of) (.+?)(?:\(STAID|$)")
"""The first wording is that of a blended series, and the second that of a single source."""
# A title gives the station and its country in either order, so the countries must be known.
_COUNTRY = re.compile(
    "ALBANIA|ALGERIA|ARMENIA|AUSTRIA|AZERBAIJAN|BELARUS|BELGIUM|BOSNIA.*|BULGARIA|CROATIA|CYPRUS|"
    "CZECH.*|DENMARK|EGYPT|ESTONIA|FAROE.*|FINLAND|FRANCE|GEORGIA|GERMANY|GIBRALTAR|GREECE|"
    "GREENLAND|HUNGARY|ICELAND|IRAN.*|IRAQ|IRELAND|ISRAEL|ITALY|JORDAN|KAZAKHSTAN|KOSOVO|"
    "KYRGYZSTAN|LATVIA|LEBANON|LIBYA.*|LIECHTENSTEIN|LITHUANIA|LUXEMBOURG|.*MACEDONIA|MALTA|"
    "MOLDOVA|MONTENEGRO|MOROCCO|NETHERLANDS|NORWAY|POLAND|PORTUGAL|ROMANIA|RUSSIA.*|SAUDI ARABIA|"
    "SERBIA|SLOVAKIA|SLOVENIA|SPAIN|SWEDEN|SWITZERLAND|SYRIA.*|TAJIKISTAN|TUNISIA|T[UÜ]RK[EI]YE?|"
    "TURKMENISTAN|UKRAINE|UNITED KINGDOM|UZBEKISTAN|.*REPUBLIC OF"
)


def read(sheet: Sheet) -> list[Record] | None:
    """One variable's days, or the positions in a list of stations."""
    if element := sheet.find(f"^{_DAYS}"):
        return _days(sheet, element)
    if sheet.find(f"^{_STATIONS}"):
        return _positions(Table.under(sheet, _STATIONS))
    if sheet.find(f"^(?:{_OTHER_LISTS})"):
        raise OtherData("it is ECA&D's list of sources or elements, and holds no observations")
    return None


def _days(sheet: Sheet, element: str) -> list[Record]:
    if element not in ELEMENTS:
        raise OtherData(f"it holds ECA&D's {element}, which is not a variable that is read")
    variable, table = ELEMENTS[element], Table.under(sheet, _DAYS)
    numbered = table.optional(station="STAID") | table.required(date="DATE", flag=f"Q_{element}")
    columns = {role: Column(column.position, "number") for role, column in numbered.items()}
    rows = dated_rows(table, columns | table.required(TENTHS, **{variable: element}))
    sheet.unread.extend(drop_flagged(rows, variable, rows["flag"] != 0))
    if "station" in rows:
        by_station = rows_by_station(rows, np.nan_to_num(rows["station"]))
        stations = {f"{part['station'][0]:.0f}": part for part in by_station}
    else:
        stations = {sheet.find(r"STAID: ?0*(\d+)"): rows}
    site = Site(_name(sheet) if len(stations) == 1 else "", credit=CREDIT)
    records = []
    for number, part in stations.items():
        key = f"ecad{number}" if number else ""
        station_id = id_from_name(site.name) or key
        records.append(make_record(part, site, "day", id=station_id, key=key, id_suffix=key))
    return records


def _name(sheet: Sheet) -> str:
    title = _TITLE.search("\n".join(sheet.top))
    if not title:
        return ""
    parts = [" ".join(part.split()) for part in re.split("[,;\t]", title[1].replace('"', ""))]
    places = [part for part in parts if part and not _COUNTRY.fullmatch(part.upper())]
    return title_case((places or parts)[0])


def _positions(table: Table) -> list[Record]:
    """Records with no values, which lend their positions to the series beside them."""
    records = []
    for at in range(table.start, min(table.stop, _MOST_STATIONS)):
        line = " ".join(table.cells(at))[:200]
        if found := re.fullmatch(rf"0*(\d+) .* ({_ANGLE}) ({_ANGLE}) (-?\d+) *", line):
            number, north, east, height = found.groups()
            site = Site(
                latitude=parse_cell(north, "latitude")[0],
                longitude=parse_cell(east, "longitude")[0],
                height=float(height) if int(height) > -999 else None,
            )
            key, no_days = f"ecad{number}", np.empty(0, "M8[D]")
            records.append(Record(site, "day", no_days, {}, np.empty(0), id=key, key=key))
    return records
