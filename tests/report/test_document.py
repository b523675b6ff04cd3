"""Whole reports, for the runs in which a sentence could easily be untrue.

Every run goes through `words_of`, which checks the rules that hold for any report.
"""

import re
import shutil
from dataclasses import replace

import pytest

from pipeline import analyse, as_table
from support import shared
from ukwarming.report import notices
from ukwarming.report.answers import WORLD_QUESTION, answers, station_notes
from ukwarming.report.document import compose
from ukwarming.report.summary import closing_lines
from ukwarming.results.tables import ImpossibleMonth, LeftOut
from ukwarming.results.verdict import grade
from ukwarming.runtime.files import load
from ukwarming.simulate import monthly_series

# Statistical terms, which the first page's answers must do without.
JARGON = r"\b[pq] [=<]|\bknot|common period|quadratic|piecewise|interval|anomal"
# Signs of a badly filled sentence: missing values, wrong plurals, stray braces, spaces or stops.
SLIPS = (
    r"\b(?:nan|None|inf)\b|\b1 (?:stations|years)|there are 1\b|of 0 "
    r"|\.\.|[{}]|−0\.0+\b|  +[a-z]| [,.] "
)
NUMBER = r"([+−]?\d+(?:\.\d+)?)"
MOST_WORDS_IN_A_SENTENCE = 36


def found(pattern, text):
    """The numbers of each match, where # in the pattern stands for a number."""
    matches = re.findall(pattern.replace("#", NUMBER), text)
    return [[float(each.replace("−", "-")) for each in match] for match in matches]


def check_answer(answer):
    """Check that an answer is short and plain, and that its verdict agrees with its numbers."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", answer.text)
    assert len(sentences) <= 2, answer
    assert max(len(sentence.split()) for sentence in sentences) <= MOST_WORDS_IN_A_SENTENCE, answer
    assert not re.findall(f"{JARGON}|{SLIPS}", f"{answer.headline}. {answer.text}"), answer
    rates_and_gap = r"# °C a decade\D+#\D*\. The gap, # \(# to #\)"
    for ours, theirs, gap, low, high in found(rates_and_gap, answer.text):
        assert ours - theirs == pytest.approx(gap), answer
        assert ("small enough to be chance" in answer.text) == (low <= 0 <= high), answer
    for low, high in found(r"\(# to #\) for each degree", answer.text):
        assert answer.headline.startswith("Faster") == (low > 1), answer
        assert answer.headline.startswith("No clear") == (low <= 0 <= high), answer


def check_table(table):
    """Check that a table's sums and verdicts agree with its numbers, and return its text."""
    lines = [[cell.text for cell in row] for row in table.rows]
    text = "\n".join(" | ".join(line) for line in lines)
    for then, now, change in found("# → #: #", text):
        assert then + change == pytest.approx(now), text
    if rain := found("# → # mm", text):
        year, *seasons = rain
        assert [sum(period) for period in zip(*seasons)] == year, text
    for low, high in found(r"in step: \S+ \(# to #\) \|", text):
        assert low <= 0 <= high, text
    if "p" in table.head:
        for *_, p, verdict in lines:
            assert verdict.startswith(grade(0 if p == "< 0.001" else float(p))), text
    return "\n".join([" | ".join(table.head), text, table.caption])


def words_of(results):
    """All that the report and the terminal say, apart from the figures."""
    for id_ in results.series:
        for answer in answers(results, id_):
            check_answer(answer)
    document = compose(results, {})
    words = [*closing_lines(results, []), check_table(document.stations), document.credit]
    for section in document.sections:
        words.append(section.title)
        for block in section.blocks:
            if block.kind == "grid":
                words.append(check_table(block))
            else:
                words.append(block.formula if block.kind == "equation" else block.text)
    text = "\n".join(words)
    assert not re.findall(SLIPS, text)
    return text


def check_phrases(text, said, unsaid=()):
    assert [phrase for phrase in said if phrase not in text] == []
    assert [phrase for phrase in unsaid if phrase in text] == []


