from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models.series import Monthly
from ukwarming.network.interpolation import Interpolator

LEEDS = 53.8, -1.55
NETWORK = list(simulate.network(24, moved=0))


def with_columns(station, **columns):
    return replace(station, monthly=station.monthly.assign(**columns))


def km_between(positions, others):
    """Along great circles, by the spherical law of cosines."""
    north, east = np.radians(positions).T[:, :, None]
    other_north, other_east = np.radians(others).T
    cosines = np.cos(north) * np.cos(other_north) * np.cos(east - other_east)
    return 6371 * np.arccos((cosines + np.sin(north) * np.sin(other_north)).clip(max=1))


def test_a_month_is_the_textbook_kriging_of_anomalies():
    months = NETWORK[0].monthly.index
    values = np.random.default_rng(0).normal(size=(6, len(months)))
    stations = [
        replace(station, monthly=pd.DataFrame({"tmean": tmean}, months))
        for station, tmean in zip(NETWORK, values)
    ]
    positions = [(station.latitude, station.longitude) for station in stations]
    covariance = np.exp(-km_between(positions, positions) / 1000) + 0.03 * np.eye(6)
    equations = np.block([[covariance, np.ones((6, 1))], [np.ones((1, 6)), 0]])
    to_leeds = np.exp(-km_between([LEEDS], positions)[0] / 1000)
    weights = np.linalg.solve(equations, [*to_leeds, 1])[:6]
    estimate = pd.Series(weights @ values, months)
    normals = estimate["1961":"1990"].groupby(lambda month: month.month).mean()

    expected = estimate - normals[months.month].to_numpy()
    assert np.allclose(uw.interpolate(stations, *LEEDS), expected, atol=2e-3)
    given = Interpolator(stations).weights(*LEEDS)
    assert [given[station.id] for station in stations] == pytest.approx(weights, abs=1e-3)
    assert list(given.values()) == sorted(given.values(), reverse=True)


def test_stations_that_open_and_close_make_no_trend():
    """Each has the same weather on different normals, and none has the whole record."""
    weather, stations = NETWORK[0].monthly["tmean"], []
    for n, station in enumerate(NETWORK):
        tmean = (weather + (n + 1) * np.cos(weather.index.month + n)).to_frame("tmean")
        stations.append(replace(station, monthly=tmean[:480] if n % 2 else tmean[420:]))
    found = uw.interpolate(stations, *LEEDS)
    normals = weather["1961":"1990"].groupby(lambda month: month.month).mean()
    assert found.index.equals(weather.index)
    assert np.allclose(found, weather - normals[weather.index.month].to_numpy(), atol=1e-4)


def test_regions_copies_and_records_without_positions_or_months_change_nothing():
    first = NETWORK[0]
    wild = with_columns(first, tmean=np.arange(len(first.monthly)))
    years = pd.DataFrame({"tmean": 9.5}, pd.RangeIndex(1950, 2020, name="year"))
    ignored = [
        replace(wild, id="region", kind="region"),
        replace(wild, id="nowhere", latitude=None),
        replace(first, id="copy", monthly=first.monthly["1960":]),
        replace(first, id="annual", monthly=first.monthly.iloc[:0], annual=years),
    ]
    assert uw.interpolate(NETWORK + ignored, *LEEDS).equals(uw.interpolate(NETWORK, *LEEDS))


def test_a_copy_with_a_position_stands_in_for_a_fuller_record_without_one():
    first, others = NETWORK[0], NETWORK[1:]
    short, shorter = (
        replace(first, id=f"since{year}", monthly=first.monthly[str(year) :])
        for year in (2000, 2010)
    )
    stations = [replace(first, latitude=None), shorter, short, *others]
    assert uw.interpolate(stations, *LEEDS).equals(uw.interpolate([short, *others], *LEEDS))


