"""NOAA's GHCN-Daily and its monthly summaries, in the three layouts that NOAA gives out."""

import re
from typing import Any

import numpy as np

from ukwarming.errors import InputError
from ukwarming.months import january_of
from ukwarming.reading import limits
from ukwarming.reading.headings import Hints
from ukwarming.reading.record import (
    Record,
    Values,
    drop_flagged,
    last_text,
    make_record,
    rows_by_station,
    title_case,
)
from ukwarming.reading.rows import Rows, dated_rows, take
from ukwarming.reading.table import Column, Table, separator_of, split
from ukwarming.reading.text import OtherData, Sheet
from ukwarming.reading.units import CELSIUS, FAHRENHEIT, INCHES, MILLIMETRES, TENTHS, Unit
from ukwarming.station import Site
from ukwarming.variables import TEMPERATURES

CREDIT = "Global Historical Climatology Network, NOAA NCEI (Menne et al. 2012)."
ELEMENTS = {"TMAX": "tmax", "TMIN": "tmin", "TAVG": "tmean", "PRCP": "rain"}

_STATION_ID = r"[A-Z]{2}(?=[A-Z]?\d)[\w-]{9}"
"""As in UK000056225 or USW00025333. The digit tells it from a name, such as SOUTHAMPTON."""
_ELEMENT = r"[A-Z][0-9A-Z*]{3}"
_ELEMENT_ROW = rf"{_STATION_ID} [\d/.-]{{8,10}} {_ELEMENT} -?\d+\b"
_HEADINGS = r"STATION\b.* DATE .*\b(?:TMAX|TMIN|TAVG|PRCP)\b"

_DLY_DAY = [("value", "u1", 5), ("measurement", "S1"), ("quality", "S1"), ("source", "S1")]
_DLY_LINE = np.dtype(
    [("id", "S11"), ("year", "S4"), ("month", "S2"), ("element", "S4"), ("days", _DLY_DAY, 31)]
)
_DLY_PATTERN = re.compile(
    rb"[\w-]{11}(?:1[6-9]|2[01])\d\d(?:0[1-9]|1[012]).{4}(?:[ \d-]{4}\d...){31}"
)
_DLY_MISSING = -9999

_FAHRENHEIT_LIMITS = -100, 135
_WIDEST_FAHRENHEIT_RANGE = 28
"""A usual daily range below this is in °F, since as tenths it would be under 2.8 °C."""


def read_fixed_width(sheet: Sheet) -> list[Record] | None:
    """A .dly file, with a line for each month and element. Its values are in tenths."""
    if not sheet.find(rf"\A\s*{_STATION_ID}\d{{6}}{_ELEMENT}"):
        return None
    limits.check_count(31 * sheet.line_count, "days", 2 * limits.MAX_ROWS)
    lines = {}
    for number, line in enumerate(sheet.lines(0, sheet.line_count).split(b"\n"), 1):
        if line.strip():
            lines[number] = line.strip().ljust(_DLY_LINE.itemsize)
            if not _DLY_PATTERN.fullmatch(lines[number]):
                raise InputError(f"line {number} is cut short, or is not a month of GHCN-Daily")
    table = np.frombuffer(b"".join(lines.values()), _DLY_LINE)
    months = {"line": np.array(list(lines)), "cells": table}
    records = []
    for part in rows_by_station(months, np.unique(table["id"], return_inverse=True)[1]):
        days = {
            variable: _days_of_months(take(part, part["cells"]["element"] == element.encode()))
            for element, variable in ELEMENTS.items()
        }
        records += _element_records(sheet, part["cells"]["id"][0].decode(), days)
    return records


def read_element_rows(sheet: Sheet) -> list[Record] | None:
    """A CSV file with a row for each day and element. Its values are in tenths."""
    if not sheet.find(rf"\A\s*(?:(?i:id date element) .*\n+)?{_ELEMENT_ROW}"):
        return None
    words = sheet.words.split("\n")
    start = next(at for at, line in enumerate(words) if re.match(_ELEMENT_ROW, line))
    separator = separator_of(sheet.top[start])
    width = max(4, *(len(split(line, separator)) for line in sheet.top))
    columns = {"station": Column(0), "date": Column(1), "element": Column(2)}
    columns["value"] = Column(3, "tmean", TENTHS)
    if width > 5:
        columns["quality"] = Column(5)
    rows = dated_rows(Table(sheet, start, separator, [""] * width), columns)
    rows["failed"] = rows["quality"].map(bool) if width > 5 else np.zeros(len(rows["day"]), bool)
    rows["element"] = rows["element"].map(str, "U5")
    records = []
    for part in rows_by_station(rows, rows["station"].codes):
        days = {
            variable: take(part, part["element"] == element)
            for element, variable in ELEMENTS.items()
        }
        records += _element_records(sheet, last_text(part, "station"), days)
    return records


