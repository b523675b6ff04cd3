"""Print the figures of docs/places.md: python -m studies.places [SHARED_FOLDER] [TRIALS]"""

import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import ukwarming as uw
from studies.adjustment import widest_series
from ukwarming import simulate
from ukwarming.defaults import HARMONICS, SINCE
from ukwarming.downloading.catalogue import catalogue
from ukwarming.geography import coastline
from ukwarming.models.estimates import CLEAR, SOME_EVIDENCE, critical_t
from ukwarming.models.fragility import deciding_years
from ukwarming.models.series import COMMON_SHARE, Monthly
from ukwarming.models.then_and_now import fit_then_and_now
from ukwarming.models.trends import straight_line
from ukwarming.network.comparison import pair, pair_with_joint
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.joint import join, join_region
from ukwarming.network.kriging import distances, on_globe
from ukwarming.network.many_places import estimate_places
from ukwarming.network.regions import find_regions
from ukwarming.network.roster import Roster
from ukwarming.station import Station, month_index
from ukwarming.variables import TEMPERATURES

LAST_MONTH = pd.Period("2024-12", "M")
DISTRICTS = {"East_Anglia": (52.4, 0.7), "Midlands": (52.6, -1.7), "Wales": (52.3, -3.7)}
"""A position in the middle of each."""
RAIN_SINCE = 1961
DRIFT = 0.025
"""°C. The yearly step of a drifting station's random walk."""
YEARS_BETWEEN_STEPS, STEP_SIZE = 20, 0.5
"""How often a stepping station changes, on average, and the sd of a step in °C."""


def root_mean_square(values: Iterable[float]) -> float:
    return float(np.sqrt(np.mean(np.square(list(values)))))


def rate_of(series: Monthly) -> float:
    """The least-squares rate alone, which is quicker than a fit with its interval."""
    return float(straight_line(series, harmonics=0).coefficients[1])


def in_months_of(series: Monthly, other: Monthly) -> Monthly:
    return series.where(np.isin(series.index, other.index))


# Real stations, each estimated from the others


def real_stations(folder: Path) -> list[Station]:
    """The Met Office's files do not give a station's nation, so it comes from our own list."""
    stations = [station.until(LAST_MONTH) for station in uw.read_stations(folder)]
    return [replace(each, nation=catalogue()[each.id]["nation"]) for each in stations]


def miss(estimate: Monthly, recorded: Monthly) -> dict[str, float]:
    """The estimate less the record: in a month, in the rate, and the allowance for that rate."""
    estimate = in_months_of(estimate, recorded)
    gap = replace(estimate, values=estimate.values - in_months_of(recorded, estimate).values)
    gap = gap.minus_by_month(gap.normals())
    line = straight_line(gap, harmonics=0)
    se = np.nan if gap.errors is None else np.linalg.norm(line.weights[1] @ gap.errors)
    held = abs(line.coefficients[1]) < critical_t(np.inf) * se
    return {"month": gap.values.std(), "rate": line.coefficients[1], "se": se, "held": held}


def with_most_months(stations: list[Station], variable: str, since: int) -> list[Station]:
    needed = COMMON_SHARE * (LAST_MONTH.year - since + 1) * 12
    return [each for each in stations if each.monthly[variable][str(since) :].count() >= needed]


