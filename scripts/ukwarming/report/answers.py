"""The first page's answers about any series: plain words and ranges, and no statistical terms."""

from collections.abc import Callable

from ukwarming.analysis import rows
from ukwarming.analysis.present import recent_rate
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.analysis.verdicts import Verdict
from ukwarming.data.names import UK
from ukwarming.errors import CannotFit
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.models.estimates import Estimate
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.report.blocks import Answer

Reply = tuple[str, str]
"""A headline, and the sentences behind it."""


def answers(results: Results, station: str) -> list[Answer]:
    own = results.of[station]
    wide = "across the UK" if results.joint == UK else "with other stations"
    questions: dict[str, Callable[[Results, Tables], Reply]] = {
        "How much warmer is it?": _level,
        "How fast is it warming?": _rate,
        "Has the warming sped up?": _acceleration,
        "How do places compare?"
        if station == results.joint
        else f"How does it compare {wide}?": _comparison,
        "How unusual was the latest year?": _latest,
    }
    if len(results.stations) == 1:
        questions = {
            question: reply for question, reply in questions.items() if reply is not _comparison
        }
    found = []
    for question, reply in questions.items():
        try:
            found.append(Answer(question, *reply(results, own)))
        except CannotFit as reason:
            found.append(Answer(question, "These data cannot say", f"{num.reason(str(reason))}"))
    return found


def level_headline(level: Estimate, baseline: str) -> str:
    if not num.sign(level):
        return f"No clear change from {baseline}"
    side = "warmer" if level.value > 0 else "cooler"
    return f"About {abs(level.value):.1f} °C {side} than {baseline}"


def rate_headline(rate: Estimate) -> str:
    if not num.sign(rate):
        return "No clear trend"
    return f"{'By' if rate.value > 0 else 'Cooling, by'} {abs(rate.value):.2f} {PER_DECADE}"


def _level(results: Results, own: Tables) -> Reply:
    row, about = own.need(rows.Level, "level"), own.about
    ended = row.year < int(results.newest[:4]) - 1
    climate = "the estimated climate" if about.kind == "estimate" else "the climate"
    text = (
        f"In {row.year}{', when the record ends,' if ended else ''} {climate} {num.where(about)} "
        f"stood {num.from_average(row.level, row.baseline)}. Its last ten years averaged "
        f"{num.from_average(row.last_ten_years)}."
    )
    if row.baseline != (wanted := "–".join(map(str, results.scope.baseline))):
        text += f" The record lacks too much of {wanted}, so it is measured from its own years."
        if (area := own.find(rows.Area)) and area.baseline == wanted and area.end >= about.end:
            text += f" The estimate for its area is {num.from_average(area.level, wanted)}."
    return level_headline(row.level, row.baseline) + (f", by {row.year}" if ended else ""), text


def _rate(results: Results, own: Tables) -> Reply:
    recent, record = recent_rate(own), own.need(rows.AdjustedTrend, "trend", "record")
    text = f"Over {recent.years} {own.about.name} {num.warmed(recent.rate)}."
    as_recorded = []
    for line in {row.years: row for row in (recent.line, record)}.values():
        if line.years != recent.years:
            text += f" Over {line.years} the average was {num.estimate(line.rate)}."
        recorded = decimal(own.need(rows.Trend, "trend", line.period).rate.value)
        if recorded != decimal(line.rate.value):
            as_recorded.append(f"{recorded} over {line.years}")
    if as_recorded:
        sites = "site" if own.about.kind == "station" else "stations"
        text += f" Before allowing for changes at the {sites}, it is {num.listing(as_recorded)}."
    return f"{rate_headline(recent.rate)} over {recent.years}", text


def _acceleration(results: Results, own: Tables) -> Reply:
    bend, area = own.find(rows.AdjustedAcceleration, "record"), own.find(rows.Area)
    wider: dict[str, rows.AdjustedAcceleration | rows.Area] = {}
    if area and not (bend and bend.verdict.established):
        wider[f"In a longer series estimated for its area since {area.start[:4]},"] = area
    uk = results.of[UK].find(rows.AdjustedAcceleration, "record")
    if uk and own is results.own and results.focus != UK:
        wider[f"Across the UK since {results.of[UK].about.start[:4]},"] = uk
    if not bend and not wider:
        own.need(rows.AdjustedAcceleration, "acceleration", "record")

    here = num.capital(num.where(own.about))
    lines = [_bend(f"{here} since {own.about.start[:4]},", bend)] if bend else []
    lines = lines or [f"The record {num.where(own.about)} is too short to test."]
    lines += [_bend(lead, row) for lead, row in wider.items()]
    if bend and bend.verdict.established:
        return _verdict_headline(bend.verdict), sentences(*lines)
    if clearer := [row for row in wider.values() if row.verdict.established]:
        where = "across the UK" if clearer[-1] is uk else "in its area"
        headline = _verdict_headline(clearer[-1].verdict, f" {where}")
        return f"{headline}; this record alone cannot tell", sentences(*lines)
    return "No change in the rate has been detected", sentences(*lines)


