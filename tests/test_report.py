"""The words, figures and PDF, for the cases in which a sentence could easily be untrue."""

import re
from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from pypdf import PdfReader

from pipeline import analyse, as_table, pdf_pages
from studies.trials import station as series
from support import shared, write_stations
from ukwarming.analysis import rows
from ukwarming.data.names import file_stem
from ukwarming.errors import CannotFit
from ukwarming.figures import PER_RUN, PER_STATION, notation
from ukwarming.figures import plot as plotting
from ukwarming.jobs.files import load
from ukwarming.report.answers import answers
from ukwarming.report.cards import station_card
from ukwarming.report.document import compose

JARGON = r"\b[pq] [=<]|\bknot|common period|quadratic|piecewise|interval"
SLIPS = (
    r"\b(?:nan|None|inf)\b|\b1 (?:stations|years)|there are 1\b|of 0 "
    r"|\.\.|\. [a-z]{2,} |[{}]|−0\.0+\b"
)


@pytest.fixture
def legible(monkeypatch):
    """Fail on any figure whose text leaves the page or touches other text."""

    def checked(figure):
        canvas, drawn = FigureCanvasAgg(figure), []
        with monkeypatch.context() as patch:
            patch.setattr(Text, "draw", lambda text, _: drawn.append(text))
            canvas.draw()
        texts = [t for t in drawn if t.get_visible() and t.get_text()]
        boxes = [(t.get_text(), t.get_window_extent().padded(-1.4)) for t in texts]
        assert not [text for text, box in boxes if box.x0 < 0 or box.x1 > figure.bbox.x1]
        assert not [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)]
        return b""

    monkeypatch.setattr(plotting.images, "as_png", checked)


def check(run, said, unsaid):
    first, *_ = pages = run.pages()
    text = " ".join(pages)
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []
    assert not re.findall(JARGON, first) and "UKCP18" in first
    assert not re.findall(SLIPS, text + run.summary)


