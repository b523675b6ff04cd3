"""The names of the figures, and the clearing away of results that no longer hold."""

from collections.abc import Collection
from itertools import product
from pathlib import Path

FORMATS = ("svg", "png")
FOCUS_FIGURES = (
    "seasonal_fit",
    "seasons",
    "models",
    "start_year",
    "frost",
    "warm_months",
    "residuals",
)
NETWORK_FIGURES = ("joint_series", "comparison", "station_years", "neighbours")


def remove_stale(outdir: Path, stations: Collection[str]) -> None:
    """Delete what belongs to a dropped station, or is older than the results it was drawn from."""
    work = outdir / "work"
    sources = {f"report.{suffix}": work / "results.pickle" for suffix in ("html", "pdf")}
    figures = dict.fromkeys(FOCUS_FIGURES, work / "focus.pickle")
    figures |= dict.fromkeys(NETWORK_FIGURES, work / "results.pickle")
    for fit in list(work.glob("stations/*.pickle")):
        figures[f"stations/{fit.stem}"] = fit
        if fit.stem not in stations:
            for path in fit, *outdir.glob(f"logs/*_station/{fit.stem}.log"):
                path.unlink()
    sources |= {
        f"figures/{name}.{suffix}": figures[name] for name, suffix in product(figures, FORMATS)
    }
    for name, source in sources.items():
        path = outdir / name
        if path.exists() and (not source.exists() or path.stat().st_mtime < source.stat().st_mtime):
            path.unlink()
