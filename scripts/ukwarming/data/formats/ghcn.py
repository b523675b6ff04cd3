"""NOAA's GHCN-Daily as a .dly file, or with a row for each day and element. Both are in tenths."""

import re
from collections.abc import Iterator

import numpy as np

from ukwarming.data import limits
from ukwarming.data.columns import Column
from ukwarming.data.lines import separator_of, split
from ukwarming.data.record import Record, Values, grouped, label
from ukwarming.data.rows import Rows, dated_rows
from ukwarming.data.sheets import Sheet
from ukwarming.data.station import Site
from ukwarming.data.table import Table
from ukwarming.errors import InputError

CREDIT = "Global Historical Climatology Network, NOAA NCEI (Menne et al. 2012)."
ELEMENTS = {"TMAX": "tmax", "TMIN": "tmin", "TAVG": "tmean", "PRCP": "rain"}
STATION_ID = r"[A-Z]{2}[0-9A-Z][0-9A-Z_-]{8}"
_DLY = rf"\A\s*{STATION_ID}\d{{6}}[A-Z][0-9A-Z*]{{3}}"
_LONG = (
    rf"\A\s*(?:(?i:id date element) .*\n+)?{STATION_ID} [\d/.-]{{8,10}} [A-Z][0-9A-Z*]{{3}} -?\d+\b"
)
_LINE = np.dtype(
    [
        *[("id", "S11"), ("year", "S4"), ("month", "S2"), ("element", "S4")],
        (
            "days",
            [("value", "u1", 5), ("measurement", "S1"), ("quality", "S1"), ("source", "S1")],
            31,
        ),
    ]
)
_SOUND_LINE = re.compile(
    rb"[\w-]{11}(?:1[6-9]|2[01])\d\d(?:0[1-9]|1[012]).{4}(?:[ \d-]{4}\d...){31}"
)


def matches(sheet: Sheet) -> bool:
    return bool(sheet.find(_DLY) or sheet.find(_LONG))


def read(sheet: Sheet) -> Iterator[Record]:
    return _fixed_width(sheet) if sheet.find(_DLY) else _long(sheet)


def fuller_mean(values: Values) -> Values:
    """TAVG often covers few years, and is another kind of mean, so the fuller kind is kept."""
    if not {"tmax", "tmin", "tmean"} <= values.keys():
        return values
    fuller = np.isfinite(values["tmean"]).sum() > np.isfinite(values["tmax"] + values["tmin"]).sum()
    return {name: column for name, column in values.items() if name != "tmean" or fuller}


def _record(
    station: str, variable: str, days: np.ndarray, column: np.ndarray, lines: np.ndarray
) -> Record:
    values, site = {variable: column}, Site(credit=CREDIT)
    code = f"ghcn {station}"
    return Record(
        site, days, values, lines, station.lower(), code, title=station, combine=fuller_mean
    )


def _fixed_width(sheet: Sheet) -> Iterator[Record]:
    limits.check_count(31 * len(sheet.starts), "days", 2 * limits.MAX_ROWS)
    text = sheet.lines(0, len(sheet.starts) - 1).split(b"\n")
    lines = {
        n: line.strip().ljust(_LINE.itemsize) for n, line in enumerate(text, 1) if line.strip()
    }
    for n, line in lines.items():
        if not _SOUND_LINE.fullmatch(line):
            raise InputError(f"line {n} is cut short, or is not a month of GHCN-Daily")
    table = np.frombuffer(b"".join(lines.values()), _LINE)
    rows: Rows = {"line": np.array(list(lines)), "cells": table}
    for own in grouped(rows, np.unique(table["id"], return_inverse=True)[1]):
        station = own["cells"]["id"][0].decode()
        if not np.isin(own["cells"]["element"], list(map(str.encode, ELEMENTS))).any():
            sheet.unread.append(f"station {station}: it holds no temperatures")
        for element, variable in ELEMENTS.items():
            chosen = own["cells"]["element"] == element.encode()
            cells, numbers = own["cells"][chosen], own["line"][chosen]
            months = (
                (cells["year"].astype(int) - 1970) * 12 + cells["month"].astype(int) - 1
            ).astype("M8[M]")
            days = months.astype("M8[D]")[:, None] + np.arange(31)
            digits = cells["days"]["value"]
            tenths = (digits.clip(ord("0")) - ord("0")) @ 10 ** np.arange(4, -1, -1, dtype=np.int32)
            tenths = np.where((digits == ord("-")).any(axis=2), -tenths, tenths)
            kept = (tenths != -9999) & (cells["days"]["quality"] == b" ")
            kept &= days < (months + 1).astype("M8[D]")[:, None]
            if kept.any():
                yield _record(
                    station, variable, days[kept], tenths[kept] / 10, numbers[kept.nonzero()[0]]
                )


def _long(sheet: Sheet) -> Iterator[Record]:
    start = next(
        at for at, words in enumerate(sheet.words.split("\n")) if re.match(STATION_ID, words)
    )
    separator = separator_of(sheet.top[start])
    width = max(len(split(line, separator)) for line in sheet.top)
    table = Table(sheet, start, separator, [""] * max(width, 4))
    columns = {"station": Column(0), "date": Column(1), "element": Column(2)}
    columns |= {"value": Column(3, "tmean", "tenths")} | (
        {"quality": Column(5)} if width > 5 else {}
    )
    rows = dated_rows(table, columns)
    if "quality" in rows:
        rows["value"][rows["quality"].map(bool)] = np.nan
    rows["variable"] = rows["element"].map(lambda cell: [*ELEMENTS, cell].index(cell), np.int8)
    for own in grouped(rows, rows["station"].codes):
        if own["variable"].min() == len(ELEMENTS):
            sheet.unread.append(f"station {label(own, 'station')}: it holds no temperatures")
        for at, variable in enumerate(ELEMENTS.values()):
            if len(kept := np.flatnonzero(own["variable"] == at)):
                values = own["day"][kept], own["value"][kept], own["line"][kept]
                yield _record(label(own, "station"), variable, *values)
