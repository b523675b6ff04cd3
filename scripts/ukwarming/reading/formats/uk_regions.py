"""The Met Office's regional series: HadUK-Grid's, and Central England Temperature.

Both have a file for each variable.
"""

import re

from ukwarming.names import id_from_name
from ukwarming.reading.formats import metoffice
from ukwarming.reading.headings import subject
from ukwarming.reading.record import Record, make_record
from ukwarming.reading.rows import dated_rows, rows_from_month_columns
from ukwarming.reading.table import Table
from ukwarming.reading.text import OtherData, Sheet
from ukwarming.station import Site
from ukwarming.variables import TEMPERATURES, VARIABLES

CENTRAL_ENGLAND = Site(
    "Central England",
    kind="region",
    credit="Central England Temperature: Met Office (Manley 1974; Parker et al. 1992), under the "
    f"{metoffice.LICENCE}.",
)
_CET_FILE_NAME = re.compile(
    r"(?i)temp_(daily|monthly)_totals|(?<![a-z])(had)?cet(ml|m[anx]\w+)?(?![a-z])"
)
"""As in meantemp_daily_totals.txt, cetml1659on.dat or HadCET.txt."""
_CET_DAYS = "Date Value$"
_CET_MONTHS = "(?:Year Jan Feb .* Dec Annual|JAN FEB .* DEC YEAR)$"


def read_haduk_grid(sheet: Sheet) -> list[Record] | None:
    """One variable for the UK or one of its regions."""
    title = sheet.find(r"^Monthly seasonal and annual (.+ for .+)")
    if not (title and sheet.find("^year jan feb")):
        return None
    what, _, region = title.rpartition(" for ")
    variable = subject(what)
    if variable not in VARIABLES:
        raise OtherData(f"it holds the {what}, which is not a variable that is read")
    rows = rows_from_month_columns(Table.under(sheet, "year jan feb"), variable)
    site = Site(f"{region} (HadUK-Grid)", kind="region", credit=metoffice.CREDIT)
    region_id = f"haduk_{id_from_name(region)}"
    return [make_record(rows, site, "month", id=region_id, key=region_id)]


def read_central_england(sheet: Sheet) -> list[Record] | None:
    """The mean, maximum or minimum, by month or by day."""
    if not sheet.find(f"^(?:{_CET_DAYS}|{_CET_MONTHS})"):
        return None
    title = sheet.find(r"(?i)^.*Central England Temp.*")
    if not (title or _CET_FILE_NAME.search(sheet.path.stem)):
        return None
    # The daily files have no title, so only their names, such as cetmaxdly, tell them apart.
    name = re.sub("(?i)cet(max|min)", r"\1 ", sheet.path.stem)
    variable = subject(title) or subject(name) or "tmean"
    if variable not in TEMPERATURES:
        raise OtherData("its name says that it does not hold temperature")
    if sheet.find(f"^{_CET_DAYS}"):
        table = Table.under(sheet, _CET_DAYS)
        rows = dated_rows(table, table.required(date="Date", **{variable: "Value"}))
        return [make_record(rows, CENTRAL_ENGLAND, "day", id="cet", key="cet")]
    rows = rows_from_month_columns(Table.under(sheet, _CET_MONTHS), variable)
    return [make_record(rows, CENTRAL_ENGLAND, "month", id="cet", key="cet")]
