"""Checks of the focus's models: rival trends, other start years, the seasons and the residuals."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ukwarming.errors import CannotFit
from ukwarming.figures import marks, notation, style
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.figures.plot import Plot, curve_numbers, numbers
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.months import MONTH_NAMES
from ukwarming.reading import globe
from ukwarming.results.findings import required
from ukwarming.results.whole_run import Results

MODEL_LOOKS = {
    "linear": ("Linear", style.INK, ()),
    "quadratic": ("Quadratic", style.COOL, (1.2, 1.2)),
    "piecewise": ("Piecewise", style.WARM, (4, 1.5)),
    "globe": ("With the globe", style.GREEN, (6, 1.5, 1, 1.5)),
}
"""Each model's label, colour and dashes."""
FEWEST_STARTS = 5
SMALLEST_P = 0.001
"""The foot of the scale of p values. Any smaller one is drawn here."""
SHOWN_YEARS = 6
SMALLEST_CYCLE = 0.05
"""A seasonal cycle of less amplitude than this, in °C, is not worth drawing."""
EXPECTED: dict[str, Any] = {"color": style.WARM, "linewidth": 1.2}
YEARLY = "it has one value a year"
"""The reason for leaving out a figure that needs months."""


def models(results: Results) -> Plot:
    """The rival trends through the annual means."""
    info, tmean = results.subject.info, results.subject.tmean
    fits, annual = required(tmean.record), required(tmean.annual)
    bend = required(fits.acceleration)  # A record too short for this test has no rival models.
    curves = required(results.focus.diagnostics).model_curves

    def draw() -> Figure:
        figure, labels = style.canvas(2.7), []
        axes = style.panel(figure, right=style.WIDTH - 1.3)
        axes.plot(annual.year + 0.5, annual.adjusted_anomaly, "o", color=style.GREY, markersize=2.6)
        marks.band(axes, curves["linear"], style.INK)
        for row in fits.models:
            curve, (label, colour, dashes) = curves[row.model], MODEL_LOOKS[row.model]
            axes.plot(curve.time, curve.value, color=colour, dashes=dashes, linewidth=1.3)
            text = f"{label}\nends at {decimal(row.rate_now.value, signed=True)}/decade"
            labels.append((curve.value[-1], text, colour))
        marks.end_labels(axes, labels, spacing=0.34)
        return figure

    unit, with_globe = f"°C from {info.baseline}", "globe" in curves
    latest_rates = notation.spread([row.rate_now.value for row in fits.models])
    caption = (
        "Compare the gaps between the lines with the scatter of the years and with the straight "
        "line’s 95% range. A curve always fits a little better, and is least sure at its ends."
    )
    if bend.verdict.established:
        caption += f" There is {bend.verdict.finding}, so the line may miss the latest rate."
    return Plot(
        title=f"{'Four' if with_globe else 'Three'} models put the latest rate "
        f"{notation.where(info)} at {latest_rates} {PER_DECADE}",
        subtitle=f"Annual mean temperature, °C from the {info.baseline} average",
        caption=caption,
        draw=draw,
        numbers=[
            numbers(info, "annual mean", unit, annual.adjusted_anomaly, year=annual.year),
            *(curve_numbers(info, f"{name} model", unit, curve) for name, curve in curves.items()),
        ],
        series=[info],
        other_credits=[globe.CREDIT] if with_globe else [],
    )


def start_year(results: Results) -> Plot:
    """How the rate and the tests of a bend depend on the first year used."""
    info, tried = results.subject.info, required(results.focus.diagnostics).sensitivity
    starts = [row for row in tried if row.varied == "start"]
    if len(starts) < FEWEST_STARTS:
        raise CannotFit("the record is too short to vary its start")
    years = np.array([row.year for row in starts])
    rates, lows, highs = np.array([(r.rate.value, r.rate.low, r.rate.high) for r in starts]).T
    p_values = {
        "quadratic": np.array([row.p_quadratic for row in starts], float),
        "piecewise": np.array([row.p_piecewise for row in starts], float),
    }

    def draw() -> Figure:
        figure, labels = style.canvas(2.4), []
        left = style.panel(figure, right=3.2, top=0.85)
        marks.ribbon(left, years, rates, lows, highs, style.INK)
        left.axhline(0, color=style.MUTED, linewidth=0.6)
        left.set_title(f"Rate, {PER_DECADE}")
        right = style.panel(figure, 3.8, style.WIDTH - 0.75, top=0.85)
        right.set_title("p for a change in rate")
        for model, p in p_values.items():
            label, colour, dashes = MODEL_LOOKS[model]
            heights = np.log10(p.clip(SMALLEST_P))
            right.plot(years, heights, color=colour, dashes=dashes, linewidth=1.3)
            tested = heights[np.isfinite(heights)]
            if len(tested):
                labels.append((tested[-1], label, colour))
        right.axhline(np.log10(SOME_EVIDENCE), color=style.MUTED, linewidth=0.6)
        ticks = {f"≤{SMALLEST_P}": SMALLEST_P, "0.01": 0.01, "0.05": SOME_EVIDENCE, "1": 1}
        right.set_yticks(np.log10(list(ticks.values())), list(ticks))
        right.set(ylim=(np.log10(SMALLEST_P) - 0.15, 0.15), xlim=left.get_xlim())
        marks.end_labels(right, labels, spacing=0.16)
        return figure

    return Plot(
        title=f"Depending on the start year, the rate {notation.where(info)} is "
        f"{notation.spread(rates)} {PER_DECADE}",
        subtitle=f"Fits from each start year to {info.end[:4]}",
        caption="Later starts leave fewer years, so the 95% range widens. On the right, a test "
        "finds a change only below the line at 0.05; a steep stretch means that a few years decide "
        "it.",
        draw=draw,
        numbers=[
            numbers(info, "rate", PER_DECADE, rates, start_year=years, low=lows, high=highs),
            *(numbers(info, f"{m} test", "p", p, start_year=years) for m, p in p_values.items()),
        ],
        series=[info],
    )


