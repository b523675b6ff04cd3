"""Set aside the values that cannot be observations, and refuse a record that is wrong throughout.

Some values are impossible anywhere. Others are possible but false, such as zeros typed for missing
days. Those are judged against the station's own climate, since a month of 0.0 °C or a year without
rain is ordinary somewhere. Each check blanks values in place and says why in a `CheckLog`.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.reading import units
from ukwarming.reading.dates import Dates, year_month_day
from ukwarming.reading.record import Values
from ukwarming.variables import RAIN, SUN, TEMPERATURES, TMEAN, VARIABLES

TOLERATED_SHARE = 0.1
"""If more than this share of a column is impossible, the column itself is in doubt."""
HOTTEST_MEDIAN = 38
"""°C. No place on Earth has half of its months warmer than this."""
FURTHEST_FROM_USUAL = 15
"""°C between a month and the median of its calendar month."""
NEGLIGIBLE_CHANCE = 1e-5
"""A run is false if a sound record of the same length would have one this rarely."""
SHORTEST_INVERTED_RUN = 3
"""Days. Sound files have single days with tmin above tmax, as the two cover different hours."""
STRAY_GAP_YEARS, LONGEST_STRAY_MONTHS = 20, 24
RELIABLE_TOTAL, FEWEST_RELIABLE_MONTHS = 20, 4
"""A spell of zero totals is false if it covers 4 months that reliably have 20 mm or hours."""

_SWAPPED = (
    "its days and months seem to have been swapped {where}, as a spreadsheet does when it reads "
    "day-first dates as month-first. Export the dates again from the original, as 2024-06-30"
)


@dataclass(frozen=True)
class _Tolerances:
    """How much coincidence is allowed among days, or among months."""

    shortest_repeat: int
    zero_distances: tuple[float, float, float]
    """Standard deviations from the usual at which 1, 2, and 3 or more zeros in a row are false."""
    least_deviation: float
    """°C. A smaller standard deviation is raised to this."""


_FOR_DAYS = _Tolerances(shortest_repeat=5, zero_distances=(5, 4.5, 4), least_deviation=2)
_FOR_MONTHS = _Tolerances(shortest_repeat=3, zero_distances=(5, 3, 2), least_deviation=1.25)


@dataclass
class CheckLog:
    """What the checks of one station have set aside."""

    unread: list[str]
    """Notes about whole columns."""
    unit: units.Unit | None = None
    """The unit that the temperatures were said to have."""
    reasons: dict[np.datetime64, list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each month, why some of its values were set aside."""

    def add(self, times: np.ndarray, rows: np.ndarray, why: str | Callable[[int], str]) -> None:
        """Note some rows of days or months. `why` may be a function of a month's first row."""
        if not len(rows):
            return
        months = times[rows].astype("M8[M]")
        for month, start, count in zip(*np.unique(months, return_index=True, return_counts=True)):
            first, last = rows[start], rows[start + count - 1]
            reason = why if isinstance(why, str) else why(first)
            if times.dtype == "M8[D]" and count == 1:
                reason += f" on {times[first]}, a day left out"
            elif times.dtype == "M8[D]":
                reason += f" on {count} days from {times[first]} to {times[last]}, all left out"
            self.reasons[month].append(reason)


def check_days(days: np.ndarray, values: Values, log: CheckLog) -> None:
    """Check a station's days, which must be in order and without repeats."""
    for name, variable in VARIABLES.items():
        if name in values:
            _set_aside_outside_limits(days, values, name, variable.daily_limits, log)
    _check_seasons_of_early_days(days, values)
    set_aside_fill(days, values, log)
    if "tmax" in values and "tmin" in values:
        _set_aside_inverted_days(days, values, log)


def set_aside_fill(times: np.ndarray, values: Values, log: CheckLog) -> None:
    """Set aside temperatures that only fill a gap: zeros, and long runs of one value."""
    tolerances = _FOR_DAYS if times.dtype == "M8[D]" else _FOR_MONTHS
    held = [name for name in TEMPERATURES if name in values and not np.isnan(values[name]).all()]
    _set_aside_zeros(times, values, held, tolerances, log)
    # Two columns repeat together far more rarely than one does, so a shorter run is telling.
    groups = [[name] for name in held]
    if "tmax" in held and "tmin" in held:
        groups.insert(0, ["tmax", "tmin"])
    for names in groups:
        rows = _improbable_repeats([values[name] for name in names], tolerances.shortest_repeat)
        log.add(times, rows, f"one value of {' and '.join(names)} is repeated in a long run")
        for name in names:
            values[name][rows] = np.nan


