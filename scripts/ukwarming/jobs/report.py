"""Rule `reports`: one document, written as the web page and as the PDF."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ukwarming.jobs.plot import load_results
from ukwarming.report.document import compose
from ukwarming.report.page.web_page import to_html
from ukwarming.report.pdf import to_pdf
from ukwarming.runtime.files import write


def reports(results: str, figures: list[str], page: str, pdf: str) -> None:
    """Compose the report from the results and the figures' SVG files, and write both forms."""
    loaded = load_results(results)
    document = compose(loaded, _read_by_stem(figures))
    # Typst releases the GIL, so the PDF is typeset on a second core while the page is made.
    with ThreadPoolExecutor(1) as thread:
        typeset = thread.submit(to_pdf, document)
        write(page, to_html(document, loaded))
        write(pdf, typeset.result())


def _read_by_stem(paths: list[str]) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in map(Path, paths)}
