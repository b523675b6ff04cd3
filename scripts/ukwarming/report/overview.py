"""What the stations say together, and what was left out, in sentences."""

import re
from collections import defaultdict

from ukwarming.data.names import NATIONS, UK
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.report import findings
from ukwarming.report import numbers as num
from ukwarming.report.findings import PER_DECADE, sentences
from ukwarming.tables import verdicts
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row

SIMULATED = "Simulated data: these are not observations."
LICENCE = (
    "Contains public sector information from the Met Office, licensed under the "
    "Open Government Licence v3.0."
)


def credit(stations: list[Row]) -> str:
    if any(station.simulated for station in stations):
        return SIMULATED
    return LICENCE if any(s.met_office for s in stations) else "From data supplied by the user."


def answers(results: Results) -> list[tuple[str, str]]:
    own = results.of[results.focus]
    wide = "across the UK" if results.joint == UK else "with other stations"
    return [
        (f"How fast is {findings.name(own)} warming?", findings.rate(own)),
        ("Is the rate constant, or has it accelerated?", findings.acceleration(own)),
        (f"How does it compare {wide}?", sentences(across(results), findings.against_joint(own))),
    ]


def recency(results: Results) -> str:
    provisional = any(station.provisional_months for station in results.stations)
    focus = results.of[results.focus].one("stations")
    return sentences(
        f"Monthly data from {num.count(len(results.stations), 'station')} to {num.month(results.newest)}.",
        f"The record at {focus.name} ends in {num.month(focus.end)}."
        * (focus.end != results.newest),
        "The latest months are provisional." * provisional,
    )


def across(results: Results) -> str:
    joint, compared = results.joint, results.compared
    no_uk = results.of[UK].find("left_out", analysis="UK series")
    if not joint:
        lone = len(results.stations) == 1
        cause = (
            "there is only one station"
            if lone
            else "too few stations report together for ten years"
        )
        return f"No comparison is made: {cause}."
    trend = results.of[joint].all("trends", variable="tmean")[-1]
    spread = ""
    if len(compared) > 1:
        rates = num.interval(compared[0].rate, compared[-1].rate, 2)
        spread = f", with the {len(compared):,} comparable stations ranging from {rates}"
    return sentences(
        no_uk and "These stations do not make a series for the UK.",
        f"Over {num.years(trend)} the rate for {results.name(joint)} was "
        f"{num.estimate(trend, 'rate', PER_DECADE)}{spread}.",
    )


def standouts(results: Results) -> str:
    if not results.compared:
        return ""
    sides = {
        side: [
            results.name(row.station)
            for row in results.compared[::-sign]
            if row.q < SOME_EVIDENCE and sign * row.difference > 0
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
        f"{name} {num.estimate(row, 'rate')}"
        for nation, name in NATIONS.items()
        if (row := results.of[nation].find("trends", variable="tmean", period="common"))
    ]
    test = results.tables.find("geography", variable="tmean", term="nation")
    differ = "a" if test and test.p < SOME_EVIDENCE else "no detectable"
    return sentences(
        f"The nations’ own series give {num.listing(rates)}." * bool(rates),
        test and f"There is {differ} difference between nations ({num.p_value(test.p)}).",
    )


def geography(results: Results) -> str:
    rows = [
        row
        for row in results.tables.all("geography", variable="tmean")
        if hasattr(row, "standardised")
    ]
    if not rows:
        left_out = results.of[UK].find("left_out", analysis="geography", variable="tmean")
        return f"Geography is not tested: {left_out.reason}." if left_out else ""
    linked = [
        f"The rate changes with {row.term}, by {num.estimate(row, 'estimate', signed=True)} {row.unit}."
        for row in rows
        if num.sign(row)
    ]
    unlinked = " or ".join(row.term for row in rows if not num.sign(row))
    return sentences(
        *linked,
        f"It shows no detectable link with {unlinked}." * bool(unlinked),
        "These are associations, not causes.",
    )


def reference(results: Results) -> str:
    rows = {row.measure: row for row in results.tables.all("reference_check")}
    if not rows:
        reason = findings.why_not(results.of[UK], "reference")
        return f"The check against the Met Office’s UK series was not made: {reason}."
    sd, recent, rate = rows["sd_of_annual_differences"], rows["recent_mean"], rows.get("rate")
    return sentences(
        f"Over {num.years(sd)} its annual means differ from the Met Office’s own UK series with a "
        f"standard deviation of {sd.difference:.3f} °C.",
        f"It puts {num.years(recent)} at {num.decimal(recent.stations, signed=True)} °C on "
        f"1961–1990, against the Met Office’s {num.decimal(recent.met_office, signed=True)}.",
        rate
        and f"Their rates over {num.years(rate)} are {num.decimal(rate.stations)} and "
        f"{num.decimal(rate.met_office)}.",
    )


def acceleration_elsewhere(results: Results) -> str:
    def tally(period: str) -> str:
        rows = [
            row
            for station in results.stations
            for row in results.of[station.station].all(
                "acceleration", variable="tmean", period=period
            )
        ]
        found = [verdicts.direction(r) for r in rows if r.evidence != verdicts.NOT_ESTABLISHED]
        return (
            f"a speed-up at {found.count('speed-up') or 'none'} of {num.count(len(rows), 'station')} "
            f"and a slow-down at {found.count('slow-down') or 'none'}"
        )

    if not results.joint:
        return ""
    return (
        f"{findings.acceleration(results.of[results.joint])} Whole records give evidence of "
        f"{tally('record')}; the common period, of {tally('common')}. "
        "Stations share their weather, so these are not independent confirmations."
    )


def audit(results: Results) -> str:
    steps = results.tables.all("steps")
    unchecked = len(results.tables.all("left_out", analysis="audit", variable="tmean"))
    stepped = {row.station for row in steps if num.sign(row)}
    explained = [
        f"{results.name(row.station)} ({row.knot})"
        for row in results.tables.all("acceleration", variable="tmean", period="record")
        if row.step
    ]
    return sentences(
        f"Of {num.count(len(results.stations) - unchecked, 'station')} with neighbours to check "
        f"against, {len(stepped) or 'none'} had a step in at least one variable.",
        f"A step explains the best knot at {num.listing(explained)}." * bool(explained),
    )


def left_out(results: Results, *analyses: str) -> list[str]:
    """One line for each reason, naming the stations or files."""
    groups: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for row in results.tables.all("left_out"):
        if row.analysis in analyses and row.variable in ("", "tmean"):
            groups[row.analysis, row.reason][results.name(row.station)] = None
    leads = {"reading": "Not read", "everything": "Left out"}
    return [
        f"{leads.get(analysis, f'Left out of the {analysis}')}: {num.listing(names, 12)} "
        f"({re.sub('^it ', 'each ', reason) if len(names) > 1 else reason})."
        for (analysis, reason), names in groups.items()
    ]


def impossible_months(results: Results) -> list[str]:
    return [
        f"Impossible values left out at {station.name}: "
        f"{num.listing((f'{num.month(row.month)} ({row.month})' for row in rows), 20)}."
        for station in results.stations
        if (rows := results.of[station.station].all("impossible_months"))
    ]
