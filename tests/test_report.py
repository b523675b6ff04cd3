import re
import shutil
from itertools import combinations

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from studies.trials import station as simulated_series
from support import DEFAULTS, require, run, table
from ukwarming.analysis.rows import TABLES
from ukwarming.figures import PER_RUN
from ukwarming.figures import plot as plotting
from ukwarming.jobs import files, fit, plot, read, report, tabulate
from ukwarming.jobs.inventory import BATCHES
from ukwarming.jobs.settings import Settings
from ukwarming.variables import TEMPERATURES

NAMES = ["<script>alert(1)</script>", "$x$ #panic() _a_ *b* \\", "=1+1", "../Ynys Môn"]


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def as_table(**records):
    frames = [
        r.rename("tmean").reset_index(name="tmean").assign(station=n) for n, r in records.items()
    ]
    return pd.concat(frames).rename(columns={"index": "date"}).to_csv(index=False)


@pytest.fixture
def legible(monkeypatch):
    """Fail on any figure whose text leaves the page or touches other text."""

    def checked(figure, suffix, render=plotting._save):
        canvas, drawn = FigureCanvasAgg(figure), []
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", lambda text, _: drawn.append(text))
            canvas.draw()
        texts = [t for t in drawn if t.get_visible() and t.get_text()]
        boxes = [(t.get_text(), t.get_window_extent().padded(-1.2)) for t in texts]
        assert not [text for text, box in boxes if box.x0 < 0 or box.x1 > figure.bbox.x1]
        assert not [
            (a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)
        ]
        return render(figure, suffix)

    monkeypatch.setattr(plotting, "_save", checked)


def draw_all(work, focus, out):
    batch = files.load(work / "inventory.pickle").batch_of[focus]
    plot.station("stations", focus, work / f"fits/{batch}.zip", [out / f"{focus}.svg"])
    for name in PER_RUN:
        plot.figure(name, work / "results.pickle", [out / f"{name}.svg"])


def report_on(folder, content, **settings):
    """The PDF's text, from the workflow's jobs run in this process for speed."""
    (source := folder / "table.csv").write_text(content)
    chosen = Settings.of(DEFAULTS | {"source": str(source)} | settings)
    given = chosen, folder / "inventory.pickle", (records := folder / "records.zip")
    read.stations(chosen, "", *given[1:])
    focus, fits = files.load(given[1]).focus, [folder / f"fits/{n}.zip" for n in range(BATCHES)]
    for batch, path in enumerate(fits):
        fit.stations(*given, batch, path)
    fit.focus(*given, examined := folder / "focus.pickle")
    fit.network(chosen, records, network := folder / "network")
    for variable in TEMPERATURES:
        fit.audit(chosen, records, variable, folder / f"{variable}.out")
    audits, tables = ([folder / f"{n}.out" for n in names] for names in (TEMPERATURES, TABLES))
    outputs = [folder / name for name in ("provenance", "changes", "results.pickle", "summary")]
    tabulate.gather(*given, fits, examined, network, audits, tables, *outputs, folder / "previous")
    draw_all(folder, focus, folder)
    figures = [folder / f"{name}.svg" for name in PER_RUN]
    report.pdf(outputs[2], figures, [folder / f"{focus}.svg"], folder / "report.pdf")
    assert files.load(outputs[2]).focus == focus
    return pdf_text(folder / "report.pdf")


