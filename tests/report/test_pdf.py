"""The PDF's pages: what each holds, however long the names and answers."""

import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader

from pipeline import pdf_pages
from ukwarming.report.blocks import METHOD, Answer, Cell, Grid, Section, Text
from ukwarming.report.document import compose
from ukwarming.report.pdf import to_pdf
from ukwarming.runtime.files import load

LONG_NAME = "A station with a very long name, as some councils give"


@pytest.fixture(scope="module")
def document(demo):
    svgs = {path.stem: path.read_text() for path in (demo / "figures").glob("*.svg")}
    return compose(load(demo / "work/results.pickle"), svgs)


def pages_of(document):
    return PdfReader(io.BytesIO(to_pdf(document))).pages


def addresses(page):
    return [link.get_object()["/A"]["/URI"] for link in page.get("/Annots", [])]


def test_the_real_report_opens_with_an_evidence_sheet_and_ends_with_diagnostics(real):
    first, second, *rest = pdf_pages(real / "report.pdf")
    assert len(rest) <= 8
    for phrase in "How much warmer is it?", "Paris limit", "Figure 1", "HadCRUT5":
        assert phrase in first
    for heading in "Then and now", "Frost and heat", "Rain", "The outlook":
        assert heading in second
    later = " ".join(rest)
    assert later.index("Every station") < later.index("Methods") < later.index("Checks of the")


def test_the_real_report_has_working_links_and_sharp_figures(real):
    pages = PdfReader(real / "report.pdf").pages
    assert set(addresses(pages[1])) == {link["address"] for link in METHOD["links"]}
    assert not re.search(rb"/Subtype\s*/Image", (real / "report.pdf").read_bytes())


def test_every_figure_of_a_station_s_run_is_in_its_report(demo, document):
    blocks = [document.lead, *(block for each in document.sections for block in each.blocks)]
    shown = [block.name for block in blocks if block.kind == "picture"]
    assert sorted(shown) == sorted(path.stem for path in (demo / "figures").glob("*.svg"))


def test_the_first_two_pages_hold_however_long_their_words(document):
    answers = [replace(each, text=f"{each.text} {LONG_NAME * 2}") for each in document.answers]
    evidence = [each for each in document.sections if each.division == "evidence"]
    sections = [Section("More", [Text(LONG_NAME * 30)], "evidence"), *evidence]
    longer = replace(document, title=LONG_NAME * 2, answers=answers, sections=sections)
    first, second, *_ = pages_of(longer)
    assert "Figure 1" in first.extract_text()
    assert "UKCP18" in second.extract_text()


def test_hundreds_of_stations_do_not_lengthen_it(document):
    stations = replace(document.stations, rows=document.stations.rows * 40)
    assert len(pages_of(replace(document, stations=stations))) <= 10


def test_names_stay_text_and_a_credit_s_address_is_a_link(document):
    names = ["<script>alert(1)</script>", "$x$ #panic() _a_ *b* \\", "../Ynys Môn"]
    plain = replace(
        document,
        title=names[1],
        answers=[Answer("Who?", name, name) for name in names],
        sections=[],
        stations=Grid(["Station"], [[Cell(name)] for name in names], ""),
        credit="Weather data by Example (https://example.org/licence).",
    )
    pdf = io.BytesIO(to_pdf(plain))
    text = " ".join(pdf_pages(pdf))
    assert [name for name in names if text.count(name) < 3] == []
    assert set(addresses(PdfReader(pdf).pages[0])) == {"https://example.org/licence"}
