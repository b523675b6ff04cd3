"""The last few years month by month, with the fitted trend and seasons."""

from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.figures import style as st
from ukwarming.figures.plot import Plot

SHOWN_YEARS = 6


def plot(results: Results) -> Plot:
    own = results.own
    cycle, months = own.need(rows.Cycle, "trend"), own.need(rows.FittedMonths, "trend")

    def draw() -> Figure:
        figure, shown = st.canvas(2.7), months.year > months.year[-1] - SHOWN_YEARS
        axes = st.panel(figure, right=st.WIDTH - 1.05)
        time, values, fitted = months.time[shown], months.value[shown], months.fitted[shown]
        axes.vlines(time, fitted, values, st.GREY, linewidth=0.6)
        st.broken_line(axes, time, fitted, 1 / 12, color=st.WARM)
        axes.plot(time, months.trend[shown], color=st.COOL, dashes=(3.5, 1.5), linewidth=1.2)
        axes.plot(time, values, "o", color=st.INK, markersize=2.4)
        labels = [
            (values.max(), "● Each month", st.INK),
            (fitted.min(), "Trend + seasons", st.WARM),
            (months.trend[-1], "Trend alone", st.COOL),
        ]
        st.end_labels(axes, labels, 0.2)
        return figure

    return Plot(
        f"Seasons at {own.about.name} swing {cycle.amplitude.value:.1f} °C about the trend",
        "Monthly mean temperature in the record’s last years, °C",
        f"The model is a slow trend plus a repeating cycle, which peaks about {cycle.peak_date}. "
        "The grey stalks are what it leaves over, which sets the width of each range.",
        [months],
        draw,
    )
