"""The one container for results: named tables of rows, and the data behind each chart."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace as Row
from typing import Any

from ukwarming.errors import CannotFit
from ukwarming.models.estimates import Estimate

__all__ = ["Row", "Tables", "spread"]


@dataclass
class Tables:
    rows: defaultdict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    charts: dict[str, Any] = field(default_factory=dict)

    def add(self, table: str, /, **cells: Any) -> None:
        self.rows[table].append(Row(**cells))

    def extend(self, other: "Tables") -> None:
        for table, rows in other.rows.items():
            self.rows[table] += rows

    def all(self, table: str, /, **wanted: Any) -> list[Row]:
        return [row for row in self.rows.get(table, ()) if wanted.items() <= vars(row).items()]

    def find(self, table: str, /, **wanted: Any) -> Row | None:
        return next(iter(self.all(table, **wanted)), None)

    def one(self, table: str, /, **wanted: Any) -> Row:
        return self.all(table, **wanted)[0]

    def by_station(self) -> defaultdict[str, "Tables"]:
        split: defaultdict[str, Tables] = defaultdict(Tables)
        for table, rows in self.rows.items():
            for row in rows:
                split[getattr(row, "station", "")].rows[table].append(row)
        return split

    def leave_out(
        self, station: str, analysis: str, reason: str, variable: str = "", period: str = ""
    ) -> None:
        where = {"station": station, "analysis": analysis, "variable": variable, "period": period}
        self.add("left_out", **where, reason=reason)

    @contextmanager
    def attempt(self, analysis: str, station: str, **where: str) -> Iterator[None]:
        """A record that cannot support the analysis gets its reason in `left_out`."""
        try:
            yield
        except CannotFit as error:
            self.leave_out(station, analysis, str(error), **where)


def spread(name: str, estimate: Estimate, prefixed: bool = False) -> dict[str, float]:
    """An estimate as three cells: `name`, then low and high, or `name`_low and `name`_high."""
    prefix = f"{name}_" if prefixed else ""
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}
