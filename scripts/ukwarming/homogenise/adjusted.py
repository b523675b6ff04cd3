"""The result of the adjustment: a station with its offsets, their errors and its list of breaks."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.homogenise.offsets import JULY, Offsets, Timeline
from ukwarming.models.carried_errors import OriginalColumn, carrying
from ukwarming.models.estimates import Estimate, critical_t
from ukwarming.models.series import Monthly, with_errors
from ukwarming.months import january_of, year_of
from ukwarming.station import Station
from ukwarming.variables import VARIABLES

SMALLEST_BREAK = 0.1
"""°C. A draw counts toward a break's probability if it steps by more than this."""
SMALLEST_CANDIDATE = SMALLEST_BREAK / 5
"""°C. A break of uncertain date is spread over five years, so each may hold only a fifth of it."""
BREAK_REACH = 2
"""Steps within this many years of a break count as part of it, since its date is uncertain."""
LISTED_PROBABILITY = 2 / 3
"""A less probable break still has its share in the offsets, but is left out of the list."""


@dataclass(frozen=True)
class Break:
    """A step in a recorded series."""

    year: int
    month: int
    """The first month after it, from 1 to 12. Only a documented move falls within a year."""
    size: Estimate
    """After less before, in °C. It is NaN for a move with too few data on one side."""
    probability: float
    """The share of the draws that have it, or 1 for a documented move."""
    documented: bool
    """Whether it is at one of the station's `moves`."""


@dataclass(frozen=True, eq=False)
class Adjustment:
    """What was added to one temperature at one station, and how sure that is."""

    years: np.ndarray
    offset: np.ndarray
    """°C added in each of those years. In the year of a move it is July's."""
    low: np.ndarray
    high: np.ndarray
    """The offset's 95% band."""
    neighbours: list[str]
    """The ids of the stations that are most like it and so weigh most, the heaviest first."""
    breaks: list[Break]
    starts: np.ndarray
    """The first month, as an ordinal, of each stretch that has one offset. A stretch is a calendar
    year, or the part of one before or after a documented move."""
    added: np.ndarray
    """°C added in each stretch."""
    errors: np.ndarray
    """The uncertainty of `added`, with a row for each stretch and a column for each draw. The
    squares in a row sum to its variance. A column is the same draw at every station."""

    @classmethod
    def of(cls, offsets: Offsets, timeline: Timeline, observed: np.ndarray) -> "Adjustment":
        """Summarise the offsets. `observed` says which of the timeline's months have a value."""
        years = np.unique(year_of(timeline.months[observed]))
        rows = timeline.stretch_of(january_of(years) + JULY)
        added, errors = offsets.table[:, 0].copy(), _errors(offsets.table)
        margin = critical_t(math.inf) * np.linalg.norm(errors[rows], axis=1)
        return cls(
            years=years,
            offset=added[rows],
            low=added[rows] - margin,
            high=added[rows] + margin,
            neighbours=offsets.neighbours,
            breaks=_list_breaks(offsets.table, timeline),
            starts=timeline.starts,
            added=added,
            errors=errors.astype(np.float32),
        )

    def rows(self, months: np.ndarray) -> np.ndarray:
        """The stretch that holds each of these months, given as ordinals."""
        return (self.starts.searchsorted(months, "right") - 1).clip(0)

    def undo(self, months: np.ndarray, adjusted: np.ndarray) -> np.ndarray:
        """The values that were recorded in these months, given the adjusted ones."""
        # Rounding removes the floating-point error of adding an offset and taking it off again.
        return (adjusted - self.added[self.rows(months)]).round(9)

    def with_errors(self, adjusted: Monthly) -> Monthly:
        """An adjusted series, carrying the errors of its months."""
        return replace(adjusted, errors=self.errors[self.rows(adjusted.index)])


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AdjustedStation(Station):
    """A station whose monthly temperatures are as its latest site would have recorded them.

    The columns of `monthly` carry the adjustment's errors, so any fit to one allows for them.
    """

    adjustments: dict[str, Adjustment]
    """By variable, for each temperature that was adjusted."""
    unadjusted: dict[str, str]
    """By variable, the reason why each other temperature stays as recorded."""

    @classmethod
    def of(
        cls,
        station: Station,
        timeline: Timeline,
        offsets: dict[str, Offsets],
        unadjusted: dict[str, str],
    ) -> "AdjustedStation":
        """Add the offsets, by variable, to a recorded station."""
        monthly = station.monthly.copy()
        rows = timeline.stretch_of(timeline.months)
        adjustments = {}
        columns: dict[Hashable, OriginalColumn] = {}
        for variable in offsets:
            recorded = monthly[variable].to_numpy(float)
            observed = np.isfinite(recorded)
            adjustment = Adjustment.of(offsets[variable], timeline, observed)
            monthly[variable] = values = recorded + adjustment.added[rows]
            adjustments[variable] = adjustment
            # The column shares the adjustment's array of errors, so that they are held only once.
            columns[variable] = OriginalColumn(
                index=timeline.months[observed],
                step=1,
                values=values[observed],
                run_starts=adjustment.starts,
                run_errors=adjustment.errors,
            )
        monthly = carrying(monthly, columns)
        return cls(**_fields(station, monthly), adjustments=adjustments, unadjusted=unadjusted)

    def series(self, variable: str) -> Monthly:
        """One variable as plain arrays, with the adjustment's errors in `.errors`.

        Parameters
        ----------
        variable
            A column of `monthly`, such as "tmean". A fit to that column gives the same result.

        Examples
        --------
        >>> import ukwarming as uw
        >>> station = uw.adjust(uw.read_stations("demo"))[1]
        >>> fit = uw.fit_linear(station.series("tmean").between(1980, 2024))
        """
        if variable not in VARIABLES:
            raise InputError(f"a variable is one of {', '.join(VARIABLES)}, not {variable!r}")
        return Monthly.of(self.monthly[variable])

    def as_recorded(self) -> Station:
        """The station as it was before the adjustment."""
        monthly = with_errors(self.monthly, {}).copy()
        for variable in self.adjustments:
            monthly[variable] = recorded_values(self, variable)
        return Station(**_fields(self, monthly))


