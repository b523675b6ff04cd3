"""Bridging a record to a baseline that it lacks."""

from dataclasses import replace

import numpy as np
import pytest

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models.series import Monthly
from ukwarming.models.then_and_now import period_weights
from ukwarming.network.bridging import bridge, bridge_station
from ukwarming.network.interpolation import Interpolator
from ukwarming.variables import RAIN, TMEAN

BASELINE = (1961, 1990)
WHOLE = Monthly.of(simulate.monthly_series(0, years=100))
AREA = WHOLE.minus_by_month(WHOLE.baseline_normals())
"""A perfect area: the record's own anomalies."""
STATIONS = list(simulate.network(16, moved=0))


def cut(station, first, last):
    return replace(station, monthly=station.monthly.loc[str(first) : str(last)])


@pytest.fixture(scope="module")
def recorded():
    files = sorted(shared("data/stations-2025-09").glob("*data.txt"))
    return [uw.read_station(path) for path in files]


@pytest.mark.parametrize("years", [(1977, 2024), (2005, 2024), (1925, 1975), (1925, 1950)])
def test_a_perfect_area_gives_the_true_normals_and_a_curve_over_the_records_years(years):
    record = WHOLE.between(*years)
    bridged = bridge(record, AREA)
    assert bridged.normals() == pytest.approx(WHOLE.baseline_normals())
    assert bridged.anomalies().values == pytest.approx(AREA.between(*years).values)

    fit = bridged.level()
    assert (fit.baseline, fit.year) == (BASELINE, years[1])
    assert fit.curve.x[[0, -1]] == pytest.approx(np.array(years) + 0.5)
    # Against the record's own years, the curve differs only by those years' mean anomaly.
    expected = uw.fit_level(record, years).level.value + AREA.between(*years).values.mean()
    assert fit.level.value == pytest.approx(expected, abs=0.02)


def test_a_gap_in_the_baseline_is_filled_and_no_other():
    missing = np.isin(WHOLE.year, [1950, *range(1970, 1980)])
    bridged = bridge(WHOLE.where(~missing), AREA)
    assert set(bridged.filled.year[~bridged.observed]) == set(range(1970, 1980))


def test_then_and_now_and_warm_months_are_those_of_the_whole_record():
    bridged = bridge(WHOLE.between(1985), AREA)
    summers = WHOLE.where(np.isin(WHOLE.month, [5, 6, 7])).between(*BASELINE)
    assert bridged.then_and_now().seasons["summer"].then == pytest.approx(summers.values.mean())
    warm = bridged.warm_months()
    assert warm.share.value == uw.fit_warm_months(WHOLE).share.value
    assert warm.trend().first_year == warm.years[0] == 1985


def test_filled_months_never_pass_for_the_present():
    bridged = bridge(WHOLE.between(last=1975), AREA)
    for result in bridged.then_and_now, bridged.warm_months:
        with pytest.raises(uw.CannotFit):
            result()


def test_rain_is_filled_in_proportion():
    rain = Monthly.of(STATIONS[0].monthly["rain"])
    bridged = bridge(rain.between(1995), rain.percent_of_normal(), variable=RAIN)
    assert bridged.normals() == pytest.approx(rain.baseline_normals())
    assert bridged.anomalies().values == pytest.approx(
        rain.percent_of_normal().between(1995).values
    )


def test_a_step_in_the_area_widens_the_interval_but_an_error_of_the_whole_record_does_not():
    record = WHOLE.between(1995)
    plain = bridge(record, AREA).level().level.se
    uncertain_area = replace(AREA, errors=0.3 * (AREA.year < 1993)[:, None])
    assert bridge(record, uncertain_area).level().level.se == pytest.approx(np.hypot(plain, 0.3))
    shifted_record = replace(record, errors=np.ones((len(record), 1)))
    assert bridge(shifted_record, AREA).level().level.se == pytest.approx(plain)


def test_a_station_keeps_the_errors_of_its_adjustment():
    short, *others = uw.adjust([cut(STATIONS[0], 1985, 2024), *STATIONS[1:]])
    errors = bridge_station(short, Interpolator(others)).record.errors
    expected = short.series("tmean").errors
    assert errors @ errors[0] == pytest.approx(expected @ expected[0], abs=1e-6)


def test_a_station_is_no_part_of_its_own_area():
    short = cut(STATIONS[0], 1995, 2024)
    with_it, without = (bridge_station(short, Interpolator(s)) for s in (STATIONS, STATIONS[1:]))
    assert with_it.filled.values == pytest.approx(without.filled.values)


def test_nor_is_another_record_of_its_site():
    short = cut(STATIONS[0], 1995, 2024)
    copy = replace(cut(short, 2000, 2024), id="copy")
    with_it, without = (
        bridge_station(copy, Interpolator([*site, *STATIONS[1:]])) for site in ([short, copy], [])
    )
    assert with_it.filled.values == pytest.approx(without.filled.values)
    assert with_it.level().level.se == pytest.approx(without.level().level.se)


@pytest.mark.parametrize(
    ("station", "others", "cause"),
    [
        (cut(STATIONS[0], 2020, 2024), STATIONS, "too short"),
        (replace(STATIONS[0], latitude=None), STATIONS, "no position"),
        (replace(STATIONS[0], latitude=10.0), STATIONS, "too few neighbours"),
        (STATIONS[0], STATIONS[:1], "too few neighbours"),
        (cut(STATIONS[0], 1980, 2024), [cut(s, 1980, 2024) for s in STATIONS], "either"),
        (cut(STATIONS[0], 2000, 2024), [cut(s, 1931, 2003) for s in STATIONS], "in common"),
    ],
)
def test_a_bridge_that_cannot_be_built_says_why(station, others, cause):
    with pytest.raises(uw.CannotFit, match=cause):
        bridge_station(station, Interpolator(others))


def test_the_short_real_records_stand_where_their_areas_do(recorded):
    stations = {station.id: station for station in uw.adjust(recorded)}
    interpolator = Interpolator(stations.values())
    areas = {"cardiff": 1.47, "camborne": 1.37, "chivenor": 1.41, "dunstaffnage": 1.16}
    levels = {id_: bridge_station(stations[id_], interpolator).level().level.value for id_ in areas}
    assert levels == pytest.approx(areas, abs=0.06)


def test_the_bridges_error_alone_covers_real_records_that_are_cut_short(recorded):
    interpolator, covered = Interpolator(recorded), []
    for station in recorded:
        if base := Monthly.of(station.monthly["tmean"]).baseline_part():
            for first in 1977, 1991:
                filled = bridge_station(cut(station, first, 2025), interpolator, TMEAN).filled
                weights = period_weights(filled.index, BASELINE)[0]
                miss = weights @ filled.values - base.normals().mean()
                covered.append(abs(miss) < 1.96 * np.linalg.norm(weights @ filled.errors))
    assert len(covered) > 60
    assert np.mean(covered) >= 0.92
