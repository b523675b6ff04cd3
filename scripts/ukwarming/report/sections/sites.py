"""Changes at the stations, and the adjustment for them."""

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures.notation import sentences
from ukwarming.report.blocks import (
    METHOD,
    Drawing,
    Part,
    paragraph,
)
from ukwarming.variables import TEMPERATURES, VARIABLES


def parts(results: Results) -> list[Part]:
    own, adjusted = results.own, len(results.tables.all(rows.Adjustment))
    local = None
    if own.find(rows.Site):
        local = paragraph(
            in_brief(own) if adjusted else "", estimated_months(own), lead=f"{own.about.name}."
        )
    if not adjusted:
        return [paragraph(METHOD["not_adjusted"]), local]
    stepped = len(
        {row.station for row in results.tables.all(rows.Step, variable=None) if num.sign(row.size)}
    )
    tally = (
        f"The adjustment covers {num.share(adjusted, len(results.weather_stations))}, and finds "
        f"a probable step at {stepped or 'none'}."
    )
    return [
        paragraph(METHOD["adjustment"], tally),
        local,
        Drawing("adjustment"),
        paragraph(METHOD["adjustment_limits"], lead="What it cannot do."),
    ]


def in_brief(own: Tables) -> str:
    if reason := own.why_not("adjustment"):
        return f"Its temperatures are as recorded: {reason}."
    lines = [
        f"Its {VARIABLES[variable].label} shifted by {num.listing(map(_shift, steps))}."
        for variable in TEMPERATURES
        if (
            steps := [step for step in own.all(rows.Step, variable=variable) if num.sign(step.size)]
        )
    ]
    steps = own.all(rows.Step, variable=None)
    moves = {step.year for step in steps if step.documented}
    if quiet := sorted(moves - {step.year for step in steps if num.sign(step.size)}):
        lines.append(f"Moving site in {num.listing(map(str, quiet))} made no detectable shift.")
    return sentences(*lines) or "It shows no clear step against its neighbours."


def estimated_months(own: Tables) -> str:
    site = own.all(rows.Site)[0]
    if not site.estimated_share:
        return ""
    whole = num.year_runs(map(int, site.estimated_years.split()))
    months = round(site.estimated_share * site.months)
    text = f"Its publisher estimated {months:,} of its {site.months:,} months"
    return f"{text}, including all of {whole}." if whole else f"{text}."


def _shift(step: rows.Step) -> str:
    when = f"on moving site in {step.year}" if step.documented else f"around {step.year}"
    return f"{num.estimate(step.size, '°C', signed=True)} {when}"
