"""A station's annual means and trend."""

from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures import style as st
from ukwarming.figures.notation import decimal
from ukwarming.figures.plot import Plot


def plot(own: Tables) -> Plot:
    annual, trends = own.need(rows.Annual, "trend"), own.all(rows.Trend)

    def draw() -> Figure:
        figure = st.canvas(3.8)
        axes = st.panel(figure, right=st.WIDTH - 1.05)
        st.bars(axes, annual.year + 0.5, annual.anomaly)
        labels = []
        for trend in {trend.start: trend for trend in reversed(trends)}.values():
            curve, colour = own.curve(trend.period), st.INK if trend is trends[0] else st.WARM
            st.band(axes, curve, colour)
            text = f"{trend.years}\n{decimal(trend.rate.value, signed=True)} °C/decade"
            labels.append((curve.value[-1], text, colour))
        st.end_labels(axes, labels, 0.34)
        return figure

    return Plot(
        num.trend_title(own.about.name, own.find(rows.Trend, "record")),
        f"Annual mean temperature, °C from the {own.about.baseline} average",
        "Each bar is a year with at least ten months of data. Lines are trends, with 95% bands.",
        [annual],
        draw,
    )
