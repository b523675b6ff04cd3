"""NASA's GISTEMP: a station's temperatures, or the anomalies of the globe or a hemisphere."""

from ukwarming.reading.record import Record, make_record
from ukwarming.reading.rows import rows_from_month_columns, take
from ukwarming.reading.table import Table
from ukwarming.reading.text import Sheet
from ukwarming.reading.units import CELSIUS
from ukwarming.station import Site

CREDIT = "GISS Surface Temperature Analysis (GISTEMP), NASA Goddard Institute for Space Studies."
_HEADINGS = r"(?i:year jan feb .* dec (D-J-F M-A-M|J-D)\b)"
_MISSING = 999.9


def read(sheet: Sheet) -> list[Record] | None:
    """One series of monthly means."""
    after_december = sheet.find(f"^{_HEADINGS}")
    if not after_december:
        return None
    unit = CELSIUS._replace(parts=100) if sheet.find(r"in 0\.01 degrees") else None
    rows = rows_from_month_columns(Table.under(sheet, _HEADINGS), "tmean", unit)
    # A station's file goes on to the seasons, and a region's to the mean from January to December.
    site = Site(kind="region" if after_december.upper() == "J-D" else "station", credit=CREDIT)
    is_known = rows["tmean"] != _MISSING
    return [make_record(take(rows, is_known), site, "month")] if is_known.any() else []
