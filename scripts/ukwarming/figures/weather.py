"""Frost, hot days, very warm months and rain, year by year."""

from matplotlib.figure import Figure

from ukwarming.errors import CannotFit
from ukwarming.figures import marks, notation, style
from ukwarming.figures.plot import Plot, curve_numbers, numbers
from ukwarming.months import MONTH_NAMES
from ukwarming.results.findings import SeriesInfo, YearlyCounts, required
from ukwarming.results.whole_run import Results
from ukwarming.variables import RAIN


def frost(results: Results) -> Plot:
    """The days of air frost in each year, counted so that no winter is split."""
    info, trend = results.subject.info, required(results.subject.frost["record"])
    year = "January to December" if info.southern else "July to June"
    subtitle = f"Days of air frost in each complete year, {year}"
    if info.kind == "joint":
        subtitle += ", at an average station"
    return _days_each_year(info, required(trend.counts), "Frost days", subtitle, style.PALE_COOL)


def hot_days(results: Results) -> Plot:
    """The hot days in each year, which only a daily record can give."""
    info = results.subject.info
    trend = required(results.subject.hot_days.get("record"), "it needs daily records")
    subtitle = f"Days in each year that reached {results.settings.hot_day:g} °C"
    return _days_each_year(info, required(trend.counts), "Hot days", subtitle, style.PALE_WARM)


def warm_months(results: Results) -> Plot:
    """A calendar, with a square for each month."""
    info, share = results.subject.info, required(results.subject.warm_months["record"]).share
    months = required(results.focus.warm_months)

    def draw() -> Figure:
        figure, side = style.canvas(2.4), 0.84
        axes = style.panel(figure, top=0.62, grid="")
        for chosen, colour in (~months.very_warm, style.FAINT), (months.very_warm, style.WARM):
            row = months.month[chosen] - 1
            marks.boxes(axes, months.year[chosen], row - side / 2, side, side, colour)
        axes.set(ylim=(11.7, -0.6), yticks=[])
        axes.margins(x=0)
        marks.row_labels(axes, {row: name[:3] for row, name in enumerate(MONTH_NAMES)}, size=7.5)
        return figure

    keys = {"year": months.year, "month": months.month}
    return Plot(
        title=f"{share.estimate.value:.0%} of months {notation.where(info)} were very warm "
        f"in {share.years}",
        subtitle=f"Red: warmer than nine in ten of the same calendar month in {info.baseline}",
        caption="In an unchanged climate one square in ten would be red, evenly from left to "
        "right. Blank squares have no data.",
        draw=draw,
        numbers=[numbers(info, "very warm", "1 if so", months.very_warm.astype(int), **keys)],
        series=[info],
    )


def rain(results: Results) -> Plot:
    """Each year's rain against normal, over just the years that the title's trend covers."""
    info = results.subject.info
    found = required(results.subject.variables.get(RAIN.name), "it records no rain")
    trend, annual = required(found.from_1961 or found.record).trend, required(found.annual)
    shown = annual.year >= int(trend.start[:4])
    if not shown.any():
        raise CannotFit("it has no complete year of rain")
    years, percent = annual.year[shown], annual.anomaly[shown]

    def draw() -> Figure:
        figure = style.canvas(2.2)
        marks.bars(style.panel(figure, ticks=4), years, percent, style.PALE_COOL, style.SAND)
        return figure

    title = f"No clear trend in the whole year’s rain {notation.where(info)} over {trend.years}"
    if notation.sign(trend.rate):
        size = notation.beside(abs(trend.rate.value), 0, 1)
        change = f"{'rose' if trend.rate.value > 0 else 'fell'} by {size}%"
        title = f"The whole year’s rain {notation.where(info)} {change} a decade over {trend.years}"
    subtitle = "Rain in each year, % above or below normal"
    drawn = [numbers(info, "annual rain", "% from normal", percent, year=years)]
    return Plot(title, subtitle, "Each bar is a complete year.", draw, drawn, [info])


def _days_each_year(
    info: SeriesInfo, counts: YearlyCounts, what: str, subtitle: str, colour: str
) -> Plot:
    days, curve = counts.days, counts.curve
    then, now = curve.value[0], curve.value[-1]
    first, last = curve.time[0], curve.time[-1]

    def draw() -> Figure:
        figure = style.canvas(2.4)
        axes = style.panel(figure, right=style.WIDTH - 0.8)
        marks.boxes(axes, days.year, 0, width=0.8, height=days.days, fill=colour)
        marks.band(axes, curve, style.INK)
        axes.set_ylim(0, 1.05 * max(days.days.max(initial=0), curve.high[-1]))
        marks.end_labels(axes, [(now, f"{now:.0f} days\nin {last:.0f}", style.INK)])
        return figure

    return Plot(
        title=f"{what} {notation.where(info)}: "
        f"typically {then:.0f} in {first:.0f}, and {now:.0f} in {last:.0f}",
        subtitle=subtitle,
        caption="Single years vary far more than the climate does. The curve is the number to "
        "expect, and the band is its 95% range.",
        draw=draw,
        numbers=[
            numbers(info, what.lower(), "days", days.days, year=days.year),
            curve_numbers(info, f"{what.lower()} to expect", "days", curve),
        ],
        series=[info],
    )