def read_element_columns(sheet: Sheet, hints: Hints) -> list[Record] | None:
    """A CSV file with a column for each element, by day or by month. It states no units."""
    if not sheet.find(rf"^{_HEADINGS}.*\n+{_STATION_ID} "):
        return None
    table = Table.under(sheet, _HEADINGS)
    held = {name: element for element, name in ELEMENTS.items() if element in table.headings}
    if not held.keys() & set(TEMPERATURES):
        raise OtherData("it holds only rain (PRCP); needed: TMAX and TMIN, or TAVG")
    columns = table.required(station="STATION", date="DATE")
    columns |= table.optional(
        name="NAME", latitude="LATITUDE", longitude="LONGITUDE", height="ELEVATION"
    )
    for name, element in held.items():
        # The values are read as text, since their decimals help to tell their units.
        columns[name] = Column(table.headings.index(element))
        columns |= table.optional(**{f"{name} flags": f"{element}_ATTRIBUTES"})
    rows = dated_rows(table, columns)
    first_dates = rows["day"][:1000]
    is_daily = (first_dates != first_dates.astype("M8[M]")).any()  # A month stands at its 1st.
    temperature_unit, rain_unit = _units(rows, is_daily, hints)
    for name, element in held.items():
        rows[name] = rows[name].numbers(name, rain_unit if name == "rain" else temperature_unit)
        unreadable = rows["line"][np.isinf(rows[name])]
        if name != "rain" and len(unreadable):
            raise InputError(f"line {unreadable[0]}: {element} is not a number")
        if is_daily and f"{name} flags" in rows:
            sheet.unread.extend(
                drop_flagged(rows, name, rows[f"{name} flags"].map(_failed_a_check))
            )
    records = []
    for part in rows_by_station(rows, rows["station"].codes):
        town, comma, country = last_text(part, "name").partition(",")
        site = Site(title_case(town) + comma + country, credit=CREDIT)
        identity = _identity(last_text(part, "station"))
        record = make_record(part, site, "day" if is_daily else None, **identity)
        record.combine = _keep_fuller_mean if is_daily else None
        records.append(record)
    return records


def _units(rows: Rows, is_daily: bool, hints: Hints) -> tuple[Unit, Unit]:
    """The units of temperature and rain, from the values themselves or else from the user.

    NOAA writes days in one of three ways: whole tenths of °C and mm, °C and mm with one decimal, or
    whole °F and inches with two decimals. Months have decimals, in either °C or °F.
    """
    metric, customary, tenths = (CELSIUS, MILLIMETRES), (FAHRENHEIT, INCHES), (TENTHS, TENTHS)
    temperatures = [rows[name] for name in TEMPERATURES if name in rows]
    temperature_cells = " ".join(cell for column in temperatures for cell in column.texts)
    rain_cells = " ".join(rows["rain"].texts) if "rain" in rows else ""
    has_part_degrees = re.search(r"[.,]\d*[1-9]", temperature_cells)
    rain_has_hundredths = re.search(r"[.,]\d[1-9]\b", rain_cells)
    if is_daily and has_part_degrees:
        return metric
    if rain_has_hundredths:
        return customary
    if is_daily:
        low, high = _FAHRENHEIT_LIMITS
        numbers = [column.numbers() for column in temperatures]
        if any(((values < low) | (values > high)).mean() > 0.01 for values in numbers):
            return tenths
    elif re.search(r"[.,][1-9]", rain_cells):  # Tenths, but never hundredths, are millimetres.
        return metric
    if stated := hints.units.get("tmean"):
        rain = {FAHRENHEIT: INCHES, TENTHS: TENTHS}.get(stated, MILLIMETRES)
        return stated, hints.units.get("rain", rain)
    if not is_daily or re.search("[.,]", temperature_cells):
        return metric
    if "tmax" in rows and "tmin" in rows:
        ranges = rows["tmax"].numbers() - rows["tmin"].numbers()
        ranges = ranges[np.isfinite(ranges)]
        if len(ranges) >= 365 and np.median(ranges) < _WIDEST_FAHRENHEIT_RANGE:
            return customary
    raise InputError(
        "its whole numbers could be °F or tenths of a °C. Say which with the setting "
        "units: {temperature: F} or {temperature: '0.1 C'}, or order it again in metric units"
    )


def _failed_a_check(flags: str) -> bool:
    """The flags are of measurement, quality and source. Any quality flag is a failed check."""
    return bool(f"{flags},".split(",")[1].strip())


def _identity(station: str) -> dict[str, Any]:
    return {"id": station.lower(), "key": f"ghcn {station}", "fallback_name": station}


def _keep_fuller_mean(values: Values) -> Values:
    """TAVG is another kind of mean, and often covers few years, so the fuller kind is kept."""
    if not set(TEMPERATURES) <= values.keys():
        return values
    if np.isfinite(values["tmean"]).sum() > np.isfinite(values["tmax"] + values["tmin"]).sum():
        return values
    return {name: column for name, column in values.items() if name != "tmean"}


def _days_of_months(months: Rows) -> Rows:
    """A row for each day that exists and has a value, from one element's lines of a .dly file."""
    cells = months["cells"]
    ordinals = january_of(cells["year"].astype(int)) + cells["month"].astype(int) - 1
    month = ordinals.astype("M8[M]")[:, None]
    days = month.astype("M8[D]") + np.arange(31)
    characters = cells["days"]["value"]
    digits = characters.clip(ord("0")) - ord("0")  # Spaces and minus signs become 0.
    tenths = digits @ np.array([10_000, 1000, 100, 10, 1], np.int32)
    tenths = np.where((characters == ord("-")).any(axis=2), -tenths, tenths)
    kept = (days < (month + 1).astype("M8[D]")) & (tenths != _DLY_MISSING)
    return {
        "day": days[kept],
        "value": tenths[kept] / 10,
        "line": months["line"][kept.nonzero()[0]],
        "failed": cells["days"]["quality"][kept] != b" ",
    }


def _element_records(sheet: Sheet, station: str, days: dict[str, Rows]) -> list[Record]:
    """A record for each variable, without the days that failed NOAA's checks."""
    records = []
    for variable, rows in days.items():
        if len(rows["day"]):
            values, site = {variable: rows["value"]}, Site(credit=CREDIT)
            record = Record(site, "day", rows["day"], values, rows["line"], **_identity(station))
            record.notes = drop_flagged(rows | values, variable, rows["failed"])
            record.combine = _keep_fuller_mean
            records.append(record)
    if not records:
        sheet.unread.append(f"station {station}: it holds no temperatures")
    return records
