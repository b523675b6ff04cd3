"""The places' shared sentences, and their agreement with the tables and the report."""

from dataclasses import replace

import numpy as np
import pytest

from ukwarming.geography.gazetteer import all_places
from ukwarming.months import january_of
from ukwarming.names import NATIONS
from ukwarming.report.page.cards import series_card
from ukwarming.report.page.place_cards import PlaceCards
from ukwarming.runtime.files import load

PLACES = 1500


def ranges_that_are_hard_to_round(random, unit):
    """They lie about zero, and about the width at which a range gets one more decimal place."""
    value = random.normal(0, unit, PLACES)
    margin = random.uniform(1.3 * unit, 1.7 * unit, PLACES)
    return np.c_[value, value - margin, value + margin]


@pytest.mark.parametrize("awkward", [False, True])
def test_a_shared_piece_is_just_what_the_place_would_have_been_given(demo, awkward):
    results, random = load(demo / "work/results.pickle"), np.random.default_rng(1)
    found = results.places.gazetteer
    rows = random.choice(np.flatnonzero(found.known), PLACES, replace=False)
    if awkward:
        level, rate, difference, change = (np.full_like(found.rate, np.nan) for _ in range(4))
        for ranges, unit in (level, 0.1), (rate, 0.01), (difference, 0.01), (change, 0.1):
            ranges[rows] = ranges_that_are_hard_to_round(random, unit)
        size = len(found.known)
        speed_up = replace(
            found.speed_up,
            rate_before=random.normal(0, 0.004, size),
            rate_after=random.normal(0, 0.004, size),
            p=random.uniform(0, 0.07, size),
            fragile=random.random(size) < 0.5,
        )
        found = replace(found, level=level, rate=rate, difference=difference, speed_up=speed_up)
        found = replace(found, headline_rate=rate, then_and_now={"year": change})
        results = replace(results, places=replace(results.places, gazetteer=found))

    cards = PlaceCards(results)
    data = cards.to_data()
    for part, pieces in cards.pieces().items():
        for piece, shared in zip(pieces, data[part], strict=True):
            assert awkward or len(shared["pieces"]) < len(found.known) / 5
            for row in rows[:: 1 if awkward and part != "charts" else 10]:
                assert shared["pieces"][shared["choices"][row]] == piece.make(row)


def test_a_rate_that_runs_into_a_new_year_is_labelled_with_it(demo):
    results = load(demo / "work/results.pickle")
    row = [place.id for place in all_places()].index("leeds")
    level_year = int(results.places.gazetteer.curve_years[row, -1])
    february = january_of(level_year + 1) + 1
    results = replace(results, settings=replace(results.settings, newest=february))
    level, rate, *_ = (piece.make(row) for piece in PlaceCards(results).pieces()["answers"])
    assert f"In {level_year} " in level and f"1980–{level_year + 1}" in rate


def test_a_card_does_not_lead_with_a_short_common_period(leeds_run):
    results = leeds_run.results
    found = results.places.gazetteer
    row = [place.id for place in all_places()].index("leeds")
    cards = PlaceCards(results)
    _, piece, *_ = cards.pieces()["answers"]
    headline, text = piece.make(row).split("</dd>", 1)
    rate, since_1980 = found.headline_rate[row, 0], found.years >= 1980
    slope, _ = np.polyfit(found.years[since_1980], found.annual[row, since_1980], 1)
    assert rate == pytest.approx(10 * slope, abs=0.005)
    assert f"By {rate:.2f} °C a decade over 1980–" in headline
    assert "Over 2010–" in text and f"alone it was {found.rate[row, 0]:.2f}" in text

    _, shared, *_ = cards.to_data()["answers"]
    for row in np.flatnonzero(found.known)[::20]:
        assert shared["pieces"][shared["choices"][row]] == piece.make(row)


def test_a_nations_card_sets_its_rate_beside_the_uks(demo):
    results = load(demo / "work/results.pickle")
    nations = [id_ for id_ in NATIONS if id_ in results.series]
    assert nations
    for id_ in nations:
        rate, uk_rate = (results.series[it].tmean.common.trend.rate.value for it in (id_, "uk"))
        answers = series_card(results, id_).answers
        assert f"{rate:.2f} °C a decade in {NATIONS[id_]}, and {uk_rate:.2f} in the UK" in answers
        assert "too short" not in answers


def test_a_focus_town_has_its_reports_numbers_on_its_card_and_in_the_table(
    leeds_run, chromium, publish
):
    results, town = leeds_run.results, leeds_run.table("towns").set_index("town").loc["leeds"]
    fit = results.subject.tmean
    rate, level = fit.common.trend.rate, fit.warming.level.level
    assert town[["rate_low", "level_high"]].tolist() == pytest.approx([rate.low, level.high])

    page = chromium.open(publish(results))
    opening, rate = page.text("#card"), results.subject.headline_rate.rate
    assert f"{rate.low:.2f} to {rate.high:.2f}" in opening and page.text("#pin") == "Leeds"
    page.go_to("#council=" + next(p.id for p in all_places() if p.full_name == "Leeds Council"))
    page.wait(lambda: page.text("#about").startswith("Council area"))
    page.go_to("#town=leeds")
    page.wait(lambda: page.text("#card") == opening)
    assert not page.one("#back").is_displayed()
