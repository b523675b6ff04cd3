"""Linear and quadratic trends, seasons, annual series and the choice between models."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models import selection, trends
from ukwarming.models.seasons import seasonal_cycle
from ukwarming.models.series import Monthly
from ukwarming.simulate import monthly_series

YEARLY = monthly_series(0).groupby(lambda month: month.year).mean()


def test_the_course_s_printed_rate():
    series = uw.read_station(shared("data/stations-2025-09/cambridgedata.txt")).monthly["tmean"]
    rate = uw.fit_linear(series["1990":], harmonics=1).rate.value
    assert rate == pytest.approx(0.301961288990, abs=1e-11)


@pytest.mark.parametrize(
    ("fit", "years"),
    [(uw.fit_linear, 0), (uw.fit_linear, 9), (uw.fit_quadratic, 19), (uw.fit_piecewise, 19)],
)
def test_short_records_get_a_reason(fit, years):
    with pytest.raises(uw.CannotFit, match="too short"):
        fit(monthly_series(0)[: 12 * years])


def test_parameters_mean_something():
    time = Monthly.of(monthly_series(0)).time
    values = 9 + 0.02 * (time - 1992) + 5 * np.cos(2 * np.pi * (time - 199.5 / 365))
    fit = uw.fit_linear(pd.Series(values, monthly_series(0).index))
    cycle = seasonal_cycle(fit.regression, 2)
    assert (fit.centre, f"{cycle.peak:%d %B}") == (1992, "19 July")
    assert (fit.level.value, cycle.amplitude.value) == pytest.approx((9, 5), abs=1e-3)


def test_a_faster_winter_is_found():
    series = monthly_series(0)
    winter = series.index.month.isin([12, 1, 2]) * (series.index.year - 2000) / 10
    fit = uw.fit_seasons(series + winter)
    assert fit.p < 0.001 and fit.winter.covers(1.2) and fit.summer.high < 0.5


def test_seasonal_rates_need_every_calendar_month():
    series = monthly_series(0)
    with pytest.raises(uw.CannotFit, match="all 12 months, and it has 11"):
        uw.fit_seasons(series[series.index.month != 1])


def test_seasons_without_frost_have_no_trend():
    frost = next(simulate.network(1)).monthly["af"]
    fit = uw.fit_seasons(frost * ~frost.index.month.isin([6, 7, 8]))
    assert fit.summer.value == pytest.approx(0) and fit.summer.p > 0.99 and fit.winter.high < 0


def test_model_selection_prefers_the_true_model():
    line = uw.fit_linear(monthly_series(0, years=120, change=0.8, knot=1960)).regression
    straight, bent = selection.criteria(line), selection.criteria(trends.piecewise(line).regression)
    assert bent.parameters == straight.parameters + 2 and bent.bic < straight.bic
    errors = selection.held_out_errors(line.series, 2)
    assert min(errors, key=errors.get) == "piecewise"


@pytest.mark.parametrize(
    "index",
    [
        YEARLY.index,
        pd.period_range("1959", "2024", freq="Y"),
        pd.date_range("1959", periods=66, freq="YS"),
        pd.date_range("1959", periods=66, freq="YE"),
    ],
)
def test_annual_series_fit(index):
    fit = uw.fit_linear(YEARLY.set_axis(index))
    slope, level = np.polyfit(YEARLY.index + 0.5 - fit.centre, YEARLY, 1)
    assert (fit.rate.value, fit.level.value) == pytest.approx((10 * slope, level))
    assert (fit.start, fit.end, fit.n) == ("1959", "2024", 66) and fit.fitted.index.equals(index)
    assert fit.predict(index)["value"].to_numpy() == pytest.approx(fit.fitted.to_numpy())
    annual, monthly = uw.fit_level(YEARLY.set_axis(index)), uw.fit_level(monthly_series(0))
    assert annual.level.value == pytest.approx(monthly.level.value, abs=0.02)
    for monthly_only in uw.fit_seasons, uw.fit_frost, uw.fit_warm_months:
        with pytest.raises(uw.InputError, match="monthly"):
            monthly_only(YEARLY.set_axis(index))


def test_an_annual_model_is_not_charged_for_twelve_monthly_scales():
    monthly, annual = (uw.fit_linear(s).regression for s in (monthly_series(0), YEARLY))
    assert selection.criteria(monthly).parameters == 6 + 12 + 2
    assert selection.criteria(annual).parameters == 2 + 1 + 2


def test_an_annual_fit_predicts_years_only():
    fit = uw.fit_linear(YEARLY)
    assert fit.predict(range(2030, 2050, 10))["value"].diff()[2040] == pytest.approx(fit.rate.value)
    with pytest.raises(uw.InputError, match="predicts years"):
        fit.predict(monthly_series(0).index)


def test_fitting_loads_no_slow_library():
    program = """import sys, ukwarming.analysis.one_station
print({"statsmodels", "scipy.stats", "matplotlib"} & set(sys.modules))"""
    paths = {"PYTHONPATH": uw.__path__[0] + "/.."}
    assert subprocess.check_output([sys.executable, "-c", program], env=paths).strip() == b"set()"