def about(results, id_):
    """The same run's report on another of its stations, without the closer look at it."""
    none = LeftOut(id_, "", "", "", "it was not examined")
    focus = replace(results.focus, id=id_, diagnostics=none, world=none, since_late_1800s=none)
    return replace(results, focus=replace(focus, area=None, area_outlook={}))


# Awkward records, which share one run

USUAL = monthly_series(0)
YEAR = USUAL.index.year.to_numpy()
RECORDS = {
    "cooling": monthly_series(1, rate=-0.4),
    "flat": monthly_series(2, rate=0),
    "slowing": monthly_series(3, rate=1, change=-0.9),
    "fifteen": monthly_series(4, years=15),
    "constant": USUAL * 0 + 10,
    "three": monthly_series(5)[:3],
    "two": monthly_series(6)[:24],
    "julys": monthly_series(7)[6::12],
    "closed": monthly_series(8, years=150, rate=0, change=0.6, knot=1950)[:"2000"],
    "recent": USUAL + 0.25 * (YEAR - 2010).clip(0) - 0.15 * (YEAR - 1980).clip(max=0),
}
EXPECTED = {
    "cooling": (["Cooling, by", "cooler than"], ["cooling warmed by"]),
    "flat": (["No clear trend", "No clear change from 1961–1990"], ["°C warmer"]),
    "slowing": (["No: it slowed around"], ["Yes"]),
    "fifteen": (["needs 20 years", "so it is measured from 201"], ["than in 1961–1990"]),
    "three": (["These data cannot say"], ["warmed by", "The rate in detail"]),
    "two": (["The reason is the same", "fewer than 3 complete years"], ["warmest"]),
    "julys": (["These data cannot say", "onfounded"], ["warmed by"]),
    "closed": (["closed has not reported since December 2000", "as of 2000"], ["| Now"]),
    "recent": (["Yes, around 20", "a decade from 1980 to 20"], ["No change of pace"]),
}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    # Under the heading "date", the record of Julys could be one of whole years.
    table = as_table(**RECORDS).replace("date,", "month,", 1)
    folder = tmp_path_factory.mktemp("awkward")
    return analyse(folder, table, adjust=False, focus="constant").results


@pytest.mark.parametrize("name", EXPECTED)
def test_an_awkward_record_gets_true_words(awkward, name):
    check_phrases(words_of(about(awkward, name)), *EXPECTED[name])


def test_a_constant_record_gets_true_words_even_as_the_focus(awkward):
    said = ["equal warmest year of 66", "within 0.1 °C of", "No clear trend"]
    check_phrases(words_of(awkward), said, ["was 0.0 °C above", "still speeding up", "rising"])


def test_the_headline_rate_is_not_a_line_that_the_data_reject(awkward):
    ((rate, first),) = found("By # .* over #–2000", answers(awkward, "closed")[1].headline)
    assert rate == pytest.approx(0.6, abs=0.15)
    assert abs(first - 1950) <= 10


def test_a_variable_that_the_report_does_not_know_is_passed_over(awkward):
    flat = awkward.stations["flat"]
    with_wind = replace(flat, variables=flat.variables | {"wind": flat.tmean})
    extended = replace(awkward, stations=awkward.stations | {"flat": with_wind})
    assert words_of(about(extended, "flat")) == words_of(about(awkward, "flat"))


def test_a_run_says_first_that_it_made_no_adjustment(awkward):
    assert "adjust is false" in compose(awkward, {}).notice
    check_phrases(words_of(awkward), [], ["too few here", "As recorded |", "The adjustment covers"])


def test_a_run_without_the_globe_asks_nothing_about_it(awkward):
    said = ["There is no comparison with the world", "There is no outlook"]
    check_phrases(words_of(awkward), said, [WORLD_QUESTION, "HadCRUT", "G(t)"])


