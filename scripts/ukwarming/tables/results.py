"""A whole run's results, as the figures and reports read them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ukwarming.data.names import AVERAGE, JOINT_NAMES, UK
from ukwarming.tables.rows import Row, Tables
from ukwarming.tables.subject import Scope


@dataclass
class Results:
    tables: Tables
    focus: str
    newest: str
    scope: Scope

    @cached_property
    def of(self) -> defaultdict[str, Tables]:
        """Each station's, or joint series', own rows."""
        return self.tables.by_station()

    @property
    def stations(self) -> list[Row]:
        return self.tables.rows["stations"]

    @property
    def joint(self) -> str | None:
        """The id of the series that stations are compared with."""
        return next((id_ for id_ in (UK, AVERAGE) if self.of[id_].find("trends")), None)

    @property
    def compared(self) -> list[Row]:
        """The stations' mean temperatures against that series, slowest first."""
        return sorted(self.tables.all("comparison", variable="tmean"), key=lambda row: row.rate)

    @property
    def steps(self) -> list[Row]:
        """Largest first, and those that could be zero last."""
        return sorted(self.tables.all("steps"), key=lambda r: (r.low <= 0 <= r.high, -abs(r.size)))

    def name(self, station: str) -> str:
        row = self.of[station].find("stations")
        return row.name if row else JOINT_NAMES.get(station, station)
