"""The rules that draw figures."""

from pathlib import Path

from ukwarming.analysis.results import Results
from ukwarming.analysis.rows import About
from ukwarming.analysis.tables import Tables
from ukwarming.figures import PER_STATION
from ukwarming.figures.plot import render
from ukwarming.jobs.files import load, load_each, write
from ukwarming.report.sources import credit


def station(station_id: str, fits: str, files: list[str]) -> None:
    (own,) = load_each(fits, [station_id])
    for name in PER_STATION:
        _draw(name, own, credit(own.about), [f for f in files if Path(f).parent.name == name])


def figure(name: str, results: str, files: list[str]) -> None:
    loaded = load(results)
    _draw(name, loaded, credit(*loaded.tables.all(About)), files)


def _draw(name: str, about: Tables | Results, foot: str, files: list[str]) -> None:
    drawn = render(name, about, foot)
    for path in map(Path, files):
        write(path, drawn[path.suffix[1:]])
