"""The one style: colours, type, panels, scales and titles.

Layouts are fixed in inches, since a layout engine would draw every figure twice.
"""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Transform

from ukwarming.figures import FONTS

INK, MUTED, GREY, FAINT = "#1f2933", "#5b6670", "#aab2b9", "#e6e9ec"
WARM, PALE_WARM, COOL, PALE_COOL = "#b8401f", "#eba98c", "#23679b", "#9dc1dc"
SAND, GREEN = "#dcc49b", "#3b7d4f"
GUIDE_LINE: dict[str, Any] = {"color": INK, "linewidth": 0.8, "dashes": (3, 2)}
WIDTH, MARGIN, HEAD, FOOT = 6.8, 0.08, 0.72, 0.48
"""In inches: the figure, its left margin, and the room above and below a panel."""
TITLE_LENGTH, SUBTITLE_LENGTH, CREDIT_LENGTH = 80, 120, 165
"""The characters that fit across a figure, at the full size of each kind of text."""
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
    """Axes that spend no time on the ticks, spines and grid which `_draw_scales` replaces."""

    grid_axis = ""
    """The axis that gets grid lines: "x", "y" or neither."""

    def grid(self, *_: Any, **__: Any) -> None:
        pass

    def get_xaxis_transform(self, which: str = "grid") -> Transform:
        return super().get_xaxis_transform()

    def get_yaxis_transform(self, which: str = "grid") -> Transform:
        return super().get_yaxis_transform()


def canvas(height: float = 3.0) -> Figure:
    """An empty figure of the standard width, and this height in inches."""
    return Figure(figsize=(WIDTH, height))


def panel(
    figure: Figure,
    left: float = 0.45,
    right: float = WIDTH - 0.15,
    top: float = HEAD,
    bottom: float = FOOT,
    grid: str = "y",
    ticks: int = 5,
    whole_x: bool = True,
) -> Axes:
    """Add axes to a figure.

    `left` and `right` are inches from its left edge. `top` and `bottom` are margins, in inches.

    `grid` names the axis that gets grid lines, `ticks` is about how many the y axis has, and
    `whole_x` keeps the x axis's to whole numbers, as years need.
    """
    height = figure.get_figheight()
    box = left / WIDTH, bottom / height, (right - left) / WIDTH, 1 - (top + bottom) / height
    axes = _Panel(figure, box)
    axes.grid_axis = grid
    figure.add_axes(axes)
    across = MaxNLocator(int((right - left) * 1.2) + 2, steps=[1, 2, 5, 10], integer=whole_x)
    axes.xaxis.set_major_locator(across)
    axes.yaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    return axes


def label_below(axes: Axes, text: str) -> None:
    """The name of the x axis."""
    _, height = _inches(axes)
    axes.text(0.5, -0.34 / height, text, ha="center", color=MUTED, transform=axes.transAxes)


def finish(figure: Figure, title: str, subtitle: str, credit: str) -> None:
    """Add the scales and the words, once all is plotted. Long text shrinks to fit."""
    for axes in figure.axes:
        if isinstance(axes, _Panel) and axes.axison:
            _draw_scales(axes)
    height, left = figure.get_figheight(), MARGIN / WIDTH
    title_size = 11.5 * min(1, TITLE_LENGTH / len(title))
    subtitle_size = 8.5 * min(1, SUBTITLE_LENGTH / len(subtitle))
    figure.text(left, 1 - 0.22 / height, title, size=title_size, weight="bold")
    figure.text(left, 1 - 0.42 / height, subtitle, size=subtitle_size, color=MUTED)
    # There is room for two lines of credit.
    line_length = max(CREDIT_LENGTH, len(credit) // 2 + 40)
    lines = textwrap.fill(credit, line_length, break_on_hyphens=False)
    size = 6 * CREDIT_LENGTH / line_length
    figure.text(left, 0.05 / height, lines, size=size, color=MUTED, linespacing=1.1, gid="credit")


def limits(axis: Axis) -> tuple[float, float]:
    """An axis's two ends. They are widened around constant values, to hide rounding errors."""
    start, end = axis.get_view_interval()
    if abs(end - start) < 1e-4:
        start, end = start - 1, end + 1
        axis.set_view_interval(start, end, ignore=True)
    return start, end


def _draw_scales(axes: _Panel) -> None:
    """Ticks, their labels and the grid, as plain text and lines, since Matplotlib's are slow."""
    axes.set_axis_off()
    width, height = _inches(axes)
    across, up = _ticks(axes.xaxis), _ticks(axes.yaxis)
    if axes.grid_axis == "x":
        _segments(axes, [((x, 0), (x, 1)) for x in across], FAINT)
    if axes.grid_axis == "y":
        _segments(axes, [((0, y), (1, y)) for y in up], FAINT)
    tick_marks = [((x, 0), (x, -0.035 / height)) for x in across]
    _segments(axes, [((0, 0), (1, 0)), *tick_marks], GREY)
    look: dict[str, Any] = {"color": MUTED, "transform": axes.transAxes}
    for x, text in across.items():
        axes.text(x, -0.17 / height, text, ha="center", **look)
    for y, text in up.items():
        axes.text(-0.05 / width, y - 0.04 / height, text, ha="right", **look)


def _ticks(axis: Axis) -> dict[float, str]:
    """Each tick's label, by how far along the axis it lies, from 0 to 1."""
    start, end = limits(axis)
    along = {tick: (tick - start) / (end - start) for tick in axis.get_majorticklocs()}
    visible = [tick for tick, share in along.items() if 0 <= round(share, 6) <= 1]
    labels = axis.get_major_formatter().format_ticks(visible)
    return {along[tick]: label for tick, label in zip(visible, labels)}


def _segments(axes: Axes, ends: list[tuple[tuple[float, float], ...]], colour: str) -> None:
    """Many straight lines as one artist, which a NaN lifts between them."""
    x, y = np.array([(*pair, (np.nan, np.nan)) for pair in ends]).reshape(-1, 2).T
    line = Line2D(
        x, y, linewidth=0.6, color=colour, transform=axes.transAxes, clip_on=False, zorder=0
    )
    axes.add_artist(line)


def _inches(axes: Axes) -> tuple[float, float]:
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