def adjustment_of(station: Station, variable: str) -> Adjustment | None:
    """What was added to one variable of any station, or None if it stands as recorded."""
    return station.adjustments.get(variable) if isinstance(station, AdjustedStation) else None


def recorded_values(station: Station, variable: str) -> np.ndarray:
    """One column of a station's monthly table, with any adjustment taken off again."""
    values = station.monthly[variable].to_numpy(float)
    adjustment = adjustment_of(station, variable)
    return adjustment.undo(station.monthly.index.asi8, values) if adjustment else values


def _fields(station: Station, monthly: pd.DataFrame) -> dict[str, Any]:
    """The arguments that build this station again, with another monthly table."""
    arguments = {field.name: getattr(station, field.name) for field in fields(Station)}
    return arguments | {"monthly": monthly}


def _errors(table: np.ndarray) -> np.ndarray:
    """Each draw less the estimate, scaled so that the sum of their squares is its variance."""
    draws = table[..., 1:]
    return (draws - table[..., :1]) / np.sqrt(draws.shape[-1])


def _list_breaks(table: np.ndarray, timeline: Timeline) -> list[Break]:
    """Every documented move, then the largest other steps in turn, where they are probable.

    Each break claims the steps around it, so that no step is counted twice. As in the table of
    offsets, the first entry of `sizes` is the estimate and the others are the draws.
    """
    # An offset undoes a step, and so has the opposite sign.
    steps = -np.diff(table, axis=0, prepend=table[:1])
    documented, magnitude = timeline.starts_with_move, abs(steps[:, 0])
    candidates = np.flatnonzero(documented | (magnitude > SMALLEST_CANDIDATE))
    unclaimed = ~documented
    breaks = []
    for row in sorted(candidates, key=lambda row: (not documented[row], -magnitude[row])):
        if not (documented[row] or unclaimed[row]):
            continue
        around = slice(max(row - BREAK_REACH, 0), row + BREAK_REACH + 1)
        sizes = unclaimed[around] @ steps[around]
        if documented[row]:
            sizes += steps[row]
            probability = 1.0
        else:
            probability = float(np.mean(sizes[1:] * np.sign(sizes[0]) > SMALLEST_BREAK))
        if probability >= LISTED_PROBABILITY:
            unclaimed[around] = False
            start = int(timeline.starts[row])
            # A move with no checked year on one side has no step at all, not even in the draws.
            size = _size(sizes, measured=bool(steps[row].any()))
            month = start % 12 + 1
            breaks.append(Break(year_of(start), month, size, probability, bool(documented[row])))
    return sorted(breaks, key=lambda found: (found.year, found.month))


def _size(sizes: np.ndarray, measured: bool) -> Estimate:
    """A break's size, from its estimate followed by its draws."""
    se = float(np.linalg.norm(_errors(sizes)))
    if measured and se:
        return Estimate.from_se(sizes[0], se, len(sizes) - 1)
    return Estimate(math.nan, math.nan, math.nan, math.nan)
