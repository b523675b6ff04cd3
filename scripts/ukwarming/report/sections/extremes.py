"""Frost days, very warm months and hot days."""

from collections.abc import Callable, Iterator
from functools import partial

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures.notation import sentences
from ukwarming.models.estimates import Estimate
from ukwarming.report.blocks import (
    METHOD,
    Drawing,
    Part,
    grid,
    paragraph,
)


def parts(results: Results) -> list[Part]:
    own, hot_day = results.own, results.scope.hot_day
    found = own.extremes("record")
    if not found:
        return []
    terms = [
        METHOD["frost"] * ("frost_days_now" in found),
        METHOD["warm_months"].format(baseline=own.about.baseline) * ("warm_month_share" in found),
        f"A hot day reaches {hot_day:g} °C." if "hot_days_now" in found else _no_hot_days(own),
    ]
    lines = [
        [
            label,
            f"{then.first_year}: {show(then.estimate)}",
            f"{now.last_year}: {show(now.estimate)}",
            change,
        ]
        for label, then, now, show, change in _measures(found, hot_day)
    ]
    return [
        paragraph(*terms),
        grid(
            [
                "",
                "Then",
                "Now" if own.about.end == results.newest else "Latest",
                "In an average decade",
            ],
            lines,
            METHOD["then_and_now"],
        ),
        Drawing("frost"),
        Drawing("hot_days"),
        Drawing("warm_months"),
    ]


def in_brief(own: Tables, hot_day: float) -> str:
    return sentences(
        *(
            f"{label}: {show(then.estimate)} in {then.first_year}, and "
            f"{show(now.estimate)} in {now.last_year}."
            for label, then, now, show, _ in _measures(own.extremes("record"), hot_day)
        )
    )


def _measures(
    found: dict[rows.Measure, rows.Extreme], hot_day: float
) -> Iterator[tuple[str, rows.Extreme, rows.Extreme, Callable[[Estimate], str], str]]:
    """Each one's label, its rows for then and now, how to write them, and its change."""
    days = partial(num.estimate, places=0)
    if frost := found.get("frost_change_percent"):
        change = num.estimate(frost.estimate, "%", 0, signed=True)
        yield "Frost days a year", found["frost_days_then"], found["frost_days_now"], days, change
    if hot := found.get("hot_day_odds_ratio"):
        label, change = f"Days of {hot_day:g} °C a year", f"odds × {num.estimate(hot.estimate)}"
        yield label, found["hot_days_then"], found["hot_days_now"], days, change
    if warm := found.get("warm_month_odds_ratio"):
        then, now = found["warm_month_probability_then"], found["warm_month_probability_now"]
        change = f"odds × {num.estimate(warm.estimate)}"
        yield "Chance of a very warm month", then, now, num.percent, change


def _no_hot_days(own: Tables) -> str:
    if reason := own.why_not("hot days"):
        return f"No trend in hot days is given: {reason}."
    return "Counting hot days needs daily records, and this series is monthly."
