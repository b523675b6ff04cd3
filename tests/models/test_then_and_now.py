"""The baseline against the last ten full years."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support import shared
from ukwarming import CannotFit, InputError, read_station, simulate
from ukwarming.models.series import Monthly
from ukwarming.models.then_and_now import SEASON_MONTHS, change_weights, fit_then_and_now

SERIES = simulate.monthly_series(0)
RAIN = next(simulate.network(1)).monthly["rain"]
YEARS_APART = 2020 - 1976


def test_shawbury_as_recorded():
    station = read_station(shared("data/stations-2025-09/shawburydata.txt"))
    fit = fit_then_and_now(station.monthly["tmean"])
    summer, winter = fit.seasons["summer"], fit.seasons["winter"]
    assert fit.recent == (2015, 2024)
    assert (summer.then, summer.now) == pytest.approx((14.9, 16.1), abs=0.05)
    assert (winter.then, winter.now) == pytest.approx((3.7, 5.3), abs=0.05)


def test_december_counts_in_the_winter_of_its_own_calendar_year():
    winters = SERIES[SERIES.index.month.isin([12, 1, 2])]
    winter = fit_then_and_now(SERIES).seasons["winter"]
    assert winter.then == pytest.approx(winters["1961":"1990"].mean())
    assert winter.now == pytest.approx(winters["2015":"2024"].mean())
    assert winter.percent is None


def test_an_unfinished_year_is_left_out():
    assert fit_then_and_now(SERIES[:"2024-11"]).recent == (2014, 2023)


def test_missing_januaries_do_not_make_the_present_look_warm():
    cycle = pd.Series(simulate.seasonal_cycle(Monthly.of(SERIES).time), SERIES.index)
    gappy = cycle.drop(pd.PeriodIndex(["2018-01", "2019-01"], freq="M"))
    for season in fit_then_and_now(gappy).seasons.values():
        assert season.change.value == pytest.approx(0, abs=1e-9)


def test_rain_is_totalled_and_its_change_is_also_a_percentage():
    year, *seasons = fit_then_and_now(RAIN, kind="total").seasons.values()
    assert year.now == pytest.approx(RAIN["2015":"2024"].sum() / 10)
    assert year.then == pytest.approx(sum(season.then for season in seasons))
    assert year.percent.value == pytest.approx(100 * (year.now / year.then - 1))


def test_the_weights_give_the_same_changes():
    series = Monthly.of(SERIES)
    fit = fit_then_and_now(series)
    changes = change_weights(series.index, fit.baseline, fit.recent) @ series.values
    assert changes == pytest.approx([fit.seasons[name].change.value for name in SEASON_MONTHS])


def test_an_uncertain_step_between_the_periods_adds_its_variance():
    series = Monthly.of(SERIES)
    uncertain = replace(series, errors=0.3 * (series.year < 2000)[:, None])
    plain, wider = (fit_then_and_now(s).seasons["year"].change.se for s in (series, uncertain))
    assert wider == pytest.approx(np.hypot(plain, 0.3))


@pytest.mark.parametrize("noise", ["usual", "persistent"])
def test_intervals_cover_the_true_change(noise):
    truth = simulate.SERIES_RATE * YEARS_APART / 10
    fits = [fit_then_and_now(simulate.monthly_series(seed, noise=noise)) for seed in range(200)]
    covered = [season.change.covers(truth) for fit in fits for season in fit.seasons.values()]
    assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize(
    ("series", "cause"),
    [
        (SERIES["1977":], "1961–1990"),
        (SERIES[:"1990"], "no later than"),
        (SERIES[~SERIES.index.year.isin([2018, 2019, 2020])], "2015–2024"),
        (SERIES[:0], "too short"),
    ],
)
def test_a_record_that_lacks_either_period_is_refused(series, cause):
    with pytest.raises(CannotFit, match=cause):
        fit_then_and_now(series)


def test_then_and_now_may_share_some_years_but_not_most_of_the_baseline():
    assert fit_then_and_now(SERIES, (1991, 2020)).recent == (2015, 2024)
    for baseline in (2015, 2019), (2020, 2023), (2011, 2020):
        with pytest.raises(CannotFit, match="hold most of"):
            fit_then_and_now(SERIES, baseline)


def test_an_annual_series_has_no_seasons():
    with pytest.raises(InputError, match="monthly"):
        fit_then_and_now(SERIES.groupby(SERIES.index.year).mean())
