"""The joint series, and every station's years and steps."""

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from ukwarming.figures import style as st
from ukwarming.figures.notation import decimal
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row

MOST_ROWS = 40
CLASS_EDGES = np.array([-1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2])
PANELS = 6


def joint_series(results: Results) -> Figure:
    charts, figure = results.tables.charts, st.canvas(2.8)
    axes = st.panel(figure, right=st.WIDTH - 1.05)
    axes.axhline(0, color=st.MUTED, linewidth=0.6)
    years, anomalies = charts["annual"].years, charts["annual"].anomalies
    labels = [(anomalies[-1], "These stations", st.WARM)]
    if rows := results.tables.all("reference"):
        theirs = [row.met_office for row in rows]
        axes.plot([row.year for row in rows], theirs, color=st.PALE_COOL, linewidth=3.2)
        labels.append((theirs[-1], "Met Office", st.COOL))
    st.broken_line(axes, years, years, anomalies, color=st.WARM, linewidth=1)
    axes.locator_params(axis="x", integer=True)
    st.end_labels(axes, labels, 0.18)
    return figure


def station_years(results: Results) -> Figure:
    table = results.tables.charts["years"]
    rows = [row for row in results.stations if row.station in table]
    rows.sort(key=lambda row: row.latitude or 0)
    rows = rows[:: -(len(rows) // -MOST_ROWS)]
    figure = st.canvas(1.4 + max(1, 0.098 * len(rows)))
    axes = st.panel(figure, 1.15, top=0.9, grid="")
    values = table[[row.station for row in rows]].to_numpy()
    classes = np.where(np.isnan(values), -1, np.digitize(values, CLASS_EDGES))
    colours = colormaps["RdBu_r"]([0.04, 0.16, 0.28, 0.4, 0.6, 0.7, 0.79, 0.89, 1.0])
    key = st.panel(figure, 1.15, 3.85, 0.56, figure.get_figheight() - 0.65, grid="")
    for n, colour in enumerate(colours):
        year, station = np.nonzero(classes == n)
        st.boxes(axes, table.index[year], station - 0.45, 1, 0.9, colour)
        st.boxes(key, [n - 0.5], 0, 1, 1, colour)
    key.set_axis_off()
    for n, edge in enumerate(CLASS_EDGES):
        key.text(n, -0.4, f"{edge:g}".replace("-", "−"), size=7, ha="center", va="top")
    key.text(8.2, 0.5, "°C", size=7, va="center")
    axes.set(yticks=[], ylim=(-0.8, len(rows) - 0.5))
    axes.margins(x=0)
    axes.locator_params(axis="x", integer=True)
    st.row_labels(axes, dict(enumerate(row.name for row in rows)), 7, results.name(results.focus))
    return figure


def notable_steps(results: Results) -> list[Row]:
    """One for each of a few stations: the largest, then documented moves, then others by size."""
    largest, *rest = results.steps
    first = {largest.station: largest}
    for row in sorted(rest, key=lambda row: not row.documented):
        first.setdefault(row.station, row)
    return list(first.values())[:PANELS]


def neighbours(results: Results) -> Figure:
    chosen = notable_steps(results)
    lines = 1 + (len(chosen) > 3)
    across = -(len(chosen) // -lines)
    figure, width = st.canvas(0.85 + 1.35 * lines), (st.WIDTH - 0.1) / across
    series = [results.tables.charts[f"neighbours {s.variable}"][s.station] for s in chosen]
    for n, (step, difference) in enumerate(zip(chosen, series)):
        line, column = divmod(n, across)
        left, top = 0.45 + column * width, 0.82 + 1.35 * line
        axes = st.panel(figure, left, left + width - 0.45, top, 0.48 + 1.35 * (lines - 1 - line))
        axes.set_title(f"{st.short(results.name(step.station), 18)}, {step.variable}")
        axes.plot(difference.index + 0.5, difference, "o", color=st.MUTED, markersize=1.6)
        for row in results.of[step.station].all("steps", variable=step.variable):
            dashes = () if row.documented else (2, 1.5)
            axes.axvline(row.year + (row.month - 1) / 12, color=st.WARM, linewidth=1, dashes=dashes)
        size = f"{decimal(step.size, signed=True)} °C"
        axes.set_title(size, loc="right", color=st.WARM, weight="normal")
        reach = max(1.1, 1.05 * abs(difference).max())
        axes.set_ylim(-reach, reach)
        axes.locator_params(axis="y", nbins=4)
    return figure
