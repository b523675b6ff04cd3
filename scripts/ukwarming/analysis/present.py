"""Which rate describes the present."""

from dataclasses import dataclass

from ukwarming.analysis.rows import AdjustedAcceleration, AdjustedTrend
from ukwarming.analysis.tables import Tables
from ukwarming.models.estimates import Estimate


@dataclass(frozen=True)
class RecentRate:
    rate: Estimate
    years: str
    line: AdjustedTrend
    """The latest period's straight line."""


def recent_rate(own: Tables) -> RecentRate:
    """That line's rate or, if the data reject one straight line, the rate after the bend."""
    line = own.need(AdjustedTrend, "trend")
    bend = own.find(AdjustedAcceleration, line.period)
    if bend and bend.verdict.established:
        return RecentRate(bend.rate_after, f"{bend.knot}–{line.end[:4]}", line)
    return RecentRate(line.rate, line.years, line)