def check_months(months: np.ndarray, values: Values, log: CheckLog, months_per_row: int) -> None:
    """Check a station's months or years, once each has its mean temperature."""
    _check_not_in_the_future(months)
    _set_aside_impossible_temperatures(months, values, log)
    for name, variable in VARIABLES.items():
        if name not in TEMPERATURES:
            low, high = variable.limits
            _set_aside_outside_limits(months, values, name, (low, high * months_per_row), log)
    for variable in RAIN, SUN:
        rows = _false_zero_totals(months, values[variable.name])
        log.add(months, rows, f"no {variable.label} is recorded for far longer than is usual here")
        values[variable.name][rows] = np.nan


def find_strays(months: np.ndarray, tmean: np.ndarray, log: CheckLog) -> np.ndarray:
    """Which rows belong to a year or two far from the rest, as a mistyped year would be."""
    is_stray = np.zeros(len(months), bool)
    observed = months[np.isfinite(tmean)]
    gaps = np.flatnonzero(np.diff(observed).view(int) > 12 * STRAY_GAP_YEARS)
    if not len(gaps):
        return is_stray
    for part in np.split(observed, gaps + 1):
        is_brief = (part[-1] - part[0]).astype(int) < LONGEST_STRAY_MONTHS
        if is_brief and len(part) <= len(observed) / 4:
            is_stray |= (months >= part[0]) & (months <= part[-1])
    why = f"its year is over {STRAY_GAP_YEARS} years from the rest, and may be mistyped"
    log.add(months, np.flatnonzero(is_stray), why)
    return is_stray


def check_order_of_rows(days: np.ndarray, lines: np.ndarray) -> None:
    """Refuse rows that would be consecutive if days up to the 12th changed places with months."""

    def share_consecutive(dates: np.ndarray) -> float:
        return np.count_nonzero(abs(np.diff(dates.view(int))) == 1) / (len(dates) - 1)

    # Swapping would break about 12 of each month's 30 steps, so a sound order is plain to see.
    if len(days) < 12 or (as_written := share_consecutive(days)) > 0.95:
        return
    year, month, day = year_month_day(days)
    early = day <= 12
    restored = Dates(year, np.where(early, day, month), np.where(early, month, day)).as_days()
    # A row for the first of each month becomes a row for each of 1 to 12 January.
    were_months = early.all() and (month == 1).all()
    if were_months or share_consecutive(restored) > max(as_written, 0.9):
        raise InputError(_SWAPPED.format(where=f"from line {lines[(restored != days).argmax()]}"))


def _check_seasons_of_early_days(days: np.ndarray, values: Values) -> None:
    """Refuse swapped days and months that have since been sorted, by their temperatures.

    Days after the 12th cannot be swapped, so they give each month's level. If a year is swapped,
    day d of month m is nearer to the level of month d than to that of month m.
    """
    name = next((name for name in TEMPERATURES if name in values), None)
    if not name:
        return
    years = np.arange(days[0].astype("M8[Y]"), days[-1].astype("M8[Y]") + 1)
    month_starts = (years.astype("M8[M]")[:, None] + np.arange(12)).astype("M8[D]").view(int)
    every_day = np.full(366 * len(years), np.nan)
    every_day[days.view(int) - month_starts[0, 0]] = values[name]
    # The axes are year, month and day. Days 13 to 24 give the level, as every month has them.
    grid = every_day[month_starts[:, :, None] - month_starts[0, 0] + np.arange(24)]
    early, levels = grid[:, :, :12], grid[:, :, 12:].mean(axis=2)
    as_written = (early - levels[:, :, None]) ** 2
    if_swapped = (early - levels[:, None, :]) ** 2
    known = np.isfinite(as_written + if_swapped)
    as_written, if_swapped = (np.sum(s, axis=(1, 2), where=known) for s in (as_written, if_swapped))
    has_enough_days = known.sum(axis=(1, 2)) >= 80  # A whole year has 144.
    is_swapped = has_enough_days & (if_swapped < as_written / 2)
    if is_swapped.any():
        raise InputError(_SWAPPED.format(where=f"in {years[is_swapped][0]}"))


