"""The one style: colours, type, page furniture and a few shared marks.

Layouts are fixed in inches, since a layout engine would draw every figure twice.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ukwarming.analysis.rows import Curve
from ukwarming.figures import FONTS
from ukwarming.models.estimates import Estimate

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
    axes = figure.add_axes(box, label=grid)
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


def boxes(
    axes: Axes, x: ArrayLike, y: ArrayLike, width: float, height: ArrayLike, fill: Any
) -> None:
    """Rectangles centred on x and rising from y, as one shape: far quicker than one bar each."""
    x, y, height = np.broadcast_arrays(x, y, height)
    if len(x):
        across, up = np.array([[-0.5, 0.5, 0.5, -0.5], [0, 0, 1, 1]])
        corners = np.dstack([x[:, None] + across * width, y[:, None] + up * height[:, None]])
        shape = Path.make_compound_path_from_polys(corners)
        axes.add_artist(PathPatch(shape, facecolor=fill, linewidth=0, snap=False))
        axes.update_datalim(corners.reshape(-1, 2))
        axes.autoscale_view()


def bars(
    axes: Axes, x: np.ndarray, heights: np.ndarray, above: str = PALE_WARM, below: str = PALE_COOL
) -> None:
    """From a line at zero, in one colour above it and another below."""
    for side, colour in (heights >= 0, above), (heights < 0, below):
        boxes(axes, x[side], 0, 0.8, heights[side], colour)
    axes.axhline(0, color=MUTED, linewidth=0.6)


def colour_key(
    figure: Figure,
    left: float,
    right: float,
    top: float,
    colours: Iterable,
    edges: Sequence[str],
    unit: str,
) -> None:
    """A strip of colours, with a label between each two."""
    key = panel(figure, left, right, top, figure.get_figheight() - top - 0.09, grid="")
    key.set_axis_off()
    for n, colour in enumerate(colours):
        boxes(key, [n - 0.5], 0, 1, 1, colour)
    for n, edge in enumerate(edges):
        key.text(n, -0.4, edge, size=7, ha="center", va="top")
    key.text(len(edges) + 0.2, 0.5, unit, size=7, va="center")


def band(axes: Axes, curve: Curve, colour: str) -> None:
    ribbon(axes, curve.time, curve.value, curve.low, curve.high, colour)


def ribbon(
    axes: Axes, x: np.ndarray, y: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str
) -> None:
    axes.fill_between(x, low, high, color=colour, alpha=0.16, linewidth=0, zorder=2)
    axes.plot(x, y, color=colour)


def broken_line(axes: Axes, x: np.ndarray, y: np.ndarray, step: float, **line: Any) -> None:
    """A line that lifts wherever x skips a step."""
    gaps = np.flatnonzero(np.diff(x) > 1.5 * step) + 1
    axes.plot(np.insert(x.astype(float), gaps, np.nan), np.insert(y, gaps, np.nan), **line)


def intervals(axes: Axes, rows: Sequence[Estimate], colours: Sequence[str]) -> None:
    """A dot and its interval for each estimate, from the bottom up."""
    values, lows, highs = np.array([(row.value, row.low, row.high) for row in rows]).T
    at, weight = np.arange(len(rows)), min(1, 40 / len(rows))
    axes.hlines(at, lows, highs, colours, linewidth=1.3 * weight, alpha=0.6)
    axes.scatter(values, at, 18 * weight, colours, linewidths=0, zorder=3)
    axes.set(ylim=(-0.7, len(rows) - 0.3), yticks=[])
    axes.margins(x=0.05)


def row_labels(axes: Axes, labels: Mapping[int, str], size: float = 8.5, chosen: str = "") -> None:
    """Plain text beside the rows, as ticks are slow."""
    place = axes.get_yaxis_transform()
    for y, text in labels.items():
        look: dict[str, Any] = {"weight": "bold", "color": WARM} if text == chosen else {}
        axes.text(
            -0.012, y, short(text), size=size, ha="right", va="center", transform=place, **look
        )


def end_labels(axes: Axes, labels: Sequence[tuple[float, str, str]], inches: float = 0.3) -> None:
    """Each (y, text, colour) in the right margin, moved apart where they would touch."""
    if not labels:
        return
    low, high = axes.get_ylim()
    gap = inches * (high - low) * axes.figure.dpi / axes.bbox.height
    labels = sorted(labels)
    steps = gap * np.arange(len(labels))
    wanted = np.array([y for y, *_ in labels])
    placed = np.maximum.accumulate(wanted - steps) + steps
    placed -= max(np.mean(placed - wanted), placed[-1] + gap / 2 - high)
    placed += max(0, low + gap / 2 - placed[0])
    place = axes.get_yaxis_transform()
    for y, (_, text, colour) in zip(placed, labels):
        axes.text(1.015, y, text, color=colour, va="center", transform=place)


def short(name: str, length: int = 20) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"
