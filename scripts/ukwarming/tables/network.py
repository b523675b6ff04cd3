"""The joint series, each station against the widest of them, and geography."""

import numpy as np
import pandas as pd

from ukwarming.data.names import JOINT_NAMES, NATIONS, UK
from ukwarming.models.series import Monthly
from ukwarming.network import geography
from ukwarming.network.comparison import Pairing, pair, q_values
from ukwarming.network.joint import JointSeries, join
from ukwarming.network.panel import Panel
from ukwarming.network.regions import Region, find_regions
from ukwarming.tables import charts
from ukwarming.tables.rows import Tables, spread
from ukwarming.tables.station import analyse
from ukwarming.tables.subject import Scope, Subject, common_shortfall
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
        tables.extend(own := analyse(_subject(panel, region, joint, scope)))
        for n in np.flatnonzero(region.weights):
            share = region.weights[n] / region.weights.sum()
            tables.add("weights", series=region.id, station=panel.ids[n], weight=share)
        if region is regions[0]:
            tables.charts = own.charts | {"years": _station_years(panel, joint["tmean"])}
            for variable in TEMPERATURES:
                if variable in joint:
                    _add_comparison(tables, panel, region, variable, joint[variable], scope)
        if region.id == UK:
            _add_uk_series(tables, joint)
            tables.charts["uk"] = joint["tmean"].anomalies
    return tables


def _subject(panel: Panel, region: Region, joint: dict[str, JointSeries], scope: Scope) -> Subject:
    series = {v: joint[v].anomalies if v in joint else _NOTHING for v in panel.values}
    if frost := joint.get("af"):
        days = frost.anomalies.less(-frost.mean_normals)
        series["af"] = Monthly(days.index, days.values.clip(0))
    return Subject(region.id, series, scope, panel.newest)


def _add_uk_series(tables: Tables, joint: dict[str, JointSeries]) -> None:
    tmean = joint["tmean"].anomalies
    baseline = charts.baseline_label(tmean)
    lookup = {v: dict(zip(j.anomalies.index, j.anomalies.values)) for v, j in joint.items()}
    for at, year, month, count in zip(
        tmean.index, tmean.year, tmean.month, joint["tmean"].stations
    ):
        values = {v: lookup.get(v, {}).get(at) for v in TEMPERATURES}
        where = {"year": int(year), "month": int(month) + 1, "stations": int(count)}
        tables.add("uk_series", **where, **values, baseline=baseline)


def _station_years(panel: Panel, joint: JointSeries) -> pd.DataFrame:
    """Annual anomalies on the joint baseline: a row a year, and a column a station."""
    years = {
        station: panel.series(values - normals[panel.index % 12]).annual()
        for station, values, normals in zip(panel.ids, panel.values["tmean"].T, joint.normals.T)
    }
    return pd.DataFrame(years).dropna(axis=1, how="all").sort_index()


def _add_comparison(
    tables: Tables, panel: Panel, region: Region, variable: str, joint: JointSeries, scope: Scope
) -> None:
    pairings: dict[int, Pairing] = {}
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
            pairings[n] = pair(series, joint.anomalies)
    for (n, pairing), q in zip(
        pairings.items(),
        q_values([p.rate.p for p in pairings.values()]),
    ):
        cells = spread("difference", pairing.rate) | {"p": pairing.rate.p, "q": q}
        tables.add(
            "comparison", station=panel.ids[n], variable=variable, **cells, against=region.id
        )
    if region.id == UK:
        _add_geography(tables, panel, variable, pairings)


def _add_geography(tables: Tables, panel: Panel, variable: str, found: dict[int, Pairing]) -> None:
    sites, pairings = [panel.sites[n] for n in found], list(found.values())
    with tables.attempt("geography", UK, variable=variable):
        for term, gradient in geography.gradients(sites, pairings).items():
            cells = spread("estimate", gradient.natural) | {"p": gradient.natural.p}
            cells |= spread("standardised", gradient.standardised, prefixed=True)
            unit = f"per {geography.UNITS[term][0]}"
            tables.add("geography", variable=variable, term=term, unit=unit, **cells)
    with tables.attempt("nations", UK, variable=variable):
        nations = geography.nations(sites, pairings)
        unit = f"against {nations.baseline}"
        for term, difference in nations.differences.items():
            cells = spread("estimate", difference) | {"p": difference.p}
            tables.add("geography", variable=variable, term=term, unit=unit, **cells)
        tables.add("geography", variable=variable, term="nation", unit=unit, p=nations.p)
