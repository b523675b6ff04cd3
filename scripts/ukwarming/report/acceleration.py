"""The verdicts on acceleration, in sentences."""

from ukwarming.figures.notation import PER_DECADE, decimal, years_of
from ukwarming.report import numbers as num
from ukwarming.report.findings import name, place, sentences, why_not
from ukwarming.tables import verdicts
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables


def in_brief(own: Tables) -> str:
    """Both questions, in a sentence each."""
    rows = {row.period: row for row in own.all("acceleration", variable="tmean")}
    if "record" not in rows:
        reason = why_not(own, "acceleration", variable="tmean")
        return f"A change in rate cannot be tested for {name(own)}: {reason}."
    span = {row.period: years_of(row) for row in own.all("trends", variable="tmean")}
    first = f"{place(own)} over {span['record']}, {_verdict(rows['record'])}."
    if "common" not in rows or span["common"] == span["record"]:
        return first
    return f"{first} Within {span['common']} alone, {_verdict(rows['common'], brief=True)}."


def in_full(own: Tables, period: str) -> str:
    where = {"variable": "tmean", "period": period}
    trend, row = own.find("trends", **where), own.find("acceleration", **where)
    if not trend or not row:
        reason = why_not(own, "acceleration" if trend else "trend", **where)
        return f"This cannot be tested: {reason}."
    before, after = num.estimate(row, "rate_before"), num.estimate(row, "rate_after")
    curve = num.estimate(row, "acceleration", "°C a decade²")
    agreement = "disagrees" if verdicts.quadratic_disagrees(row) else "agrees"
    return sentences(
        f"Over {years_of(trend)}, {_verdict(row)}.",
        f"The two lines run at {before} and then {after}, and the knot between them could lie "
        f"from {row.knot_low} to {row.knot_high}.",
        f"The quadratic {agreement} with the piecewise test: its acceleration is {curve}, "
        f"{num.p_value(row.p_quadratic)}.",
        _what_remains(row),
    )


def elsewhere(results: Results) -> str:
    def tally(period: str) -> str:
        owns = (results.of[station.station] for station in results.stations)
        rows = [r for own in owns for r in own.all("acceleration", variable="tmean", period=period)]
        found = [verdicts.direction(r) for r in rows if r.evidence != verdicts.NOT_ESTABLISHED]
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


def _verdict(row: Row, brief: bool = False) -> str:
    if row.step:
        return (
            f"a change in rate is not established: the best knot, {row.knot}, is mainly explained "
            f"by a step against neighbouring stations in {row.step}"
        )
    p = num.p_value(row.p_piecewise)
    change = f"{num.estimate(row, 'change', PER_DECADE, signed=True)} in {row.knot}"
    if row.evidence == verdicts.NOT_ESTABLISHED:
        link, text = "and", f"a change in rate is not established ({p})"
        text += "" if brief else f": the best estimate is {change}"
    else:
        kind = verdicts.direction(row)
        strength = "clear" if row.evidence == "clear" else "some"
        text = f"there is {strength} evidence of {'an' if kind[0] == 'e' else 'a'} {kind} ({p})"
        link, text = "though", f"{text}: the rate changed by {change}"
    if not row.deciding_years:
        return text
    without = f"without {row.deciding_years}, {num.p_value(row.p_without_them)}"
    return f"{text}, {link} {verdicts.fragility(row)} ({without})"


def _what_remains(row: Row) -> str:
    if row.step:
        p = num.p_value(row.p_without_steps)
        return f"Without the steps the best knot is {row.knot_without_steps} ({p})."
    if row.evidence != verdicts.NOT_ESTABLISHED:
        return ""
    return (
        f"These years would reveal a change of {decimal(row.detectable_change)} {PER_DECADE} "
        "at their middle 80% of the time; a smaller one could well be missed."
    )
