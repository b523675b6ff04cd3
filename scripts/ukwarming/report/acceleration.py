"""The verdicts on acceleration, in sentences."""

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.report.findings import place, sentences


def in_brief(own: Tables) -> str:
    """Both questions, in a sentence each."""
    rows = {row.period: row for row in own.all(r.Acceleration)}
    if "record" not in rows:
        reason = own.why_not("acceleration")
        return f"A change in rate cannot be tested for {own.about.name}: {reason}."
    span = {row.period: row.years for row in own.all(r.Trend)}
    first = f"{place(own)} over {span['record']}, {_verdict(rows['record'])}."
    if "common" not in rows or span["common"] == span["record"]:
        return first
    return f"{first} Within {span['common']} alone, {_verdict(rows['common'], brief=True)}."


def in_full(own: Tables, period: r.Period) -> str:
    trend, row = own.find(r.Trend, period), own.find(r.Acceleration, period)
    if not trend or not row:
        reason = own.why_not("acceleration" if trend else "trend", period)
        return f"This cannot be tested: {reason}."
    before, after = num.estimate(row.rate_before), num.estimate(row.rate_after)
    curve = num.estimate(row.acceleration, "°C a decade²")
    agreement = "disagrees" if row.verdict.quadratic_disagrees else "agrees"
    return sentences(
        f"Over {trend.years}, {_verdict(row)}.",
        f"The two lines run at {before} and then {after}, and the knot between them could lie "
        f"from {row.knot_low} to {row.knot_high}.",
        f"The quadratic {agreement} with the piecewise test: its acceleration is {curve}, "
        f"{num.p_value(row.p_quadratic)}.",
        _what_remains(row),
    )


def elsewhere(results: Results) -> str:
    def tally(period: r.Period) -> str:
        owns = (results.of[station.station] for station in results.stations)
        rows = [row.verdict for own in owns for row in own.all(r.Acceleration, period)]
        found = [verdict.direction for verdict in rows if verdict.established]
        faster, slower = (found.count(kind) or "none" for kind in ("speed-up", "slow-down"))
        return f"{faster} of {num.count(len(rows), 'station')} and a slow-down at {slower}"

    if not results.joint:
        return ""
    return sentences(
        in_brief(results.of[results.joint]),
        f"Whole records give evidence of a speed-up at {tally('record')}.",
        f"The common period shows a speed-up at {tally('common')}.",
        "Stations share their weather, so these are not independent confirmations.",
    )


def _verdict(row: r.Acceleration, brief: bool = False) -> str:
    if row.step:
        return (
            f"a change in rate is not established: the best knot, {row.knot}, is mainly explained "
            f"by a step against neighbouring stations in {row.step}"
        )
    p = num.p_value(row.p_piecewise)
    change = f"{num.estimate(row.change, PER_DECADE, signed=True)} in {row.knot}"
    if not row.verdict.established:
        link, text = "and", f"a change in rate is not established ({p})"
        text += "" if brief else f": the best estimate is {change}"
    else:
        kind = row.verdict.direction
        strength = "clear" if row.verdict.evidence == "clear" else "some"
        text = f"there is {strength} evidence of {'an' if kind[0] == 'e' else 'a'} {kind} ({p})"
        link, text = "though", f"{text}: the rate changed by {change}"
    if not row.deciding_years:
        return text
    without = f"without {row.deciding_years}, {num.p_value(row.p_without_them or 0)}"
    return f"{text}, {link} {row.verdict.fragility} ({without})"


def _what_remains(row: r.Acceleration) -> str:
    if row.step:
        p = num.p_value(row.p_without_steps or 0)
        return f"Without the steps the best knot is {row.knot_without_steps} ({p})."
    if row.verdict.established:
        return ""
    return (
        f"These years would reveal a change of {decimal(row.detectable_change)} {PER_DECADE} "
        "at their middle 80% of the time; a smaller one could well be missed."
    )