def seasonal_fit(results: Results) -> Plot:
    """The last few years month by month, with the fitted trend and seasons."""
    info, fits = results.subject.info, required(results.subject.tmean.record)
    if info.kind in ("joint", "estimate"):
        raise CannotFit("the series holds only departures from normal")
    cycle = required(fits.cycle, YEARLY)
    months = required(required(results.focus.diagnostics).months, YEARLY)
    if cycle.amplitude.value < max(months.noise_sd.mean(), SMALLEST_CYCLE):
        raise CannotFit("the series has next to no seasonal cycle, as with departures from normal")
    shown = months.year > months.year[-1] - SHOWN_YEARS
    time, values = months.time[shown], months.value[shown]
    fitted, trend = months.fitted[shown], months.trend[shown]

    def draw() -> Figure:
        figure = style.canvas(2.3)
        axes = style.panel(figure, right=style.WIDTH - 1.05)
        axes.vlines(time, fitted, values, style.GREY, linewidth=0.6)
        marks.broken_line(axes, time, fitted, step=1 / 12, color=style.WARM)
        axes.plot(time, trend, color=style.COOL, dashes=(3.5, 1.5), linewidth=1.2)
        axes.plot(time, values, "o", color=style.INK, markersize=2.4)
        labels = [
            (values.max(), "● Each month", style.INK),
            (fitted.min(), "Trend + seasons", style.WARM),
            (trend[-1], "Trend alone", style.COOL),
        ]
        marks.end_labels(axes, labels, spacing=0.2)
        return figure

    swing, left_over = f"{cycle.amplitude.value:.1f} °C", "the weather"
    if fits.acceleration and fits.acceleration.verdict.established:
        left_over = "weather, and the bend that a straight line misses"
    keys = {"year": months.year[shown], "month": months.month[shown]}
    quantities = {"monthly mean": values, "trend and seasons": fitted, "trend": trend}
    return Plot(
        title=f"Seasons {notation.where(info)} swing {swing} either side of the trend",
        subtitle="Monthly mean temperature in the record’s last years, °C",
        caption="The linear model is a slow trend plus a repeating cycle, which peaks about "
        f"{cycle.peak_date}. The grey stalks are what it leaves over: {left_over}.",
        draw=draw,
        numbers=[numbers(info, name, "°C", each, **keys) for name, each in quantities.items()],
        series=[info],
    )


def residuals(results: Results) -> Plot:
    """Four checks of the noise model against what the linear model leaves over."""
    info, checks = results.subject.info, required(results.focus.diagnostics)
    months, lags = required(checks.months, YEARLY), required(checks.autocorrelation, YEARLY)
    left_over = months.value - months.fitted
    standardised = left_over / months.noise_sd
    calendar, first_of_each = np.unique(months.month, return_index=True)
    reach = 1.96 * months.noise_sd[first_of_each]  # Half the width of each month's 95% range.

    def draw() -> Figure:
        figure = style.canvas(3.8)
        over_time, by_month, by_lag, quantiles = (
            style.panel(figure, left, left + 2.8, top, bottom, ticks=4)
            for top, bottom in ((0.82, 2.05), (2.35, 0.48))
            for left in (0.45, 3.85)
        )
        over_time.set_title("Over time, °C")
        marks.specks(over_time, months.time, left_over, style.GREY)
        over_time.axhline(0, **EXPECTED)

        by_month.set_title("By month, °C, with the model’s 95% range")
        # Within each calendar month, the years run from left to right.
        spread_out = months.month + np.linspace(-0.3, 0.3, len(left_over))
        marks.specks(by_month, spread_out, left_over, style.GREY)
        by_month.plot(calendar, np.c_[-reach, reach], **EXPECTED)
        by_month.set_xticks(range(1, 13, 2), [name[:3] for name in MONTH_NAMES[::2]])

        by_lag.set_title("Correlation, by the number of months apart")
        marks.boxes(by_lag, lags.lag, 0, width=0.7, height=lags.residuals, fill=style.GREY)
        by_lag.plot(lags.lag, lags.noise_model, **EXPECTED)
        by_lag.set_xticks([1, 6, 12, 18, 24])

        quantiles.set_title("Standardised, against normal quantiles")
        marks.specks(quantiles, months.normal_quantile, standardised, style.MUTED)
        quantiles.axline((0, 0), slope=1, **EXPECTED)
        return figure

    keys = {"year": months.year, "month": months.month}
    return Plot(
        title=f"One month’s residual {notation.where(info)} has a correlation of "
        f"{decimal(lags.residuals[0])} with the next",
        subtitle="What the linear model leaves over (grey), and what the noise model expects (red)",
        caption="Look for drift over time, months outside the model’s range, correlation that "
        "outlasts the red curve, and tails that leave the straight line. Each would put the ranges "
        "in doubt.",
        draw=draw,
        numbers=[
            numbers(info, "residual", "°C", left_over, **keys),
            numbers(
                info,
                "standardised residual",
                "sd",
                standardised,
                normal_quantile=months.normal_quantile,
                **keys,
            ),
            numbers(
                info,
                "expected residual",
                "°C",
                np.zeros_like(reach),
                month=calendar,
                low=-reach,
                high=reach,
            ),
            numbers(info, "autocorrelation", "correlation", lags.residuals, lag=lags.lag),
            numbers(
                info, "expected autocorrelation", "correlation", lags.noise_model, lag=lags.lag
            ),
        ],
        series=[info],
    )
