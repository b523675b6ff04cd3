"""Make one checked station out of its records, from however many files.

The records are joined, days are made into months, one definition of the mean is chosen, and the
checks are run at each step.
"""

import unicodedata
from typing import Any, Literal

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.reading import checks, limits
from ukwarming.reading.record import Record, Values
from ukwarming.reading.text import NotARecord
from ukwarming.station import FLAGS, MONTHLY, Site, Station
from ukwarming.variables import FROST, TEMPERATURES, VARIABLES

TOO_MANY_MISSING_DAYS, TOO_LONG_A_GAP = 11, 5
"""A month with 11 days missing, or 5 in a row, has no mean (WMO-No. 1203)."""
ROUNDING = 0.1001
"""°C by which a mean may differ from the midpoint of tmax and tmin, and still be that midpoint."""
FURTHEST_MOVE = 1
"""Degrees of latitude or longitude between the sites of one station."""

_DAILY = [name for name in MONTHLY if VARIABLES[name].daily_limits]
_MeanKind = Literal["given", "midpoint", "midpoint, or else given"]


def assemble(records: list[Record], station_id: str, unread: list[str]) -> Station:
    """The station that some records describe. Notes of what is passed over go into `unread`."""
    by_day, by_month, by_year = (
        [record for record in records if record.step == step and record.values]
        for step in ("day", "month", "year")
    )
    is_annual = not (by_day or by_month)
    if is_annual:
        by_month = by_year  # Each year goes through the checks as if it were its January.
    elif by_year:
        unread.append(f"the years in {by_year[0].file}, since it has months or days too")
    stated_units = [record.temperature_unit for record in records if record.temperature_unit]
    log = checks.CheckLog(unread, stated_units[0] if stated_units else None)

    if by_day:
        for record in by_day:
            checks.check_order_of_rows(record.times, record.lines)
        days, daily = _join(by_day)
        checks.check_days(days, daily, log)
        by_month.append(_months_from_days(days, daily, published=by_month))
    months, monthly = _join(by_month)
    monthly = _with_columns(monthly, [*MONTHLY, *FLAGS], len(months))
    checks.set_aside_fill(months, monthly, log)
    held = [name for name in MONTHLY if np.isfinite(monthly[name]).any()]
    mean_kind = _set_mean(monthly, unread, from_days=bool(by_day))
    if not np.isfinite(monthly["tmean"]).any():
        raise _no_mean(held, log, from_days=bool(by_day))

    before = {name: np.isfinite(monthly[name]) for name in _DAILY}
    checks.check_months(months, monthly, log, months_per_row=12 if is_annual else 1)
    if not np.isfinite(monthly["tmean"]).any():
        raise _no_mean([], log, from_days=bool(by_day))
    is_stray = checks.find_strays(months, monthly["tmean"], log)

    index = pd.PeriodIndex.from_ordinals(months.view(int), freq="M", name="month")
    tables = {"monthly": pd.DataFrame(monthly, index)}
    if is_stray.any():
        tables["monthly"] = tables["monthly"][~is_stray]
    if is_annual:
        years = pd.Index(tables["monthly"].index.year, dtype=int, name="year")
        tables["annual"] = tables["monthly"][MONTHLY].set_axis(years)
        tables["monthly"] = tables["monthly"].iloc[:0]
    if by_day:
        set_aside = {name: months[before[name] & np.isnan(monthly[name])] for name in _DAILY}
        tables["daily"] = _daily_table(days, daily, mean_kind, set_aside, months[is_stray])
    lead = "the whole year's value is left out: " if is_annual else ""
    impossible = {
        pd.Period(month, "M"): lead + "; ".join(reasons)
        for month, reasons in sorted(log.reasons.items())
    }
    return Station(**_site(records), **tables, id=station_id, impossible=impossible)


def to_months(days: np.ndarray, values: Values) -> tuple[np.ndarray, Values]:
    """Monthly means and totals, from days that are in order and without repeats.

    By the WMO's rules (WMO-No. 1203), a mean is missing if 11 days are, or 5 in a row, and a total
    needs every day. Frost days are counted from the minima.
    """
    months = np.arange(days[0].astype("M8[M]"), days[-1].astype("M8[M]") + 2)
    ordinals, edges = days.view(int), months.astype("M8[D]").view(int)
    rows_in_month, lengths = np.diff(np.searchsorted(ordinals, edges)), np.diff(edges)
    size = len(lengths)
    month_of_row = np.arange(size).repeat(rows_in_month)
    monthly = {}
    for name, column in values.items():
        if name in FLAGS:
            monthly[name] = np.bincount(month_of_row[column], minlength=size) > 0
            continue
        known = np.isfinite(column)
        month = month_of_row[known]
        count = np.bincount(month, minlength=size)
        total = np.bincount(month, column[known], size).round(9)
        if VARIABLES[name].from_days == "sum":
            monthly[name] = np.where(count == lengths, total, np.nan)
        else:
            has_gap = _has_long_gap(ordinals[known], month, edges)
            has_mean = (lengths - count < TOO_MANY_MISSING_DAYS) & ~has_gap
            monthly[name] = np.where(has_mean, total / count.clip(1), np.nan)
    if "tmin" in values and FROST.name not in values:
        has_mean = np.isfinite(monthly["tmin"])
        monthly[FROST.name] = _frost_days(ordinals, values["tmin"], edges, has_mean)
    # Empty months at either end are dropped, and so are months that have no rows.
    filled = np.any([np.isfinite(monthly[name]) for name in monthly if name not in FLAGS], axis=0)
    inside = np.maximum.accumulate(filled) & np.maximum.accumulate(filled[::-1])[::-1]
    kept = inside & (rows_in_month > 0)
    return months[:-1][kept], {name: column[kept] for name, column in monthly.items()}


