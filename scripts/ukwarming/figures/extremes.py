"""Frost days and very warm months."""

import numpy as np
from matplotlib.figure import Figure

from ukwarming.data.dates import MONTH_NAMES
from ukwarming.figures import style as st
from ukwarming.tables.rows import Tables


def frost(own: Tables) -> Figure:
    (winters, curve), figure = own.charts["frost"], st.canvas(2.8)
    axes = st.panel(figure, right=st.WIDTH - 0.85)
    st.boxes(axes, winters.index, 0, 0.8, winters.to_numpy(), st.PALE_COOL)
    st.band(axes, curve, st.INK)
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", integer=True)
    st.end_labels(axes, [(curve.y[-1], f"Trend:\n{curve.y[-1]:.0f} in {curve.x[-1]:.0f}", st.INK)])
    return figure


def warm_months(own: Tables) -> Figure:
    (years, warm), figure = own.charts["warm"], st.canvas(2.6)
    axes = st.panel(figure, top=0.62, grid="")
    for value, colour in (0, st.FAINT), (1, st.WARM):
        row, month = np.nonzero(warm == value)
        st.boxes(axes, years[row], month - 0.42, 0.84, 0.84, colour)
    axes.set(ylim=(11.7, -0.6), yticks=[])
    axes.margins(x=0)
    st.row_labels(axes, {n: name[:3] for n, name in enumerate(MONTH_NAMES)}, 7.5)
    return figure
