"""What the report is about, whose data it uses, and what was left out, in sentences."""

import re
from collections import defaultdict

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.data import towns
from ukwarming.data.names import UK
from ukwarming.figures import notation as num

SIMULATED = "Simulated data: these are not observations."
_LEADS = {"reading": "Not read", "everything": "Left out"}


def title(results: Results) -> str:
    about = results.own.about
    return f"Warming {num.where(about)}{': an estimate' if about.kind == 'estimate' else ''}"


def warning(about: rows.About) -> str:
    return SIMULATED if about.simulated else ""


def credit(*used: rows.About) -> str:
    """For the foot of a figure."""
    each = (text or "From data supplied by the user." for about in used for text in about.credits)
    estimated = [
        f"Values for {about.name} are estimates." for about in used if about.kind == "estimate"
    ]
    return num.sentences(warning(used[0]) or " ".join(dict.fromkeys(each)), *estimated)


def credits(results: Results) -> str:
    named = results.tables.find(rows.Town) or results.own.about.kind == "estimate"
    return num.sentences(
        credit(*results.tables.all(rows.About)),
        "The coastline is from Natural Earth." if results.joint == UK else "",
        towns.CREDIT if named else "",
    )


def dateline(results: Results) -> str:
    about, site, count = results.own.about, results.own.find(rows.Site), len(results.stations)
    kinds = {results.of[station].about.kind for station in results.sites}
    source = (
        f" from {count:,} {'stations' if kinds == {'station'} else 'series'}" if count > 1 else ""
    )
    ended = f"The record {num.where(about)} ends in {num.month(about.end)}."
    weights = sorted(
        (row for row in results.tables.all(rows.Weight) if row.series == about.station),
        key=lambda row: -row.weight,
    )
    nearest = num.listing(f"{results.name(r.station)} ({r.weight:.0%})" for r in weights[:3])
    return num.sentences(
        f"Data{source} to {num.month(results.newest)}.",
        ended if about.end != results.newest else "",
        "The latest months are provisional." if site and site.provisional_months else "",
        about.note,
        f"Every value for {about.name} is an estimate between stations, above all {nearest}."
        if about.kind == "estimate"
        else "",
    )


def left_out(results: Results, *analyses: str) -> list[str]:
    """One line for each reason, naming the stations or files."""
    groups: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for row in results.tables.all(rows.LeftOut):
        if row.analysis in analyses:
            groups[row.analysis, row.reason][results.name(row.station)] = None
    lines = []
    for (analysis, reason), names in groups.items():
        if list(names) == [results.name(UK)]:
            lines.append(f"There is no UK series: {reason}.")
        elif results.joint == UK or analysis != "UK series":
            lead = _LEADS.get(analysis, f"Left out of the {analysis}")
            reason = re.sub("^it ", "each ", reason) if len(names) > 1 else reason
            lines.append(f"{lead}: {num.listing(names, 20)} ({reason}).")
    return lines


def impossible_months(results: Results) -> list[str]:
    return [
        f"Left out at {site.name}: "
        f"{num.listing((f'{num.month(row.month)}, as {row.reason}' for row in months), 4)}."
        for site in results.stations
        if (months := results.of[site.station].all(rows.ImpossibleMonth))
    ]
