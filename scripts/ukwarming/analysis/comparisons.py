"""Each station against the joint series, and the UK's series against the Met Office's own."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ukwarming import defaults
from ukwarming.analysis.series_data import SeriesData, attempt, why_not_comparable
from ukwarming.errors import CannotFit
from ukwarming.models.estimates import SOME_EVIDENCE, Estimate
from ukwarming.models.series import RECENT_YEARS, Monthly
from ukwarming.models.steps_or_drift import steps_or_drift
from ukwarming.models.trends import fit_linear, straight_line
from ukwarming.names import UK
from ukwarming.network import gradients
from ukwarming.network.comparison import Pairing, in_common_months, pair_with_joint, q_values
from ukwarming.network.roster import Listing, Roster
from ukwarming.results import tables
from ukwarming.results.findings import Geography, ReferenceResults
from ukwarming.results.tables import Comparison, LeftOut, Standing
from ukwarming.results.whole_run import AnalysisSettings
from ukwarming.station import Site
from ukwarming.variables import TEMPERATURES, TMEAN

Comparisons = dict[str, dict[str, Comparison | LeftOut]]
"""By variable, and then by station."""


@dataclass(frozen=True)
class PairedRates:
    """A series against the joint series, in the months of the common period that both have."""

    pairing: Pairing
    rate: float
    joint_rate: float

    @property
    def difference(self) -> Estimate:
        return self.pairing.rate


@dataclass(frozen=True)
class BothWays:
    """The comparison made twice: with both series as adjusted, and with both as recorded."""

    adjusted: PairedRates
    recorded: PairedRates


def compare_stations(
    stations: Roster, outside: dict[str, str], joint: SeriesData
) -> tuple[Comparisons, dict[str, Geography]]:
    """Compare each station's temperatures with the joint series'.

    `outside` has the reason for each station that takes no part in the joint series. The second
    result says, for each temperature, how the rates vary across the UK. It is empty for any other
    joint series.
    """
    comparisons, geography = {}, {}
    for variable in TEMPERATURES:
        if variable not in joint.adjusted:
            continue
        tried = _compare_each(stations, variable, outside, joint)
        found = {id_: result for id_, result in tried.items() if result}
        rows = _rows(found, variable, joint)
        comparisons[variable] = {
            id_: result if isinstance(result, LeftOut) else rows[id_]
            for id_, result in tried.items()
        }
        if joint.id == UK:
            sites: list[Site] = [site for site in stations.listings if site.id in found]
            pairings = [both.adjusted.pairing for both in found.values()]
            geography[variable] = _geography(variable, sites, pairings)
    return comparisons, geography


def _compare_each(
    stations: Roster, variable: str, outside: dict[str, str], joint: SeriesData
) -> dict[str, BothWays | LeftOut]:
    panel = stations.panel(variable)
    recorded_panel = panel.as_recorded()

    def compare(column: int, station: Listing) -> BothWays:
        if station.yearly:
            raise CannotFit("it has one value a year")
        recorded = recorded_panel.record(column)
        # If the record is also too short, `_compare_both_ways` gives that as the reason.
        if station.id in outside and not why_not_comparable(recorded, joint.settings):
            raise CannotFit(outside[station.id])
        adjusted = panel.record(column) if panel.adjustments[column] else recorded
        return _compare_both_ways(recorded, adjusted, variable, joint)

    return {
        each.id: attempt(each.id, "comparison", partial(compare, column, each), variable, "common")
        for column, each in enumerate(stations.listings)
    }


def compare_one(data: SeriesData, joint: SeriesData) -> Comparison:
    """Compare a place's or a nation's mean temperature. It is a single test, so q is p."""
    recorded, adjusted = data.recorded[TMEAN.name], data.adjusted[TMEAN.name]
    if data.info.kind == "estimate":
        _check_comparable(adjusted, TMEAN.name, joint)
        rates = _paired_rates(
            adjusted, joint.adjusted[TMEAN.name], joint.settings, interpolated=True
        )
        both = BothWays(rates, rates)  # A place has no record of its own.
    else:
        both = _compare_both_ways(recorded, adjusted, TMEAN.name, joint)
    return _rows({data.id: both}, TMEAN.name, joint)[data.id]


def _check_comparable(series: Monthly, variable: str, joint: SeriesData) -> None:
    settings = joint.settings
    if reason := why_not_comparable(series, settings):
        raise CannotFit(reason)
    if why_not_comparable(joint.recorded[variable], settings):
        name = joint.info.name
        raise CannotFit(f"the series for {name} does not cover the years since {settings.since}")


def _compare_both_ways(
    recorded: Monthly, adjusted: Monthly, variable: str, joint: SeriesData
) -> BothWays:
    _check_comparable(recorded, variable, joint)
    settings = joint.settings
    as_recorded = _paired_rates(recorded, joint.recorded[variable], settings)
    if adjusted is recorded and joint.adjusted[variable] is joint.recorded[variable]:
        return BothWays(as_recorded, as_recorded)
    return BothWays(_paired_rates(adjusted, joint.adjusted[variable], settings), as_recorded)


def _paired_rates(
    series: Monthly, joint: Monthly, settings: AnalysisSettings, interpolated: bool = False
) -> PairedRates:
    series, joint = in_common_months(series.between(settings.since), joint)
    pairing = pair_with_joint(series, joint, interpolated=interpolated)
    # The two have the same months, so the same weights give both slopes.
    line = straight_line(series, settings.harmonics)
    slope = line.rows({"rate": 1}) @ line.weights
    return PairedRates(pairing, float(slope @ series.values), float(slope @ joint.values))


def _rows(found: dict[str, BothWays], variable: str, joint: SeriesData) -> dict[str, Comparison]:
    """A row for each station. Its q is its p, corrected for the number of stations tested."""
    adjusted_q = q_values([both.adjusted.difference.p for both in found.values()])
    recorded_q = q_values([both.recorded.difference.p for both in found.values()])
    rows = {}
    for (id_, both), q, q_as_recorded in zip(found.items(), adjusted_q, recorded_q):
        adjusted, recorded = both.adjusted, both.recorded
        standing = _standing(adjusted.difference, q, recorded.difference, q_as_recorded)
        differs = standing == "own record differs"
        start, end = adjusted.pairing.difference.span
        rows[id_] = Comparison(
            station=id_,
            variable=variable,
            rate=adjusted.rate,
            difference=adjusted.difference,
            q=q,
            p=adjusted.difference.p,
            against=joint.id,
            against_rate=adjusted.joint_rate,
            start=start,
            end=end,
            recorded_rate=recorded.rate,
            recorded_difference=recorded.difference,
            recorded_q=q_as_recorded,
            recorded_against_rate=recorded.joint_rate,
            standing=standing,
            pattern=steps_or_drift(recorded.pairing.difference) if differs else None,
        )
    return rows


def _standing(adjusted: Estimate, q: float, recorded: Estimate, recorded_q: float) -> Standing:
    """Sum up a station's difference from the joint series, as adjusted and as recorded.

    The adjustment removes most of any local trend, so an adjusted station may agree with the rest
    only because it was made to. It is therefore "in step" only if its own record agrees too. It
    is "faster" or "slower" if it differs once adjusted, unless its record differs by another
    amount. docs/outputs.md gives the rule in full.
    """
    adjustment_matters = not adjusted.covers(recorded.value)
    record_differs = recorded_q < SOME_EVIDENCE or (
        recorded.p < SOME_EVIDENCE and adjustment_matters
    )
    if q < SOME_EVIDENCE and not (record_differs and adjustment_matters):
        return "faster" if adjusted.value > 0 else "slower"
    return "own record differs" if record_differs else "in step"


def _geography(variable: str, sites: list[Site], pairings: list[Pairing]) -> Geography:
    def by_position() -> list[tables.GeographyTerm]:
        rows = []
        for term, gradient in gradients.gradients(sites, pairings).items():
            unit, slope = f"per {gradients.UNITS[term][0]}", gradient.natural
            rows.append(
                tables.GeographyTerm(variable, term, unit, slope, slope.p, gradient.standardised)
            )
        return rows

    def by_nation() -> list[tables.GeographyTerm]:
        nations = gradients.nations(sites, pairings)
        unit = f"against {nations.baseline}"
        rows = [
            tables.GeographyTerm(variable, nation, unit, difference, difference.p)
            for nation, difference in nations.differences.items()
        ]
        return [*rows, tables.GeographyTerm(variable, "nation", unit, None, nations.p)]

    return Geography(
        attempt(UK, "geography", by_position, variable), attempt(UK, "nations", by_nation, variable)
    )


def check_against_reference(
    reference: pd.Series, uk: SeriesData | LeftOut | None
) -> ReferenceResults:
    """Set our UK series against `reference`, the Met Office's monthly mean temperature."""
    if not uk:
        raise CannotFit("there is no UK series to check")
    settings, ours, theirs = uk.settings, uk.anomalies(TMEAN.name), Monthly.of(reference)
    if not theirs.baseline_part(settings.baseline) or not ours.baseline_part(settings.baseline):
        raise CannotFit("both series must cover the baseline")
    theirs = theirs.minus_by_month(theirs.baseline_normals(settings.baseline))
    years = pd.DataFrame(
        {"stations": ours.annual(min_months=12), "met_office": theirs.annual(min_months=12)}
    ).dropna()
    years["difference"] = years["stations"] - years["met_office"]
    # Before the usual baseline our stations are too few for the spread to describe the series.
    well_covered = years.loc[defaults.BASELINE[0] :]
    if len(well_covered) < RECENT_YEARS:
        raise CannotFit(f"the series share fewer than {RECENT_YEARS} full years")

    def check(
        measure: str, used: pd.DataFrame, stations: float, met_office: float, difference: float
    ) -> tables.ReferenceCheck:
        first, last = int(used.index[0]), int(used.index[-1])
        return tables.ReferenceCheck(measure, first, last, stations, met_office, difference)

    def rate_of(series: Monthly) -> float:
        common_period = series.between(settings.since, years.index[-1])
        return fit_linear(common_period, settings.harmonics).rate.value

    rate = None
    with suppress(CannotFit):
        our_rate, their_rate = rate_of(ours), rate_of(theirs)
        rate = check(
            "rate", years.loc[settings.since :], our_rate, their_rate, our_rate - their_rate
        )
    spread, recent = well_covered["difference"].std(), years.tail(RECENT_YEARS)
    return ReferenceResults(
        years=tables.Reference(years.index.to_numpy(), *years.to_numpy().T),
        spread=check("sd_of_annual_differences", well_covered, np.nan, np.nan, spread),
        recent_mean=check("recent_mean", recent, *recent.mean()),
        rate=rate,
    )