def _has_long_gap(days: np.ndarray, month: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Whether each month lacks too many days in a row, before or after a day that it has.

    `days` and `edges`, the first day of each month, are counted from 1970. `month` gives each
    day's position in `edges`.
    """
    steps = np.diff(days, prepend=edges[0] - 1, append=edges[-1])
    has_gap = np.zeros(len(edges) - 1, bool)
    after_gap = np.flatnonzero(steps[:-1] > TOO_LONG_A_GAP)
    days_into_month = days[after_gap] - edges[month[after_gap]]
    has_gap[month[after_gap][days_into_month >= TOO_LONG_A_GAP]] = True
    before_gap = np.flatnonzero(steps[1:] > TOO_LONG_A_GAP)
    days_left_in_month = edges[month[before_gap] + 1] - 1 - days[before_gap]
    has_gap[month[before_gap][days_left_in_month >= TOO_LONG_A_GAP]] = True
    return has_gap


def _frost_days(
    days: np.ndarray, tmin: np.ndarray, edges: np.ndarray, has_mean: np.ndarray
) -> np.ndarray:
    """The count in each month that has a mean minimum. A missing night is interpolated."""
    frosts, known = np.full(len(has_mean), np.nan), np.isfinite(tmin)
    if has_mean.any():
        nights = edges[:-1][has_mean, None] + np.arange(31)
        is_frosty = np.interp(nights, days[known], tmin[known]) < 0
        frosts[has_mean] = (is_frosty & (nights < edges[1:][has_mean, None])).sum(axis=1)
    return frosts


def _months_from_days(days: np.ndarray, daily: Values, published: list[Record]) -> Record:
    """The months of each variable that has no published months, since those are preferred."""
    months, values = to_months(days, daily)
    given = {name for record in published for name in record.values}
    made = {name: column for name, column in values.items() if name not in given}
    return Record(Site(), "month", months, made, lines=np.zeros(len(months), int))


def _daily_table(
    days: np.ndarray,
    daily: Values,
    mean_kind: _MeanKind,
    set_aside: dict[str, np.ndarray],
    stray_months: np.ndarray,
) -> pd.DataFrame:
    """The days, without the values of months that were set aside."""
    daily = _with_columns(daily, _DAILY, len(days))
    daily["tmean"] = _mean(daily, mean_kind)
    for name, months in set_aside.items():
        if len(months):
            daily[name] = np.where(np.isin(days.astype("M8[M]"), months), np.nan, daily[name])
    seconds = (days.view(int) * 24 * 3600).view("M8[s]")  # This is far quicker than astype.
    table = pd.DataFrame(daily, pd.DatetimeIndex(seconds, name="date"), copy=False)
    return table[~np.isin(days.astype("M8[M]"), stray_months)] if len(stray_months) else table


def _with_columns(values: Values, names: list[str], size: int) -> Values:
    """Just these columns, with blank ones for any that are absent."""
    return {
        name: values[name] if name in values else np.full(size, False if name in FLAGS else np.nan)
        for name in names
    }


def _mean(values: Values, kind: _MeanKind) -> np.ndarray:
    if kind == "given":
        return values["tmean"]
    midpoint = (values["tmax"] + values["tmin"]) / 2
    if kind == "midpoint":
        return midpoint
    return np.where(np.isnan(midpoint), values["tmean"], midpoint)


def _set_mean(values: Values, unread: list[str], from_days: bool) -> _MeanKind:
    """Give tmean one definition throughout, since a change of definition would look like a step."""
    given, midpoint = values["tmean"], _mean(values, "midpoint")
    has_given, has_midpoint = np.isfinite(given), np.isfinite(midpoint)
    differences = abs(given - midpoint)[has_given & has_midpoint]
    kind: _MeanKind = "given"
    if len(differences) and differences.max() <= ROUNDING:
        kind = "midpoint, or else given"
    elif not len(differences) and has_midpoint.sum() > has_given.sum():
        kind = "midpoint"
    values["tmean"] = _mean(values, kind)
    far_apart = (differences > 1).sum()
    lost = (np.isnan(values["tmean"]) & (has_given | has_midpoint)).sum()
    if not from_days and far_apart > max(1, checks.TOLERATED_SHARE * len(differences)):
        values["tmax"][:] = values["tmin"][:] = np.nan
        unread.append(
            "its maxima and minima, whose midpoint is often over 1 °C from its mean. They seem to "
            "be each month's extremes, not means of the days"
        )
    elif lost:
        other = "the midpoint of tmax and tmin" if kind == "given" else "a mean of its own"
        unread.append(f"the mean of {lost} months that have only {other}, unlike the rest")
    return kind


def _site(records: list[Record]) -> dict[str, Any]:
    """The fields of the site, each from the latest record that knows it."""
    site = dict(vars(records[0].site))
    if len(records) > 1:
        _check_one_place(records)
        # As text, days and months sort together, and a record with only a position comes first.
        for record in sorted(records, key=lambda r: str(r.times.max()) if len(r.times) else ""):
            known = {key: value for key, value in vars(record.site).items() if value or value == 0}
            site |= known
    if len(site["name"]) > limits.MAX_NAME_LENGTH:
        raise InputError(f"the name is over the limit of {limits.MAX_NAME_LENGTH} characters")
    name = unicodedata.normalize("NFC", site["name"])  # macOS may store an accent separately.
    return site | {"name": "".join(filter(str.isprintable, name))}


def is_far(degrees: Any, others: Any) -> Any:
    """Whether latitudes, or longitudes, are too far apart to be those of one station."""
    apart = abs(degrees - others)
    return (apart > FURTHEST_MOVE) & (apart < 360 - FURTHEST_MOVE)


def _check_one_place(records: list[Record]) -> None:
    for name in "latitude", "longitude":
        placed = [record for record in records if getattr(record.site, name) is not None]
        for record in placed[1:]:
            if is_far(getattr(record.site, name), getattr(placed[0].site, name)):
                raise InputError(
                    f"its {name} in {record.file} is over {FURTHEST_MOVE}° from that in "
                    f"{placed[0].file}, too far for one station. Give each a name of its own"
                )


def _join(records: list[Record]) -> tuple[np.ndarray, Values]:
    """The records' values in date order. An exact repeat is dropped, and a conflict is refused."""
    first = records[0]
    times, joined = first.times, first.values
    if len(records) > 1 or (times[1:] <= times[:-1]).any():
        every = np.sort(np.concatenate([record.times.view(int) for record in records]))
        different = every[np.diff(every, prepend=every[:1] - 1) > 0]
        times = different.view(times.dtype)
        names = list(dict.fromkeys(name for record in records for name in record.values))
        joined = _with_columns({}, names, len(times))
        for record in records:
            positions = np.searchsorted(different, record.times.view(int))
            for name, column in record.values.items():
                if name in FLAGS:
                    joined[name][positions[column]] = True
                    continue
                known = ~np.isnan(column)
                at, new = positions[known], column[known]
                joined[name][at] = np.where(np.isnan(joined[name][at]), new, joined[name][at])
                differs = ~np.isclose(joined[name][at], new)
                if differs.any():
                    raise _given_twice(records, name, times[at[differs.argmax()]])
    return times, first.combine(joined) if first.combine else joined


def _given_twice(records: list[Record], name: str, time: np.datetime64) -> InputError:
    in_several_files = len({record.file for record in records}) > 1
    places: dict[float, str] = {}
    for record in records:
        if name in record.values:
            rows = (record.times == time) & ~np.isnan(record.values[name])
            file = f" of {record.file}" if in_several_files else ""
            for value, line in zip(record.values[name][rows], record.lines[rows]):
                places.setdefault(value, f"line {line}{file}")
    first, second, *_ = places.values()
    when, advice = str(time), "Give one row a day, not hourly rows"
    if records[0].step == "month":
        when, advice = f"{time.item():%B %Y} ({time})", "Give one row a month or one a day"
    elif records[0].step == "year":
        when, advice = f"{time.item():%Y}", "Give one row a year"
    return InputError(
        f"{second}: {when} appears twice with different values, first on {first}. {advice}. "
        "If the rows are of different stations, give each a name of its own in a station column"
    )


def _no_mean(held: list[str], log: checks.CheckLog, from_days: bool) -> InputError:
    """Why no month has a mean temperature, given the variables that some month does have."""
    if held:
        labels = ", ".join(name if name in TEMPERATURES else VARIABLES[name].label for name in held)
        return NotARecord(
            f"it holds only {labels}; needed: tmax and tmin, or tmean. If another file has the "
            "rest, read the folder that holds both, and name the files like site_tmax.csv and "
            "site_tmin.csv unless they are a publisher's"
        )
    if log.reasons:
        return InputError(f"none of its months is possible: {next(iter(log.reasons.values()))[0]}")
    if from_days:
        return NotARecord(
            f"it has no month with enough days: {TOO_MANY_MISSING_DAYS} may not be missing, "
            f"nor {TOO_LONG_A_GAP} in a row"
        )
    return InputError("it has no observations of temperature")
