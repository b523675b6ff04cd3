"""The rate and the warming so far as continuous maps, with the stations' own values on top."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from scipy.spatial import KDTree

from ukwarming.errors import CannotFit
from ukwarming.figures import marks, notation, style
from ukwarming.figures.credits import COASTLINE
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.figures.plot import Plot, numbers
from ukwarming.geography import coastline
from ukwarming.names import UK
from ukwarming.results.findings import SeriesInfo, required
from ukwarming.results.tables import MapCells
from ukwarming.results.whole_run import Results

HEIGHT = 5.7
"""The figure's, in inches."""
GRID_KM = 13
"""The spacing of the grid from which the contours are drawn."""
NEAREST_CELLS = 6
"""How many of the land's cells are averaged at each point of that grid."""
WARMING = LinearSegmentedColormap.from_list(
    "", ["#fbe3b5", "#f5bd85", "#e68f58", "#cd5c33", "#a5321b"]
)
FADING = 1.5, 1.65, 1.85, 2.2, 2.5
"""The errors of interpolation at which colours fade further, as multiples of the map's least."""
COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


@dataclass(frozen=True, eq=False)
class Layer:
    """What one of the two maps shows."""

    title: str
    unit: str
    land: np.ndarray
    """A value for each cell."""
    stations: dict[SeriesInfo, float]


def maps(results: Results) -> Plot:
    """Two maps of the UK, side by side: the rate, and the warming so far."""
    if not results.covers_uk:
        raise CannotFit("the stations do not cover the UK")
    cells, uk = required(results.places).cells, required(results.network.joint[UK])
    baseline, levels = results.settings.baseline_years, {}
    for row in uk.weights:
        station = results.stations[row.station]
        level = station.tmean.warming.level if station.tmean.warming else None
        # A level from other years cannot be set beside the map's.
        if level and level.baseline == baseline and level.year >= cells.year - 1:
            levels[station.info] = level.level.value
    rates = {results.stations[row.station].info: row.rate for row in results.compared}
    layers = (
        Layer(f"Rate since {cells.first_year}", PER_DECADE, cells.rate, rates),
        Layer("Warming so far", f"°C from {baseline} to {cells.year}", cells.level, levels),
    )

    focus = results.subject.info
    subtitle = "Mean temperature, estimated between stations. Dots show the stations’ values"
    is_on_map = (
        focus.latitude is not None
        and focus.longitude is not None
        and coastline.in_uk(focus.latitude, focus.longitude)
    )
    if is_on_map:
        subtitle += f"; the ring is {marks.short(notation.name(focus), 30)}"
    drawn = []
    for layer in layers:
        quantity = layer.title.lower()
        position: dict[str, Any] = {"latitude": cells.latitude, "longitude": cells.longitude}
        drawn.append(
            numbers("land", quantity, layer.unit, layer.land, **position, data="estimated")
        )
        for info, value in layer.stations.items():
            position = {"latitude": info.latitude, "longitude": info.longitude}
            drawn.append(numbers(info, quantity, layer.unit, value, **position))
    return Plot(
        title=_title(cells),
        subtitle=subtitle,
        caption=f"A typical place’s rate is known to ±{2 * np.nanmedian(cells.rate_se):.2f} "
        f"{PER_DECADE}, and its warming to ±{2 * np.nanmedian(cells.level_se):.1f} °C. Colours "
        "fade to grey far from stations, where the estimate is poorest.",
        draw=lambda: _draw(cells, layers, focus if is_on_map else None),
        numbers=drawn,
        series=[uk.info],
        other_credits=[COASTLINE],
    )


def _title(cells: MapCells) -> str:
    known = np.isfinite(cells.rate)
    rates = cells.rate[known]
    points = coastline.project(np.c_[cells.longitude, cells.latitude][known])
    low, high = decimal(rates.min()), decimal(rates.max())
    if low == high:
        return f"The estimated trend is {low} {PER_DECADE} throughout"

    def direction(cell: np.intp) -> str:
        east, north = points[cell] - points.mean(axis=0)
        # The angle runs anticlockwise from east. To the south it is negative, and counts back.
        return COMPASS[round(np.degrees(np.arctan2(north, east)) / 45)]

    slow, fast = direction(rates.argmin()), direction(rates.argmax())
    if slow == fast:
        return f"Estimated trends run from {low} to {high} {PER_DECADE}"
    return f"Estimated trends run from {low} {PER_DECADE} in the {slow} to {high} in the {fast}"


