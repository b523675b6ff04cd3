"""Days of air frost each winter."""

from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.figures import notation as num
from ukwarming.figures import style as st
from ukwarming.figures.plot import Plot


def plot(results: Results) -> Plot:
    own = results.own
    winters = own.need(rows.Annual, "frost", variable="af")
    change, curve = own.extremes("record")["frost_change_percent"].estimate, own.curve("frost")

    def draw() -> Figure:
        figure = st.canvas(2.8)
        axes = st.panel(figure, right=st.WIDTH - 0.85)
        st.boxes(axes, winters.year, 0, 0.8, winters.anomaly, st.PALE_COOL)
        st.band(axes, curve, st.INK)
        axes.set_ylim(bottom=0)
        text = f"Trend:\n{curve.value[-1]:.0f} in {curve.time[-1]:.0f}"
        st.end_labels(axes, [(curve.value[-1], text, st.INK)])
        return figure

    verb = "risen" if change.value > 0 else "fallen"
    return Plot(
        f"Frost days at {own.about.name} have {verb} by {abs(change.value):.0f}% a decade"
        if num.sign(change)
        else f"No detectable trend in frost days at {own.about.name}",
        "Days of air frost in each complete winter, July to June",
        "Single winters vary far more than the trend does.",
        [winters, curve],
        draw,
    )
