"""The fixed rule that turns the tests of acceleration into a verdict, and the verdict's words."""

from dataclasses import dataclass, replace
from typing import Literal

from ukwarming.analysis.rows import Acceleration, WithoutSteps
from ukwarming.analysis.tables import Tables
from ukwarming.models.fragility import CLEAR, SOME_EVIDENCE

Evidence = Literal["clear", "some evidence", "not established"]
Direction = Literal["speed-up", "slow-down", "easing of cooling", "steepening of cooling"]


@dataclass(frozen=True)
class Verdict:
    evidence: Evidence
    direction: Direction
    quadratic_disagrees: bool
    fragility: str
    notes: tuple[str, ...]

    @property
    def established(self) -> bool:
        return self.evidence != "not established"

    @property
    def headline(self) -> str:
        grade = "clear" if self.evidence == "clear" else "some evidence of"
        return f"{grade} {self.direction}" if self.established else self.evidence

    @property
    def text(self) -> str:
        return "; ".join([self.headline, *self.notes])


UNJUDGED = Verdict("not established", "speed-up", False, "", ())


def conclude(tables: Tables) -> None:
    """Judge each bend, now that the audit has tested it without the station's steps."""
    retests = {(r.station, r.variable, r.period): r for r in tables.rows[WithoutSteps]}
    bends = tables.rows[Acceleration]
    bends[:] = [_judge(r, retests.get((r.station, r.variable, r.period))) for r in bends]


def _judge(row: Acceleration, retest: WithoutSteps | None) -> Acceleration:
    p, change, notes = row.p_piecewise, row.change.value, []
    evidence: Evidence = (
        "clear" if p < CLEAR else "some evidence" if p < SOME_EVIDENCE else "not established"
    )
    direction: Direction = "speed-up" if change > 0 else "slow-down"
    if row.rate_before.value < 0 and row.rate_after.value < 0:
        direction = "easing of cooling" if change > 0 else "steepening of cooling"
    bends, curves = p < SOME_EVIDENCE, row.p_quadratic < SOME_EVIDENCE
    disagrees = bends != curves or (bends and change * row.acceleration.value < 0)
    only_a_hint = min(p, row.p_without_them or 0) >= SOME_EVIDENCE
    fragility = "that hint rests on a few years" if only_a_hint else "a few years decide it"
    if retest:
        row = replace(row, knot_without_steps=retest.knot, p_without_steps=retest.p)
        survives = retest.p < SOME_EVIDENCE and retest.change * change > 0
        if bends and not (survives and row.knot_low <= retest.knot <= row.knot_high):
            row, evidence = replace(row, step=retest.step), "not established"
            notes.append(f"a step in {row.step} mainly explains the knot at {row.knot}")
    if not row.step:
        if not bends:
            notes.append(f"best estimate {change:+.2f} °C/decade in {row.knot}")
            notes.append(f"the record would detect {row.detectable_change:.2f}")
        if disagrees:
            notes.append("the quadratic disagrees")
        if row.deciding_years:
            notes.append(f"fragile: {fragility} ({row.deciding_years})")
    return replace(row, verdict=Verdict(evidence, direction, disagrees, fragility, tuple(notes)))
