"""Numbers and sentences from plain values: none may contradict what stands beside it."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ukwarming.figures import notation
from ukwarming.models.estimates import Estimate
from ukwarming.report import wording
from ukwarming.report.wording import Bend, SeasonChange
from ukwarming.results.verdict import grade


def between(low, high):
    return Estimate.from_interval((low + high) / 2, low, high)


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def test_a_p_just_under_the_threshold_is_not_rounded_onto_it():
    assert notation.p_value(0.0499) == "p = 0.0499"
    assert notation.p_value(0.034) == "p = 0.034"


@given(st.integers(1000, 100_000).map(lambda millionths: millionths / 1e6))
def test_a_printed_p_has_the_grade_of_the_true_one(p):
    assert grade(numbers(notation.p_value(p))[0]) == grade(p)


@given(st.floats(1e-6, 0.1), st.sampled_from([-1, 1]), st.sampled_from([0, 1]))
def test_a_printed_range_holds_the_threshold_only_if_the_true_one_does(distance, side, threshold):
    found = between(threshold + side * distance, 3)
    _, low, _ = numbers(notation.estimate(found, threshold=threshold))
    assert (low <= threshold) == found.covers(threshold)


@pytest.mark.parametrize(("low", "text"), [(0.999, "1.0 to 1.9"), (1.02, "1.02 to 1.9")])
def test_a_bound_has_more_decimals_only_where_its_verdict_needs_them(low, text):
    assert notation.bounds(between(low, 1.9), places=1, threshold=1) == text


@pytest.mark.parametrize(
    ("p", "words"), [(0.001, "a clear"), (0.04, "some evidence of a"), (0.2, "no detectable")]
)
def test_a_difference_is_graded_as_a_bend_is(p, words):
    assert notation.difference_between("them", p) == f"{words} difference between them"


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0.003, 0.2))
def test_a_comparison_adds_up_and_its_verdict_follows_its_range(rate, against_rate, margin):
    difference = between(rate - against_rate - margin, rate - against_rate + margin)
    answer = wording.comparison("A", "the UK", "those years", rate, against_rate, difference)
    ours, theirs, gap, low, high = numbers(answer.text)
    assert ours - theirs == pytest.approx(gap)
    assert low <= gap <= high
    assert answer.headline.startswith("In step") == (low <= 0 <= high)


def test_the_same_rates_with_different_verdicts_show_why():
    def text(standing, difference):
        rates = 0.38, 0.33, difference
        return wording.comparison("A", "the UK", "1980–2025", *rates, standing=standing).text

    assert "(−0.01 to 0.11), is small enough" in text("in step", between(-0.01, 0.11))
    assert "many stations are compared" in text("in step", between(0.002, 0.1))
    assert "(0.03 to 0.07), is too large" in text("faster", between(0.03, 0.07))


def test_a_cooling_series_is_not_said_to_warm():
    answer = wording.comparison("A", "the UK", "1980–2025", -0.2, 0.3, between(-0.6, -0.4))
    assert answer.headline == "A lower rate than the UK"
    assert "warmed" not in answer.text


@given(st.floats(-5, 20), st.floats(-2, 2))
def test_then_plus_the_change_is_now(then, change):
    found = SeasonChange(between(change - 0.5, change + 0.5), then, then + change)
    table = wording.then_and_now_table("at A", "then", "now", {"tmean": {"winter": found}})
    printed_then, printed_now, printed_change, _, _ = numbers(table.rows[0][1].text)
    assert printed_then + printed_change == pytest.approx(printed_now)


@given(st.lists(st.floats(0, 900), min_size=4, max_size=4))
def test_rounded_seasons_sum_to_the_rounded_year(seasons):
    rounded = notation.round_to_sum(seasons)
    assert sum(rounded) == round(sum(seasons))
    assert rounded == pytest.approx(seasons, abs=1)


def test_a_recorded_rate_just_outside_the_range_is_seen_to_be():
    answer = wording.warming_rate("at A", between(0.382, 0.8), "1980–2025", recorded=0.378)
    assert answer.headline == "By 0.59 °C a decade over 1980–2025, or 0.378 as recorded"
    assert "0.382 to 0.800" in answer.text


def test_warming_so_far_is_told_apart_from_the_paris_limit():
    answer = wording.warming_so_far("in Leeds", between(1.1, 1.9), "1961–1990", 2025)
    assert answer.headline == "About 1.5 °C warmer than in 1961–1990"
    assert re.search("local.*Paris.*whole world.*pre-industrial", answer.text)


@pytest.mark.parametrize(
    ("before", "after", "p", "fragile", "headline", "reason"),
    [
        (0.0, 0.3, 0.001, False, "Yes, around 1985", "too marked to be chance"),
        (0.0, 0.3, 0.001, True, "Probably, around 1985", "rests on a few years"),
        (0.0, 0.3, 0.03, False, "Probably, around 1985", "only moderate"),
        (0.5, 0.1, 0.001, False, "No: it slowed around 1985", "too marked to be chance"),
        (-0.5, -0.1, 0.03, False, "Probably not: the cooling eased around 1985", "only moderate"),
        (0.0, 0.3, 0.06, False, "No change of pace has been detected", "could be hidden"),
    ],
)
def test_each_verdict_on_a_speed_up_gives_its_reason(before, after, p, fragile, headline, reason):
    answer = wording.speed_up("at A", Bend("at A", 1900, 1985, before, after, p, fragile))
    assert answer.headline == headline
    assert reason in answer.text


def test_a_wider_series_answers_only_where_the_local_one_cannot():
    national = [Bend("across the UK", 1880, 1985, 0.05, 0.33, p=0.0001)]
    unclear, slowing = (Bend("at A", 1959, 1990, 0.5, 0.1, p) for p in (0.4, 0.001))
    assert wording.speed_up("at A", unclear, national).headline.startswith("Yes across the UK")
    assert wording.speed_up("at A", slowing, national).headline.startswith("No: it slowed")
    assert "too short to test" in wording.speed_up("at A", None, national).text


@pytest.mark.parametrize(
    ("rank", "ties", "words"),
    [
        (1, 0, "warmest"),
        (2, 0, "second warmest"),
        (12, 0, "12th warmest"),
        (21, 0, "21st warmest"),
        (60, 0, "coldest"),
        (1, 1, "equal warmest"),
        (58, 2, "equal coldest"),
    ],
)
def test_ranks_count_from_the_nearer_end(rank, ties, words):
    assert notation.ranked(rank, 60, ties) == words
