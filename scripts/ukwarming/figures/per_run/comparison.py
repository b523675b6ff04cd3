"""Rates across the stations: a map beside each rate and each difference from the joint series."""

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.data import land
from ukwarming.data.names import UK
from ukwarming.errors import CannotFit
from ukwarming.figures import notation as num
from ukwarming.figures import style as st
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.figures.plot import Plot
from ukwarming.models.fragility import SOME_EVIDENCE

MOST_LABELS = 40
LAND = "#d9dde1"


def rate_colours(rates: list[float]) -> np.ndarray:
    """A sequential scale from the least rate to the greatest: blue would read as cooling."""
    return colormaps["YlOrRd"](0.1 + 0.9 * Normalize()(np.array(rates)))


def plot(results: Results) -> Plot:
    if not (compared := results.compared):
        raise CannotFit("no stations can be compared over the common period")
    trends = [results.of[row.station].need(rows.Trend, "trend", "common") for row in compared]
    warming = sum(num.sign(trend.rate) > 0 for trend in trends)
    differing = sum(row.q < SOME_EVIDENCE for row in compared)
    name, span = results.widest.about.name, f"{results.scope.since}–{results.newest[:4]}"
    return Plot(
        f"Warming is detectable at {warming:,} of {num.count(len(compared), 'station')}; "
        f"{differing or 'none'} {'stand' if differing > 1 else 'stands'} out from {name}",
        f"Mean temperature, {span}, {PER_DECADE}, with 95% intervals",
        f"The dashed lines mark {name}. Differences are known better than rates, because shared "
        "weather cancels. Black ones stand out after allowing for the number of tests (q < 0.05).",
        [*trends, *compared],
        lambda: _draw(results, trends, results.widest.need(rows.Trend, "trend").rate.value),
    )


def _draw(results: Results, trends: list[rows.Trend], joint_rate: float) -> Figure:
    rows, mapped = results.compared, results.joint == UK
    figure = st.canvas(4.9 if mapped else min(4.9, 1.8 + 0.15 * len(rows)))
    left = 3.35 if mapped else 1.3
    width = (st.WIDTH - left - 0.4) / 2
    rates, differences = (
        st.panel(figure, x, x + width, top=0.85, grid="x") for x in (left, left + width + 0.25)
    )
    st.intervals(
        rates,
        [t.rate for t in trends],
        [st.WARM if row.station == results.focus else st.MUTED for row in rows],
    )
    st.intervals(
        differences,
        [row.difference for row in rows],
        [st.INK if row.q < SOME_EVIDENCE else st.GREY for row in rows],
    )
    for axes, line in (rates, joint_rate), (differences, 0):
        axes.axvline(line, color=st.INK, linewidth=0.8, dashes=(3, 2))
    rates.set_title("Rate")
    differences.set_title("Difference from the UK" if mapped else "Difference from the average")
    named = {0, len(rows) - 1} if len(rows) > MOST_LABELS else set(range(len(rows)))
    if at := [n for n, row in enumerate(rows) if row.station == results.focus]:
        named = {n for n in named if abs(n - at[0]) >= len(rows) / MOST_LABELS} | {at[0]}
    labels = {n: results.name(rows[n].station) for n in named}
    st.row_labels(rates, labels, 7.5, results.name(results.focus))
    if mapped:
        _map(figure, results)
    return figure


def _map(figure: Figure, results: Results) -> None:
    rows = results.compared
    axes = st.panel(figure, 0.05, 2.4, top=0.6, bottom=0.3, grid="")
    axes.add_collection(PolyCollection(list(map(land.project, land.coast())), color=LAND, lw=0.3))
    sites = [results.sites[row.station] for row in rows]
    points = land.project(np.array([(site.longitude, site.latitude) for site in sites]))
    size, rates = 48 * min(1, (40 / len(rows)) ** 0.7), [row.rate for row in rows]
    axes.scatter(
        points[:, 0], points[:, 1], size, rate_colours(rates), edgecolors=st.INK, linewidths=0.4
    )
    for x, y in points[[row.station == results.focus for row in rows]]:
        axes.scatter(x, y, 130, "none", edgecolors=st.WARM, linewidths=0.9)
    axes.set_aspect("equal")
    axes.set_axis_off()

    key = st.panel(figure, 0.15, 1.15, 0.9, figure.get_figheight() - 0.99, grid="")
    for n, colour in enumerate(rate_colours(list(range(10)))):
        st.boxes(key, [n + 0.5], 0, 1.02, 1, colour)
    key.text(0, 1.6, PER_DECADE, size=7.5)
    key.text(0, -0.4, decimal(min(rates), signed=True), size=7.5, va="top")
    key.text(10, -0.4, decimal(max(rates), signed=True), size=7.5, va="top", ha="right")
    key.set_axis_off()
