"""The joint series, how the stations and nations compare, and the table of every station."""

from ukwarming.figures import notation
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.report import notices
from ukwarming.report.blocks import DASH, METHOD, Cell, Drawing, Grid, Part, grid, paragraph
from ukwarming.report.sections.pace import verdict_cell
from ukwarming.results import tables
from ukwarming.results.findings import SeriesResults
from ukwarming.results.tables import LeftOut
from ukwarming.results.whole_run import Results


def stations_together(results: Results) -> list[Part]:
    joint = results.comparison_series
    if not joint:
        return []
    # Without the Met Office's series beside it, the subject's own would repeat the first page.
    adds_something = joint is not results.subject or results.network.reference
    method = METHOD["comparison"].format(since=results.settings.since) if results.compared else ""
    return [
        paragraph(METHOD["joint"], _against_the_met_office(results)),
        Drawing("joint_series") if adds_something else None,
        _nations(results, joint),
        Drawing("maps"),
        paragraph(*_geography(results), lead="Geography."),
        paragraph(method, *_standouts(results, joint.info.name), lead="Station by station."),
        Drawing("comparison"),
        None if results.focus.place else Drawing("station_years"),
    ]


def not_compared(results: Results) -> list[str]:
    """Why stations are not in the joint series or the comparison."""
    if not results.comparison_series:
        return []
    comparisons = results.network.comparisons.get("tmean", {}).values()
    uncompared = [row for row in comparisons if isinstance(row, LeftOut)]
    return notices.left_out(results, [*results.network.outside, *uncompared])


def _against_the_met_office(results: Results) -> str:
    if not (checks := results.network.reference):
        return ""
    text = (
        f"Over {checks.spread.years}, a year of the UK’s joint series typically differs from "
        f"the Met Office’s by {decimal(checks.spread.difference)} °C."
    )
    if rate := checks.rate:
        text += (
            f" Over {rate.years} its rate is {decimal(rate.stations)} {PER_DECADE}, and the "
            f"Met Office’s is {decimal(rate.met_office)}."
        )
    return text


def _nations(results: Results, whole: SeriesResults) -> Grid | None:
    """A line for each joint series. `whole` is that of all the stations."""
    if not whole.tmean.warming:
        return None
    usual, lines = whole.tmean.warming.level, []
    for series in results.network.joint.values():
        if not series or not series.tmean.common or not series.tmean.warming:
            continue
        trend, level = series.tmean.common.trend, series.tmean.warming.level
        is_alike = (level.year, level.baseline) == (usual.year, usual.baseline)
        lines.append(
            [
                notation.capital(series.info.name),
                f"{len(series.weights):,}",
                trend.years,
                notation.estimate(trend.rate),
                notation.estimate(level.level, places=1, signed=True) if is_alike else DASH,
            ]
        )
    caption = f"Mean temperature. Warming so far is from {usual.baseline} to {usual.year}."
    if any(DASH in line for line in lines):
        caption += " A dash means that a series lacks those years."
    head = ["", "Stations", "Years", f"Rate, {PER_DECADE}", "Warming so far, °C"]
    return grid(head, lines, caption)


def _standouts(results: Results, against: str) -> list[str]:
    """The stations that the figure marks as differing, and any others that are not in step."""
    adjusted, recorded, others = [], [], []
    for row in results.compared:
        name = results.name(row.station)
        if row.q < SOME_EVIDENCE:
            adjusted.append(f"{name} ({'higher' if row.difference.value > 0 else 'lower'})")
        if row.recorded_q < SOME_EVIDENCE:
            recorded.append(name)
        elif row.standing == "own record differs":
            others.append(name)

    said = []
    if recorded:
        said.append(
            f"As recorded, the rate differs from that of {against} at {notation.listing(recorded)}."
        )
    if adjusted and any(station.site_changes["tmean"] for station in results.stations.values()):
        said.append(f"Once adjusted, the rate differs at {notation.listing(adjusted)}.")
    if others:
        said.append(
            f"At {notation.listing(others)} the recorded gap is less certain, but the adjustment "
            "changes it so much that the record is not counted as in step."
        )
    return [*said, METHOD["local_cause"]] if said else []