def test_two_stations_at_one_position_share_its_weight():
    first = NETWORK[0]
    noise = np.random.default_rng(0).normal(0, 0.3, len(first.monthly))
    twin = replace(first, id="twin", monthly=first.monthly[["tmean"]].add(noise, axis=0))
    weights = Interpolator([*NETWORK, twin]).weights(first.latitude, first.longitude)
    assert weights["twin"] == pytest.approx(weights[first.id])
    assert weights["twin"] > 0.3


@pytest.mark.parametrize(("hemisphere", "east"), [(1, -100), (-1, 182)])
def test_a_network_gives_the_same_anywhere_on_the_globe(hemisphere, east):
    """The second case lies across the date line."""

    def moved(latitude, longitude):
        return {
            "latitude": hemisphere * latitude,
            "longitude": (longitude + east + 180) % 360 - 180,
        }

    abroad = [replace(each, **moved(each.latitude, each.longitude)) for each in NETWORK]
    found = uw.interpolate(abroad, **moved(*LEEDS))
    assert np.allclose(found, uw.interpolate(NETWORK, *LEEDS), atol=1e-5)


def test_too_far_or_too_few_is_refused():
    with pytest.raises(uw.InputError, match="too far"):
        uw.interpolate(NETWORK, 48.86, 2.35)
    with pytest.raises(uw.InputError, match="not a position"):
        uw.interpolate(NETWORK, np.nan, 0)
    with pytest.raises(uw.CannotFit, match="too few stations"):
        uw.interpolate(NETWORK[:2], NETWORK[0].latitude, NETWORK[0].longitude)
    with pytest.raises(uw.CannotFit, match="no station has a position"):
        uw.interpolate([], *LEEDS)
    with pytest.raises(uw.CannotFit, match="rain"):
        Interpolator([with_columns(each, rain=np.nan) for each in NETWORK]).series("rain", *LEEDS)


@pytest.mark.parametrize(("variable", "normal"), [("tmin", 0), ("rain", 100)])
def test_a_series_is_measured_from_its_baseline(variable, normal):
    series = Interpolator(NETWORK, (1991, 2020)).series(variable, *LEEDS)
    assert series.between(1991, 2020).normals() == pytest.approx([normal] * 12, abs=1e-9)


def test_a_fit_to_a_slice_of_the_pandas_series_allows_for_interpolation():
    series = Interpolator(NETWORK).series("tmean", *LEEDS).between(1980)
    rate = uw.fit_linear(uw.interpolate(NETWORK, *LEEDS)["1980":]).rate
    assert rate.se == pytest.approx(uw.fit_linear(series).rate.se)
    assert rate.se > uw.fit_linear(replace(series, errors=None)).rate.se


def test_the_errors_columns_keep_their_signs_whatever_the_rounding():
    """A seeded simulation from them must give the same on every machine."""
    forwards, backwards = (
        Interpolator(stations).series("tmean", *LEEDS) for stations in (NETWORK, NETWORK[::-1])
    )
    assert np.allclose(forwards.errors, backwards.errors, atol=1e-6)


def test_months_are_counted_for_any_period_inside_or_outside_the_records():
    interpolator = Interpolator(NETWORK)
    for first, last in (1961, 1990), (1800, 1940), (2024, 2100), (1700, 1750):
        expected = [each.monthly["rain"][str(first) : str(last)].count() for each in NETWORK]
        assert list(interpolator.months_reported("rain", first, last)) == expected


def test_new_stations_do_not_hide_old_ones():
    young = [
        replace(station, id=f"young{n}", latitude=53.8 + n / 1000, longitude=-1.55)
        for n, station in enumerate(simulate.network(80, seed=2))
    ]
    young = [replace(station, monthly=station.monthly["2000":]) for station in young]
    assert uw.interpolate(young + NETWORK, *LEEDS).index[0].year < 1961


def test_rain_starts_when_half_of_a_small_network_reports():
    gauges = pd.concat([station.monthly["rain"] for station in NETWORK], axis=1).count(axis=1)
    rain = Interpolator(NETWORK).series("rain", *LEEDS)
    assert rain.index[0] == gauges[gauges >= 12].index.min().ordinal


