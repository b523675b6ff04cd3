"""What a figure's module gives, and how that becomes a file."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

import matplotlib as mpl
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from PIL import Image

from ukwarming.analysis.results import Results
from ukwarming.analysis.rows import Row
from ukwarming.analysis.tables import Tables
from ukwarming.errors import CannotFit
from ukwarming.figures import style as st

DPI = 150
# Path coordinates past a hundredth of a point, which make up most of a packed SVG.
_SPARE_DIGITS = re.compile(rb"(\n[ML] -?\d+\.\d\d)\d*( -?\d+\.\d\d)\d*")
# A renderer remembers the size of each text, and the stations' figures share most of theirs.
_renderer = lru_cache(4)(RendererAgg)
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))


@dataclass(frozen=True)
class Plot:
    title: str
    """The finding."""
    subtitle: str
    """What is plotted, and its units."""
    caption: str
    """What to see."""
    rows: Sequence[Row]
    """The numbers that it draws."""
    draw: Callable[[], Figure]

    @property
    def alt(self) -> str:
        return f"{self.title}. {self.subtitle}."


def plan(name: str, about: Tables | Results) -> Plot:
    """Raises CannotFit, with the reason, where there is nothing to draw."""
    folder = "per_run" if isinstance(about, Results) else "per_station"
    return import_module(f"ukwarming.figures.{folder}.{name}").plot(about)


def render(name: str, about: Tables | Results, credit: str) -> dict[str, bytes]:
    """The figure in each format."""
    try:
        plot = plan(name, about)
    except CannotFit as why:
        plot = Plot("Not drawn", f"There is nothing to show: {why}", "", [], lambda: st.canvas(0.8))
    with mpl.rc_context(st.STYLE):
        figure = plot.draw()
        for axes in filter(lambda axes: axes.axison, figure.axes):
            st.draw_scales(axes)
        st.label(figure, plot.title, plot.subtitle, credit)
        return {"svg": _as_svg(figure), "png": _as_png(figure)}


def without_credit(svg: str) -> str:
    """For a report, which gives the credit once."""
    return re.sub(r'(?s)<g id="credit">.*?</g>', "", svg)


def _as_svg(figure: Figure) -> bytes:
    FigureCanvasSVG(figure).print_svg(content := io.BytesIO(), metadata=_NO_METADATA)
    return _SPARE_DIGITS.sub(rb"\1\2", content.getvalue())


def _as_png(figure: Figure) -> bytes:
    figure.set_dpi(DPI)
    size = round(figure.bbox.width), round(figure.bbox.height)
    (renderer := _renderer(*size, DPI)).clear()
    figure.draw(renderer)
    image = Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")
    image.save(content := io.BytesIO(), "png", compress_level=1, dpi=(DPI, DPI))
    return content.getvalue()
