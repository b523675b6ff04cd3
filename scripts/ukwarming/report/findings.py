"""What one station's, or joint series', rows say, in sentences."""

from ukwarming.data.names import JOINT_NAMES
from ukwarming.figures.notation import PER_DECADE, decimal, years_of
from ukwarming.models.fragility import SOME_EVIDENCE
from ukwarming.report import numbers as num
from ukwarming.tables.rows import Row, Tables

VARIABLE_NAMES = {"tmean": "mean temperature", "tmax": "daily maxima", "tmin": "daily minima"}


def name(own: Tables) -> str:
    station = own.find("stations")
    return station.name if station else JOINT_NAMES[own.one("trends").station]


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def why_not(own: Tables, analysis: str, **where: str) -> str:
    row = own.find("left_out", analysis=analysis, **where)
    return row.reason if row else "the record is too short"


def difference_between(things: str, p: float) -> str:
    found = "a" if p < SOME_EVIDENCE else "no detectable"
    return f"{found} difference between {things} ({num.p_value(p)})"


def rate(own: Tables) -> str:
    record, common = (own.find("trends", variable="tmean", period=p) for p in ("record", "common"))
    if not record:
        return f"No rate is given for {name(own)}: {why_not(own, 'trend', variable='tmean')}."
    verbs = {1: "warmed by", -1: "cooled, at", 0: "showed no detectable trend, at"}
    first = (
        f"Over {years_of(record)} {name(own)} {verbs[num.sign(record)]} "
        f"{num.estimate(record, 'rate', PER_DECADE, spell=True)}."
    )
    if not common:
        reason = why_not(own, "trend", variable="tmean", period="common")
        return f"{first} No rate is given for the common period: {reason}."
    if common.start == record.start:
        return f"{first} That is also its rate over the common period."
    return f"{first} Over {years_of(common)} its rate was {num.estimate(common, 'rate')}."


def other_rates(own: Tables) -> str:
    rows = [row for row in own.all("trends", period="record") if row.variable != "tmean"]
    rates = num.listing(f"{num.estimate(r, 'rate')} for {VARIABLE_NAMES[r.variable]}" for r in rows)
    return f"Over the record, the rate was {rates}." if rows else ""


def robustness(own: Tables) -> str:
    variations = [
        f"{decimal(row.rate)} without {flag} months"
        for flag in ("estimated", "provisional")
        if (row := own.find("sensitivity", varied=f"without_{flag}"))
        and getattr(own.one("trends", variable="tmean"), flag)
    ]
    if len(ends := own.all("sensitivity", varied="end")[-11:]) > 1:
        rates = num.interval(min(row.rate for row in ends), max(row.rate for row in ends), 2)
        variations.append(f"{rates} for end years from {ends[0].year} to {ends[-1].year}")
    return f"For the mean it is {num.listing(variations)}." if variations else ""


def level(own: Tables, harmonics: int) -> str:
    if not (row := own.find("parameters", parameter="constant")):
        return ""
    return (
        f"{place(own)}, the linear model’s level is {num.estimate(row, 'estimate', '°C')} at the "
        f"start of {row.centre_year}, and its cycle has {num.count(harmonics, 'harmonic')}."
    )


def seasons(own: Tables) -> str:
    tests = own.all("contrasts", contrast="seasons_differ")
    if not tests:
        return f"Seasonal rates are not given: {why_not(own, 'seasons')}."
    test = tests[-1]
    span = years_of(own.one("trends", variable="tmean", period=test.period))
    text = f"Over {span} there is {difference_between('the seasons’ rates', test.p)}."
    if not (gap := own.find("contrasts", contrast="days_less_nights", period=test.period)):
        return text
    lead = {
        1: "Days have gained on nights",
        -1: "Nights have gained on days",
        0: "There is no detectable difference between days and nights",
    }[num.sign(gap)]
    trend = num.estimate(gap, "estimate", PER_DECADE, signed=True)
    return f"{text} {lead}: the trend of daily maxima less minima is {trend}."


def against_joint(own: Tables) -> str:
    if not (row := own.find("comparison", variable="tmean")):
        left_out = own.find("left_out", analysis="comparison", variable="tmean")
        return f"{name(own)} is not compared: {left_out.reason}." if left_out else ""
    other = JOINT_NAMES[row.against]
    difference = num.estimate(row, "difference", PER_DECADE, signed=True)
    if not num.sign(row):
        return f"{name(own)} shows no detectable difference from {other}: {difference}."
    if row.q >= SOME_EVIDENCE:
        q = num.p_value(row.q, "q")
        difference += f", though among so many stations that may be chance ({q})"
    side = "above" if row.difference > 0 else "below"
    return f"The rate at {name(own)} is {side} that of {other}: {difference}."


def frost(own: Tables, period: str = "record") -> str:
    rows = {row.measure: row for p in ("record", period) for row in own.all("extremes", period=p)}
    if not (change := rows.get("frost_change_percent")):
        return f"No frost trend is given for {name(own)}: {why_not(own, 'frost')}."
    verb = {1: "has become more common", -1: "has become rarer", 0: "shows no detectable trend"}
    then, now = (rows[f"frost_days_{when}"] for when in ("then", "now"))
    return (
        f"{place(own)}, air frost {verb[num.sign(change)]}: {num.percent(change, 1)} a decade "
        f"over the winters of {years_of(change)}. The fitted number of frost days a winter "
        f"went from {then.estimate:.0f} ({num.interval(then.low, then.high, 0)}) to "
        f"{now.estimate:.0f} ({num.interval(now.low, now.high, 0)})."
    )


def warm_months(own: Tables) -> str:
    rows = {row.measure: row for row in own.all("extremes")}
    if not (share := rows.get("warm_month_share")):
        return (
            f"Very warm months are not counted for {name(own)}: {why_not(own, 'very warm months')}."
        )
    text = (
        f"{place(own)}, {num.percent(share)} of the months of {years_of(share)} were very warm, "
        "where an unchanged climate would give 10%."
    )
    if not (now := rows.get("warm_month_probability_now")):
        return text
    then = rows["warm_month_probability_then"]
    return (
        f"{text} The fitted chance of such a month went from {num.percent(then)} in "
        f"{then.first_year} to {num.percent(now)} in {now.last_year}."
    )


def audit(own: Tables) -> list[str]:
    station = own.one("stations")
    lines = [_steps(rows) for v in VARIABLE_NAMES if (rows := own.all("steps", variable=v))]
    if unchecked := own.find("left_out", analysis="audit", variable="tmean"):
        lines.append(f"It was not checked for steps: {unchecked.reason}.")
    elif not lines:
        lines.append("No step against its neighbours was found.")
    whole_years = num.year_runs(map(int, station.estimated_years.split()))
    estimated = f"{station.estimated_share:.1%} of its {station.months:,} months are estimates"
    lines.append(f"{estimated}{', including all of ' + whole_years if whole_years else ''}.")
    return lines


def _steps(rows: list[Row]) -> str:
    first = rows[0]
    shifts = (
        f"{num.estimate(row, 'size', '°C', signed=True)} in {row.year}"
        + (" (a documented move)" if row.documented else "")
        for row in rows
    )
    text = f"Against neighbours, {VARIABLE_NAMES[first.variable]} shifted by {num.listing(shifts)}."
    if first.rate is None:
        return text
    return (
        f"{text} The record’s rate is {decimal(first.rate)} as it stands, and "
        f"{decimal(first.rate_without_any_step)} without {'these' if rows[1:] else 'this'}."
    )


def place(own: Tables) -> str:
    return f"{'At' if own.find('stations') else 'For'} {name(own)}"