def test_the_early_years_name_the_stations_that_reported_then():
    positions = {"near": (53.9, -1.5), "west": (53.8, -3), "south": (52, -1.5), "north": (56, -2)}
    old = [
        replace(next(simulate.network(1, seed)), id=name, latitude=north, longitude=east)
        for seed, (name, (north, east)) in enumerate(positions.items())
    ]
    old[0] = replace(old[0], monthly=old[0].monthly["1980":])
    interpolator = Interpolator(old)
    early = interpolator.early_support(*LEEDS)
    assert next(iter(interpolator.weights(*LEEDS))) == "near"
    third_opens = max(station.observed[0].year for station in old[1:])
    assert (early.first_year, early.last_year) == (third_opens, third_opens + 9)
    assert [source.id for source in early.stations] == ["west", "south", "north"]
    assert early.stations[1].km == pytest.approx(200, abs=1)
    assert sum(source.weight for source in early.stations) == pytest.approx(1)


def test_the_nearest_open_station_is_never_a_closed_or_silent_one():
    first, others = NETWORK[0], NETWORK[1:]
    here = first.latitude, first.longitude

    def nearest(*stations):
        return Interpolator(stations).nearest_open_station(*here)

    assert nearest(*NETWORK) == (first.id, pytest.approx(0, abs=0.01))
    assert nearest(first.until(pd.Period("2022-12")), *others)[0] == first.id
    km = km_between([here], [(other.latitude, other.longitude) for other in others])[0]
    for gone in replace(first, closed=True), first.until(pd.Period("2022-11")):
        assert nearest(gone, *others) == (others[km.argmin()].id, pytest.approx(km.min(), 0.01))
    with pytest.raises(uw.CannotFit, match="still reports"):
        nearest(replace(first, closed=True))


def test_a_station_was_open_until_the_month_in_which_it_closed():
    closed = replace(NETWORK[0].until(pd.Period("2000-03")), closed=True)
    for month, was_open in ("1995-12", True), ("2000-03", True), ("2000-04", False):
        then = pd.Period(month)
        assert closed.until(then).still_reports(newest=then.ordinal) == was_open


def leave_out(station, stations):
    """The estimate from the other stations less the record, since 1980, with no seasonal cycle."""
    others = [other for other in stations if other is not station]
    estimate = Interpolator(others).series("tmean", station.latitude, station.longitude)
    recorded = Monthly.of(station.monthly["tmean"]).between(1980, 2024)
    estimate = estimate.where(np.isin(estimate.index, recorded.index))
    recorded = recorded.where(np.isin(recorded.index, estimate.index))
    miss = replace(estimate, values=estimate.values - recorded.values)
    return miss.minus_by_month(miss.normals())


def test_intervals_hold_where_stations_drift():
    held = []
    for seed in range(12):
        rng, stations = np.random.default_rng(seed), []
        for station in simulate.network(20, seed, moved=0):
            walk = rng.normal(0, 0.025, 100).cumsum()[station.monthly.index.year - 1931]
            stations.append(with_columns(station, tmean=station.monthly["tmean"] + walk))
        inland = [each for each in stations if each.latitude < 56 and each.longitude > -4][:5]
        held += [uw.fit_linear(leave_out(each, stations)).rate.covers(0) for each in inland]
    assert np.mean(held) >= 0.9


def test_real_stations_left_out_are_estimated_well():
    stations = uw.read_stations(shared("data/stations-2025-09"))
    whole = [each for each in stations if each.monthly["tmean"]["1980":"2024"].count() >= 486]
    misses = [leave_out(station, stations) for station in whole]
    rates = [uw.fit_linear(miss).rate for miss in misses]
    assert len(whole) == 30
    assert np.sqrt(np.mean([miss.values.var() for miss in misses])) <= 0.29
    assert np.sqrt(np.mean([rate.value**2 for rate in rates])) <= 0.04
    assert sum(rate.covers(0) for rate in rates) >= 27
