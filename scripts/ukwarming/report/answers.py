"""The first page's answers about one series: which results each rests on.

`wording` has the sentences that places on the web page share. The rest are here.
"""

from collections.abc import Callable
from dataclasses import replace

from ukwarming.errors import CannotFit
from ukwarming.figures import notation
from ukwarming.figures.notation import PER_DECADE, decimal, sentences
from ukwarming.models.estimates import SOME_EVIDENCE, Estimate
from ukwarming.names import UK
from ukwarming.report import wording
from ukwarming.report.blocks import Answer
from ukwarming.report.sections import evidence_sheet, site_changes
from ukwarming.report.wording import NO_ANSWER, Bend
from ukwarming.results import tables
from ukwarming.results.findings import SeriesResults, required
from ukwarming.results.verdict import grade
from ukwarming.results.whole_run import NO_JOINT_SERIES, Results

PLACES_QUESTION = "How do places compare?"
WORLD_QUESTION = "How does it compare with the world?"
LATEST_QUESTION = "How unusual was the latest year?"
FEWEST_TO_RANK = 3
LATE_START = 1950
"""A record that starts later tends to overstate the warming for each global degree."""


def answers(results: Results, id_: str) -> list[Answer]:
    """The answers for a station, a joint series or the focus.

    A question that the run could never answer, such as a lone station's comparison, is not asked.
    """
    series = results.series[id_]
    replies: dict[str, Callable[[Results, SeriesResults], Answer]] = {
        wording.HOW_MUCH: _warming_so_far,
        wording.HOW_FAST: _rate,
        wording.SPED_UP: _speed_up,
    }
    if id_ == results.comparison_series_id:
        replies[PLACES_QUESTION] = _spread_of_stations
    elif len(results.weather_stations) > 1:
        against = "the UK" if results.covers_uk else "other stations"
        replies[wording.comparison_question(against)] = _comparison
    if results.network.globe:
        replies[WORLD_QUESTION] = _against_the_world
    replies[LATEST_QUESTION] = _latest_year

    found, last_reason = [], ""
    for question, reply in replies.items():
        try:
            found.append(replace(reply(results, series), question=question))
            last_reason = ""
        except CannotFit as error:
            reason = notation.reason(str(error))
            text = "The reason is the same." if reason == last_reason else reason
            found.append(Answer(question, NO_ANSWER, text))
            last_reason = reason
    return found


def station_notes(results: Results, id_: str) -> list[Answer]:
    """What a station's card says besides its answers. These have no headline."""
    station = results.stations[id_]
    notes = {
        "What about frost and heat?": evidence_sheet.extremes_in_brief(results, station),
        "Has the site changed?": site_changes.in_brief(station),
    }
    return [Answer(question, "", text) for question, text in notes.items() if text]


def _warming_so_far(results: Results, series: SeriesResults) -> Answer:
    row, also = required(series.tmean.warming).level, ""
    early = results.focus.since_late_1800s if series is results.subject else None
    if early and early.year == row.year and early.since != row.baseline:
        whose = "the surrounding area was " if early.series == "area" else ""
        also = f"{whose}{notation.from_average(early.level.value)} its average in the late 1800s"
    return wording.warming_so_far(
        notation.where(series.info),
        row.level,
        row.baseline,
        row.year,
        ended=not series.info.still_reports,
        also=also,
    )


def _rate(results: Results, series: SeriesResults) -> Answer:
    headline, record = required(series.headline_rate), required(series.tmean.record).trend
    also = ""
    if record.years != headline.years:
        also = f"Over the whole record, {record.years}, it averaged {decimal(record.rate.value)}."
    return wording.warming_rate(
        notation.where(series.info),
        headline.rate,
        headline.years,
        recorded=headline.recorded if headline.recorded_differs else None,
        also=also,
    )


def _speed_up(results: Results, series: SeriesResults) -> Answer:
    local = _most_telling_bend(series)
    wider = national_bends(results) if series.info.id != UK else []
    if series is results.subject and (area := results.focus.area):
        wider.append(_bend("in its area", area.start, area))
    if not local and not any(bend.established for bend in wider):
        required(required(series.tmean.record).acceleration)  # This raises, with the reason.
    return wording.speed_up(notation.where(series.info), local, wider)


