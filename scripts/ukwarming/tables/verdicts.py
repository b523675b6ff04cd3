"""The rule, fixed in advance, that turns the tests of acceleration into a verdict."""

from ukwarming.models.fragility import CLEAR, SOME_EVIDENCE
from ukwarming.tables.rows import Row, Tables

NOT_ESTABLISHED = "not established"


def conclude(own: Tables) -> None:
    """Complete one station's rows with what needs both its fits and the network's."""
    for row in own.all("acceleration"):
        _judge(row, own.find("without_steps", variable=row.variable, period=row.period))
    for table, period in ("comparison", "common"), ("steps", "record"):
        for row in own.all(table):
            trend = own.find("trends", variable=row.variable, period=period)
            row.rate = trend and trend.rate


def direction(row: Row) -> str:
    if row.rate_before < 0 and row.rate_after < 0:
        return "easing of cooling" if row.change > 0 else "steepening of cooling"
    return "speed-up" if row.change > 0 else "slow-down"


def headline(row: Row) -> str:
    if row.evidence == NOT_ESTABLISHED:
        return NOT_ESTABLISHED
    return f"{'clear' if row.evidence == 'clear' else 'some evidence of'} {direction(row)}"


def quadratic_disagrees(row: Row) -> bool:
    bends, curves = row.p_piecewise < SOME_EVIDENCE, row.p_quadratic < SOME_EVIDENCE
    return bends != curves or (bends and row.change * row.acceleration < 0)


def fragility(row: Row) -> str:
    only_a_hint = min(row.p_piecewise, row.p_without_them) >= SOME_EVIDENCE
    return "that hint rests on a few years" if only_a_hint else "a few years decide it"


def _judge(row: Row, adjusted: Row | None) -> None:
    grades = {CLEAR: "clear", SOME_EVIDENCE: "some evidence"}
    row.evidence = next((g for p, g in grades.items() if row.p_piecewise < p), NOT_ESTABLISHED)
    row.step, notes = None, []
    if adjusted:
        row.knot_without_steps, row.p_without_steps = adjusted.knot, adjusted.p
        survives = adjusted.p < SOME_EVIDENCE and adjusted.change * row.change > 0
        survives &= row.knot_low <= adjusted.knot <= row.knot_high
        if row.evidence != NOT_ESTABLISHED and not survives:
            row.step, row.evidence = adjusted.step, NOT_ESTABLISHED
            notes.append(f"a step in {row.step} mainly explains the knot at {row.knot}")
    if not row.step:
        if row.evidence == NOT_ESTABLISHED:
            notes.append(f"best estimate {row.change:+.2f} °C/decade in {row.knot}")
            notes.append(f"the record would detect {row.detectable_change:.2f}")
        if quadratic_disagrees(row):
            notes.append("the quadratic disagrees")
        if row.deciding_years:
            notes.append(f"fragile: {fragility(row)} ({row.deciding_years})")
    row.verdict = "; ".join([headline(row), *notes])
