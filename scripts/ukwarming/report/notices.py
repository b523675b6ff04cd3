"""What a report is about, what its reader must know of the data, and what was left out."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ukwarming import defaults
from ukwarming.figures import notation
from ukwarming.figures.credits import credit_for
from ukwarming.figures.notation import PER_DECADE, sentences
from ukwarming.months import years_label
from ukwarming.names import UK
from ukwarming.reading import globe
from ukwarming.results import tables
from ukwarming.results.findings import SeriesInfo
from ukwarming.results.whole_run import Results

MOST_LINES = 6
"""The most lines that any one kind of notice takes. The tables have the rest."""
MOST_NAMED = 3
"""The most stations, months or reasons that one sentence names."""
NOT_ADJUSTED = (
    "The setting adjust is false, so every temperature is as recorded, with no allowance for "
    "changes of site or instrument."
)


def title(results: Results) -> str:
    info = results.subject.info
    text = f"Warming {notation.where(info)}"
    return f"{text}: an estimate" if info.kind == "estimate" else text


def opening_notice(results: Results) -> str:
    """What must be read before the answers. It is usually empty."""
    return sentences(
        _closed(results, results.subject.info), "" if results.settings.adjust else NOT_ADJUSTED
    )


def dateline(results: Results) -> str:
    """The data behind the report, and what is unusual about its subject's."""
    info, count = results.subject.info, len(results.stations)
    noun = "stations" if len(results.weather_stations) == count else "series"
    source = f" from {count:,} {noun}" if count > 1 else ""
    ends_early = info.still_reports and info.end != results.newest
    return sentences(
        f"Data{source} to {newest(results)}.",
        f"The record {notation.where(info)} ends in {_end(info)}." if ends_early else "",
        info.note,
        _estimated_from(results),
        _kind_of_record(results, info),
    )


def status(results: Results, id_: str) -> str:
    """Whether a series has closed, is bridged, or has one value a year. It is usually empty."""
    info = results.series[id_].info
    return sentences(_closed(results, info), _kind_of_record(results, info))


def newest(results: Results) -> str:
    """The last month with data or, if no record has months, the last year."""
    if all(station.info.yearly for station in results.stations.values()):
        return results.newest[:4]
    return notation.month(results.newest)


def _end(info: SeriesInfo) -> str:
    return info.end[:4] if info.yearly else notation.month(info.end)


def _closed(results: Results, info: SeriesInfo) -> str:
    """When a series ended and, for a closed station, how its area has warmed since."""
    if info.still_reports:
        return ""
    if info.kind != "station":
        name = notation.name(info)
        return f"The series for {name} ends in {_end(info)}, so these answers stop there."
    text = f"{info.name} has not reported since {_end(info)}, so the answers about it stop there."
    area = results.focus.area if info.id == results.focus.id else None
    if not area or area.end <= info.end:
        return text
    return (
        f"{text} In {area.year} its area, estimated from other stations, was "
        f"{notation.from_average(area.level, area.baseline)}. The area’s rate over "
        f"{area.rate_start[:4]}–{area.end[:4]} was {notation.estimate(area.rate, PER_DECADE)}."
    )


def _estimated_from(results: Results) -> str:
    heaviest = results.focus.weights[:MOST_NAMED]
    if not heaviest:
        return ""
    stations = notation.listing(results.name(row.station) for row in heaviest)
    return f"Its figures are estimated from weather stations, and now rest chiefly on {stations}."


def _kind_of_record(results: Results, info: SeriesInfo) -> str:
    settings = results.settings
    wanted, usual = settings.baseline_years, years_label(defaults.BASELINE)
    if info.bridged:
        baseline = f"The record lacks much of {wanted}, so other stations bridge it to those years."
    elif info.baseline != wanted:
        baseline = (
            f"The record lacks much of {wanted}, so it is measured from {info.baseline}, and its "
            "warming cannot be compared with others’."
        )
    elif settings.baseline_is_substitute:
        baseline = f"No record covers the usual baseline, {usual}, so {wanted} stands in for it."
    else:
        baseline = ""
    yearly = "The record has one value a year, so it says nothing of months or seasons."
    return sentences(baseline, yearly if info.yearly else "")


