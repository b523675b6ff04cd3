"""The one style: colours, type, panels, scales and titles.

Layouts are fixed in inches, since a layout engine would draw every figure twice.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Transform

from ukwarming.figures import FONTS

INK, MUTED, GREY, FAINT = "#1f2933", "#5b6670", "#aab2b9", "#e6e9ec"
WARM, PALE_WARM, COOL, PALE_COOL = "#b8401f", "#eba98c", "#23679b", "#9dc1dc"
SAND = "#dcc49b"
WIDTH, MARGIN, HEAD, FOOT = 6.8, 0.08, 0.72, 0.48
for font in FONTS.glob("*.ttf"):
    fontManager.addfont(font)
STYLE: dict[Any, Any] = {
    # Liberation Sans has Arial's widths, so an SVG's text fits wherever it is opened.
    "font.family": "sans-serif",
    "font.sans-serif": ["Liberation Sans", "Arial", "Helvetica"],
    "font.size": 8.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "ukwarming",
    "text.parse_math": False,
    "text.hinting": "none",
    "text.color": INK,
    "axes.titlesize": 8.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 5,
    "axes.formatter.useoffset": False,
    "axes.xmargin": 0.01,
    "lines.linewidth": 1.6,
}


class _Panel(Axes):
    """Axes that spend no time on the ticks, spines and grid which `draw_scales` replaces."""

    def grid(self, *_: Any, **__: Any) -> None:
        pass

    def get_xaxis_transform(self, which: str = "grid") -> Transform:
        return super().get_xaxis_transform()

    def get_yaxis_transform(self, which: str = "grid") -> Transform:
        return super().get_yaxis_transform()


def canvas(height: float = 3.0) -> Figure:
    return Figure(figsize=(WIDTH, height))


def panel(
    figure: Figure,
    left: float = 0.45,
    right: float = WIDTH - 0.15,
    top: float = HEAD,
    bottom: float = FOOT,
    grid: str = "y",
    ticks: int = 5,
) -> Axes:
    """Axes between two distances from the left edge, and within margins at top and bottom."""
    height = figure.get_figheight()
    box = left / WIDTH, bottom / height, (right - left) / WIDTH, 1 - (top + bottom) / height
    axes = figure.add_axes(box, label=grid, axes_class=_Panel)
    across = MaxNLocator(int((right - left) * 1.2) + 2, steps=[1, 2, 5, 10], integer=grid != "x")
    axes.xaxis.set_major_locator(across)
    axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    return axes


def draw_scales(axes: Axes) -> None:
    """Once all is plotted. As plain text and lines, since Matplotlib's ticks are slow."""
    axes.set_axis_off()
    size = np.array(axes.bbox.size) / axes.figure.dpi
    for n, axis in enumerate((axes.xaxis, axes.yaxis)):
        start, end = axis.get_view_interval()
        if abs(end - start) < 1e-4:  # Constant values, whose rounding errors would fill the panel.
            axis.set_view_interval(start := start - 1, end := end + 1, ignore=True)
        ticks = [
            t for t in axis.get_majorticklocs() if 0 <= round((t - start) / (end - start), 6) <= 1
        ]
        places = (np.array(ticks) - start) / (end - start)
        if axes.get_label() == "xy"[n]:
            _rules(axes, [((p, 0), (p, 1)) if n == 0 else ((0, p), (1, p)) for p in places], FAINT)
        if n == 0:
            _rules(
                axes, [((0, 0), (1, 0)), *(((p, 0), (p, -0.035 / size[1])) for p in places)], GREY
            )
        for place, text in zip(places, axis.get_major_formatter().format_ticks(ticks)):
            x, y = (place, -0.17 / size[1]) if n == 0 else (-0.05 / size[0], place - 0.04 / size[1])
            axes.text(x, y, text, ha=("center", "right")[n], color=MUTED, transform=axes.transAxes)


def _rules(axes: Axes, ends: list[tuple[tuple[float, float], ...]], colour: str) -> None:
    x, y = np.array([(*pair, (np.nan, np.nan)) for pair in ends]).reshape(-1, 2).T
    line = Line2D(
        x, y, linewidth=0.6, color=colour, transform=axes.transAxes, clip_on=False, zorder=0
    )
    axes.add_artist(line)


def label(figure: Figure, title: str, subtitle: str, credit: str) -> None:
    height, x = figure.get_figheight(), MARGIN / WIDTH
    size = 11.5 * min(1, 80 / len(title))
    figure.text(x, 1 - 0.22 / height, title, size=size, weight="bold")
    figure.text(x, 1 - 0.42 / height, subtitle, size=8.5 * min(1, 120 / len(subtitle)), color=MUTED)
    figure.text(
        x, 0.06 / height, credit, size=6.5 * min(1, 160 / len(credit)), color=MUTED, gid="credit"
    )
