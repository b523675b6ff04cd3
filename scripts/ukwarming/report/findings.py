"""What one station's, or joint series', rows say, in sentences."""

from ukwarming.analysis import rows as r
from ukwarming.analysis.tables import Tables
from ukwarming.data.names import JOINT_NAMES
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE, decimal
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.variables import TEMPERATURES, VARIABLES


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def difference_between(things: str, p: float) -> str:
    found = "a" if p < SOME_EVIDENCE else "no detectable"
    return f"{found} difference between {things} ({num.p_value(p)})"


def rate(own: Tables) -> str:
    record, common = (own.find(r.Trend, period=p) for p in ("record", "common"))
    if not record:
        return f"No rate is given for {own.about.name}: {own.why_not('trend')}."
    verbs = {1: "warmed by", -1: "cooled, at", 0: "showed no detectable trend, at"}
    first = (
        f"Over {record.years} {own.about.name} {verbs[num.sign(record.rate)]} "
        f"{num.estimate(record.rate, PER_DECADE)}."
    )
    if not common:
        reason = own.why_not("trend", period="common")
        return f"{first} No rate is given for the common period: {reason}."
    if common.start == record.start:
        return f"{first} That is also its rate over the common period."
    return f"{first} Over {common.years} its rate was {num.estimate(common.rate)}."


def other_rates(own: Tables) -> str:
    rows = own.all(r.Trend, "record", None)[1:]
    rates = num.listing(f"{num.estimate(t.rate)} for {VARIABLES[t.variable].label}" for t in rows)
    return f"Over the record, the rate was {rates}." if rows else ""


def robustness(own: Tables) -> str:
    rows, record = own.all(r.Sensitivity), own.find(r.Trend, "record")
    variations = [
        f"{decimal(row.rate.value)} {row.varied.replace('_', ' ')} months"
        for row in rows
        if not row.year and record and row.rate.value != record.rate.value
    ]
    if len(ends := [row for row in rows if row.varied == "end"][-11:]) > 1:
        rates = num.interval(min(e.rate.value for e in ends), max(e.rate.value for e in ends))
        variations.append(f"{rates} for end years from {ends[0].year} to {ends[-1].year}")
    return f"For the mean it is {num.listing(variations)}." if variations else ""


def seasons(own: Tables) -> str:
    trend = own.find(r.Trend)
    found = {row.contrast: row for row in own.all(r.Contrast)}
    if not trend or not (test := found.get("seasons_differ")):
        return f"Seasonal rates are not given: {own.why_not('seasons')}."
    text = f"Over {trend.years} there is {difference_between('the seasons’ rates', test.p)}."
    if not (gap := found.get("days_less_nights")) or not gap.estimate:
        return text
    lead = {
        1: "Days have gained on nights",
        -1: "Nights have gained on days",
        0: "There is no detectable difference between days and nights",
    }[num.sign(gap.estimate)]
    rate = num.estimate(gap.estimate, PER_DECADE, signed=True)
    return f"{text} {lead}: the trend of daily maxima less minima is {rate}."


def against_joint(own: Tables) -> str:
    if not (row := own.find(r.Comparison)):
        reason = own.why_not("comparison")
        return f"{own.about.name} is not compared: {reason}." if reason else ""
    other = JOINT_NAMES[row.against]
    difference = num.estimate(row.difference, PER_DECADE, signed=True)
    if not num.sign(row.difference):
        return f"{own.about.name} shows no detectable difference from {other}: {difference}."
    if row.q >= SOME_EVIDENCE:
        q = num.p_value(row.q, "q")
        difference += f", though among so many stations that may be chance ({q})"
    side = "above" if row.difference.value > 0 else "below"
    return f"The rate at {own.about.name} is {side} that of {other}: {difference}."


def frost(own: Tables, period: r.Period = "record") -> str:
    rows = own.extremes("record") | own.extremes(period)
    if not (row := rows.get("frost_change_percent")):
        return f"No frost trend is given for {own.about.name}: {own.why_not('frost')}."
    verb = {1: "has become more common", -1: "has become rarer", 0: "shows no detectable trend"}
    then, now = rows["frost_days_then"].estimate, rows["frost_days_now"].estimate
    return (
        f"{place(own)}, air frost {verb[num.sign(row.estimate)]}: "
        f"{num.estimate(row.estimate, '%', 0)} a decade over the winters of {row.years}. "
        f"Frost days went from {num.estimate(then, '', 0)} to {num.estimate(now, '', 0)}."
    )


def warm_months(own: Tables) -> str:
    rows = own.extremes()
    if not (share := rows.get("warm_month_share")):
        reason = own.why_not("very warm months")
        return f"Very warm months are not counted for {own.about.name}: {reason}."
    text = (
        f"{place(own)}, {num.percent(share.estimate)} of the months of {share.years} were very "
        "warm, where an unchanged climate would give 10%."
    )
    if not (now := rows.get("warm_month_probability_now")):
        return text
    then = rows["warm_month_probability_then"]
    return (
        f"{text} The fitted chance of such a month went from {num.percent(then.estimate)} in "
        f"{then.first_year} to {num.percent(now.estimate)} in {now.last_year}."
    )


def audit(own: Tables) -> list[str]:
    site = own.all(r.Site)[0]
    lines = [_steps(rows) for v in TEMPERATURES if (rows := own.all(r.Step, variable=v))]
    if reason := own.why_not("audit"):
        lines.append(f"It was not checked for steps: {reason}.")
    elif not lines:
        lines.append("No step against its neighbours was found.")
    whole_years = num.year_runs(map(int, site.estimated_years.split()))
    estimated = f"{site.estimated_share:.1%} of its {site.months:,} months are estimates"
    lines.append(f"{estimated}{', including all of ' + whole_years if whole_years else ''}.")
    return lines


def _steps(rows: list[r.Step]) -> str:
    shifts = num.listing(
        f"{num.estimate(row.size, '°C', signed=True)} in {row.year}"
        + (" (a documented move)" if row.documented else "")
        for row in rows
    )
    return f"Against neighbours, {VARIABLES[rows[0].variable].label} shifted by {shifts}."


def place(own: Tables) -> str:
    return f"{'At' if own.find(r.Site) else 'For'} {own.about.name}"
