"""The rules that draw figures."""

from pathlib import Path

from ukwarming.errors import CannotFit
from ukwarming.figures import comparison, extremes, network, residuals, style, trends
from ukwarming.jobs.files import load, write
from ukwarming.report import captions, sources
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables

_MODULES = trends, residuals, extremes, network, comparison


def station(name: str, fits: list[str], files: list[str]) -> None:
    own = Tables()
    for fit in map(load, fits):
        own.extend(fit)
        own.charts |= fit.charts
    _draw(name, own, own.all("stations"), files)


def together(name: str, results: str, files: list[str]) -> None:
    loaded = load(results)
    _draw(name, loaded, loaded.stations, files)


def _draw(name: str, about: Tables | Results, stations: list[Row], files: list[str]) -> None:
    """A figure's name is that of the function that draws it, and of the one that captions it."""
    try:
        caption = getattr(captions, name)(about)
    except CannotFit as reason:
        caption = captions.Caption("Not drawn", f"There is nothing to show: {reason}", "")
        figure = style.canvas(0.8)
    else:
        figure = next(getattr(m, name) for m in _MODULES if hasattr(m, name))(about)
    style.label(figure, caption.title, caption.subtitle, sources.credit(stations))
    for path in map(Path, files):
        write(path, style.render(figure, path.suffix))
