"""The joint series, each station against the widest of them, and geography."""

import numpy as np

from ukwarming.analysis import curves, rows
from ukwarming.analysis.station import analyse
from ukwarming.analysis.subject import Scope, Subject, common_shortfall
from ukwarming.analysis.tables import Tables
from ukwarming.data.names import JOINT_NAMES, NATIONS, UK
from ukwarming.models import trends
from ukwarming.models.series import Monthly
from ukwarming.network import geography
from ukwarming.network.comparison import Pairing, pair, q_values
from ukwarming.network.joint import JointSeries, join
from ukwarming.network.panel import Panel
from ukwarming.network.regions import Region, find_regions
from ukwarming.variables import TEMPERATURES

_NOTHING = Monthly(np.array([], dtype=int), np.array([]))


def compare(panel: Panel, scope: Scope) -> Tables:
    tables = Tables()
    regions, left_out = find_regions(panel)
    for station, reason in left_out:
        tables.leave_out(station, "national series" if station in NATIONS else "UK series", reason)
    for region in regions:
        joint = {v: j for v in panel.values if (j := join(panel, v, region.weights, region.enough))}
        if "tmean" not in joint:
            tables.leave_out(region.id, "joint series", "its stations do not report together")
            continue
        tables.extend(analyse(_subject(panel, region, joint, scope)))
        tmean = joint["tmean"].anomalies
        name, baseline = JOINT_NAMES[region.id], curves.baseline_label(tmean)
        credits = tuple(dict.fromkeys(site.credit for site in panel.sites))
        simulated = panel.sites[0].simulated
        tables.add(
            rows.About(region.id, name, "joint", tmean.span[1], baseline, simulated, credits)
        )
        for n in np.flatnonzero(region.weights):
            share = region.weights[n] / region.weights.sum()
            tables.add(rows.Weight(region.id, panel.ids[n], share))
        if region is regions[0]:
            for station, values, normals in zip(
                panel.ids, panel.values["tmean"].T, joint["tmean"].normals.T
            ):
                tables.add(
                    curves.annual(
                        station, "joint", panel.series(values - normals[panel.index % 12])
                    )
                )
            for variable in TEMPERATURES:
                if variable in joint:
                    _add_comparison(tables, panel, region, variable, joint[variable], scope)
        if region.id == UK:
            _add_uk_series(tables, joint)
    return tables


def _subject(panel: Panel, region: Region, joint: dict[str, JointSeries], scope: Scope) -> Subject:
    series = {v: joint[v].anomalies if v in joint else _NOTHING for v in panel.values}
    if frost := joint.get("af"):
        days = frost.anomalies.less(-frost.mean_normals)
        series["af"] = Monthly(days.index, days.values.clip(0))
    return Subject(region.id, series, scope, panel.newest)


def _add_uk_series(tables: Tables, joint: dict[str, JointSeries]) -> None:
    tmean = joint["tmean"].anomalies
    lookup = {v: dict(zip(j.anomalies.index, j.anomalies.values)) for v, j in joint.items()}
    tmax, tmin = (
        np.array([lookup.get(v, {}).get(n, np.nan) for n in tmean.index]) for v in ("tmax", "tmin")
    )
    where, baseline = (tmean.year, tmean.month + 1), curves.baseline_label(tmean)
    tables.add(rows.UkSeries(*where, joint["tmean"].stations, tmean.values, tmax, tmin, baseline))


def _add_comparison(
    tables: Tables, panel: Panel, region: Region, variable: str, joint: JointSeries, scope: Scope
) -> None:
    pairings: dict[int, Pairing] = {}
    rates = {}
    joint_falls_short = common_shortfall(joint.anomalies.index, scope.since, panel.newest)
    for n, station in enumerate(panel.ids):
        series = panel.series(panel.values[variable][:, n]).between(scope.since)
        reason = common_shortfall(series.index, scope.since, panel.newest)
        if not reason and joint_falls_short:
            reason = f"the series for {JOINT_NAMES[region.id]} does not cover the common period"
        if not reason and not region.weights[n]:
            reason = "it has no position in the UK"
        if reason:
            tables.leave_out(station, "comparison", reason, variable, "common")
            continue
        with tables.attempt("comparison", station, variable=variable, period="common"):
            rates[n] = trends.straight_line(series, scope.harmonics).coefficients[1]
            pairings[n] = pair(series, joint.anomalies)
    for (n, found), q in zip(pairings.items(), q_values([p.rate.p for p in pairings.values()])):
        cells = rates[n], found.rate, q, found.rate.p, region.id
        tables.add(rows.Comparison(panel.ids[n], variable, *cells))
    if region.id == UK:
        _add_geography(tables, panel, variable, pairings)


def _add_geography(tables: Tables, panel: Panel, variable: str, found: dict[int, Pairing]) -> None:
    sites, pairings = [panel.sites[n] for n in found], list(found.values())
    with tables.attempt("geography", UK, variable=variable):
        for term, gradient in geography.gradients(sites, pairings).items():
            unit, slope = f"per {geography.UNITS[term][0]}", gradient.natural
            tables.add(rows.Geography(variable, term, unit, slope, slope.p, gradient.standardised))
    with tables.attempt("nations", UK, variable=variable):
        nations = geography.nations(sites, pairings)
        unit = f"against {nations.baseline}"
        for term, difference in nations.differences.items():
            tables.add(rows.Geography(variable, term, unit, difference, difference.p))
        tables.add(rows.Geography(variable, "nation", unit, None, nations.p))
