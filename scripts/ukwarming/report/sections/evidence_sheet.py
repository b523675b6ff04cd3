"""Page 2, which a council can quote: then and now, frost and heat, rain, and the outlook."""

from dataclasses import dataclass, replace

from ukwarming.figures import notation
from ukwarming.figures.notation import decimal, sentences
from ukwarming.models.design import SEASONS
from ukwarming.models.estimates import Estimate
from ukwarming.report import wording
from ukwarming.report.blocks import DASH, METHOD, Drawing, Grid, Link, Links, Part, grid, paragraph
from ukwarming.report.wording import SeasonChange
from ukwarming.results import tables
from ukwarming.results.findings import PeriodFits, SeriesResults, required
from ukwarming.results.tables import LeftOut
from ukwarming.results.whole_run import Results
from ukwarming.variables import RAIN, VARIABLES


def _because(statement: str, reason: str) -> str:
    return f"{statement} {notation.reason(reason)}"


# Then and now


def then_and_now(results: Results) -> list[Part]:
    subject = results.subject
    rows = subject.tmean.then_and_now
    if isinstance(rows, LeftOut):
        return [
            paragraph(_because("The baseline cannot be compared with recent years.", rows.reason))
        ]
    year, warming = rows["year"], subject.tmean.warming
    later = ""
    if warming:
        later = (
            f"The report’s first answer, {decimal(warming.level.level.value, 1, signed=True)} "
            f"°C, is for the climate of {warming.level.year} alone, so it can differ."
        )
    overlaps = year.recent[:4] <= year.baseline[-4:]
    return [
        paragraph(
            f"The table compares the last ten full years, {year.recent}, with {year.baseline}.",
            "The periods overlap, which makes the changes smaller." if overlaps else "",
            later,
            METHOD["days_and_nights"] if "tmax" in subject.variables else "",
        ),
        then_and_now_of(subject),
        _nearest_station_averages(results),
    ]


def then_and_now_of(series: SeriesResults) -> Grid | None:
    """The table for one series, or None if it cannot set the baseline against recent years."""
    rows = _then_and_now_rows(series)
    if not rows:
        return None
    changes = {
        variable: {
            season: SeasonChange(row.percent or row.change, row.then, row.now)
            for season, row in by_season.items()
        }
        for variable, by_season in rows.items()
    }
    year = rows["tmean"]["year"]
    where = notation.where(series.info)
    table = wording.then_and_now_table(where, year.baseline, year.recent, changes)
    return replace(table, caption=sentences(table.caption, _other_years(rows)))


def _then_and_now_rows(series: SeriesResults) -> dict[str, dict[str, tables.ThenAndNow]]:
    """By variable and season, for those with a column. Empty unless mean temperature has them."""
    if not series.tmean.then_and_now:
        return {}
    rows = {
        name: each.then_and_now
        for name, each in series.variables.items()
        if each.then_and_now and name in wording.COLUMN_NAMES
    }
    if RAIN.name in rows and rows[RAIN.name]["year"].then is not None:
        rows[RAIN.name] = _in_whole_millimetres(rows[RAIN.name])
    return rows


def _in_whole_millimetres(rows: dict[str, tables.ThenAndNow]) -> dict[str, tables.ThenAndNow]:
    """Rounded so that the four seasons still sum to the year."""
    seasons = [row for season, row in rows.items() if season != "year"]
    then = notation.round_to_sum([required(row.then) for row in seasons])
    now = notation.round_to_sum([required(row.now) for row in seasons])
    rounded = {"year": replace(rows["year"], then=sum(then), now=sum(now))}
    for row, mm_then, mm_now in zip(seasons, then, now):
        rounded[row.season] = replace(row, then=mm_then, now=mm_now)
    return rounded


def _other_years(rows: dict[str, dict[str, tables.ThenAndNow]]) -> str:
    """A sentence for each variable whose last ten full years are not mean temperature's."""
    usual = rows["tmean"]["year"].recent
    return sentences(
        *(
            f"For {VARIABLES[variable].label}, the later years are {by_season['year'].recent}."
            for variable, by_season in rows.items()
            if by_season["year"].recent != usual
        )
    )


def _nearest_station_averages(results: Results) -> Grid | None:
    nearest = results.focus.nearest_station
    if not nearest or not (rows := _then_and_now_rows(results.stations[nearest.id])):
        return None
    lines = []
    for season in rows["tmean"]:
        line = [wording.season_label(season)]
        for variable, by_season in rows.items():
            row = by_season[season]
            line.append(wording.from_then_to_now(variable, required(row.then), required(row.now)))
        lines.append(line)
    year, name = rows["tmean"]["year"], results.name(nearest.id)
    caption = sentences(
        f"Averages at {name} in {year.baseline} → {year.recent}. It is the nearest station that "
        f"still reports, {nearest.km:.0f} km away, and these figures are its own.",
        METHOD["no_absolute_values"],
        _other_years(rows),
    )
    return grid([f"At {name}", *(wording.COLUMN_NAMES[each] for each in rows)], lines, caption)


