"""The bars, lines, keys and labels that figures share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ukwarming.figures.style import MUTED, PALE_COOL, PALE_WARM, WARM, limits
from ukwarming.models.estimates import Estimate
from ukwarming.results.tables import CurvePoints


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


def specks(axes: Axes, x: np.ndarray, y: np.ndarray, colour: str) -> None:
    """Thousands of small dots as one line of tiny, round-ended strokes: quicker than markers."""
    stroke = np.ptp(x) / 5000
    # A NaN lifts the line after each stroke.
    across = x[:, None] + [0, stroke, np.nan]
    axes.plot(across.ravel(), y.repeat(3), color=colour, linewidth=1.5, solid_capstyle="round")


def bars(
    axes: Axes, x: np.ndarray, heights: np.ndarray, above: str = PALE_WARM, below: str = PALE_COOL
) -> None:
    """From a line at zero, in one colour above it and another below."""
    for side, colour in (heights >= 0, above), (heights < 0, below):
        boxes(axes, x[side], 0, width=0.8, height=heights[side], fill=colour)
    axes.axhline(0, color=MUTED, linewidth=0.6)


def colour_key(
    figure: Figure,
    colours: np.ndarray,
    edges: Sequence[str],
    *,
    left: float,
    right: float,
    top: float,
    unit: str = "",
) -> None:
    """A strip of colours, with a label between each two. It is placed in inches, as a panel is."""
    width, height = (right - left) / len(colours), 0.09
    bottom, inches = figure.get_figheight() - top - height, figure.dpi_scale_trans
    for n, colour in enumerate(colours):
        corner = left + n * width, bottom
        swatch = Rectangle(corner, width, height, facecolor=colour, linewidth=0, transform=inches)
        figure.add_artist(swatch)
    look: dict[str, Any] = {"size": 7, "transform": inches}
    for n, edge in enumerate(edges, start=1):
        figure.text(left + n * width, bottom - 0.04, edge, ha="center", va="top", **look)
    figure.text(right + 0.06, bottom + height / 2, unit, va="center", **look)


def band(axes: Axes, curve: CurvePoints, colour: str) -> None:
    """A fitted curve as a `ribbon`."""
    ribbon(axes, curve.time, curve.value, curve.low, curve.high, colour)


def ribbon(
    axes: Axes, x: np.ndarray, y: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str
) -> None:
    """A line, with its range from `low` to `high` shaded."""
    axes.fill_between(x, low, high, color=colour, alpha=0.16, linewidth=0, zorder=2)
    axes.plot(x, y, color=colour)


def broken_line(axes: Axes, x: np.ndarray, y: np.ndarray, step: float, **line: Any) -> None:
    """A line that lifts wherever x skips a step, with a dot for a value that stands alone."""
    # apart[i] is whether a gap comes before value i. Both ends of the line count as gaps.
    apart = np.diff(x, prepend=-np.inf, append=np.inf) > 1.5 * step
    gaps = np.flatnonzero(apart[1:-1]) + 1
    alone = apart[:-1] & apart[1:]
    if alone.any():
        axes.plot(x[alone], y[alone], "o", markersize=2, color=line["color"])
    axes.plot(np.insert(x.astype(float), gaps, np.nan), np.insert(y, gaps, np.nan), **line)


def intervals(axes: Axes, rows: Sequence[Estimate], colours: Sequence[str]) -> None:
    """A dot and its interval for each estimate, from the bottom up."""
    values, lows, highs = np.array([(row.value, row.low, row.high) for row in rows]).T
    at = np.arange(len(rows))
    weight = min(1, 40 / len(rows))  # Past 40 rows, the marks get thinner so as not to touch.
    axes.hlines(at, lows, highs, colours, linewidth=1.3 * weight, alpha=0.6)
    axes.scatter(values, at, 18 * weight, colours, linewidths=0, zorder=3)
    axes.set(ylim=(-0.7, len(rows) - 0.3), yticks=[])
    axes.margins(x=0.05)


def row_labels(axes: Axes, labels: Mapping[int, str], size: float = 8.5, chosen: str = "") -> None:
    """Name the rows in plain text, as ticks are slow. The label equal to `chosen` stands out."""
    place = axes.get_yaxis_transform()
    for y, text in labels.items():
        look: dict[str, Any] = {"weight": "bold", "color": WARM} if text == chosen else {}
        axes.text(
            -0.012, y, short(text), size=size, ha="right", va="center", transform=place, **look
        )


def end_labels(axes: Axes, labels: Sequence[tuple[float, str, str]], spacing: float = 0.3) -> None:
    """Write each (y, text, colour) in the right margin, at least `spacing` inches apart."""
    if not labels:
        return
    low, high = limits(axes.yaxis)
    gap = spacing * (high - low) * axes.figure.dpi / axes.bbox.height
    labels = sorted(labels)
    steps = gap * np.arange(len(labels))
    wanted = np.array([y for y, *_ in labels])
    # Push each label clear of the one below, and then slide them all back towards their lines.
    placed = np.maximum.accumulate(wanted - steps) + steps
    placed -= max(np.mean(placed - wanted), placed[-1] + gap / 2 - high)
    placed += max(0, low + gap / 2 - placed[0])
    place = axes.get_yaxis_transform()
    for y, (_, text, colour) in zip(placed, labels):
        axes.text(1.015, y, text, color=colour, va="center", transform=place)


def short(name: str, length: int = 20) -> str:
    """The name, cut to `length` characters with an ellipsis if it is longer."""
    return name if len(name) <= length else name[: length - 1] + "…"
