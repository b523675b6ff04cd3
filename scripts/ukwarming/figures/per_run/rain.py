"""Each year's rain, against normal."""

from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.figures import marks
from ukwarming.figures import notation as num
from ukwarming.figures import style as st
from ukwarming.figures.plot import Plot
from ukwarming.variables import RAIN


def plot(results: Results) -> Plot:
    own = results.own
    trend, annual = (
        own.need(rows.Trend, "trend", variable=RAIN.name),
        own.need(rows.Annual, "trend", variable=RAIN.name),
    )

    def draw() -> Figure:
        figure = st.canvas(2.2)
        marks.bars(st.panel(figure, ticks=4), annual.year, annual.anomaly, st.PALE_COOL, st.SAND)
        return figure

    verb = "rose" if trend.rate.value > 0 else "fell"
    return Plot(
        f"Rain {num.where(own.about)} {verb} by "
        f"{abs(trend.rate.value):.1f}% a decade over {trend.years}"
        if num.sign(trend.rate)
        else f"No clear trend in rain {num.where(own.about)} over {trend.years}",
        "Rain in each year, % above or below normal",
        "Each bar is a complete year.",
        [annual, trend],
        draw,
    )
