"""The one container for results: named tables of rows, and the data behind each chart."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace as Row
from typing import Any

from ukwarming.errors import CannotFit
from ukwarming.models.estimates import Estimate

__all__ = ["COLUMNS", "Row", "Tables", "spread"]


def _with_bounds(*names: str) -> str:
    return " ".join(f"{name} {name}_low {name}_high" for name in names)


COLUMNS = {
    "stations": "station name nation latitude longitude height start end months estimated_share "
    "estimated_years provisional_months moves closed",
    "trends": "station variable period start end n rate se low high p estimated provisional",
    "acceleration": f"station variable period {_with_bounds('acceleration')} p_quadratic "
    f"{_with_bounds('knot', 'rate_before', 'rate_after', 'change')} p_piecewise detectable_change "
    "deciding_years p_without_them step knot_without_steps p_without_steps evidence verdict",
    "models": f"station period model {_with_bounds('rate_now')} parameters aic bic held_out_error",
    "parameters": "station parameter estimate low high centre_year",
    "cycle": f"station {_with_bounds('amplitude')} peak_date",
    "contrasts": "station period contrast estimate se low high p",
    "sensitivity": "station varied year rate low high p_quadratic knot p_piecewise",
    "autocorrelation": "station lag residuals noise_model",
    "extremes": "station period measure estimate low high first_year last_year",
    "uk_series": "year month stations tmean tmax tmin baseline",
    "weights": "series station weight",
    "reference": "year stations met_office difference",
    "reference_check": "measure first_year last_year stations met_office difference",
    "comparison": "station variable rate difference low high q p against",
    "geography": f"variable term unit estimate low high p {_with_bounds('standardised')}",
    "steps": "station variable year month size low high documented p q rate rate_without_step "
    "common_rate_without_step neighbours",
    "impossible_months": "station month reason",
    "left_out": "station analysis variable period reason",
}
"""The tables that are published, in tables/<name>.csv."""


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