def _check_not_in_the_future(months: np.ndarray) -> None:
    """Refuse a leap of over two years into the future. A projection that runs on is kept."""
    for at in np.flatnonzero(np.diff(months).view(int) > 24):
        if months[at + 1] > np.datetime64("today", "M"):
            raise InputError(f"{months[at + 1]} is in the future, long after {months[at]}")


def _runs(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The start and length of each run of True."""
    rows = np.flatnonzero(mask)
    if not len(rows):
        return rows, rows
    edges = np.concatenate([[0], np.flatnonzero(rows[1:] - rows[:-1] > 1) + 1, [len(rows)]])
    return rows[edges[:-1]], edges[1:] - edges[:-1]


def _keep_runs(mask: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """A mask with only some of its runs of True. `is_kept` has an item for each run."""
    kept = mask.copy()
    kept[mask] = np.repeat(is_kept, _runs(mask)[1])
    return kept


def _calendar_months(times: np.ndarray) -> np.ndarray:
    """0 for January, to 11 for December. Days must be in order."""
    if times.dtype == "M8[M]":
        return times.view(int) % 12
    # Converting every day to its month would be several times slower.
    months = np.arange(times[0].astype("M8[M]"), times[-1].astype("M8[M]") + 2)
    firsts = np.searchsorted(times.view(int), months.astype("M8[D]").view(int))
    return np.repeat(months[:-1].view(int) % 12, np.diff(firsts))


def _set_aside_zeros(
    times: np.ndarray, values: Values, held: list[str], tolerances: _Tolerances, log: CheckLog
) -> None:
    zero = units.convert(np.zeros(1), "tmean", log.unit)[0]  # A 0 typed in °F is now -17.8.
    is_zero = {name: values[name] == zero for name in held}
    with_zeros = [name for name in held if is_zero[name].any()]
    if not with_zeros:
        return
    calendar = _calendar_months(times)
    is_false = {
        name: _out_of_season(values[name] - zero, calendar, tolerances) for name in with_zeros
    }
    is_empty_row = np.any(list(is_false.values()), axis=0)
    if "tmax" in with_zeros and "tmin" in with_zeros:
        both = is_zero["tmax"] & is_zero["tmin"]
        is_empty_row &= both
        is_empty_row |= _without_a_range(both, values["tmax"] - values["tmin"])
    elif held != ["tmean"]:
        is_empty_row[:] = False
    rows = np.flatnonzero(np.any([is_empty_row, *is_false.values()], axis=0))
    log.add(times, rows, "zeros stand in place of temperatures")
    for name in with_zeros:
        values[name][is_false[name] | (is_empty_row & is_zero[name])] = np.nan
    # Where a whole row was left as zeros, its other zeros are not observations either.
    for name in VARIABLES:
        if name in values and name not in TEMPERATURES:
            values[name][is_empty_row & (values[name] == 0)] = np.nan


def _out_of_season(column: np.ndarray, calendar: np.ndarray, tolerances: _Tolerances) -> np.ndarray:
    """Which zeros are too far from the other values of their calendar month to be true."""
    is_zero = column == 0
    # A few thousand rows are enough to give the climate.
    every = 1 + len(column) // 5000
    # Gaps become zeros too, so that neither adds anything to the sums.
    others, their_months = np.nan_to_num(column[::every], posinf=0, neginf=0), calendar[::every]
    counts = np.bincount(their_months[others != 0], minlength=12)
    if is_zero[::every].sum() > max(9 * counts.sum(), 12):  # The column was hardly filled in.
        return is_zero
    means = np.bincount(their_months, others, 12) / counts.clip(1)
    variances = np.bincount(their_months, others**2, 12) / counts.clip(1) - means**2
    # A few values understate the spread, so the floor is doubled for them.
    floor = np.where(counts < 10, 2, 1) * tolerances.least_deviation
    distances = abs(means) / np.sqrt(variances.clip(floor**2))
    _, lengths = _runs(is_zero)
    furthest = np.maximum.reduceat(distances[calendar[is_zero]], np.cumsum(lengths) - lengths)
    # In whole degrees, true zeros often come in runs, so a run is no more telling than one zero.
    is_coarse = (others == others.round()).all()
    tolerated = tolerances.zero_distances[:1] if is_coarse else tolerances.zero_distances
    too_far = furthest > np.take(tolerated, lengths - 1, mode="clip")
    return _keep_runs(is_zero, too_far)


def _without_a_range(both_zero: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Which rows with tmax and tmin both zero are false, given how often the two are close here."""
    if not both_zero.any():
        return both_zero
    narrow = np.count_nonzero((abs(ranges) <= 1) & ~both_zero)
    if both_zero.sum() > narrow:
        return both_zero
    _, lengths = _runs(both_zero)
    count = np.isfinite(ranges).sum()
    # Few narrow ranges fall on exactly zero, so this chance is overstated a hundredfold or more.
    is_improbable = count * (narrow / count) ** lengths < 100 * NEGLIGIBLE_CHANCE
    return _keep_runs(both_zero, is_improbable)


def _improbable_repeats(columns: list[np.ndarray], shortest: int) -> np.ndarray:
    """The rows in runs of one value that are too long for this record's precision and climate.

    If a value is followed by itself with chance p, then n rows hold about n p^(k - 1) runs of
    length k. We take p to be the share of runs that are longer than one row, either in the whole
    record or among the other runs of the same value, whichever is more.
    """
    repeats = np.all([column[1:] == column[:-1] for column in columns], axis=0)
    starts, repeat_counts = _runs(repeats)
    lengths = repeat_counts + 1
    is_long = lengths >= shortest
    if not is_long.any():
        return starts[:0]
    first = columns[0]
    count = np.isfinite(first).sum()
    # A record that consists of long runs has had its months' means written out for each day.
    if lengths[is_long].sum() > count / 2:
        return starts[:0]
    chance = np.full(len(starts), (len(starts) + 1) / (count - repeat_counts.sum() + 2))
    if len(columns) == 1:
        codes, different = pd.factorize(first, use_na_sentinel=False)
        all_runs = np.bincount(codes[np.r_[True, ~repeats]], minlength=len(different))
        longer_runs = np.bincount(codes[starts], minlength=len(different))
        chance = np.maximum(chance, ((longer_runs - 1) / all_runs)[codes[starts]])
    is_false = is_long & (count * chance ** (lengths - 1) < NEGLIGIBLE_CHANCE)
    same_as_next = np.flatnonzero(_keep_runs(repeats, is_false))
    return np.union1d(same_as_next, same_as_next + 1)


def _false_zero_totals(months: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """The rows in spells without rain or sunshine that this place's other years rule out."""
    known = np.flatnonzero(np.isfinite(totals))
    totals, calendar = totals[known], _calendar_months(months)[known]
    starts, lengths = _runs(totals == 0)
    is_long = lengths >= FEWEST_RELIABLE_MONTHS
    if not is_long.any():
        return known[:0]
    # Spells of a year or more are left out of the climate, so that they cannot excuse each other.
    is_climate = ~_keep_runs(totals == 0, lengths >= 12)
    is_reliable = np.zeros(12, bool)
    for month in range(12):
        usual = totals[is_climate & (calendar == month)]
        wet = usual[usual > 0]
        is_rarely_dry = len(wet) >= 3 and len(usual) - len(wet) <= max(1, len(usual) / 10)
        is_reliable[month] = is_rarely_dry and np.median(wet) >= RELIABLE_TOTAL
    reliable_so_far = np.r_[0, np.cumsum(is_reliable[calendar])]
    is_false = reliable_so_far[starts + lengths] - reliable_so_far[starts] >= FEWEST_RELIABLE_MONTHS
    return known[_keep_runs(totals == 0, is_false)]


def _set_aside_inverted_days(days: np.ndarray, values: Values, log: CheckLog) -> None:
    tmax, tmin = values["tmax"], values["tmin"]
    is_inverted = tmin > tmax
    if 2 * is_inverted.sum() > np.isfinite(tmax).sum():
        raise _swapped_columns(is_inverted, tmax, "days")
    _, lengths = _runs(is_inverted)
    rows = np.flatnonzero(_keep_runs(is_inverted, lengths >= SHORTEST_INVERTED_RUN))
    log.add(days, rows, "tmin is above tmax")
    tmax[rows] = tmin[rows] = np.nan


def _set_aside_impossible_temperatures(months: np.ndarray, values: Values, log: CheckLog) -> None:
    tmax, tmin, tmean = values["tmax"], values["tmin"], values["tmean"]
    temperatures = np.column_stack([tmax, tmin, tmean])
    is_outside = ((temperatures < TMEAN.limits[0]) | (temperatures > TMEAN.limits[1])).any(axis=1)
    if is_outside.sum() > _tolerated(tmean) or np.median(tmean[~np.isnan(tmean)]) > HOTTEST_MEDIAN:
        raise _wrong_unit(temperatures, log.unit)
    is_inverted = tmin > tmax
    if is_inverted.sum() > _tolerated(tmean):
        raise _swapped_columns(is_inverted, tmean, "months")
    departures = abs(temperatures - _calendar_medians(months, temperatures))
    is_wild = is_outside | (departures > FURTHEST_FROM_USUAL).any(axis=1)

    def why(at: int) -> str:
        cause = "impossible for the time of year" if is_wild[at] else "tmin is above tmax"
        if np.isnan(tmax[at] + tmin[at]):
            return f"{cause} ({tmean[at]:g})"
        return f"{cause} (tmax {tmax[at]:g}, tmin {tmin[at]:g})"

    rows = np.flatnonzero(is_wild | is_inverted)
    log.add(months, rows, why)
    tmax[rows] = tmin[rows] = tmean[rows] = np.nan


def _set_aside_outside_limits(
    times: np.ndarray, values: Values, name: str, limits: tuple[float, float] | None, log: CheckLog
) -> None:
    """If many values are impossible, the whole column is in doubt, and is blanked."""
    variable, column = VARIABLES[name], values[name]
    low, high = limits or variable.limits
    rows = np.flatnonzero((column < low) | (column > high))
    if not len(rows):
        return

    def why(at: int) -> str:
        shown = f"{column[at]:g} {variable.unit}" if np.isfinite(column[at]) else "not a number"
        return f"impossible {variable.label} ({shown})"

    if len(rows) <= _tolerated(column):
        log.add(times, rows, why)
        column[rows] = np.nan
    elif name in TEMPERATURES:
        raise _wrong_unit(column, log.unit)
    else:
        log.unread.append(f"{name}, as it has {why(rows[0])} {len(rows)} times")
        column[:] = np.nan


def _tolerated(column: np.ndarray) -> float:
    return max(1, TOLERATED_SHARE * np.isfinite(column).sum())


def _swapped_columns(is_inverted: np.ndarray, column: np.ndarray, what: str) -> InputError:
    return InputError(
        f"tmin is above tmax in {is_inverted.sum()} of {np.isfinite(column).sum()} {what}. "
        "Are the columns swapped?"
    )


def _wrong_unit(values: np.ndarray, unit: units.Unit | None) -> InputError:
    span = f"from {np.nanmin(values):g} to {np.nanmax(values):g}"
    if unit:
        return InputError(
            f"its temperatures are said to be in {unit}, but cannot be: that puts them {span} °C. "
            "Correct the unit where it is given. One in the file overrules the setting units"
        )
    return InputError(
        f"its temperatures, {span}, cannot be °C. If they are Fahrenheit, kelvin or tenths, say "
        "so with the setting units: {temperature: F}, or K, or '0.1 C'"
    )


def _calendar_medians(months: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The median of each row's calendar month. np.nanmedian would take most of a file's time."""
    years, calendar = np.divmod(months.view(int), 12)
    grid = np.full((years[-1] - years[0] + 1, 12, values.shape[1]), np.nan)
    grid[years - years[0], calendar] = values
    grid.sort(axis=0)  # NaN sorts last.
    count = np.isfinite(grid).sum(axis=0, keepdims=True)
    middles = np.take_along_axis(grid, np.concatenate([(count - 1) // 2, count // 2]), axis=0)
    return middles.mean(axis=0)[calendar]