def _draw(cells: MapCells, layers: tuple[Layer, Layer], focus: SeriesInfo | None) -> Figure:
    figure, grid = style.canvas(HEIGHT), _Grid(cells)
    for left, layer in zip((style.MARGIN, style.WIDTH / 2 + style.MARGIN), layers):
        axes = style.panel(figure, left, left + 3.3, top=0.62, bottom=0.28, grid="")
        edges, colours = _colour_scale(layer.land)
        grid.paint(axes, layer.land, edges, colours)
        classes = edges[1:-1].searchsorted(list(layer.stations.values()))
        _dots(axes, list(layer.stations), colours[classes])
        if focus:
            axes.scatter(
                *_positions([focus]), s=140, c="none", edgecolors=style.INK, linewidths=1.2
            )
        figure.text(left / style.WIDTH, 1 - 0.78 / HEIGHT, layer.title, weight="bold")
        figure.text(left / style.WIDTH, 1 - 0.93 / HEIGHT, layer.unit, size=7.5, color=style.MUTED)
        marks.colour_key(figure, colours, _key_labels(edges), left=left, right=left + 1.7, top=1.01)
    return figure


class _Grid:
    """A regular grid over the map, onto which the land's cells are spread."""

    def __init__(self, cells: MapCells) -> None:
        # Every second point of a long coast is enough at this size.
        rings = (ring[::2] if len(ring) > 40 else ring for ring in coastline.coast())
        self.coast = [coastline.project(ring) for ring in rings]
        points = np.vstack(self.coast)
        self.low, self.high = points.min(axis=0) - GRID_KM, points.max(axis=0) + GRID_KM
        ends = zip(self.low, self.high + 2 * GRID_KM)
        self.x, self.y = np.meshgrid(*(np.arange(start, end, GRID_KM) for start, end in ends))
        land = KDTree(coastline.project(np.c_[cells.longitude, cells.latitude]))
        self.km, self.nearest = land.query(np.dstack([self.x, self.y]), NEAREST_CELLS)
        errors = cells.rate_interpolation_se
        relative_errors = errors / max(np.nanmin(errors), 1e-4)
        # An error past the last step, or an unknown one, is brought just inside that step.
        self.fading = self.spread(np.fmin(relative_errors, FADING[-1] - 0.01))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Values spill from the nearest cells into the sea, so that colour reaches the coast."""
        return np.average(values[self.nearest], axis=2, weights=(self.km + GRID_KM) ** -2)

    def paint(self, axes: Axes, values: np.ndarray, edges: np.ndarray, colours: np.ndarray) -> None:
        """Draw the values as filled contours, veil the uncertain parts, and cover the sea."""
        (west, south), (east, north) = self.low, self.high
        axes.set(xlim=(west, east), ylim=(south, north), aspect="equal")
        axes.set_axis_off()
        axes.axhspan(south, north, color=style.FAINT, linewidth=0)
        axes.contourf(self.x, self.y, self.spread(values), edges, colors=colours)
        veils = [(style.FAINT, alpha) for alpha in np.linspace(0.22, 0.72, len(FADING) - 1)]
        coarse = np.s_[::2, ::2]
        axes.contourf(self.x[coarse], self.y[coarse], self.fading[coarse], FADING, colors=veils)

        # The sea is painted on top, since a PDF would repeat a clipping coast for every colour.
        (west, south), (east, north) = self.low - GRID_KM / 2, self.high + GRID_KM / 2
        frame = np.array([(west, south), (east, south), (east, north), (west, north)])
        outlines = (Path(np.r_[ring, ring[:1]], closed=True) for ring in (frame, *self.coast))
        sea = Path.make_compound_path(*outlines)
        axes.add_artist(PathPatch(sea, color="white", linewidth=0, clip_on=False))


def _colour_scale(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round steps, each with a colour: the warmer the deeper, and blue below zero."""
    low, high = np.nanmin(values) - 0.005, np.nanmax(values) + 0.005
    edges = np.array(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(low, high))
    cooling = np.count_nonzero(edges[1:] < 1e-9)
    blues = colormaps["Blues"](np.linspace(0.7, 0.3, cooling))
    return edges, np.vstack([blues, WARMING(np.linspace(0, 1, len(edges) - 1 - cooling))])


def _key_labels(edges: np.ndarray) -> list[str]:
    """The inner edges, to as many decimal places as their step needs. If crowded, every second."""
    places = max(1, -int(np.floor(np.log10(edges[1] - edges[0]) + 1e-6)))
    labels = [decimal(edge, places) for edge in edges[1:-1]]
    is_crowded = len(labels) > 6
    return ["" if is_crowded and n % 2 else label for n, label in enumerate(labels)]


def _dots(axes: Axes, stations: list[SeriesInfo], colours: np.ndarray) -> None:
    """Each station as a coloured dot in a dark ring. Dots shrink if there are 40 or more."""
    x, y = _positions(stations)
    size = 32 * min(1, 40 / (len(stations) + 1))
    axes.scatter(x, y, size, colours, edgecolors="white", linewidths=size**0.5 / 7)
    axes.scatter(x, y, 1.3 * size, "none", edgecolors=style.INK, linewidths=size**0.5 / 20)


def _positions(series: list[SeriesInfo]) -> tuple[np.ndarray, np.ndarray]:
    degrees = np.array([(each.longitude, each.latitude) for each in series], float).reshape(-1, 2)
    east, north = coastline.project(degrees).T
    return east, north