def _verdict_headline(verdict: Verdict, where: str = "") -> str:
    sure = verdict.evidence == "clear" and not verdict.deciding_years
    if verdict.direction == "speed-up":
        return f"{'Yes' if sure else 'Probably'}{where}, around {verdict.knot}"
    return f"No: {verdict.finding}{where} around {verdict.knot}"


def _bend(lead: str, row: rows.Acceleration | rows.Area) -> str:
    verdict = row.verdict
    if not verdict.established:
        return f"{lead} there is {verdict.finding}."
    rates = num.interval(row.rate_before.value, row.rate_after.value)
    caveat = f", though {verdict.fragility}" if verdict.deciding_years else ""
    change = f"from {rates} {PER_DECADE} around {verdict.knot}"
    return f"{lead} there is {verdict.finding}, {change}{caveat}."


def _comparison(results: Results, own: Tables) -> Reply:
    joint, compared, spread = results.widest.about, results.compared, ""
    if len(compared) > 1:
        ends = (
            f"{decimal(r.rate)} at {results.name(r.station)}" for r in (compared[0], compared[-1])
        )
        spread = (
            f"The {len(compared):,} stations that cover the years since {results.scope.since} "
            f"range from {' to '.join(ends)}."
        )
    if own.about is joint:
        if not spread:
            raise CannotFit(f"too few stations cover the years since {results.scope.since}")
        return (
            f"Stations range from {num.interval(compared[0].rate, compared[-1].rate)} {PER_DECADE}",
            spread,
        )
    row = own.need(rows.Comparison, "comparison")
    side, gap = "faster" if row.difference.value > 0 else "slower", row.difference
    text = (
        f"Over the same months since {results.scope.since}, the rate for {joint.name} was "
        f"{decimal(row.against_rate)} {PER_DECADE}. "
        f"The rate {num.where(own.about)} differs by {num.estimate(gap, signed=True)}"
    )
    if min(row.rate, row.against_rate) < 0:
        side = "with a higher rate" if gap.value > 0 else "with a lower rate"
    if not num.sign(gap):
        headline, text = (
            f"In step with {joint.name}",
            f"{text}, which is too little to tell from chance.",
        )
    elif row.q >= SOME_EVIDENCE:
        headline = f"Perhaps {side} than {joint.name}"
        text += ", though among so many stations that may be chance."
    else:
        headline, text = f"{side.capitalize()} than {joint.name}", f"{text}."
    return headline, sentences(text, spread if own is results.own else "")


def _latest(results: Results, own: Tables) -> Reply:
    found = {row.span: row for row in own.all(rows.Latest) if row.out_of > 1}
    if not (year := found.pop("year", None)):
        raise CannotFit("it has fewer than two complete years")
    text = f"{year.name} was {num.from_average(year.adjusted_anomaly, own.about.baseline)}"
    text += f"; the warmest was {year.record}." if year.adjusted_rank > 1 else "."
    if year.rank != year.adjusted_rank:
        text += f" Without allowing for changes of site, it was the {num.ranked(year.rank)}."
    later = [row for row in reversed(found.values()) if row.end > year.end]
    provisional = [row.name for row in (year, *later) if row.provisional]
    return f"{year.name} was the {standing(year)}", sentences(
        text,
        *(f"{row.name.capitalize()} was the {standing(row)}." for row in later),
        f"Values for {num.listing(provisional)} are provisional." if provisional else "",
    )


def standing(row: rows.Latest) -> str:
    """As in: third warmest summer of 66."""
    noun = "year" if row.span == "year" else row.name.split()[0]
    return f"{num.ranked(row.adjusted_rank, row.out_of)} {noun} of {row.out_of}"
