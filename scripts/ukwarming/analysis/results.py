"""A whole run's results, as the figures and reports read them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ukwarming.analysis.rows import Comparison, Site, Step, Trend
from ukwarming.analysis.subject import Scope
from ukwarming.analysis.tables import Tables
from ukwarming.data.names import AVERAGE, JOINT_NAMES, UK
from ukwarming.errors import CannotFit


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
    def stations(self) -> list[Site]:
        return self.tables.all(Site)

    @cached_property
    def sites(self) -> dict[str, Site]:
        return {site.station: site for site in self.stations}

    @property
    def own(self) -> Tables:
        return self.of[self.focus]

    @property
    def widest(self) -> Tables:
        """The joint series' rows."""
        if not self.joint:
            raise CannotFit("too few stations report together")
        return self.of[self.joint]

    @property
    def joint(self) -> str | None:
        """The id of the series that stations are compared with."""
        return next((id_ for id_ in (UK, AVERAGE) if self.of[id_].find(Trend)), None)

    @property
    def compared(self) -> list[Comparison]:
        """The stations' mean temperatures against that series, slowest first."""
        return sorted(self.tables.all(Comparison), key=lambda row: row.rate)

    @property
    def steps(self) -> list[Step]:
        """Largest first, and those that could be zero last."""
        steps = self.tables.all(Step, variable=None)
        return sorted(steps, key=lambda row: (row.size.covers(0), -abs(row.size.value)))

    def name(self, station: str) -> str:
        row = self.of[station].find(Site)
        return row.name if row else JOINT_NAMES.get(station, station)
