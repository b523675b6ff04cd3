"""Today's climate, as the end of a smooth curve."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models.series import Monthly
from ukwarming.simulate import monthly_series

SERIES = monthly_series(0)


def test_the_level_is_a_tricube_line_through_42_years():
    base = SERIES["1961":"1990"]
    anomalies = SERIES.to_numpy() - np.tile(base.groupby(base.index.month).mean(), 66)
    years = Monthly.of(SERIES).time - 2024.5
    weights = (1 - (abs(years) / (42 - years[-1])) ** 3).clip(0) ** 3
    fit = uw.fit_level(SERIES)
    assert fit.level.value == pytest.approx(np.polyfit(years, anomalies, 1, w=weights**0.5)[1])
    assert fit.last_ten_years == pytest.approx(anomalies[-120:].mean())
    assert (fit.year, fit.curve.x[-1]) == (2024, 2024.5)
    assert (fit.curve.low[-1], fit.curve.high[-1]) == pytest.approx((fit.level.low, fit.level.high))


@pytest.mark.parametrize(("name", "level"), [("cambridge", 1.57), ("oxford", 1.52)])
def test_real_levels(name, level):
    series = uw.read_station(shared(f"data/stations-2025-09/{name}data.txt")).monthly["tmean"]
    assert uw.fit_level(series[:"2024"]).level.value == pytest.approx(level, abs=0.02)


def test_a_part_year_brings_no_season_with_it():
    time = Monthly.of(SERIES).time
    exact = pd.Series(0.02 * (time // 1) + simulate.seasonal_cycle(time), SERIES.index)
    for last, year in ("2024-02", 2023), ("2024-08", 2024):
        fit = uw.fit_level(exact[:last])
        assert fit.year == year
        assert fit.level.value == pytest.approx(0.02 * (year - 1975.5), abs=0.002)
        assert fit.last_ten_years == pytest.approx(0.02 * (2018.5 - 1975.5))


def test_a_few_years_after_a_long_gap_give_a_wider_interval():
    whole = monthly_series(0, years=170)
    fit = uw.fit_level(pd.concat([whole[:"1950"], whole["2022":]]), (1901, 1930))
    assert fit.level.covers(0.02 * (2024.5 - 1916)) and np.isfinite(fit.curve.low).all()
    assert fit.level.se > 1.2 * uw.fit_level(whole, (1901, 1930)).level.se


def test_another_baseline_shifts_the_level_by_its_mean():
    old, new = uw.fit_level(SERIES), uw.fit_level(SERIES, (1991, 2020))
    shift = SERIES["1991":"2020"].mean() - SERIES["1961":"1990"].mean()
    assert old.level.value - new.level.value == pytest.approx(shift, abs=1e-3)
    shares = [uw.fit_warm_months(SERIES, base).share.value for base in (old.baseline, new.baseline)]
    assert shares[0] > shares[1]


def test_a_known_error_widens_every_interval():
    exact = Monthly.of(SERIES)
    doubtful = replace(exact, errors=0.5 * (exact.year >= 2000)[:, None])
    levels = [uw.fit_level(series).level for series in (exact, doubtful)]
    shift = uw.fit_level(SERIES + doubtful.errors[:, 0]).level.value - levels[0].value
    assert levels[1].se == pytest.approx(np.hypot(levels[0].se, shift))
    warm = [uw.fit_warm_months(series) for series in (exact, doubtful)]
    assert warm[1].share.se > 1.3 * warm[0].share.se
    assert warm[1].trend().odds_ratio.se > 1.3 * warm[0].trend().odds_ratio.se


def test_filled_in_months_count_towards_the_normals_but_not_the_curve():
    years = SERIES.index.year
    fit = uw.fit_level(SERIES, observed=years >= 1995)
    colder_then = uw.fit_level(SERIES - 1.0 * (years < 1995), observed=years >= 1995)
    assert fit.curve.x[0] == 1995.5 and fit.baseline == (1961, 1990)
    assert colder_then.curve.y == pytest.approx(fit.curve.y + 1)


def test_a_plot_shows_the_annual_anomalies_and_the_curve():
    fit = uw.fit_level(SERIES.rename("tmean"))
    axes = fit.plot(Figure().add_subplot())
    dots, curve = axes.lines
    assert dots.get_ydata()[-10:].mean() == pytest.approx(fit.last_ten_years)
    assert curve.get_ydata()[-1] == fit.level.value
    assert axes.get_ylabel() == "Mean temperature (°C from 1961–1990)"
