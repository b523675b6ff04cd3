"""What is analysed: a station or a joint series, over its record and the common period."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ukwarming.analysis.rows import Period
from ukwarming.data.station import Station
from ukwarming.models.series import Monthly
from ukwarming.variables import TEMPERATURES

COMMON_SHARE = 0.9


@dataclass(frozen=True)
class Scope:
    since: int
    harmonics: int


def common_shortfall(months: np.ndarray, since: int, newest: int) -> str:
    """Why a series with these months cannot be compared over the common period; empty if it can."""
    first = (since - 1970) * 12
    if newest < first:
        return f"the data end before {since}"
    share = (months >= first).sum() / (newest - first + 1)
    return "" if share >= COMMON_SHARE else f"it has under 90% of the months since {since}"


def periods(months: np.ndarray, since: int, newest: int) -> dict[Period, int]:
    """The first year of each period over which a series with these months is analysed."""
    if common_shortfall(months, since, newest):
        return {"record": 0}
    return {"record": 0, "common": since}


@dataclass(frozen=True, eq=False)
class Subject:
    id: str
    series: dict[str, Monthly]
    """Each of TEMPERATURES, and af."""
    scope: Scope
    newest: int
    """The last month with a mean temperature anywhere."""
    flagged: dict[str, np.ndarray] = field(default_factory=dict)
    """The months that are estimated, and those that are provisional."""

    @classmethod
    def of(cls, station: Station, scope: Scope, newest: int) -> "Subject":
        index = station.monthly.index.asi8
        columns = {name: station.monthly[name].to_numpy() for name in station.monthly}
        series = {
            name: Monthly(index, columns[name]).without_gaps() for name in (*TEMPERATURES, "af")
        }
        flagged = {flag: index[columns[flag]] for flag in ("estimated", "provisional")}
        return cls(station.id, series, scope, newest, flagged)

    @cached_property
    def shortfalls(self) -> dict[str, str]:
        """`common_shortfall` for each of TEMPERATURES."""
        since = self.scope.since
        return {v: common_shortfall(self.series[v].index, since, self.newest) for v in TEMPERATURES}

    @cached_property
    def normal(self) -> float:
        """The mean temperature over the baseline."""
        return float(np.nanmean(self.series["tmean"].baseline_normals()))

    def periods(self, variable: str = "tmean") -> dict[Period, int]:
        return periods(self.series[variable].index, self.scope.since, self.newest)
