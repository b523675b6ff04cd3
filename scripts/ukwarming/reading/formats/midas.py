"""The Met Office's MIDAS Open daily temperatures, in BADC-CSV: a file for each year.

A row covers the 12 or 24 hours up to its time. The Met Office's day runs from 09:00: its maximum
is that of the 24 hours after, and its minimum that of the 24 hours before.
"""

import re

import numpy as np

from ukwarming.errors import InputError
from ukwarming.names import id_from_name
from ukwarming.reading.formats import metoffice
from ukwarming.reading.record import Record, Values, drop_flagged, last_text, title_case
from ukwarming.reading.rows import Rows, dated_rows, take
from ukwarming.reading.table import Table
from ukwarming.reading.text import OtherData, Sheet
from ukwarming.station import Site

CREDIT = f"Met Office MIDAS Open, from CEDA, under the {metoffice.LICENCE}."
_HEADINGS = r"(?i:ob_end_time .*ob_hour_count .*max_air_temp min_air_temp\b)"
_SUSPECT = 1
"""The status "observed and suspect". A quality code's digits are MESQL, and S is the status."""


def read(sheet: Sheet) -> list[Record] | None:
    """A record for each variable and kind of period. `_whole_days` makes days of them."""
    if not (sheet.find("^Conventions G BADC-CSV") and sheet.find("(?i)midas|ob.end.time")):
        return None
    rows, site = _checked_rows(sheet), _site(sheet)
    hours = rows["hours"].numbers()
    if not rows["date"].map(lambda cell: ":" in cell)[hours == 12].all():
        raise InputError("its ob_end_time has lost the hours. Use the file as published")
    ends_in_morning = rows["date"].map(lambda cell: not re.search(r"[ T](1[2-9]|2\d):|PM", cell))
    periods = {
        "to morning": (hours == 24) & ends_in_morning,
        "to evening": (hours == 24) & ~ends_in_morning,
        "night": (hours == 12) & ends_in_morning,
        "day": (hours == 12) & ~ends_in_morning,
    }
    days = {
        "tmax": rows["day"] - ends_in_morning.astype(int),
        "tmin": rows["day"] + periods["day"].astype(int),
    }
    key = f"midas{last_text(rows, 'station').lstrip('0') or id_from_name(site.name)}"
    records = []
    for name in "tmax", "tmin":
        for period, is_period in periods.items():
            at = np.flatnonzero(is_period & ~np.isnan(rows[name]))
            # A station may send the same period in several kinds of message.
            different_days, firsts = np.unique(days[name][at], return_index=True)
            at = at[firsts]
            if len(at):
                values = {f"{name} {period}": rows[name][at]}
                record = Record(site, "day", different_days, values, rows["line"][at])
                record.id = id_from_name(site.name) or key
                record.key = record.id_suffix = key
                record.combine = _whole_days
                records.append(record)
    return records


def _checked_rows(sheet: Sheet) -> Rows:
    """The rows that passed the Met Office's checks, without the values that it suspects."""
    if not sheet.find(f"^{_HEADINGS}"):
        raise OtherData(
            "it is a MIDAS file, but not of daily temperatures (uk-daily-temperature-obs)"
        )
    table = Table.under(sheet, _HEADINGS)
    columns = table.required(
        date="ob_end_time", hours="ob_hour_count", tmax="max_air_temp", tmin="min_air_temp"
    )
    columns |= table.optional(
        version="version_num", station="src_id", tmax_q="max_air_temp_q", tmin_q="min_air_temp_q"
    )
    rows = dated_rows(table, columns)
    if "version" in rows:  # A row of version 0 is one that the checks have replaced.
        rows = take(rows, rows["version"].numbers() != 0)
    if not len(rows["day"]):
        raise OtherData("none of its rows has passed the Met Office's checks (version_num 1)")
    for name in "tmax", "tmin":
        if f"{name}_q" in rows:
            status = np.nan_to_num(rows[f"{name}_q"].numbers(), posinf=0) // 100 % 10
            sheet.unread.extend(drop_flagged(rows, name, status == _SUSPECT))
    return rows


def _whole_days(values: Values) -> Values:
    """A year's last day ends in the next year's file, so halves are paired only after joining."""
    absent = np.full(len(next(iter(values.values()))), np.nan)
    days = {}
    for name, extreme in ("tmax", np.fmax), ("tmin", np.fmin):
        to_morning, to_evening, night, day = (
            values.get(f"{name} {period}", absent)
            for period in ("to morning", "to evening", "night", "day")
        )
        is_covered = np.isfinite(to_morning) | np.isfinite(night + day)
        # Where periods overlap, the day's extreme is the extreme of them all.
        days[name] = np.where(is_covered, extreme(to_morning, extreme(night, day)), to_evening)
    return days


def _site(sheet: Sheet) -> Site:
    return Site(
        name=title_case(sheet.find("^observation_station G (.+)").replace("-", " ")),
        latitude=sheet.find_number(r"^location G NUMBER \S+$"),
        longitude=sheet.find_number(r"^location G \S+ NUMBER$"),
        height=sheet.find_number("^height G NUMBER m"),
        credit=CREDIT,
    )
