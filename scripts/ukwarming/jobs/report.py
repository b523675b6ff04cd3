"""The rules that write the web page and the PDF."""

from pathlib import Path
from typing import Any

from ukwarming.data.names import file_stem
from ukwarming.jobs.files import load, load_joined, write
from ukwarming.report.document import compose
from ukwarming.report.page import to_html
from ukwarming.report.pdf import to_pdf
from ukwarming.tables.results import Results


def page(results: str, fits: list[str], figures: list[str], charts: list[str], report: str) -> None:
    loaded = load(results)
    svgs = {path.stem: path.read_bytes() for path in map(Path, charts)}
    write(report, to_html(_document(loaded, fits, figures, charts), loaded, svgs))


def pdf(results: str, fits: list[str], figures: list[str], charts: list[str], report: str) -> None:
    write(report, to_pdf(_document(load(results), fits, figures, charts)))


def _document(
    results: Results, fits: list[str], figures: list[str], charts: list[str]
) -> dict[str, Any]:
    paths = {path.stem: path for path in map(Path, figures)}
    paths["briefing"] = next(p for p in map(Path, charts) if p.stem == file_stem(results.focus))
    own = results.of[results.focus]
    own.charts = load_joined(fits).charts
    return compose(results, own, {name: p.read_text(encoding="utf-8") for name, p in paths.items()})
