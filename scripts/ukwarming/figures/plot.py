"""What a figure is: its words, its numbers and its drawing, and how those become files."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import compress, repeat
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from ukwarming.errors import CannotFit
from ukwarming.figures import PER_RUN, PER_STATION, images, style
from ukwarming.figures.credits import figure_credit
from ukwarming.models.estimates import Estimate
from ukwarming.results.csv_text import for_spreadsheets
from ukwarming.results.findings import SeriesInfo, SeriesResults
from ukwarming.results.tables import CurvePoints
from ukwarming.results.whole_run import Results

Numbers = dict[str, Any]
"""One drawn quantity, as the columns of its part of the figure's table."""
_LAST_COLUMNS = ["value", "low", "high", "unit", "data"]


@dataclass(frozen=True)
class Plot:
    """A figure, ready to draw. Its words and numbers can be had without drawing it."""

    title: str
    """The finding."""
    subtitle: str
    """What is plotted, and its units."""
    caption: str
    """What to look for."""
    draw: Callable[[], Figure]
    numbers: Sequence[Numbers]
    """All that is drawn."""
    series: Sequence[SeriesInfo]
    """Whose data it shows."""
    other_credits: Sequence[str] = ()
    """For any source besides the publishers of those."""

    @property
    def alt(self) -> str:
        return f"{self.title}. {self.subtitle}."

    @property
    def credit(self) -> str:
        return figure_credit(self.series, self.other_credits)

    def csv(self) -> str:
        """One tidy table of what is drawn, with a row for each value."""
        keys = (key for part in self.numbers for key in part if key not in _LAST_COLUMNS)
        headings = [*dict.fromkeys(keys), *_LAST_COLUMNS]
        origin = {"data": "simulated"} if self.series[0].simulated else {}
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(headings)
        for part in self.numbers:
            writer.writerows(_rows(part | origin, headings))
        return text.getvalue()


def numbers(
    series: SeriesInfo | str, quantity: str, unit: str, value: Any, **columns: Any
) -> Numbers:
    """A drawn quantity. `columns` may be `low` and `high`, and keys such as `year`."""
    name = series if isinstance(series, str) else series.name
    is_estimate = not isinstance(series, str) and series.kind == "estimate"
    return {
        "series": for_spreadsheets(name),
        "quantity": quantity,
        "value": value,
        "unit": unit,
        "data": "estimated" if is_estimate else "observed",
    } | columns


def curve_numbers(series: SeriesInfo, quantity: str, unit: str, curve: CurvePoints) -> Numbers:
    """The `numbers` of a fitted curve and its band."""
    return numbers(
        series, quantity, unit, curve.value, year=curve.time, low=curve.low, high=curve.high
    )


def estimate_numbers(
    series: SeriesInfo, quantity: str, unit: str, found: Estimate, **keys: Any
) -> Numbers:
    """The `numbers` of one estimate and its interval."""
    return numbers(series, quantity, unit, found.value, low=found.low, high=found.high, **keys)


def plan(name: str, about: SeriesResults | Results) -> Plot:
    """The figure of this name, not yet drawn. Raises CannotFit where there is nothing to draw."""
    module = (PER_RUN if isinstance(about, Results) else PER_STATION)[name]
    plot = getattr(import_module(f"ukwarming.figures.{module}"), name)(about)
    if any(series.kind == "estimate" for series in plot.series):
        return replace(plot, subtitle=f"{plot.subtitle}. Estimated between stations")
    return plot


def drawable(results: Results) -> list[str]:
    """The names of the run's figures that its data can support."""
    names = []
    for name in PER_RUN:
        with suppress(CannotFit):
            plan(name, results)
            names.append(name)
    return names


def render(name: str, about: SeriesResults | Results) -> dict[str, bytes]:
    """The figure as SVG and as PNG."""
    plot = plan(name, about)
    with mpl.rc_context(style.STYLE):
        figure = plot.draw()
        style.finish(figure, plot.title, plot.subtitle, plot.credit)
        return {"svg": images.as_svg(figure), "png": images.as_png(figure)}


def without_credit(svg: str) -> str:
    """A figure's SVG less its line of credit, for a report that gives the credits once."""
    return re.sub(r'(?s)<g id="credit">.*?</g>', "", svg)


def _rows(part: Numbers, headings: list[str]) -> Iterator[tuple[Any, ...]]:
    """A row for each value that is known. A column with a single entry is repeated."""
    is_known = ~np.isnan(np.atleast_1d(part["value"]))
    columns = (part.get(heading) for heading in headings)
    cells = (
        map(_cell, column.tolist()) if isinstance(column, np.ndarray) else repeat(_cell(column))
        for column in columns
    )
    return compress(zip(*cells), is_known)


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return value