def _geography(results: Results) -> list[str]:
    if not (geography := results.network.geography.get("tmean")):
        return []
    said, unlinked = [], []
    for row in geography.gradients or []:
        if row.estimate and notation.sign(row.estimate):
            slope = notation.estimate(row.estimate, PER_DECADE, signed=True)
            said.append(f"The rate changes with {row.term}, by {slope} {row.unit}.")
        else:
            unlinked.append(row.term)
    if unlinked:
        terms = notation.listing(unlinked, last="or")
        said.append(f"The rate shows no detectable link with {terms}.")
    if nations := geography.nations:
        p = nations[-1].p
        finding = notation.difference_between("the nations", p)
        said.append(f"There is {finding} ({notation.p_value(p)}).")
    return [*said, "These are associations, not causes."] if said else []


# The table of every station


def station_table(results: Results) -> Grid:
    """A row for each of `results.stations`, without the columns that would be empty."""
    settings, stations = results.settings, list(results.stations.values())
    joint = results.comparison_series
    columns = {
        "Station": [Cell(station.info.name) for station in stations],
        "Record": [_record(station) for station in stations],
        "Warming so far": [_level(station, settings.baseline_years) for station in stations],
        f"Rate since {settings.since}": [_rate(station) for station in stations],
    }
    if any(station.site_changes["tmean"] for station in stations):
        columns["As recorded"] = [_recorded_rate(station) for station in stations]
    if joint:
        comparisons = [results.comparison_of(id_) for id_ in results.stations]
        columns[f"Against {joint.info.name}"] = [_standing(row) for row in comparisons]
    columns["Change in rate"] = [_change_in_rate(station) for station in stations]
    columns = {
        heading: cells
        for heading, cells in columns.items()
        if any(cell.text != DASH for cell in cells)
    }

    texts = [cell.text for cells in list(columns.values())[1:] for cell in cells]
    marks = {
        "*": METHOD["asterisk"],
        "†": METHOD["dagger"],
        "‡": f"‡ Measured from other years, as the record lacks much of {settings.baseline_years}.",
        "§": f"§ The record lacks much of {settings.baseline_years}, so other stations bridge it.",
    }
    caption = sentences(
        f"Mean temperature. Warming so far is in °C from {settings.baseline_years}, at the "
        f"record’s end. Rates are in {PER_DECADE}. The change in rate is over the whole record.",
        METHOD["gaps"] if results.compared else "",
        *(note for mark, note in marks.items() if any(mark in text for text in texts)),
        "A dash means too few data." if DASH in texts else "",
    )
    return Grid(list(columns), [list(row) for row in zip(*columns.values())], caption)


def _record(station: SeriesResults) -> Cell:
    info = station.info
    return Cell(info.years if info.still_reports else f"{info.years} (closed)", int(info.start[:4]))


def _level(station: SeriesResults, baseline: str) -> Cell:
    if not station.tmean.warming:
        return Cell(DASH)
    level = station.tmean.warming.level.level
    text = notation.estimate(level, places=1, signed=True)
    if station.info.baseline != baseline:
        return Cell(f"{text} ‡")  # a level from other years has no place in the order of the rest
    return Cell(f"{text} §" if station.info.bridged else text, level.value)


def _rate(station: SeriesResults) -> Cell:
    fits = station.tmean.common
    return Cell(notation.estimate(fits.trend.rate), fits.trend.rate.value) if fits else Cell(DASH)


def _recorded_rate(station: SeriesResults) -> Cell:
    fits = station.tmean.common
    return Cell(decimal(fits.recorded.rate.value), fits.recorded.rate.value) if fits else Cell(DASH)


def _standing(row: tables.Comparison | LeftOut | None) -> Cell:
    """The verdict, with the gap that it rests on."""
    if not row:
        return Cell(DASH)
    if row.standing == "own record differs":
        difference = row.recorded_difference
        gap = notation.gap(row.recorded_rate, row.recorded_against_rate, difference)
        return Cell(f"record differs: {gap}", difference.value)
    text = f"{row.standing}: {notation.gap(row.rate, row.against_rate, row.difference)}"
    if row.standing == "in step" and notation.sign(row.difference):
        text += " *"
    return Cell(text, row.difference.value)


def _change_in_rate(station: SeriesResults) -> Cell:
    record = station.tmean.record
    return (
        verdict_cell(record.acceleration.verdict) if record and record.acceleration else Cell(DASH)
    )
