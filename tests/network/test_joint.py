from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models.series import Monthly
from ukwarming.network.comparison import pair, pair_with_joint
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.joint import join, join_region, two_way
from ukwarming.network.panel import linked_months
from ukwarming.network.regions import find_regions
from ukwarming.network.roster import Roster

NETWORK = list(simulate.network(12, moved=0))


def widest_series(stations, variable="tmean"):
    roster = Roster.of(stations)
    regions, _ = find_regions(roster)
    return join_region(roster.panel(variable), regions[0])


@pytest.fixture(scope="module")
def adjusted():
    return uw.adjust(simulate.network(8, moved=3))


def test_stations_joining_and_leaving_make_no_trend():
    steady = []
    for n, station in enumerate(NETWORK):
        normals = 5 * n + station.monthly.index.month % (n + 2)
        steady.append(replace(station, monthly=station.monthly.assign(tmean=normals)))
    joint = join(Roster.of(steady).panel(), np.arange(1.0, 13), enough=5)
    assert abs(joint.anomalies.values).max() < 1e-6
    assert joint.anomalies.errors is None


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_two_way_is_weighted_least_squares(shape):
    rng = np.random.default_rng(0)
    values = rng.normal(size=shape)
    weights = rng.random(shape) * (rng.random(shape) > 0.2)
    rows, columns = two_way(values, weights)
    weighted_residuals = weights * (values - rows[:, None] - columns)
    assert abs(weighted_residuals.sum(axis=0)).max() < 1e-8
    assert abs(weighted_residuals.sum(axis=1)).max() < 1e-8


def test_stations_that_never_overlap_are_not_joined():
    present = np.array([[1, 0], [1, 0], [0, 1], [0, 1], [0, 1]], dtype=bool)
    assert list(linked_months(present)) == [False, False, True, True, True]


@pytest.mark.parametrize("draw", [0, 7])
def test_each_column_of_errors_is_what_that_draw_does_to_the_series(adjusted, draw):
    disturbed = []
    for station in adjusted:
        series = station.series("tmean")
        tmean = pd.Series(series.values + series.errors[:, draw], station.observed)
        disturbed.append(replace(station, monthly=station.monthly.assign(tmean=tmean)))
    joint = widest_series(adjusted).anomalies
    change = widest_series(disturbed).anomalies.values - joint.values
    assert np.std(change - joint.errors[:, draw]) < 0.2 * np.std(change)


def test_an_error_shared_with_the_joint_series_cancels_from_the_difference():
    station, joint = Monthly.of(NETWORK[0].monthly["tmean"]), widest_series(NETWORK).anomalies
    station = station.where(np.isin(station.index, joint.index))
    weather_se = pair(station, joint).rate.se
    drift = (joint.time[:, None] - 2000) / 10 * np.array([0.03, 0.04])
    station, joint = replace(station, errors=drift), replace(joint, errors=drift)
    assert pair_with_joint(station, joint).rate.se == pytest.approx(weather_se)
    assert pair(station, joint).rate.se == pytest.approx(np.hypot(weather_se, 0.05 * 2**0.5), 0.01)


def test_a_places_errors_are_not_taken_for_draws_of_the_adjustment(adjusted):
    place = Interpolator(adjusted).series("tmean", adjusted[0].latitude, adjusted[0].longitude)
    joint = widest_series(adjusted).anomalies
    # With as many columns as the place has, the joint series' errors could pass for the same draws.
    joint = replace(joint, errors=joint.errors[:, : place.errors.shape[1]])
    expected = pair(place, replace(joint, errors=None)).rate
    assert pair_with_joint(place, joint, interpolated=True).rate == expected


def test_the_uks_rain_starts_with_twenty_gauges_and_goes_on_with_half_of_them():
    stations = list(simulate.network(24, moved=0))
    gauges = pd.concat([station.monthly["rain"] for station in stations], axis=1).count(axis=1)
    rain = widest_series(stations, "rain").anomalies
    assert rain.index[0] == gauges[gauges >= 20].index.min().ordinal
    assert rain.index[0] > widest_series(stations).anomalies.index[0]

    for remaining, last_year in (12, 2024), (9, 2000):
        closed = [station.until(pd.Period("2000-12")) for station in stations[remaining:]]
        assert widest_series(stations[:remaining] + closed, "rain").anomalies.year[-1] == last_year
    assert widest_series(NETWORK, "rain") is None


def test_the_average_of_a_few_stations_has_rain():
    assert widest_series(NETWORK[:3], "rain").anomalies.year[-1] == 2024


def test_the_uks_rain_follows_the_met_offices_over_all_its_years():
    joint = widest_series(uw.read_stations(shared("data/stations-2025-09")), "rain")
    ours = joint.amounts.percent_of_normal()
    table = pd.read_fwf(shared("data/haduk-grid/Rainfall/date/UK.txt"), skiprows=5, index_col=0)
    totals = table.loc[1900:2024, "jan":"dec"].to_numpy().ravel()
    theirs = uw.percent_of_normal(pd.Series(totals, pd.period_range("1900", "2024-12", freq="M")))

    assert 1900 < ours.year[0] <= 1961
    for first in ours.year[0], 1961:
        rate = uw.fit_linear(ours.between(first, 2024)).rate
        assert abs(rate.value - uw.fit_linear(theirs[str(first) :]).rate.value) < 0.65 * rate.se
