"""Each figure's title, subtitle and caption. CannotFit says why there is nothing to draw."""

from dataclasses import dataclass

from ukwarming.data.names import UK
from ukwarming.errors import CannotFit
from ukwarming.figures.notation import PER_DECADE, decimal, years_of
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.report import findings
from ukwarming.report import numbers as num
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables


@dataclass(frozen=True)
class Caption:
    title: str
    """The finding."""
    subtitle: str
    """What is plotted, and its units."""
    text: str
    """What to see."""

    @property
    def alt(self) -> str:
        return f"{self.title}. {self.subtitle}."


def briefing(own: Tables) -> Caption:
    record = own.find("trends", variable="tmean", period="record")
    return Caption(
        _trend_title(findings.name(own), record),
        f"Annual mean temperature, °C from the {own.one('stations').baseline} average",
        "Each bar is a year with at least ten months of data. The solid line is the trend of the "
        "whole record, with its 95% band; a dashed line is the trend of the common period.",
    )


def seasonal_fit(own: Tables) -> Caption:
    cycle = _needed(own, "trend", own.find("cycle"))
    return Caption(
        f"Seasons at {findings.name(own)} swing {cycle.amplitude:.1f} °C either side of the trend",
        "Monthly mean temperature in the record’s last years, °C",
        f"The model is a slow trend plus a repeating cycle, which peaks about {cycle.peak_date}. "
        "The grey stalks are what it leaves over: the weather, which sets each interval’s width.",
    )


def seasons(own: Tables) -> Caption:
    _needed(own, "seasons", own.find("contrasts", contrast="seasons_differ"))
    test = own.all("contrasts", contrast="seasons_differ")[-1]
    finding = "Rates differ" if test.p < SOME_EVIDENCE else "No detectable difference"
    span = years_of(own.one("trends", variable="tmean", period=test.period))
    return Caption(
        f"{finding} between the seasons at {findings.name(own)}",
        f"Rate in each season, {span}, {PER_DECADE}, with 95% intervals",
        "Each season has a quarter of the data, so its interval is wider than the whole year’s. "
        "Winter is December to February.",
    )


def models(own: Tables) -> Caption:
    _needed(own, "acceleration", own.find("models", period="record"))
    low, *_, high = sorted(row.rate_now for row in own.all("models", period="record"))
    return Caption(
        f"Three models put the latest rate at {findings.name(own)} at "
        f"{num.interval(low, high, 2)} {PER_DECADE}",
        f"Annual mean temperature, °C from the {own.one('stations').baseline} average",
        "Compare the gaps between the lines with the scatter of the years and with the straight "
        "line’s 95% band. A curve always fits a little better, and is least sure at its ends.",
    )


def start_year(own: Tables) -> Caption:
    rows = own.all("sensitivity", varied="start")
    if len(rows) < 2:
        raise CannotFit("the record is too short to vary its start")
    rates = [row.rate for row in rows]
    return Caption(
        f"The start year moves the rate at {findings.name(own)} from "
        f"{num.interval(min(rates), max(rates), 2)} {PER_DECADE}",
        f"Fits from each start year to {own.one('stations').end[:4]}",
        "Later starts leave fewer years, so the 95% band widens. On the right, a test finds a "
        "change only below the line at 0.05; a steep stretch means that a few years decide it.",
    )


def residuals(own: Tables) -> Caption:
    first = _needed(own, "trend", own.find("autocorrelation"))
    return Caption(
        f"One month’s residual at {findings.name(own)} has a correlation of "
        f"{decimal(first.residuals)} with the next",
        "What the linear model leaves over (grey), and what the noise model expects (red)",
        "Look for drift over time, months outside the model’s range, correlation that outlasts the "
        "red curve, and tails that leave the straight line. Each would put the intervals in doubt.",
    )


def frost(own: Tables) -> Caption:
    row = own.find("extremes", measure="frost_change_percent", period="record")
    change, name = _needed(own, "frost", row), findings.name(own)
    verb = "risen" if change.estimate > 0 else "fallen"
    return Caption(
        f"Frost days at {name} have {verb} by {abs(change.estimate):.0f}% a decade"
        if num.sign(change)
        else f"No detectable trend in frost days at {name}",
        "Days of air frost in each complete winter, July to June",
        "Single winters vary far more than the trend does. The line changes by a fixed percentage "
        "each decade, so neither it nor its 95% band can fall below zero.",
    )


