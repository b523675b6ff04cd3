"""Whose data these are, how recent, and what was left out, in sentences."""

import re
from collections import defaultdict

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.figures import notation as num
from ukwarming.report.findings import sentences

SIMULATED = "Simulated data: these are not observations."
_LEADS = {"reading": "Not read", "everything": "Left out"}


def warning(stations: list[r.About]) -> str:
    return SIMULATED if any(station.simulated for station in stations) else ""


def credit(stations: list[r.About]) -> str:
    credits = dict.fromkeys(
        c or "From data supplied by the user." for s in stations for c in s.credits
    )
    return warning(stations) or " ".join(credits)


def recency(results: Results) -> str:
    stations, focus = results.stations, results.own.about
    ended = f"The record at {focus.name} ends in {num.month(focus.end)}."
    provisional = any(station.provisional_months for station in stations)
    return sentences(
        f"Monthly data from {num.count(len(stations), 'station')} to {num.month(results.newest)}.",
        ended if focus.end != results.newest else "",
        "The latest months are provisional." if provisional else "",
    )


def left_out(results: Results, *analyses: str) -> list[str]:
    """One line for each reason, naming the stations or files."""
    groups: defaultdict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for row in results.tables.all(r.LeftOut):
        if row.analysis in analyses:
            groups[row.analysis, row.reason][results.name(row.station)] = None
    lines = []
    for (analysis, reason), names in groups.items():
        if list(names) == ["the UK"]:
            lines.append(f"There is no UK series: {reason}.")
            continue
        lead = _LEADS.get(analysis, f"Left out of the {analysis}")
        reason = re.sub("^it ", "each ", reason) if len(names) > 1 else reason
        lines.append(f"{lead}: {num.listing(names, 20)} ({reason}).")
    return lines


def impossible_months(results: Results) -> list[str]:
    return [
        f"Impossible values left out at {station.name}: "
        f"{num.listing((f'{num.month(row.month)} ({row.month})' for row in rows), 20)}."
        for station in results.stations
        if (rows := results.of[station.station].all(r.ImpossibleMonth))
    ]