def national_bends(results: Results) -> list[Bend]:
    """The UK's test of a change in rate, if the run has one."""
    record = results.series[UK].tmean.record if UK in results.series else None
    if not record or not record.acceleration:
        return []
    return [_bend("across the UK", record.trend.start, record.acceleration)]


def _most_telling_bend(series: SeriesResults) -> Bend | None:
    """The whole record's test, unless the recent years show a change that it does not."""
    record, common = series.tmean.record, series.tmean.common
    if not record or not record.acceleration:
        return None
    where, test = notation.where(series.info), record.acceleration
    whole = _bend(where, record.trend.start, test)
    if not common or not common.acceleration:
        return whole
    recent = _bend(where, common.trend.start, common.acceleration)
    if not whole.established:
        return recent if recent.established else whole
    is_the_same_bend = (
        test.knot_low <= recent.knot <= test.knot_high
        and test.verdict.direction == common.acceleration.verdict.direction
    )
    return recent if recent.sure and not is_the_same_bend else whole


def _bend(where: str, start: str, test: tables.Acceleration | tables.Area) -> Bend:
    return Bend(
        where=where,
        since=int(start[:4]),
        knot=test.knot,
        rate_before=test.rate_before.value,
        rate_after=test.rate_after.value,
        p=test.verdict.p,
        fragile=test.verdict.deciding_years is not None,
    )


def _comparison(results: Results, series: SeriesResults) -> Answer:
    joint = required(results.comparison_series, NO_JOINT_SERIES)
    row = required(results.comparison_of(series.info.id))
    name, against = notation.name(series.info), joint.info.name
    if row.standing == "own record differs":
        return _own_record_differs(name, against, row)
    return wording.comparison(
        name,
        against,
        row.years,
        row.rate,
        row.against_rate,
        row.difference,
        standing=row.standing,
        shared_months_only=not (_has_rate(series, row.rate) and _has_rate(joint, row.against_rate)),
    )


def _has_rate(series: SeriesResults, rate: float) -> bool:
    """Whether the report prints this same rate for the series' common period elsewhere."""
    common = series.tmean.common
    return bool(common and decimal(common.trend.rate.value) == decimal(rate))


def _own_record_differs(name: str, against: str, row: tables.Comparison) -> Answer:
    difference = row.recorded_difference
    places = notation.places_for(difference, 2)
    ours, theirs = decimal(row.recorded_rate, places), decimal(row.recorded_against_rate, places)
    gap = notation.gap(row.recorded_rate, row.recorded_against_rate, difference)
    # One odd station barely moves the UK's series, but it can move the average of a few.
    if row.against == UK:
        cause = "local: the site, its town’s growth or its own climate"
    else:
        cause = "local, here or at another station: a site, a town’s growth or its own climate"
    return Answer(
        wording.comparison_question(against),
        f"Its own record differs from {against}",
        f"As recorded in the months of {row.years} that both have, the rate was {ours} "
        f"{PER_DECADE} for {name} and {theirs} for {against}. The gap, {gap}, came {row.pattern}, "
        f"and its cause is {cause}.",
    )


def _spread_of_stations(results: Results, joint: SeriesResults) -> Answer:
    compared, since = results.compared, results.settings.since
    if len(compared) < 2:
        raise CannotFit(f"too few stations cover the years since {since}")
    slowest, fastest = results.name(compared[0].station), results.name(compared[-1].station)
    rates = notation.spread([row.rate for row in compared])
    in_step = sum(row.standing == "in step" for row in compared)
    return Answer(
        PLACES_QUESTION,
        f"Stations’ rates since {since} are {rates} {PER_DECADE}",
        f"The rate is lowest at {slowest}, and highest at {fastest}. It is in step with "
        f"{joint.info.name} at {notation.share(in_step, len(compared))} with enough data.",
    )