def leave_each_out(stations: list[Station]) -> pd.DataFrame:
    """The station that is left out takes no part in the adjustment either."""
    whole = with_most_months(stations, "tmean", SINCE)
    gauges = with_most_months(stations, "rain", RAIN_SINCE)
    found = {}
    for station in whole:
        position, record = (station.latitude, station.longitude), station.monthly["tmean"]
        recorded = Monthly.of(record)
        interpolator = Interpolator(uw.adjust(each for each in stations if each is not station))
        estimate = interpolator.series("tmean", *position)
        nearest = min(
            (other for other in whole if other is not station),
            key=lambda other: distances(
                on_globe(*position), on_globe(other.latitude, other.longitude)
            ).item(),
        )
        neighbour = Monthly.of(nearest.monthly["tmean"])
        found[station.id, "interpolated"] = miss(estimate.between(SINCE), recorded)
        found[station.id, "nearest station"] = miss(neighbour.between(SINCE), recorded)
        found[station.id, "interpolated, whole record"] = miss(estimate, recorded)
        if station in gauges:
            rain = Monthly.of(station.monthly["rain"]).percent_of_normal()
            estimate = interpolator.series("rain", *position).between(RAIN_SINCE)
            found[station.id, "rain"] = miss(estimate, rain)
    groups = pd.DataFrame(found.values(), pd.MultiIndex.from_tuples(found)).groupby(level=1)
    summary = groups[["month", "rate", "se"]].agg(root_mean_square)
    return summary.assign(held=groups["held"].sum(), stations=groups.size())


def districts(adjusted: list[Station], path: Path) -> pd.DataFrame:
    table, interpolator = pd.read_csv(path), Interpolator(adjusted)
    table.index = month_index(table["year"].to_numpy(), table["month"].to_numpy())
    rates = {}
    for name, position in DISTRICTS.items():
        theirs = Monthly.of(table[name]).between(SINCE, LAST_MONTH.year)
        ours = in_months_of(interpolator.series("tmean", *position), theirs)
        rates[name] = [uw.fit_linear(series).rate.value for series in (ours, theirs)]
    return pd.DataFrame(rates, ["interpolated", "Met Office"]).T


# How many stations a trend in rain needs


def met_office_rain(path: Path) -> Monthly:
    table = pd.read_fwf(path, skiprows=5, index_col="year").loc[: LAST_MONTH.year, "jan":"dec"]
    months = pd.period_range(f"{table.index[0]}-01", LAST_MONTH)
    return Monthly.of(pd.Series(table.to_numpy().ravel(), months)).percent_of_normal()


def rain_by_start(stations: list[Station], reference: Monthly) -> pd.DataFrame:
    """The UK's trend in rain, had the series started when so many stations first reported."""
    roster = Roster.of(stations)
    uk, panel = find_regions(roster)[0][0], roster.panel("rain")
    series = {
        f"joint, from {count}": join(
            panel, uk.weights, uk.enough, to_start=count
        ).amounts.percent_of_normal()
        for count in (5, 6, 8, 10, 12, 15, 20, 25)
    }
    interpolator = Interpolator(stations)
    cells = [interpolator.series("rain", north, east) for east, north in coastline.cells()[::20]]
    land = pd.concat([cell.to_pandas() for cell in cells], axis=1).mean(axis=1)
    series["interpolated, mean of the land"] = replace(Monthly.of(land), errors=None)
    rows = {}
    for name, ours in series.items():
        rate, theirs = uw.fit_linear(ours).rate, rate_of(in_months_of(reference, ours))
        gap = (rate.value - theirs) / rate.se
        rows[name] = {"from": ours.year[0], "ours": rate.value, "theirs": theirs, "gap / se": gap}
    return pd.DataFrame(rows).T