def warm_months(own: Tables) -> Caption:
    share = _needed(own, "very warm months", own.find("extremes", measure="warm_month_share"))
    return Caption(
        f"{share.estimate:.0%} of months at {findings.name(own)} were very warm "
        f"in {years_of(share)}",
        "Red months were above their calendar month’s 90th percentile for 1961–1990",
        "In an unchanged climate one square in ten would be red, evenly from left to right. "
        "White squares have no data.",
    )


def joint_series(results: Results) -> Caption:
    if not results.joint or not len(results.tables.charts["annual"].years):
        raise CannotFit("too few stations report together")
    trend = results.of[results.joint].all("trends", variable="tmean")[-1]
    text = "The red line is fitted to all stations at once, so openings and closures make no trend."
    if results.tables.find("reference"):
        text += " It can be checked against the blue, from the Met Office’s far denser network."
    return Caption(
        _trend_title(num.capital(results.name(results.joint)), trend),
        f"Annual mean temperature, °C from the {results.tables.charts['annual'].baseline} average",
        text,
    )


def comparison(results: Results) -> Caption:
    if not (rows := results.compared):
        raise CannotFit("no stations can be compared over the common period")
    trends = (results.of[r.station].one("trends", variable="tmean", period="common") for r in rows)
    warming = sum(num.sign(trend) > 0 for trend in trends)
    differing = sum(row.q < SOME_EVIDENCE for row in rows)
    name, span = results.name(rows[0].against), f"{results.scope.since}–{results.newest[:4]}"
    ringed = results.joint == UK and any(row.station == results.focus for row in rows)
    return Caption(
        f"Warming is detectable at {warming:,} of {num.count(len(rows), 'station')}; "
        f"{differing or 'none'} {'stand' if differing > 1 else 'stands'} out from {name}",
        f"Mean temperature, {span}, {PER_DECADE}, with 95% intervals",
        f"The dashed lines mark {name}. Differences are known better than rates, because shared "
        "weather cancels. Black ones stand out after allowing for the number of tests (q < 0.05)."
        + (f" A ring on the map marks {results.name(results.focus)}." if ringed else ""),
    )


def station_years(results: Results) -> Caption:
    joint_series(results)
    annual, table = results.tables.charts["annual"], results.tables.charts["years"]
    if table.empty:
        raise CannotFit("no station has a year of data")
    warmest = annual.years[annual.anomalies.argmax()]
    return Caption(
        f"Across these stations the warmest year so far was {warmest}",
        f"Annual mean temperature, °C from the {annual.baseline} average",
        "Stations with positions run from north to south, and a large network is sampled. "
        "Vertical stripes are weather that they share, and white is missing data.",
    )


def neighbours(results: Results) -> Caption:
    if not results.steps:
        raise CannotFit("no move is documented, and no step was found")
    largest = results.steps[0]
    return Caption(
        f"The largest step against neighbours is {abs(largest.size):.1f} °C, at "
        f"{results.name(largest.station)} in {largest.year}"
        if num.sign(largest)
        else "No move of site made a detectable step",
        "Annual difference from neighbouring stations, °C",
        "A sound station stays level against its neighbours. Solid lines are documented moves and "
        "dashed lines are steps found by search. The first panel gives the size of the largest "
        "step. The others give that of their move, if they have one.",
    )


def _trend_title(name: str, trend: Row | None) -> str:
    if not trend:
        return f"{name}: too short a record for a trend"
    if not num.sign(trend):
        return f"{name}: no detectable trend over {years_of(trend)}"
    verb = "warmed" if trend.rate > 0 else "cooled"
    return f"{name} {verb} by {abs(trend.rate):.2f} {PER_DECADE} over {years_of(trend)}"


def _needed(own: Tables, analysis: str, row: Row | None) -> Row:
    if row is None:
        raise CannotFit(findings.why_not(own, analysis))
    return row