CASES = {
    "cooling": ({"a": simulated_series(0, rate=-0.4)}, ["cooled", "only one station"], "warmed by"),
    "flat": ({"a": simulated_series(1, rate=0)}, ["no detectable trend"], "warmed by"),
    "slowing": (
        {"a": simulated_series(0, rate=1, change=-0.9)},
        ["clear evidence of a slow-down"],
        "evidence of a speed-up",
    ),
    "fifteen years": (
        {"a": simulated_series(0, years=15)},
        ["cannot be tested", "base years"],
        "clear ev",
    ),
    "three months": ({"a": simulated_series(0)[:3]}, ["No rate is given"], "warmed by"),
    "only Julys": ({"a": simulated_series(0)[6::12]}, ["confounded"], "warmed by"),
    "closed, with a long name": (
        {"A station with a very long name, as some councils give": simulated_series(0)[:"2000"]}
        | {name: simulated_series(1) for name in "bc"},
        ["ends in December 2000", "is not compared", "the station average"],
        "the rate for the UK",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_words_and_figures_stay_true(tmp_path, legible, case):
    records, said, unsaid = CASES[case]
    text = report_on(tmp_path, as_table(**records))
    assert [phrase for phrase in said if phrase not in text] == []
    assert unsaid not in text and not re.search(r"\b(nan|None|inf)\b|the same", text)


def test_a_common_period_too_short_to_compare(tmp_path, legible, stations):
    frames = (s.monthly.assign(station=s.name, lat=s.latitude, lon=s.longitude) for s in stations)
    assert "too short" in report_on(tmp_path, pd.concat(frames).to_csv(), since=2020)


def test_the_station_table_leaves_room_for_the_names(real):
    starts = {}
    PdfReader(real / "report.pdf").pages[-1].extract_text(
        visitor_text=lambda text, matrix, *_: starts.setdefault(text.strip(), matrix[4])
    )
    assert starts["Record"] - starts["Station"] > 50  # points


def test_real_figures_are_legible_and_the_first_page_answers(real, legible, tmp_path):
    draw_all(real / "work", "cambridge", tmp_path)
    pages = PdfReader(real / "report.pdf").pages
    first = " ".join(pages[0].extract_text().split())
    assert all(
        part in first for part in ("0.29", "0.37", "December 2024", "not established", "the UK")
    )
    assert 8 <= len(pages) <= 10 and not any(len(page.images) for page in pages)
    assert (real / "report.html").stat().st_size < 5e6


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    require(chromium, "needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(viewport={"width": 375, "height": 700}, offline=True), []
    for event in "pageerror", "dialog", "requestfailed":
        page.on(event, lambda fault: faults.append(fault))
    yield page
    assert not faults


def test_the_page_on_a_phone_and_by_keyboard(page, demo):
    page.goto(f"{(demo / 'report.html').as_uri()}#station=simulated02")
    expect(page.locator("#card")).to_contain_text("a documented move")
    expect(page.locator("#card img")).to_have_attribute("alt", re.compile("Simulated 02"))
    assert page.evaluate("[...document.images].every((i) => i.alt && i.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    page.locator('.map [data-station="simulated05"]').focus()
    page.keyboard.press("Enter")
    expect(page.locator("#card h3")).to_have_text("Simulated 05")
    page.get_by_role("link", name="Simulated 07").last.click()
    expect(page.locator("#card h3")).to_have_text("Simulated 07")

    page.get_by_role("button", name="Difference").press("Enter")
    cells = page.locator("#station-table tbody td:nth-child(5)").all_inner_texts()
    values = [float(cell.split()[0].replace("−", "-")) for cell in cells if cell != "–"]
    assert values == sorted(values) and cells[-1] == "–"


def test_names_stay_text_everywhere(page, tmp_path):
    (source := tmp_path / "names.csv").write_text(
        as_table(**dict.fromkeys(NAMES, simulated_series(0)))
    )
    run(tmp_path / "run", source=source, focus="xpanicab")
    results = tmp_path / "run/results"
    assert {path.name for path in tmp_path.iterdir()} == {"names.csv", "run"}
    assert all(name in pdf_text(results / "report.pdf") for name in NAMES)
    assert NAMES[1] in (results / "figures/stations/xpanicab.svg").read_text()
    assert "'=1+1" in set(table(results, "stations").name)
    page.goto((results / "report.html").as_uri())
    for name in NAMES:
        page.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("#card h3")).to_have_text(name)