def rain_by_sample(
    stations: list[Station], truth: Monthly, counts: Iterable[int], trials: int
) -> pd.DataFrame:
    """How well random samples of the long records give the true trend in rain since 1961."""
    gauges = with_most_months(stations, "rain", RAIN_SINCE)
    panel, rng = Roster.of(gauges).panel("rain"), np.random.default_rng(0)
    true_rate = uw.fit_linear(truth.between(RAIN_SINCE)).rate
    land = coastline.cells()
    km = distances(on_globe(land[:, 1], land[:, 0]), Interpolator(gauges).points)
    is_uk = len({gauge.nation for gauge in gauges}) > 1
    rows = {}
    for count in counts:
        errors = []
        for _ in range(trials):
            chosen = rng.choice(len(gauges), count, replace=False)
            weights = np.zeros(len(gauges))
            nearest = np.bincount(km[:, chosen].argmin(axis=1), minlength=count)
            weights[chosen] = nearest.clip(1) if is_uk else 1
            joint = join(panel, weights, enough=(count + 1) // 2)
            rain = joint.amounts.percent_of_normal().between(RAIN_SINCE)
            errors.append(rate_of(rain) - true_rate.value)
        error = root_mean_square(errors)
        rows[count] = {"of": len(gauges), "error": error, "error / se": error / true_rate.se}
    return pd.DataFrame(rows).T


def england_rain(stations: list[Station]) -> Monthly:
    roster = Roster.of(stations)
    england = next(region for region in find_regions(roster)[0] if region.id == "england")
    return join_region(roster.panel("rain"), england).amounts.percent_of_normal()


# Many places at once


def against_direct_fits(stations: list[Station], sample: int) -> tuple[pd.DataFrame, pd.Series]:
    """How far the results for all the land's cells are from direct fits at a sample of them."""
    interpolator, (joint, _), cells = (
        Interpolator(stations),
        widest_series(stations),
        coastline.cells(),
    )
    found = estimate_places(interpolator, cells, SINCE, HARMONICS, joint)
    gaps, agreements = [], []
    for n in np.random.default_rng(0).choice(np.flatnonzero(found.known), sample, replace=False):
        series = interpolator.series("tmean", cells[n, 1], cells[n, 0])
        level, recent = uw.fit_level(series), series.between(SINCE)
        pairs = [
            ("rate", found.rate[n], uw.fit_linear(recent).rate),
            ("level", found.level[n], level.level),
            (
                "difference",
                found.difference[n],
                pair_with_joint(recent, joint, interpolated=True).rate,
            ),
        ]
        for season, direct in fit_then_and_now(series).seasons.items():
            pairs.append(("then and now", found.then_and_now[season][n], direct.change))
        for name, quick, direct in pairs:
            width = (quick.high - quick.low) / (direct.high - direct.low)
            gaps.append((name, abs(quick.value - direct.value), 100 * abs(width - 1)))
        widths = (found.curve.high[n] - found.curve.low[n]) / (level.curve.high - level.curve.low)
        for value, width in zip(found.curve.value[n] - level.curve.y, widths):
            gaps.append(("curve", abs(value), 100 * abs(width - 1)))

        bent, quick = uw.fit_piecewise(series), found.speed_up
        strengths = np.digitize([quick.p[n], bent.p], [CLEAR, SOME_EVIDENCE])
        agreements.append(
            {
                "knot": quick.knot[n] == bent.knot,
                "rate after": abs(quick.rate_after[n] - bent.rate_after.value) < 1e-6,
                "strength of evidence": strengths[0] == strengths[1],
                "a few years decide": quick.fragile[n] == bool(deciding_years(bent)),
            }
        )
    by_name = pd.DataFrame(gaps, columns=["name", "value", "width"]).groupby("name")
    summary = by_name.agg(
        largest_gap=("value", "max"),
        mean_width_percent=("width", "mean"),
        largest_width_percent=("width", "max"),
    )
    return summary, pd.DataFrame(agreements).mean().rename("share")


# Simulated networks


def faulty_network(size: int, seed: int, fault: str) -> list[Station]:
    """Simulated stations that are all "steady", "drifting" or "stepping"."""
    rng, stations = np.random.default_rng([seed, size]), []
    for station in simulate.network(size, seed, moved=0):
        year = station.monthly.index.year - 1900
        changes = np.zeros(200)
        if fault == "drifting":
            changes = rng.normal(0, DRIFT, 200)
        elif fault == "stepping":
            changes = rng.normal(0, STEP_SIZE, 200) * (rng.random(200) < 1 / YEARS_BETWEEN_STEPS)
        shifted = {name: station.monthly[name] + changes.cumsum()[year] for name in TEMPERATURES}
        stations.append(replace(station, monthly=station.monthly.assign(**shifted)))
    return stations


def simulated(size: int, seed: int, fault: str, adjusted: bool) -> dict[str, float]:
    """Whether intervals cover the truth, for the joint series and for one more station's site."""
    site, *stations = faulty_network(size + 1, seed, fault)
    stations = uw.adjust(stations) if adjusted else stations
    joint, weights = widest_series(stations)
    true_rates = np.array([simulate.true_rate(station.longitude) for station in stations])
    joint_rate = np.average(true_rates, weights=weights)
    recent = joint.between(SINCE)
    found = {
        "Joint: rate": uw.fit_linear(recent).rate.covers(joint_rate),
        "Joint: whole rate": uw.fit_linear(joint).rate.covers(joint_rate),
        "Joint: whole rate, no allowance": uw.fit_linear(replace(joint, errors=None)).rate.covers(
            joint_rate
        ),
        "Joint: false alarm": uw.fit_piecewise(joint).p < SOME_EVIDENCE,
    }
    if adjusted:
        long_records = with_most_months(stations, "tmean", SINCE)
        gaps = {"Station less joint": pair_with_joint, "Station less joint, independent": pair}
        for name, compare in gaps.items():
            found[name] = np.mean(
                [
                    compare(station.series("tmean"), recent).rate.covers(rate - joint_rate)
                    for station, rate in zip(stations, true_rates)
                    if station in long_records
                ]
            )
    # The site may be too far from the stations, or lack too many months.
    with suppress(uw.UkwarmingError):
        place = uw.interpolate(stations, site.latitude, site.longitude)
        if place[str(SINCE) :].count() >= COMMON_SHARE * len(recent):
            rate, level = simulate.true_rate(site.longitude), uw.fit_level(place)
            true_level = rate * (level.year - np.mean(level.baseline)) / 10
            difference = pair_with_joint(Monthly.of(place), recent, interpolated=True).rate
            found |= {
                "Place: rate": uw.fit_linear(place[str(SINCE) :]).rate.covers(rate),
                "Place: whole rate": uw.fit_linear(place).rate.covers(rate),
                "Place: level": level.level.covers(true_level),
                "Place: false alarm": uw.fit_piecewise(place).p < SOME_EVIDENCE,
                "Place less joint": difference.covers(rate - joint_rate),
            }
    return found


def coverage(trials: int) -> pd.DataFrame:
    cases = [
        (16, "steady", False),
        (16, "drifting", True),
        (16, "stepping", True),
        (6, "stepping", True),
    ]
    columns = {}
    for size, fault, adjusted in cases:
        runs = pd.DataFrame(simulated(size, seed, fault, adjusted) for seed in range(trials))
        columns[f"{size} {fault}"] = 100 * runs.astype(float).mean()
    return pd.DataFrame(columns)


def show(title: str, table: pd.DataFrame | pd.Series) -> None:
    print(f"## {title}\n\n{table.to_markdown(floatfmt='.4g')}\n", flush=True)


def main(shared: str = "../shared", trials: str = "120") -> None:
    data = Path(shared, "data")
    stations = real_stations(data / "stations-2025-09")
    adjusted = uw.adjust(stations)
    reference = met_office_rain(data / "haduk-grid/Rainfall/date/UK.txt")
    english = [station for station in stations if station.nation == "England"]

    show("Rates since 1980", districts(adjusted, data / "haduk-grid/districts-tmean.csv"))
    show("The UK's rain, by its start", rain_by_start(stations, reference))
    show("The UK's rain", rain_by_sample(stations, reference, (5, 8, 10, 12, 15, 20), int(trials)))
    england = rain_by_sample(english, england_rain(stations), (2, 3, 4, 5, 6, 8), int(trials))
    show("England's rain, against all its stations", england)
    gaps, agreements = against_direct_fits(adjusted, sample=2 * int(trials))
    show("Many places, against direct fits", gaps)
    show("Many places: share of speed-ups that agree", agreements)
    show("Left out", leave_each_out(stations))
    show("Simulated networks, % of intervals that cover", coverage(int(trials)))


if __name__ == "__main__":
    main(*sys.argv[1:])
