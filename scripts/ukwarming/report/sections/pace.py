"""The subject's rates, the tests of a change in rate, and its link with global temperature."""

import math

from ukwarming.figures import notation
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.report import notices
from ukwarming.report.blocks import DASH, METHOD, Cell, Drawing, Grid, Part, Text, grid, paragraph
from ukwarming.results import tables
from ukwarming.results.findings import PeriodFits, SeriesResults, required
from ukwarming.results.verdict import Verdict, grade
from ukwarming.results.whole_run import Results
from ukwarming.variables import TEMPERATURES, VARIABLES

LAST_YEARS_TRIED = 10
"""The report says how the rate would differ had the record ended up to this many years sooner."""
HALF_A_PRINTED_UNIT = 0.005
"""Rates are printed to 0.01 °C a decade, so a smaller discrepancy than this is only rounding."""


def _distinct_periods(series: SeriesResults) -> list[PeriodFits]:
    """The fits of mean temperature: the whole record's, and the common period's if it differs."""
    by_years = {fits.trend.years: fits for fits in series.tmean.periods.values()}
    return list(by_years.values())


# The rate in detail


def rates(results: Results) -> list[Part]:
    subject = results.subject
    if not subject.tmean.record:
        return []
    return [
        _rates_by_variable(subject),
        paragraph(_days_against_nights(subject), _robustness(results)),
        Drawing("seasons"),
    ]


def _rates_by_variable(series: SeriesResults) -> Grid | None:
    columns = [fits.trend for fits in reversed(_distinct_periods(series))]
    lines = []
    for variable in TEMPERATURES:
        found = series.variables.get(variable)
        if not found or not found.warming:
            continue
        cells = [_rate_cell(found.periods.get(column.period), column.years) for column in columns]
        level = notation.estimate(found.warming.level.level, places=1, signed=True)
        lines.append([VARIABLES[variable].label.capitalize(), *cells, level])
    has_brackets = any("[" in cell for line in lines for cell in line)
    return grid(
        ["", *(f"Rate, {column.years}" for column in columns), "Warming so far, °C"],
        lines,
        sentences(
            f"Rates {notation.where(series.info)}, in {PER_DECADE}.",
            METHOD["square_brackets"] if has_brackets else "",
        ),
    )


def _rate_cell(fits: PeriodFits | None, years_in_heading: str) -> str:
    if not fits:
        return DASH
    text, recorded = notation.estimate(fits.trend.rate), decimal(fits.recorded.rate.value)
    if recorded != decimal(fits.trend.rate.value):
        text += f" [{recorded}]"
    if fits.trend.years != years_in_heading:
        text += f" over {fits.trend.years}"
    return text


def _days_against_nights(series: SeriesResults) -> str:
    contrasts = [row for row in series.days_less_nights.values() if row]
    if not contrasts:
        return ""
    period, difference = contrasts[-1].period, required(contrasts[-1].estimate)
    days, nights = (series.variables[name].periods.get(period) for name in ("tmax", "tmin"))
    if not days or not nights:
        return ""
    day_rate, night_rate = days.trend.rate.value, nights.trend.rate.value
    # The difference is fitted to the months that have both, so it need not equal the rates' gap.
    if abs(day_rate - night_rate - difference.value) < HALF_A_PRINTED_UNIT:
        when, gap = f"Over {days.trend.years},", notation.gap(day_rate, night_rate, difference)
    else:
        when = f"In the months since {days.trend.start[:4]} with both a high and a low,"
        gap = notation.estimate(difference, signed=True)
    finding = {
        1: "the rate was higher for days than for nights",
        -1: "the rate was higher for nights than for days",
        0: "the rates for days and nights did not clearly differ",
    }[notation.sign(difference)]
    return f"{when} {finding}. The gap, days minus nights, was {gap} {PER_DECADE}."


