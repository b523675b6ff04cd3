"""The numbers and words from which templates/charts.js draws a card's charts.

A chart has the same form as its CSV file: a list of named series, each with years and values.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ukwarming.figures import notation
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.results.findings import SeriesResults, StationResults, required

DECIMALS = 2
"""A hundredth of a degree is finer than any chart can show."""

Chart: TypeAlias = dict[str, Any]
Series: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class ChartSource:
    """What a saved chart must say about where its numbers come from."""

    credit: str
    origin: str
    """Observed, estimated or simulated, as in the `data` column of the tables."""


def series(name: str, years: np.ndarray, **columns: np.ndarray) -> Series:
    """One series of a chart. Its columns may be `value`, `low` and `high`."""
    lists = {
        heading: np.round(np.asarray(values, dtype=float), DECIMALS).tolist()
        for heading, values in {"year": years, **columns}.items()
    }
    return {"name": name, **lists}


def warming_chart(
    where: str,
    baseline: str,
    source: ChartSource,
    annual: Series,
    curve: Series | None = None,
    level: float = 0,
) -> Chart:
    """Each year's anomaly as a stripe and a bar, and the smooth curve, which ends at `level`."""
    about_curve = "The curve follows the climate through them, within its 95% range."
    estimated = ", estimated between stations" if source.origin == "estimated" else ""
    end_label = []
    if curve:
        end_label = [f"{decimal(level, 1, signed=True)} °C", f"in {int(curve['year'][-1])}"]
    return {
        "kind": "warming",
        "title": f"Each year’s temperature {where}",
        "subtitle": f"°C above or below the {baseline} average{estimated}",
        "caption": sentences(
            "Each stripe and bar is a year: red if it was warmer than that average, and blue if "
            "it was colder.",
            about_curve if curve else "",
        ),
        "unit": f"°C from {baseline}",
        "series": [annual, curve] if curve else [annual],
        "endLabel": end_label,
        **vars(source),
    }


def charts_of(found: SeriesResults, source: ChartSource) -> list[Chart]:
    """The warming chart of any series with a complete year, and a station's record chart."""
    annual, warming = found.tmean.annual, found.tmean.warming
    if not annual:
        return []
    years = series("annual mean", annual.year, value=annual.adjusted_anomaly)
    curve, level = None, 0.0
    if warming and (points := warming.curve):
        curve = series("climate", points.time, value=points.value, low=points.low, high=points.high)
        level = warming.level.level.value
    where = notation.where(found.info)
    charts = [warming_chart(where, found.info.baseline, source, years, curve, level)]
    if isinstance(found, StationResults):
        charts.append(_record_chart(found, source))
    return charts


def _record_chart(station: StationResults, source: ChartSource) -> Chart:
    """A station's annual means as recorded and, if they were adjusted, as adjusted."""
    annual, changes = required(station.tmean.annual), station.site_changes["tmean"]
    title = f"Temperatures {notation.where(station.info)}, as recorded"
    lines = [series("as recorded", annual.year, value=annual.value)]
    caption = "These values have not been adjusted."
    if changes:
        added = np.interp(annual.year, changes.adjustment.year, changes.adjustment.adjustment)
        lines.append(series("as adjusted", annual.year, value=annual.value + added))
        moves = np.array([step.year for step in changes.steps if step.documented])
        if len(moves):
            lines.append(series("move of site", moves))
        title += " and as adjusted"
        caption = sentences(
            "The adjustment takes out changes that nearby stations did not share, and leaves the "
            "latest years as recorded.",
            _both_rates(station),
        )
    return {
        "kind": "record",
        "title": title,
        "subtitle": "Mean temperature in each year, °C",
        "caption": caption,
        "unit": "°C",
        "series": lines,
        **vars(source),
    }


def _both_rates(station: StationResults) -> str:
    if not (fits := station.tmean.recent):
        return ""
    return (
        f"Over {fits.trend.years} the rate is {decimal(fits.recorded.rate.value)} {PER_DECADE} "
        f"as recorded, and {decimal(fits.trend.rate.value)} as adjusted."
    )