def test_what_was_passed_over_is_named_without_flooding_the_terminal(awkward):
    unread = [LeftOut(f"{n}.csv", "reading", "", "", f"its column 'X{n}'") for n in range(200)]
    zeros = [ImpossibleMonth("", f"{year}-07", "zeros") for year in range(1900, 2000)]
    stations = {id_: replace(s, impossible_months=zeros) for id_, s in awkward.stations.items()}
    lines = closing_lines(replace(awkward, unread=unread, stations=stations), [])
    said = [
        "from 0.csv: its column 'X0'.",
        "195 more",
        "July 1900, July 1901 and 98 others (zeros)",
    ]
    check_phrases("\n".join(lines), said)
    assert len(lines) < 25


# Lone records


def test_a_short_southern_record(tmp_path):
    values = USUAL.set_axis(USUAL.index + 6)["2005":"2024-09"]
    table = values.rename("tmean").rename_axis("date").reset_index()
    text = table.assign(station="A", latitude=-43, longitude=147).to_csv(index=False)
    said = ["winter 2024 was", "No record covers the usual baseline", "is as recorded"]
    unsaid = ["summer 2024", "compare with", "Joint series", "Rain", "credit the data"]
    check_phrases(words_of(analyse(tmp_path, text).results), said, unsaid)


def test_a_southern_year_of_frost_is_the_calendar_year(leeds):
    nearest = leeds.stations[leeds.focus.nearest_station.id]
    southern = replace(nearest, info=replace(nearest.info, southern=True))
    moved = replace(leeds, stations=leeds.stations | {nearest.info.id: southern})
    check_phrases(words_of(leeds), ["frost runs from July to June"])
    check_phrases(words_of(moved), ["frost runs from January to December"], ["July to June"])


def test_a_record_with_one_value_a_year(tmp_path):
    years = USUAL.groupby(YEAR).mean().round(2).rename("tmean").rename_axis("year")
    years = years.to_frame().assign(rain=600 + years.index % 7 * 20)
    said = ["Data to 2024.", "one value a year", "fitted to the yearly values", "| Whole year"]
    unsaid = ["December", "January", "monthly values", "Warm months follow", "Winter", "five"]
    check_phrases(words_of(analyse(tmp_path, years.to_csv()).results), said, unsaid)


# Networks


@pytest.fixture(scope="module")
def leeds(leeds_run):
    return leeds_run.results


def test_a_place_gets_changes_and_a_named_station_s_values(leeds):
    station = leeds.name(leeds.focus.nearest_station.id)
    said = [
        "Warming in Leeds: an estimate",
        "The change in Leeds from 1991–2020",
        f"Averages at {station} in 1991–2020",
        f"Frost days a year at {station}",
        "Frost is too local",
        "The early years of that ranking",
        "Over 1961–2024, rain in Leeds",
    ]
    check_phrases(words_of(leeds), said, ["1961–1990", "shifted by", "Left out of the comparison"])


@pytest.mark.parametrize(
    ("name", "kind", "title"),
    [
        ("Isle of Wight", "estimate", "Warming in the Isle of Wight"),
        ("UK (HadUK-Grid)", "region", "Warming for the UK (HadUK-Grid)"),
        ("Bridge of Allan", "estimate", "Warming in Bridge of Allan"),
    ],
)
def test_a_name_that_takes_the_has_it_in_every_sentence(leeds, name, kind, title):
    place = replace(leeds.subject, info=replace(leeds.subject.info, name=name, kind=kind))
    words = words_of(replace(leeds, focus=replace(leeds.focus, place=place)))
    assert title in words
    articles = re.findall(f"(the )?{re.escape(name)}(?!.*\\|)", words)  # Tables' rows need none.
    assert set(articles) == {"the " if " the " in title else ""}


def test_a_copy_is_named_in_the_terminal_and_the_report(leeds):
    (line,) = notices.copies(leeds)
    assert "Export" in line
    assert words_of(leeds).count(line) == 2


def test_a_move_that_made_no_step_is_not_called_a_shift(leeds, stations):
    note = station_notes(leeds, stations[2].id)[-1].text
    check_phrases(note, ["1995 made no detectable shift"], ["on moving site"])


