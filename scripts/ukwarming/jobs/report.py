"""The rules that write the web page and the PDF."""

from pathlib import Path

from ukwarming.analysis.results import Results
from ukwarming.data.names import file_stem
from ukwarming.jobs.files import load, write
from ukwarming.report.blocks import Document
from ukwarming.report.document import compose
from ukwarming.report.page import to_html
from ukwarming.report.pdf import to_pdf


def page(results: str, figures: list[str], charts: list[str], report: str) -> None:
    loaded, svgs = load(results), _read(charts)
    write(report, to_html(_document(loaded, figures, svgs), loaded, svgs))


def pdf(results: str, figures: list[str], charts: list[str], report: str) -> None:
    write(report, to_pdf(_document(load(results), figures, _read(charts))))


def _document(results: Results, figures: list[str], charts: dict[str, str]) -> Document:
    return compose(results, _read(figures) | {"stations": charts[file_stem(results.focus)]})


def _read(paths: list[str]) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in map(Path, paths)}
