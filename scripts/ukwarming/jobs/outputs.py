"""The names of the figures, and the clearing away of results that no longer hold."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ukwarming.analysis.rows import TABLES
from ukwarming.data.names import file_stem
from ukwarming.figures import PER_RUN
from ukwarming.jobs import plan as planning

FORMATS = ("svg", "png")


def remove_stale(outdir: Path, inventory: str) -> None:
    """Delete each result whose source has gone or is newer, as after a run for only some files."""
    for source, names in _made_from(outdir, inventory):
        made = source.stat().st_mtime if source and source.exists() else float("inf")
        for path in map(outdir.joinpath, names):
            if path.exists() and path.stat().st_mtime < made:
                path.unlink()


def _made_from(outdir: Path, inventory: str) -> Iterator[tuple[Path | None, list[str]]]:
    """Each source, before any that is made from it, with its products' paths in `outdir`."""
    found = planning.inventory(inventory)
    records = {stem: Path(path) for stem, path in found["records"].items()}
    for fit in list(outdir.glob("work/stations/*.pickle")):
        logs = [f"logs/{rule}_station/{fit.stem}.log" for rule in ("fit", "plot")]
        yield records.get(fit.stem), [f"work/stations/{fit.name}", *logs]
        yield fit, _figures([f"stations/{fit.stem}"])
    focus, results = "work/focus.pickle", "work/results.pickle"
    yield records[file_stem(found["focus"])], [focus]
    tables = [f"tables/{name}.csv" for name in TABLES]
    yield Path(inventory), [results, *tables, "provenance.json", "changes.csv", "work/summary.txt"]
    yield outdir / results, ["report.html", "report.pdf", *_figures(PER_RUN)]


def _figures(names: Iterable[str]) -> list[str]:
    return [f"figures/{name}.{suffix}" for name in names for suffix in FORMATS]
