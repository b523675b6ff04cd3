from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.geography import coastline
from ukwarming.models.fragility import deciding_years
from ukwarming.models.then_and_now import fit_then_and_now
from ukwarming.network.comparison import pair_with_joint
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.joint import uk_temperature
from ukwarming.network.many_places import estimate_places
from ukwarming.network.roster import Roster

CELLS = coastline.cells()
NETWORK = list(simulate.network(24, moved=0))


@pytest.fixture(scope="module", params=["simulated", "real"])
def run(request):
    """The results for every cell, a joint series, and the direct series of a sample of cells."""
    real = request.param == "real"
    stations = uw.read_stations(shared("data/stations-2025-09")) if real else NETWORK
    interpolator, joint = Interpolator(stations), uk_temperature(Roster.of(stations))
    found = estimate_places(interpolator, CELLS, since=1980, harmonics=2, joint=joint)
    sample = np.flatnonzero(found.known)[::90]
    assert len(sample) > 35
    return found, joint, {n: interpolator.series("tmean", *CELLS[n, ::-1]) for n in sample}


def width(estimate):
    return estimate.high - estimate.low


def test_values_equal_those_of_direct_fits_and_intervals_are_close(run):
    found, joint, direct_series = run
    misfits = []
    for n, series in direct_series.items():
        level, changes = uw.fit_level(series), fit_then_and_now(series)
        assert (found.year, *found.now[n]) == (level.year, *changes.recent)
        pairs = [
            (found.rate[n], uw.fit_linear(series.between(1980)).rate),
            (found.level[n], level.level),
            (
                found.difference[n],
                pair_with_joint(series.between(1980), joint, interpolated=True).rate,
            ),
        ]
        for season, direct in changes.seasons.items():
            pairs.append((found.then_and_now[season][n], direct.change))
        for quick, direct in pairs:
            assert quick.value == pytest.approx(direct.value, abs=1e-9)
            misfits.append(abs(width(quick) / width(direct) - 1))
    assert np.mean(misfits) < 0.02
    assert np.quantile(misfits, 0.98) < 0.05
    assert max(misfits) < 0.12


def test_each_place_has_the_annual_means_and_curve_of_its_series(run):
    found, _, direct_series = run
    for n, series in direct_series.items():
        annual, curve = series.annual().reindex(found.years), uw.fit_level(series).curve
        assert np.allclose(found.annual[n], annual, equal_nan=True)
        assert np.allclose([found.curve_years[n], found.curve.value[n]], [curve.x, curve.y])
        assert np.allclose(found.curve.high[n] - found.curve.low[n], width(curve), rtol=0.07)


def test_the_speed_up_is_that_of_a_direct_fit(run):
    found, _, direct_series = run
    quick, same_fragility = found.speed_up, []
    for n, series in direct_series.items():
        direct = uw.fit_piecewise(series)
        assert quick.knot[n] == direct.knot
        assert quick.rate_before[n] == pytest.approx(direct.rate_before.value)
        assert quick.rate_after[n] == pytest.approx(direct.rate_after.value)
        assert np.log(quick.p[n]) == pytest.approx(np.log(direct.p), rel=0.1, abs=0.1)
        same_fragility.append(quick.fragile[n] == bool(deciding_years(direct)))
    assert np.mean(same_fragility) >= 0.9


def test_a_speed_up_that_rests_on_the_last_three_years_is_called_fragile():
    stations = []
    for station in NETWORK:
        tmean = station.monthly["tmean"] + 1.5 * (station.monthly.index.year >= 2022)
        stations.append(replace(station, monthly=station.monthly.assign(tmean=tmean)))
    interpolator = Interpolator(stations)
    assert deciding_years(uw.fit_piecewise(interpolator.series("tmean", 53.8, -1.55)))
    assert estimate_places(interpolator, np.array([[-1.55, 53.8]]), 1980, 2).speed_up.fragile[0]


def test_the_arrays_agree_with_the_estimates_taken_from_them(run):
    rate = run[0].rate
    for n in run[2]:
        expected = rate[n].low, rate[n].high, rate[n].p
        assert (rate.low[n], rate.high[n], rate.p[n]) == pytest.approx(expected, abs=1e-6)


def test_with_many_stations_nearby_places_share_them_and_differ_little():
    interpolator = Interpolator(simulate.network(100))
    found = estimate_places(interpolator, CELLS, since=1980, harmonics=2)
    assert found.known.all()
    assert found.difference is None
    assert np.corrcoef(found.rate.value, simulate.true_rate(CELLS[:, 0]))[0, 1] > 0.3
    for n in range(0, len(CELLS), 400):
        position = CELLS[n, ::-1]
        direct = uw.fit_linear(interpolator.series("tmean", *position).between(1980)).rate
        assert found.rate[n].value == pytest.approx(direct.value, abs=0.02)
        assert width(found.rate[n]) == pytest.approx(width(direct), rel=0.1)
        assert next(iter(interpolator.weights(*position))) in found.stations[n]


def test_places_far_from_the_stations_are_not_known():
    southern = [station for station in NETWORK if station.latitude < 53.2]
    found = estimate_places(Interpolator(southern), CELLS, since=1980, harmonics=2)
    northern = CELLS[:, 1] > 56
    assert found.known[(CELLS[:, 1] < 52) & (CELLS[:, 0] > -3)].all()
    assert not found.known[northern].any()
    assert np.isnan(found.rate.value[northern]).all()
    assert np.isnan(found.annual[northern]).all()


@pytest.mark.parametrize(
    ("since", "baseline"),
    [(1900, (1961, 1990)), (2020, (1961, 1990)), (2030, (1961, 1990)), (1980, (1901, 1930))],
)
def test_periods_that_the_stations_lack_are_refused(since, baseline):
    with pytest.raises(uw.CannotFit):
        estimate_places(Interpolator(NETWORK, baseline), CELLS, since, harmonics=2)


def test_a_short_network_has_rates_but_no_speed_up_and_no_then_and_now():
    short = [replace(each, monthly=each.monthly[pd.Period("2010-01") :]) for each in NETWORK]
    found = estimate_places(Interpolator(short, (2010, 2024)), CELLS, since=2010, harmonics=2)
    assert np.isfinite(found.rate.se[found.known]).all()
    assert np.isnan(found.speed_up.p).all()
    assert np.isnan(found.then_and_now["year"].value).all()