def _robustness(results: Results) -> str:
    """How far the whole record's rate moves without doubtful months, or with another last year."""
    if not (diagnostics := results.focus.diagnostics):
        return ""
    record = required(results.subject.tmean.record).trend
    earliest_end = int(record.end[:4]) - LAST_YEARS_TRIED
    other_ends, fewer_months = [], []
    for row in diagnostics.sensitivity:
        if row.year is None and not math.isclose(row.rate.value, record.rate.value, abs_tol=1e-9):
            fewer_months.append(row)
        elif row.varied == "end" and required(row.year) >= earliest_end:
            other_ends.append(row)
    ways = []
    if fewer_months:
        flags = " or ".join(row.varied.removeprefix("without_") for row in fewer_months)
        ways.append(f"if {flags} months are left out")
    if len(other_ends) > 1:
        ways.append(f"if the record is cut off as early as {other_ends[0].year}")
    if not ways:
        return ""
    found = notation.spread([row.rate.value for row in (*fewer_months, *other_ends)])
    return (
        f"The rate of mean temperature since {record.start[:4]} is {found} {PER_DECADE} "
        f"{', or '.join(ways)}."
    )


# Has the rate changed?


def bends(results: Results) -> list[Part]:
    subject, joint = results.subject, results.comparison_series
    tests = _tests(subject)
    if area := results.focus.area:
        tests.append(("Its area", f"{area.start[:4]}–{area.end[:4]}", area))
    if joint and joint is not subject:
        tests += _tests(joint)
    if not tests:
        return []
    any_fragile = any(test.verdict.deciding_years for _, _, test in tests)
    return [
        paragraph(METHOD["bends"]),
        grid(
            ["Series", "Years", "Bend", "Rate before", "Rate after", "p", "Verdict"],
            [_test_line(name, years, test) for name, years, test in tests],
            sentences(
                f"Mean temperature, with rates in {PER_DECADE}.",
                METHOD["dagger"] if any_fragile else "",
            ),
        ),
        paragraph(*_caveats(subject)),
        _recent_years(subject),
        paragraph(_at_all_stations(results), lead="At all the stations."),
    ]


def verdict_cell(verdict: Verdict) -> Cell:
    """The verdict, with a dagger if a few years at one end decide it."""
    text = f"{verdict.headline} †" if verdict.deciding_years else verdict.headline
    return Cell(text, verdict.strength)


def _tests(series: SeriesResults) -> list[tuple[str, str, tables.Acceleration | tables.Area]]:
    name = notation.capital(series.info.name)
    return [
        (name, fits.trend.years, fits.acceleration)
        for fits in _distinct_periods(series)
        if fits.acceleration
    ]


def _test_line(name: str, years: str, test: tables.Acceleration | tables.Area) -> list[str | Cell]:
    return [
        name,
        years,
        f"{test.knot} ({test.knot_low} to {test.knot_high})",
        notation.estimate(test.rate_before),
        notation.estimate(test.rate_after),
        notation.p_value(test.verdict.p).removeprefix("p ").removeprefix("= "),
        verdict_cell(test.verdict),
    ]


def _caveats(series: SeriesResults) -> list[str]:
    """What qualifies the whole record's verdict: the second test, its power, and its fragility."""
    record = series.tmean.record
    if not record or not (test := record.acceleration):
        return []
    verdict, recorded = test.verdict, required(record.recorded_acceleration)
    said = [
        "A second test fits a curve in place of the two lines. Over the whole record "
        f"{notation.where(series.info)} it "
        f"{'disagrees' if verdict.quadratic_disagrees else 'agrees'} with the first: the curve’s "
        f"rate changes by {notation.estimate(test.acceleration, signed=True)} each decade, with "
        f"{notation.p_value(test.p_quadratic)}."
    ]
    if not verdict.established:
        said.append(
            f"If the rate had changed by {decimal(test.detectable_change)} {PER_DECADE} midway "
            "through the record, the first test would usually find it, but it could well miss a "
            "smaller change."
        )
    if verdict.p_without_them is not None:
        without = notation.p_value(verdict.p_without_them)
        said.append(f"With {verdict.deciding_years} left out, the first test gives {without}.")
    if verdict.changed_by_adjustment:
        p = notation.p_value(recorded.p_piecewise)
        said.append(f"As recorded, the bend is in {recorded.knot}, with {p}.")
    return said