# Frost and heat


@dataclass(frozen=True)
class _Measure:
    """One row of the table: a kind of extreme in its first and last years, and its trend."""

    label: str
    first_year: int
    then: str
    last_year: int
    now: str
    trend: str


def frost_and_heat(results: Results) -> list[Part]:
    subject, nearest = results.subject, results.focus.nearest_station
    # Frost and hot days are counted only at stations, so a place borrows its nearest one's.
    counted = results.stations[nearest.id] if nearest else subject
    if nearest:
        at_station = f" at {counted.info.name}"
    else:
        at_station = " at an average station" if subject.info.kind == "joint" else ""
    measures = [*_day_counts(results, counted, at_station), *_very_warm_months(subject)]
    lines = [
        [
            measure.label,
            f"{measure.first_year}: {measure.then}",
            f"{measure.last_year}: {measure.now}",
            measure.trend,
        ]
        for measure in measures
    ]
    terms = [METHOD["typical_year"]]
    if counted.frost.get("record"):
        frost_year = "January to December" if counted.info.southern else "July to June"
        terms.append(METHOD["frost"].format(year=frost_year))
    if _very_warm_months(subject):
        terms.append(METHOD["warm_months"].format(baseline=subject.info.baseline))
    latest = "Now" if subject.info.still_reports else "Latest"
    return [
        paragraph(_why_no_frost(subject, counted), _why_no_hot_days(counted)),
        grid(["", "At first", latest, "Trend over those years"], lines, sentences(*terms)),
        Drawing("frost"),
    ]


def extremes_in_brief(results: Results, series: SeriesResults) -> str:
    """The table of frost and heat as sentences, for a station's card on the web page."""
    return sentences(
        *(
            f"{measure.label}: {measure.then} in {measure.first_year}, and {measure.now} in "
            f"{measure.last_year}."
            for measure in (*_day_counts(results, series), *_very_warm_months(series))
        )
    )


def _day_counts(results: Results, series: SeriesResults, at_station: str = "") -> list[_Measure]:
    def measure(label: str, then: tables.Extreme, now: tables.Extreme, trend: str) -> _Measure:
        days_then, days_now = (notation.amount(row.estimate) for row in (then, now))
        label = f"{label} a year{at_station}"
        return _Measure(label, then.first_year, days_then, now.last_year, days_now, trend)

    measures = []
    if frost := series.frost.get("record"):
        trend = _direction(frost.change_percent.estimate, no_change=0)
        measures.append(measure("Frost days", frost.then, frost.now, trend))
    if hot := series.hot_days.get("record"):
        trend = _direction(hot.odds_ratio.estimate, no_change=1)
        label = f"Hot days ({results.settings.hot_day:g} °C or more)"
        measures.append(measure(label, hot.then, hot.now, trend))
    return measures


def _very_warm_months(series: SeriesResults) -> list[_Measure]:
    months = series.warm_months["record"]
    if not months or not (warm := months.trend):
        return []
    return [
        _Measure(
            label="Chance of a very warm month",
            first_year=warm.then.first_year,
            then=notation.percent(warm.then.estimate),
            last_year=warm.now.last_year,
            now=notation.percent(warm.now.estimate),
            trend=_direction(warm.odds_ratio.estimate, no_change=1),
        )
    ]


def _direction(trend: Estimate, no_change: float) -> str:
    if trend.covers(no_change):
        return "not clear"
    return "rising" if trend.value > no_change else "falling"


def _why_no_frost(subject: SeriesResults, counted: SeriesResults) -> str:
    frost = subject.frost["record"]
    if not isinstance(frost, LeftOut):
        return ""
    if counted is not subject and counted.frost["record"]:
        return (
            "Frost is too local to estimate between stations, so these frost days are those of "
            f"{counted.info.name}, the nearest station that still reports."
        )
    return _because("There is no figure for frost.", frost.reason)


def _why_no_hot_days(series: SeriesResults) -> str:
    hot = series.hot_days.get("record")
    if isinstance(hot, LeftOut):
        return _because("There is no figure for hot days.", hot.reason)
    return "" if hot else "Hot days are not counted, because that needs daily records."


# Rain