LONG_NAME = "A station with a very long name, as some councils give"
CASES = {
    "one station": (
        {"a": series(0, rate=0.5)},
        ["warmed by", "needs daily records", "as recorded"],
        ["UK series", "oint series", "coastline", "compare", "provisional", "Rain"],
    ),
    "cooling": ({"a": series(0, rate=-0.4)}, ["cooled", "cooler than"], ["warmed by"]),
    "flat": ({"a": series(1, rate=0)}, ["No clear trend", "No clear change"], ["warmed by"]),
    "slowing": (
        {"a": series(0, rate=1, change=-0.9)},
        ["No: clear evidence of a slow-down", "the bend that a straight line misses"],
        ["evidence of a speed-up", "over: the weather"],
    ),
    "fifteen years": (
        {"a": series(0, years=15)},
        ["needs 20 years", "measured from its own years"],
        ["clear ev", "Has the rate changed"],
    ),
    "three months": ({"a": series(0)[:3]}, ["These data cannot say"], ["warmed by", "Figure"]),
    "only Julys": ({"a": series(0)[6::12]}, ["These data cannot say", "onfounded"], ["warmed by"]),
    "closed": (
        {LONG_NAME: series(0)[:"2000"], "b": series(1), "c": series(2)},
        ["ends in December 2000", "In 2000, when the record ends", "the station average"],
        ["for the UK", "Now"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_words_and_figures_stay_true(tmp_path, legible, case):
    records, said, unsaid = CASES[case]
    check(analyse(tmp_path, as_table(**records)), said, unsaid)


@pytest.mark.parametrize(
    ("config", "said", "unsaid"),
    [
        ({"since": 2020}, ["too short"], ["Since 2020 there"]),
        ({"focus": "UK"}, ["Warming in the UK", "Stations range from"], ["In step with the UK"]),
        (
            {"focus": "leeds", "baseline": "1991-2020"},
            ["Warming in Leeds: an estimate", "above all Simulated", "the 1991–2020 average"],
            ["Frost days", "Seasons in Leeds swing", "1961–1990"],
        ),
    ],
)
def test_other_settings(tmp_path, legible, stations, config, said, unsaid):
    check(analyse(tmp_path, write_stations(tmp_path / "source", stations), **config), said, unsaid)


def test_a_daily_record_gets_hot_days(tmp_path, legible):
    run = analyse(tmp_path, shared("data/daily"), focus="uk000056225", hot_day=30)
    check(run, ["A hot day reaches 30 °C", "Hot days at"], ["needs daily records"])


def test_an_impossible_month_is_named_once_with_its_reason(tmp_path):
    values = series(0).copy()
    values["2001-07"] = 49
    summary = analyse(tmp_path, as_table(a=values)).summary
    assert "July 2001" in summary and "impossible for the time of year" in summary
    assert "2001-07" not in summary


def test_a_move_that_made_no_step_is_not_called_a_shift(tmp_path, stations):
    moved = replace(stations[0], moves=(pd.Period("1995-01"),))
    results = analyse(tmp_path, write_stations(tmp_path / "source", [moved, *stations[2:]])).results
    text = station_card(results, moved.id)[-1].text
    assert "1995 made no detectable shift" in text and "shifted by" not in text


def test_the_headline_rate_is_not_a_line_that_the_data_reject(tmp_path):
    records = {"a": series(0, years=150, rate=0, change=0.6, knot=1950)[:"2000"], "b": series(1)}
    rate = answers(analyse(tmp_path, as_table(**records)).results, "a")[1]
    value, first = re.match(r"By (\S+) .* over (\d+)–2000", rate.headline).groups()
    assert float(value) == pytest.approx(0.6, abs=0.15) and abs(int(first) - 1950) <= 10


@pytest.mark.parametrize(
    ("rank", "words"),
    [
        (1, "warmest"),
        (2, "second warmest"),
        (12, "12th warmest"),
        (21, "21st warmest"),
        (60, "coldest"),
    ],
)
def test_ranks_in_words(rank, words):
    assert notation.ranked(rank, 60) == words


def test_the_real_report(real, legible):
    first, *_ = pages = pdf_pages(real / "report.pdf")
    wanted = "About 1.6 °C warmer", "0.37 °C a decade", "December 2024", "Yes across the UK"
    assert [part for part in wanted if part not in first] == [] and not re.findall(JARGON, first)
    assert "Figure 1" in first and 8 <= len(pages) <= 11
    assert " ".join(pages).count("Open Government Licence") == 1
    assert not any(len(page.images) for page in PdfReader(real / "report.pdf").pages)

    results = load(real / "work/results.pickle")
    for name in PER_RUN:
        plotting.render(name, results, "credit")
    for station in results.sites:
        said = " ".join(f"{a.headline}. {a.text}" for a in station_card(results, station))
        assert not re.findall(SLIPS, said) and not re.findall(JARGON, said)
    for name in PER_STATION:
        plotting.render(name, results.of["suttonbonington"], "credit")


def test_every_figure_is_in_the_report_and_draws_only_published_numbers(demo):
    results = load(demo / "work/results.pickle")
    document = compose(results, dict.fromkeys(PER_RUN, ""))
    pictures = [b for s in document.sections for b in s.blocks if b.kind == "picture"]
    assert set(PER_RUN) - {p.name for p in [document.lead, *pictures]} == {"hot_days"}
    assert all(type(row) in rows.TABLES.values() for picture in pictures for row in picture.rows)
    with pytest.raises(CannotFit, match="daily"):
        plotting.plan("hot_days", results)


def test_names_stay_text_in_the_pdf_figures_and_tables(tmp_path):
    names = ["<script>alert(1)</script>", "$x$ #panic() _a_ *b* \\", "=1+1", "../Ynys Môn"]
    run = analyse(tmp_path, as_table(**dict.fromkeys(names, series(0))), focus="xpanicab")
    text = " ".join(run.pages())
    assert [name for name in names if name not in text] == []
    assert names[1] in (run.folder / "lead.svg").read_text()
    assert "'=1+1" in set(run.table("stations").name)
    assert all(re.fullmatch(r"\w+", file_stem(station)) for station in run.results.sites)