def _against_the_world(results: Results, series: SeriesResults) -> Answer:
    row: tables.World | tables.PerDegree
    name, unexplained = notation.name(series.info), ""
    if series is results.subject:
        row = required(results.focus.world)
        name = f"the area around {name}" if row.series == "area" else name
        unexplained = _unexplained_bend(row)
    else:
        row = required(series.tmean.globe).per_degree

    found, first, last = row.per_degree, int(row.start[:4]), int(row.end[:4])
    verb = "warmed" if found.value > 0 else "changed"
    link = (
        f"Over {first}–{last} {name} {verb} by {notation.estimate(found, '°C', 1, threshold=1)} "
        "for each degree that the world warmed, though a link does not prove a cause."
    )
    caveats = [unexplained] if unexplained else []
    if first > LATE_START and found.low > 0:
        caveats.append("a record this short tends to overstate the link")
    second = notation.reason(", and ".join(caveats)) if caveats else ""
    return Answer(WORLD_QUESTION, _world_headline(found, first), sentences(link, second))


def _world_headline(per_degree: Estimate, first_year: int) -> str:
    if not notation.sign(per_degree):
        return "No clear link with global warming"
    if per_degree.value < 0:
        return "It has cooled as the world has warmed"
    multiple = f"{notation.beside(per_degree.value, 1, 1)} times the world’s warming"
    if not per_degree.covers(1):
        since = f" since {first_year}" if first_year > LATE_START else ""
        return f"{'Faster' if per_degree.value > 1 else 'Slower'}{since}: about {multiple}"
    if round(per_degree.value, 1) == 1:
        return "About the same as the world’s warming"
    return f"About {multiple}, but not clearly {'faster' if per_degree.value > 1 else 'slower'}"


def _unexplained_bend(row: tables.World) -> str:
    """A clause on any change of pace that global warming does not account for.

    That change may be a slowing long ago, so the clause gives its year and direction.
    """
    if row.p_piecewise is None or row.change is None:
        return ""
    if row.p_piecewise >= SOME_EVIDENCE:
        return "once that link is allowed for, no clear change of pace remains"
    degree = "clear" if grade(row.p_piecewise) == "clear" else "some"
    change = "speed-up" if row.change.value > 0 else "slowing"
    return (
        f"once that link is allowed for, there is {degree} evidence of a {change} around {row.knot}"
    )


def _latest_year(results: Results, series: SeriesResults) -> Answer:
    year = next((row for row in rankable(series) if row.span == "year"), None)
    if not year:
        raise CannotFit(f"it has fewer than {FEWEST_TO_RANK} complete years")
    first = f"It was {notation.from_average(year.adjusted_anomaly, series.info.baseline)}"
    if year.rank != year.adjusted_rank:
        ties = int((required(series.tmean.annual).rank == year.rank).sum()) - 1
        as_recorded = notation.ranked(year.rank, year.out_of, ties)
        first += f", and before adjusting for site changes it was the {as_recorded}"
    elif year.adjusted_rank > 1:
        first += f", and the warmest was {year.record}"

    later = [row for row in reversed(rankable(series)) if row.end > year.end]
    early = results.focus.early_support if series is results.subject else None
    if year.estimated:
        second = "Its values are the publisher’s estimates, not readings."
    elif early:
        chief = early.stations[0]
        second = (
            f"The early years of that ranking, {early.first_year}–{early.last_year}, rest chiefly "
            f"on {chief.name}, {chief.km:.0f} km away."
        )
    elif later:
        second = f"Later, {later[0].name} was the {rank_in_words(later[0])}."
    else:
        second = ""
    headline = f"{year.name} was the {rank_in_words(year)}"
    return Answer(LATEST_QUESTION, headline, sentences(f"{first}.", second))


def rankable(series: SeriesResults) -> list[tables.Latest]:
    """The latest month, season and year, where there are enough others to rank them among."""
    return [row for row in series.tmean.latest.values() if row.out_of >= FEWEST_TO_RANK]


def rank_in_words(row: tables.Latest) -> str:
    """As in: third warmest summer of 66 (provisional)."""
    noun = "year" if row.span == "year" else row.name.split()[0]
    text = f"{notation.ranked(row.adjusted_rank, row.out_of, row.ties)} {noun} of {row.out_of}"
    if row.estimated:
        return f"{text} (estimated)"
    return f"{text} (provisional)" if row.provisional else text