def rain(results: Results) -> list[Part]:
    subject, joint = results.subject, results.comparison_series
    if not any(RAIN.name in station.variables for station in results.stations.values()):
        return []
    local = _rain_fits(subject)
    wider = _rain_fits(joint) if joint and joint is not subject else None
    said, lines = [], []
    if local:
        said.append(f"Over {local.trend.years}, {_rain_in_words(subject, local)}.")
        lines.append(_rain_line(subject, local))
    else:
        name = notation.name(subject.info)
        said.append(_because(f"Rain cannot be assessed for {name}.", _why_no_rain(subject)))
    if joint and wider:
        same_years = local and local.trend.years == wider.trend.years
        when = "the same years" if same_years else wider.trend.years
        said.append(f"Over {when}, {_rain_in_words(joint, wider)}.")
        lines.append(_rain_line(joint, wider))
        if local and same_years:
            clear_only_more_widely = _clear_seasons(wider).keys() - _clear_seasons(local).keys()
            said.append(METHOD["local_rain"] if clear_only_more_widely else "")
    head = ["", "Whole year", *map(str.capitalize, SEASONS)]
    caption = METHOD["rain"]
    if any(fits and fits.seasons for fits in (local, wider)):
        caption = sentences(caption, METHOD["five_trends"])
    else:
        head, lines = head[:2], [line[:2] for line in lines]
    if subject.tmean.then_and_now:
        caption = sentences(caption, METHOD["every_year"])
    chart = Drawing("rain") if _has_room_for_rain(results) else None
    return [paragraph(*said), grid(head, lines, caption), chart]


def _has_room_for_rain(results: Results) -> bool:
    """Page 2 holds one chart. It is that of frost, if there is one."""
    return not results.subject.frost["record"]


def _rain_fits(series: SeriesResults) -> PeriodFits | None:
    found = series.variables.get(RAIN.name)
    return (found.from_1961 or found.record or None) if found else None


def _why_no_rain(series: SeriesResults) -> str:
    if found := series.variables.get(RAIN.name):
        return found.record.reason if isinstance(found.record, LeftOut) else ""
    return next(row.reason for row in series.absent_variables if row.variable == RAIN.name)


def _rain_rates(fits: PeriodFits) -> dict[str, Estimate | None]:
    seasons = fits.seasons.rates if fits.seasons else {}
    by_season = {name: seasons[name].estimate if seasons else None for name in SEASONS}
    return {"year": fits.trend.rate, **by_season}


def _clear_seasons(fits: PeriodFits) -> dict[str, Estimate]:
    rates = _rain_rates(fits)
    return {season: rate for season, rate in rates.items() if rate and notation.sign(rate)}


def _rain_in_words(series: SeriesResults, fits: PeriodFits) -> str:
    """As in: rain at Oxford rose by 4.4% a decade in winter."""
    lead, clear = f"rain {notation.where(series.info)}", _clear_seasons(fits)
    if not clear:
        return f"{lead} showed no clear trend"
    changes = []
    for verb, sign in ("rose", 1), ("fell", -1):
        amounts = [
            f"{notation.beside(abs(rate.value), 0, 1)}% a decade {_during(season)}"
            for season, rate in clear.items()
            if notation.sign(rate) == sign
        ]
        if amounts:
            changes.append(f"{verb} by {notation.listing(amounts)}")
    text = f"{lead} {', and '.join(changes)}"
    return text if "year" in clear else f"{text}, with no clear trend for the whole year"


def _during(season: str) -> str:
    return "for the whole year" if season == "year" else f"in {season}"


def _rain_line(series: SeriesResults, fits: PeriodFits) -> list[str]:
    cells = [
        notation.estimate(rate, "%", 1, signed=True) if rate else DASH
        for rate in _rain_rates(fits).values()
    ]
    return [f"{notation.capital(series.info.name)}, {fits.trend.years}", *cells]


# The outlook


def outlook(results: Results) -> list[Part]:
    links = [Link(**link) for link in METHOD["links"]]
    return [paragraph(_outlook_in_words(results)), Links(METHOD["planning"], links)]


def _outlook_in_words(results: Results) -> str:
    globe, rows = results.network.globe, results.outlook
    if isinstance(globe, LeftOut):
        return _because("There is no outlook.", globe.reason)
    if not rows:
        return _because("There is no outlook.", _why_no_outlook(results))
    subject, area = results.subject, results.focus.area
    where = f"around {subject.info.name}" if area else notation.where(subject.info)
    first, second = rows
    today = [area.level.value] if area else []
    if subject.tmean.warming:
        today.append(subject.tmean.warming.level.level.value)
    is_passed = any(round(level, 1) > round(first.level.value, 1) for level in today)
    return sentences(
        f"By {globe.year[-1]} the world had warmed by {decimal(globe.smoothed[-1], 1)} °C since "
        "pre-industrial times.",
        f"If the past link between local and global warming holds, then at "
        f"{first.global_warming:g} °C of global warming the climate {where} will be "
        f"{notation.from_average(first.level, first.baseline)}.",
        f"At {second.global_warming:g} °C it will be {notation.from_average(second.level)} that "
        "average.",
        "Recent years here have already been warmer than the first of these." if is_passed else "",
    )


def _why_no_outlook(results: Results) -> str:
    for result in results.outlook, results.subject.tmean.globe:
        if isinstance(result, LeftOut):
            return result.reason
    return "that needs a long series for the whole area, which these data do not give"


def charts(results: Results) -> list[Part]:
    """The figures behind page 2 that it has no room for."""
    rain_chart = None if _has_room_for_rain(results) else Drawing("rain")
    return [Drawing("hot_days"), Drawing("warm_months"), rain_chart]
