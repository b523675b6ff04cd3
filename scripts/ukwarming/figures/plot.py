"""What a figure's module gives, and how that becomes a file."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from ukwarming.analysis.results import Results
from ukwarming.analysis.rows import Row
from ukwarming.analysis.tables import Tables
from ukwarming.errors import CannotFit
from ukwarming.figures import style as st

# Path coordinates past a hundredth of a point, which make up most of a packed SVG.
_SPARE_DIGITS = re.compile(rb"(\n[ML] -?\d+\.\d\d)\d*( -?\d+\.\d\d)\d*")
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": dict.fromkeys(("Date", "Creator", "Format", "Type"))},
    "png": {"dpi": 200, "pil_kwargs": {"compress_level": 1}},
}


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
        st.label(figure, plot.title, plot.subtitle, credit)
        return {suffix: _save(figure, suffix) for suffix in _SAVING}


def without_credit(svg: str) -> str:
    """For a report, which gives the credit once."""
    return re.sub(r'(?s)<g id="credit">.*?</g>', "", svg)


def _save(figure: Figure, suffix: str) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format=suffix, **_SAVING[suffix])
    drawn = content.getvalue()
    return _SPARE_DIGITS.sub(rb"\1\2", drawn) if suffix == "svg" else drawn