def credits(results: Results) -> str:
    """The credit for every source of data that the report draws on."""
    kinds: list[type] = []
    if results.network.reference:
        kinds.append(tables.Reference)
    if results.places:
        kinds.append(tables.Town)
    if results.covers_uk:
        kinds.append(tables.MapCells)  # the page has its map even where no land can be coloured
    has_real_globe = results.network.globe and not results.subject.info.simulated
    return sentences(
        credit_for(kinds, [series.info for series in results.series.values()]),
        globe.CREDIT if has_real_globe else "",
    )


def globe_lags(results: Results) -> str:
    """A sentence if global temperature stops before the stations' last full year."""
    if not (world := results.network.globe):
        return ""
    last_year = int(world.year[-1])
    if results.newest < f"{last_year + 1}-12":
        return ""
    return f"Global temperature ends in {last_year}, though the data run to {newest(results)}."


def copies(results: Results) -> list[str]:
    """A line for each record that duplicates another."""
    lines = [
        f"{results.name(copy)} is a second record of the same site as {results.name(kept)}, "
        "so the two count as one."
        for copy, kept in results.network.copies.items()
    ]
    return _at_most(lines, "left_out.csv")


def left_out(results: Results, rows: Iterable[tables.LeftOut]) -> list[str]:
    """A line for each reason, naming once each station or file that was left out for it."""
    distinct = {}
    for row in rows:
        # Where there is no UK series, it is enough to say so once.
        is_needless = row.analysis == "UK series" and row.station != UK and not results.covers_uk
        is_named_as_a_copy = row.station in results.network.copies and row.analysis != "reading"
        if not is_needless and not is_named_as_a_copy:
            distinct[row.station, row.reason] = row
    names_by_cause = defaultdict(list)
    for row in distinct.values():
        names_by_cause[row.analysis, row.reason].append(results.name(row.station))
    lines = [
        _left_out_line(results, analysis, reason, names)
        for (analysis, reason), names in names_by_cause.items()
    ]
    return _at_most(lines, "left_out.csv")


def _left_out_line(results: Results, analysis: str, reason: str, names: list[str]) -> str:
    if names == [results.name(UK)]:
        return f"There is no UK series: {reason}."
    if len(names) > 1:
        reason = re.sub("^it ", "each ", reason)
    is_everyone = len(names) > 2 and set(names) == set(map(results.name, results.stations))
    who = "every station" if is_everyone else notation.listing(names, most=10)
    if analysis == "reading":
        # Often only a column or a few days were skipped, so this does not say "left out".
        return f"Not read from {who}: {reason.rstrip('.')}."
    lead = "Left out" if analysis == "everything" else f"Left out of the {analysis}"
    return f"{lead}: {who} ({reason})."


def set_aside(results: Results) -> list[str]:
    """A line for each station with values that cannot be true, with their months and reasons."""
    lines = []
    for station in results.stations.values():
        months_by_reason = defaultdict(list)
        for row in station.impossible_months:
            month = row.month[:4] if station.info.yearly else notation.month(row.month)
            months_by_reason[row.reason].append(month)
        named = [
            f"{notation.listing(months, MOST_NAMED)} ({reason})"
            for reason, months in months_by_reason.items()
        ]
        if len(named) > MOST_NAMED:
            named[MOST_NAMED:] = ["and more, in tables/impossible_months.csv"]
        if named:
            lines.append(f"Set aside at {station.info.name}: {'; '.join(named)}.")
    return _at_most(lines, "impossible_months.csv")


def _at_most(lines: list[str], table: str) -> list[str]:
    if len(lines) <= MOST_LINES:
        return lines
    shown = lines[: MOST_LINES - 1]
    return [*shown, f"There are {len(lines) - len(shown):,} more like these in tables/{table}."]
