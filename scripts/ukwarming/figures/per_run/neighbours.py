"""The most notable steps against neighbouring stations."""

from matplotlib.figure import Figure

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.errors import CannotFit
from ukwarming.figures import style as st
from ukwarming.figures.plot import Plot

PANELS = 6


def plot(results: Results) -> Plot:
    if not results.steps:
        raise CannotFit("no move is documented, and no step was found")
    largest, *rest = results.steps
    first = {largest.station: largest}
    for row in sorted(rest, key=lambda row: not row.documented):
        first.setdefault(row.station, row)
    chosen = list(first.values())[:PANELS]
    series = [
        results.of[s.station].all(rows.Annual, None, f"{s.variable} less neighbours")[0]
        for s in chosen
    ]

    def draw() -> Figure:
        lines = 1 + (len(chosen) > 3)
        across = -(len(chosen) // -lines)
        figure, width = st.canvas(0.85 + 1.35 * lines), (st.WIDTH - 0.1) / across
        for n, (step, years) in enumerate(zip(chosen, series)):
            line, column = divmod(n, across)
            left, top = 0.45 + column * width, 0.82 + 1.35 * line
            axes = st.panel(
                figure, left, left + width - 0.45, top, 0.48 + 1.35 * (lines - 1 - line), ticks=4
            )
            axes.set_title(f"{st.short(results.name(step.station), 18)}, {step.variable}")
            axes.plot(years.year + 0.5, years.anomaly, "o", color=st.MUTED, markersize=1.6)
            for row in results.of[step.station].all(rows.Step, variable=step.variable):
                dashes = () if row.documented else (2, 1.5)
                axes.axvline(row.year + (row.month - 1) / 12, color=st.WARM, lw=1, dashes=dashes)
        return figure

    return Plot(
        f"The largest step against neighbours is {abs(largest.size.value):.1f} °C, at "
        f"{results.name(largest.station)} in {largest.year}",
        "Annual difference from neighbouring stations, °C",
        "Solid lines are documented moves and dashed lines are steps found by search.",
        series,
        draw,
    )
