"""The one container for results: rows, kept by their class."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ukwarming.analysis.rows import About, Curve, CurveName, Extreme, LeftOut, Measure, Period, Row
from ukwarming.errors import CannotFit
from ukwarming.variables import TMEAN

R = TypeVar("R", bound=Row)


class Tables:
    def __init__(self) -> None:
        self.rows: defaultdict[type[Row], list[Any]] = defaultdict(list)

    def add(self, *rows: Row) -> None:
        for row in rows:
            self.rows[type(row)].append(row)

    def extend(self, other: "Tables") -> None:
        for kind, rows in other.rows.items():
            self.rows[kind] += rows

    def all(
        self, kind: type[R], period: Period | None = None, variable: str | None = TMEAN.name
    ) -> list[R]:
        """None matches any period or variable, as does a row that names none."""
        return [
            row
            for row in self.rows.get(kind, ())
            if (not period or getattr(row, "period", "") in ("", period))
            and (not variable or getattr(row, "variable", "") in ("", variable))
        ]

    def find(
        self, kind: type[R], period: Period | None = None, variable: str = TMEAN.name
    ) -> R | None:
        """With no period given, the common one wins over the whole record."""
        return next(reversed(self.all(kind, period, variable)), None)

    def need(
        self, kind: type[R], analysis: str, period: Period | None = None, variable: str = TMEAN.name
    ) -> R:
        """The row, or CannotFit with the reason why that analysis was left out."""
        if row := self.find(kind, period, variable):
            return row
        reason = self.why_not(analysis, period, variable) or self.why_not(
            "trend", "record", variable
        )
        raise CannotFit(reason or "the record is too short")

    def why_not(
        self, analysis: str, period: Period | None = None, variable: str = TMEAN.name
    ) -> str:
        rows = reversed(self.all(LeftOut, period, variable))
        return next((row.reason for row in rows if row.analysis == analysis), "")

    @property
    def about(self) -> About:
        return self.rows[About][0]

    def curve(self, name: CurveName) -> Curve:
        return next(row for row in self.rows[Curve] if row.curve == name)

    def extremes(self, period: Period | None = None) -> dict[Measure, Extreme]:
        return {row.measure: row for row in self.all(Extreme, period)}

    def by_station(self) -> defaultdict[str, "Tables"]:
        split: defaultdict[str, Tables] = defaultdict(Tables)
        for kind, rows in self.rows.items():
            for row in rows:
                split[getattr(row, "station", "")].rows[kind].append(row)
        return split

    def leave_out(
        self, station: str, analysis: str, reason: str, variable: str = "", period: str = ""
    ) -> None:
        self.add(LeftOut(station, analysis, variable, period, reason))

    @contextmanager
    def attempt(
        self, analysis: str, station: str, variable: str = "", period: str = ""
    ) -> Iterator[None]:
        """A record that cannot support the analysis gets its reason in `left_out`."""
        try:
            yield
        except CannotFit as error:
            self.leave_out(station, analysis, str(error), variable, period)
