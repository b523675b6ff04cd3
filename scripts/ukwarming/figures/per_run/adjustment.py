"""The focus's adjustment or, if it has none, the one that moves a rate most."""

from dataclasses import replace

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.errors import CannotFit
from ukwarming.figures.per_station import adjustments
from ukwarming.figures.plot import Plot


def plot(results: Results) -> Plot:
    if results.own.find(rows.Adjustment):
        return adjustments.plot(results.own)
    adjusted = [results.of[row.station] for row in results.tables.all(rows.Adjustment)]
    if not adjusted:
        raise CannotFit("no station has enough neighbours to be adjusted")
    example = adjustments.plot(max(adjusted, key=_effect))
    return replace(example, caption=f"The station whose rate it moves most. {example.caption}")


def _effect(own: Tables) -> float:
    adjusted, recorded = own.find(rows.AdjustedTrend), own.find(rows.Trend)
    return abs(adjusted.rate.value - recorded.rate.value) if adjusted and recorded else 0