def _recent_years(series: SeriesResults) -> Text | None:
    common = series.tmean.common
    if not common or not (test := common.acceleration) or common.trend.start == series.info.start:
        return None
    whole = required(required(series.tmean.record).acceleration).verdict
    sped_up = whole.established and whole.direction == "speed-up"
    is_steady = not test.verdict.established and notation.sign(common.trend.rate) > 0
    return paragraph(
        f"Within {common.trend.years} alone there is {test.verdict.finding} "
        f"{notation.where(series.info)}.",
        "The warming itself is clear over those years." if is_steady else "",
        lead="Is it still speeding up?" if sped_up else "The recent years.",
    )


def _at_all_stations(results: Results) -> str:
    periods: dict[tables.Period, str] = {
        "record": "Over their whole records",
        "common": f"Since {results.settings.since}",
    }
    said = []
    for period, lead in periods.items():
        verdicts = [
            fits.acceleration.verdict
            for station in results.weather_stations
            if (fits := station.tmean.periods.get(period)) and fits.acceleration
        ]
        if len(verdicts) < 2:
            continue
        found = [verdict.direction for verdict in verdicts if verdict.established]
        if found:
            faster = notation.share(found.count("speed-up"), len(verdicts))
            slower = found.count("slow-down") or "none"
            tally = f"{faster} showed evidence of a speed-up, and {slower} of a slow-down"
        else:
            tally = f"{notation.share(0, len(verdicts))} showed evidence of a change"
        said.append(f"{lead}, {tally}.")
    return sentences(*said, METHOD["shared_weather"]) if said else ""


def model_scores(series: SeriesResults) -> Grid | None:
    models = series.tmean.record.models if series.tmean.record else []
    if not models:
        return None
    best_aic, best_bic = min(row.aic for row in models), min(row.bic for row in models)
    lines = [
        [
            row.model.capitalize(),
            notation.estimate(row.rate_now),
            decimal(row.aic - best_aic, 1),
            decimal(row.bic - best_bic, 1),
            DASH if math.isnan(row.held_out_error) else decimal(row.held_out_error),
        ]
        for row in models
    ]
    head = ["Model", f"Latest rate, {PER_DECADE}", "AIC", "BIC", "Forecast error, °C"]
    return grid(head, lines, METHOD["criteria"])


# Against the world


def against_the_world(results: Results) -> list[Part]:
    world, early = results.focus.world, results.focus.since_late_1800s
    name = results.subject.info.name
    since_1800s, said = "", []
    if early:
        where = f"around {name}" if early.series == "area" else notation.where(results.subject.info)
        since_1800s = (
            f"In {early.year} the climate {where} was "
            f"{notation.from_average(early.level, early.since)}. {METHOD['late_1800s']}"
        )
    if world:
        said.append(METHOD["world"])
        if world.series == "area":
            said.append(f"It uses the series for the area around {name}. {METHOD['why_area']}")
        if world.change and world.p_piecewise is not None:
            said.append(
                "With global temperature allowed for, the test of a bend gives "
                f"{notation.p_value(world.p_piecewise)} ({grade(world.p_piecewise)})."
            )
            if world.p_piecewise < SOME_EVIDENCE:
                change = notation.estimate(world.change, PER_DECADE, signed=True)
                said.append(f"Its best fit changes the rate by {change} in {world.knot}.")
        if results.subject.info.simulated:
            said.append("The globe here is simulated too.")
    return [paragraph(since_1800s), paragraph(*said, notices.globe_lags(results)), Drawing("world")]
