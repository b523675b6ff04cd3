"""What the stations say together, in sentences."""

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.data.names import NATIONS, UK
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.report import acceleration, findings
from ukwarming.report.findings import sentences


def answers(results: Results) -> list[tuple[str, str]]:
    own = results.of[results.focus]
    wide = "across the UK" if results.joint == UK else "with other stations"
    return [
        (f"How fast is {own.about.name} warming?", findings.rate(own)),
        ("Is the rate constant, or has it accelerated?", acceleration.in_brief(own)),
        (f"How does it compare {wide}?", sentences(across(results), findings.against_joint(own))),
    ]


def across(results: Results) -> str:
    joint, compared = results.joint, results.compared
    if len(results.stations) == 1:
        return "No comparison is made: there is only one station."
    if not joint:
        return "No comparison is made: too few stations report together for ten years."
    trend = results.widest.need(r.Trend, "trend")
    spread = ""
    if len(compared) > 1:
        rates = num.interval(compared[0].rate, compared[-1].rate, 2)
        spread = f", with the {len(compared):,} comparable stations ranging from {rates}"
    return sentences(
        "" if joint == UK else "These stations do not make a series for the UK.",
        f"Over {trend.years} the rate for {results.name(joint)} was "
        f"{num.estimate(trend.rate, PER_DECADE)}{spread}.",
    )


def standouts(results: Results) -> str:
    if not results.compared:
        return ""
    sides = {
        side: [
            results.name(row.station)
            for row in results.compared[::-sign]
            if row.q < SOME_EVIDENCE and sign * row.difference.value > 0
        ]
        for side, sign in (("above", 1), ("below", -1))
    }
    found = [f"{side} it at {num.listing(names)}" for side, names in sides.items() if names]
    lead = f"Allowing for the number of stations tested against {results.name(str(results.joint))}"
    if not found:
        return f"{lead}, none shows a detectable difference."
    return f"{lead}, the rate is {'; and '.join(found)}."


def nations(results: Results) -> str:
    rates = [
        f"{name} {num.estimate(row.rate)}"
        for nation, name in NATIONS.items()
        if (row := results.of[nation].find(r.Trend, period="common"))
    ]
    test = next((row for row in results.tables.all(r.Geography) if row.term == "nation"), None)
    return sentences(
        f"The nations’ own series give {num.listing(rates)}." if rates else "",
        f"There is {findings.difference_between('nations', test.p)}." if test else "",
    )


def geography(results: Results) -> str:
    rows = [
        (g, g.estimate) for g in results.tables.all(r.Geography) if g.standardised and g.estimate
    ]
    if not rows:
        reason = results.of[UK].why_not("geography")
        return f"Geography is not tested: {reason}." if reason else ""
    linked = [
        f"The rate changes with {row.term}, by {num.estimate(slope, signed=True)} {row.unit}."
        for row, slope in rows
        if num.sign(slope)
    ]
    unlinked = " or ".join(row.term for row, slope in rows if not num.sign(slope))
    return sentences(
        *linked,
        f"It shows no detectable link with {unlinked}." if unlinked else "",
        "These are associations, not causes.",
    )


def reference(results: Results) -> str:
    rows = {row.measure: row for row in results.tables.all(r.ReferenceCheck)}
    if not rows:
        reason = results.of[UK].why_not("reference")
        return f"The check against the Met Office’s UK series was not made: {reason}."
    sd, recent, rate = rows["sd_of_annual_differences"], rows["recent_mean"], rows.get("rate")
    text = sentences(
        f"Over {sd.years} its annual means differ from the Met Office’s own UK series with a "
        f"standard deviation of {sd.difference:.3f} °C.",
        f"It puts {recent.years} at {decimal(recent.stations, signed=True)} °C on "
        f"1961–1990, against the Met Office’s {decimal(recent.met_office, signed=True)}.",
    )
    if not rate:
        return text
    ours, theirs = decimal(rate.stations), decimal(rate.met_office)
    return f"{text} Their rates over {rate.years} are {ours} and {theirs}."


def audit(results: Results) -> str:
    steps = results.steps
    unchecked = sum(row.analysis == "audit" for row in results.tables.all(r.LeftOut))
    stepped = {row.station for row in steps if num.sign(row.size)}
    explained = [
        f"{results.name(row.station)} ({row.knot})"
        for row in results.tables.all(r.Acceleration, period="record")
        if row.step
    ]
    if unchecked == len(results.stations):
        return "No station has enough neighbours to be checked against."
    return sentences(
        f"The audit checked {num.count(len(results.stations) - unchecked, 'station')} against "
        f"neighbours, and found a step in at least one variable at {len(stepped) or 'none'}.",
        f"A step explains the best knot at {num.listing(explained)}." if explained else "",
    )
