"""One variable of many stations, with a row for each month and a column for each station."""

from dataclasses import dataclass, replace

import numpy as np

from ukwarming.homogenise.adjusted import Adjustment
from ukwarming.models.series import Monthly

RAIN_STATIONS = 20
"""The stations that a trend in the rain of a country needs. docs/places.md has the measurement."""


@dataclass(frozen=True, eq=False)
class Panel:
    """One variable of some stations, side by side on one calendar. `Roster.panel` makes one."""

    variable: str
    index: np.ndarray
    """The ordinal of each row's month."""
    values: np.ndarray
    """Months by stations, with NaN in the gaps. A record with one value a year is all gaps."""
    adjustments: list[Adjustment | None]
    """What has been added to each station's values, if anything."""

    def as_recorded(self) -> "Panel":
        """Take the adjustments off again. A panel that has none is returned itself."""
        if not any(self.adjustments):
            return self
        values = self.values.copy(order="F")
        for column, adjustment in enumerate(self.adjustments):
            if adjustment:
                values[:, column] = adjustment.undo(self.index, values[:, column])
        return replace(self, values=values, adjustments=[None] * len(self.adjustments))

    def record(self, column: int) -> Monthly:
        """Give one station's series, without its gaps, and with the errors of any adjustment."""
        series = Monthly(self.index, self.values[:, column]).without_gaps()
        adjustment = self.adjustments[column]
        return adjustment.with_errors(series) if adjustment else series


def stations_for_rain(available: int) -> int:
    """Give the number of stations that a series of rain starts with, out of those with any rain.

    That is RAIN_STATIONS or, in a network too small to keep so many going, half of its stations.
    """
    return min(RAIN_STATIONS, (available + 1) // 2)


def supported_months(present: np.ndarray, to_start: int) -> np.ndarray:
    """Mark the months from the first with `to_start` stations, while at least half as many report.

    Asking for fewer to go on than to start means that a missing report leaves no hole.
    """
    reporting = present.sum(axis=1)
    has_started = np.maximum.accumulate(reporting) >= to_start
    return has_started & (2 * reporting >= to_start)


def linked_months(present: np.ndarray) -> np.ndarray:
    """Mark the months of the longest stretch that overlapping records tie together.

    If every station closes before the next one opens, nothing tells a change of climate from a
    difference between the sites, so only one side of that gap can be used.

    Parameters
    ----------
    present
        Months by stations: whether the station has a value in that month.
    """
    present = present[:, present.any(axis=0)]
    rows = np.arange(len(present))
    starts = present.argmax(axis=0)
    stops = len(present) - present[::-1].argmax(axis=0)

    # A new stretch begins in each month that no record from an earlier month reaches.
    latest_stop = np.zeros(len(present), dtype=int)
    np.maximum.at(latest_stop, starts, stops)
    reach_of_earlier_records = np.r_[0, np.maximum.accumulate(latest_stop)[:-1]]
    stretch = np.cumsum(reach_of_earlier_records <= rows)

    reported = present.any(axis=1)
    longest = np.bincount(stretch, weights=reported).argmax()
    return reported & (stretch == longest)