def test_the_demo_s_globe_is_called_simulated(demo):
    said = ["The globe here is simulated", WORLD_QUESTION, "If the past link between"]
    check_phrases(words_of(load(demo / "work/results.pickle")), said, ["HadCRUT"])


@pytest.fixture(scope="module")
def real_results(real):
    return load(real / "work/results.pickle")


def test_the_real_report(real_results):
    said = [
        "Over 1980–2024 Cambridge warmed by 0.3",
        "Yes across the UK",
        "above its average in the late 1800s",
        "rain in the UK rose by",
        "G(t)",
        "Globe |",
        "HadCRUT5",
        "removes nearly all of any trend",
        "1949–2004 (closed)",
    ]
    check_phrases(words_of(real_results), said, ["Global temperature ends"])


def test_real_stations_that_are_not_like_the_rest_are_marked(real_results):
    assert "bridge it" in notices.status(real_results, "cardiff")
    assert notices.status(real_results, "oxford") == ""
    latest = answers(real_results, "newtonrigg")[-1]
    assert latest.headline.endswith("(estimated)")
    assert "estimates, not readings" in latest.text


def test_every_real_station_that_is_not_in_step_is_named_with_a_local_cause(real_results):
    (paragraph,) = (line for line in words_of(real_results).splitlines() if "As recorded, " in line)
    for row in real_results.compared:
        assert (real_results.name(row.station) in paragraph) == (row.standing != "in step")
    comparison = answers(real_results, "whitby")[3]
    assert comparison.headline == "Its own record differs from the UK"
    assert comparison.text.endswith("local: the site, its town’s growth or its own climate.")


def test_a_short_record_is_faster_than_the_world_only_since_its_start(real_results):
    assert answers(real_results, "whitby")[4].headline.startswith("Faster since 1961: ")
    assert answers(real_results, "oxford")[4].headline.startswith("Faster: ")


def test_the_bend_that_the_globe_leaves_has_its_own_year_and_direction(real_results):
    world = real_results.focus.world
    slowing = replace(world.change, value=-0.4)
    world = replace(world, knot=1900, change=slowing, p_piecewise=0.014)
    results = replace(real_results, focus=replace(real_results.focus, world=world))
    check_phrases(words_of(results), ["some evidence of a slowing around 1900", "Its best fit"])
    assert "Its best fit" not in words_of(real_results)


def test_a_globe_that_lags_the_stations_is_named(real_results):
    globe = real_results.network.globe
    globe = replace(globe, year=globe.year[:-3], smoothed=globe.smoothed[:-3])
    results = replace(real_results, network=replace(real_results.network, globe=globe))
    check_phrases(words_of(results), ["Global temperature ends in 2021", "By 2021 the world"])


def test_a_closed_station_says_so_first_and_gives_its_area_today(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for name in "southampton", "hurn", "oxford", "eastbourne", "heathrow", "yeovilton":
        shutil.copy(shared(f"data/stations-2025-09/{name}data.txt"), source)
    results = analyse(tmp_path, source, focus="station:southampton").results
    first_line = words_of(results).splitlines()[0]
    assert first_line.startswith("Southampton has not reported since March 2000")
    ((rate, low, high),) = found(r"over 1980–2025 was # °C a decade \(# to #\)", first_line)
    assert low < 0.36 < high and rate < 0.5


def test_a_local_trend_is_not_called_in_step(tmp_path):
    results = analyse(tmp_path, shared("inputs/networks/local_trend"), focus="city").results
    _, rate, _, comparison, _ = answers(results, "city")
    assert rate.headline.endswith("as recorded")
    assert comparison.headline.startswith("Its own record differs")
    check_phrases(words_of(results), ["came gradually", "here or at another station"])


def test_daily_records_that_end_in_different_years(tmp_path):
    results = analyse(tmp_path, shared("data/daily"), hot_day=30).results
    check_phrases(words_of(results), ["Hot days (30 °C or more) a year"], ["needs daily records"])
    _, rate, _, comparison, _ = answers(results, "heathrow")
    assert rate.headline.endswith("1980–2026")
    assert "In the months of 1980–2025 that both have" in comparison.text
