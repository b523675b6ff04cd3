"""One station's temperatures and trends."""

import numpy as np
from matplotlib.figure import Figure

from ukwarming.figures import style as st
from ukwarming.figures.notation import PER_DECADE, decimal, years_of
from ukwarming.models.features import SEASONS
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.tables.charts import Curve
from ukwarming.tables.rows import Tables

SHOWN_YEARS = 6


def briefing(own: Tables) -> Figure:
    annual, figure = own.charts["annual"], st.canvas(3.8)
    axes = st.panel(figure, right=st.WIDTH - 1.05)
    for side, colour in (annual.anomalies >= 0, st.PALE_WARM), (annual.anomalies < 0, st.PALE_COOL):
        st.boxes(axes, annual.years[side] + 0.5, 0, 0.8, annual.anomalies[side], colour)
    axes.axhline(0, color=st.MUTED, linewidth=0.6)
    labels, record = [], own.find("trends", variable="tmean", period="record")
    for row in own.all("trends", variable="tmean"):
        curve, colour = own.charts[row.period], st.INK if row is record else st.WARM
        if row is record:
            st.band(axes, curve, colour)
        elif record and row.start != record.start:
            axes.plot(curve.x, curve.y, color=colour, dashes=(3.5, 1.5))
        else:
            continue
        text = f"{years_of(row)}\n{decimal(row.rate, signed=True)} °C/decade"
        labels.append((curve.y[-1], text, colour))
    if labels:
        st.end_labels(axes, labels, 0.34)
    axes.locator_params(axis="x", integer=True)
    return figure


def seasonal_fit(own: Tables) -> Figure:
    fit, figure = own.charts["residuals"], st.canvas(2.7)
    shown = fit.observed.year > fit.observed.year[-1] - SHOWN_YEARS
    time, values = fit.observed.time[shown], fit.observed.values[shown]
    axes = st.panel(figure, right=st.WIDTH - 1.05)
    axes.vlines(time, fit.fitted[shown], values, st.GREY, linewidth=0.6)
    st.broken_line(axes, fit.observed.index[shown], time, fit.fitted[shown], color=st.WARM)
    axes.plot(time, fit.trend[shown], color=st.COOL, dashes=(3.5, 1.5), linewidth=1.2)
    axes.plot(time, values, "o", color=st.INK, markersize=2.4)
    axes.locator_params(axis="x", integer=True)
    labels = [
        (values.max(), "● Each month", st.INK),
        (fit.fitted[shown].min(), "Trend + seasons", st.WARM),
        (fit.trend[-1], "Trend alone", st.COOL),
    ]
    st.end_labels(axes, labels, 0.2)
    return figure


def seasons(own: Tables) -> Figure:
    period = own.all("contrasts", contrast="winter")[-1].period
    rows = [own.one("contrasts", contrast=season, period=period) for season in SEASONS[::-1]]
    figure = st.canvas(2.1)
    axes = st.panel(figure, 0.75, st.WIDTH - 0.6, top=0.7, grid="x")
    st.intervals(axes, [(r.estimate, r.low, r.high) for r in rows], [st.WARM] * len(rows))
    st.row_labels(axes, {n: row.contrast.title() for n, row in enumerate(rows)})
    axes.axvline(0, color=st.MUTED, linewidth=0.6)
    if year := own.find("trends", variable="tmean", period=period):
        axes.axvline(year.rate, color=st.INK, linewidth=0.8, dashes=(3, 2))
        axes.text(year.rate, 3.8, "Whole year", ha="center", va="bottom")
    labels = [(n, decimal(row.estimate, signed=True), st.WARM) for n, row in enumerate(rows)]
    st.end_labels(axes, labels, 0.1)
    return figure


def models(own: Tables) -> Figure:
    annual, figure = own.charts["annual"], st.canvas(2.9)
    axes = st.panel(figure, right=st.WIDTH - 1.3)
    axes.plot(annual.years + 0.5, annual.anomalies, "o", color=st.GREY, markersize=2.6)
    st.band(axes, own.charts["record"], st.INK)
    looks = {"quadratic": (st.COOL, (1.2, 1.2)), "piecewise": (st.WARM, (4, 1.5))}
    for model, (colour, dashes) in looks.items():
        curve = own.charts[model]
        axes.plot(curve.x, curve.y, color=colour, dashes=dashes, linewidth=1.3)
    labels = [
        (
            own.charts.get(row.model, own.charts["record"]).y[-1],
            f"{row.model.title()}\nends at {decimal(row.rate_now, signed=True)}/decade",
            looks.get(row.model, [st.INK])[0],
        )
        for row in own.all("models", period="record")
    ]
    st.end_labels(axes, labels, 0.34)
    return figure


def start_year(own: Tables) -> Figure:
    rows, figure = own.all("sensitivity", varied="start"), st.canvas(2.7)
    left = st.panel(figure, right=3.2, top=0.85)
    st.band(left, Curve(*np.array([(r.year, r.rate, r.low, r.high) for r in rows]).T), st.INK)
    left.axhline(0, color=st.MUTED, linewidth=0.6)
    left.set_title(f"Rate, {PER_DECADE}")
    right = st.panel(figure, 3.8, st.WIDTH - 0.75, top=0.85)
    right.set_title("p for a change in rate")
    labels = []
    for model, colour, dashes in ("quadratic", st.COOL, (1.2, 1.2)), ("piecewise", st.WARM, ()):
        tests = [(r.year, p) for r in rows if (p := getattr(r, f"p_{model}", None)) is not None]
        if tests:
            years, p_values = np.array(tests).T
            heights = np.log10(p_values.clip(1e-3))
            right.plot(years, heights, color=colour, dashes=dashes, linewidth=1.3)
            labels.append((heights[-1], model.title(), colour))
    right.axhline(np.log10(SOME_EVIDENCE), color=st.MUTED, linewidth=0.6)
    right.set_yticks(np.log10([1e-3, 0.01, SOME_EVIDENCE, 1]), ["≤0.001", "0.01", "0.05", "1"])
    right.set(ylim=(-3.15, 0.15), xlim=left.get_xlim())
    if labels:
        st.end_labels(right, labels, 0.16)
    for axes in left, right:
        axes.locator_params(axis="x", integer=True)
    return figure
