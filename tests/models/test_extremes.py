"""Frost days, very warm months and hot days."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import ukwarming as uw
from support import shared
from ukwarming import simulate
from ukwarming.models import design
from ukwarming.models.extremes import warm_months
from ukwarming.simulate import monthly_series

SERIES = monthly_series(0)
MAXIMA = simulate.daily_maxima(0)


def approx_interval(estimate):
    return pytest.approx((estimate.value, estimate.low, estimate.high))


def point_of(curve, at):
    return curve.y[at], curve.low[at], curve.high[at]


def test_frost_uses_complete_winters_and_is_never_negative():
    index = monthly_series(0).index
    days = pd.Series(np.random.default_rng(0).poisson(0.1 * (index.month < 3) * 3), index)
    fit = uw.fit_frost(days.drop(pd.Period("1999-08")))
    assert list(fit.winters.index) == [year for year in range(1960, 2025) if year != 2000]
    assert fit.winters[1961] == days["1960-07":"1961-06"].sum() and fit.days_now.low > 0
    with pytest.raises(uw.CannotFit, match="too few years"):
        uw.fit_frost(days * 0)


def test_a_southern_frost_year_runs_from_january_to_december():
    northern = next(simulate.network(1)).monthly["af"]
    southern = northern.set_axis(northern.index + 6)
    fit = uw.fit_frost(southern, southern=True)
    assert fit.winters[2000] == southern["2000"].sum()
    assert fit.days_now == uw.fit_frost(northern).days_now


def test_the_frost_trend_is_statsmodels_s():
    fit = uw.fit_frost(next(simulate.network(1)).monthly["af"])
    line = sm.add_constant(fit.winters.index.to_numpy() / 10)
    model = sm.GLM(fit.winters.to_numpy(), line, sm.families.Poisson())
    ratio = fit.trend.ratio()
    assert np.log(ratio.value) == pytest.approx(model.fit().params[1])
    errors = model.fit(scale="X2").bse[1], model.fit(cov_type="HC0").bse[1]
    assert 1 <= np.log(ratio.high / ratio.value) / (1.986 * max(errors)) < 1.03


def test_frost_now_and_then_come_from_their_own_decades():
    months = monthly_series(0, years=170).index
    usual = 10 * np.exp(-0.015 * (months.year.to_numpy() - 1975).clip(0)) * (months.month < 5)
    fit = uw.fit_frost(pd.Series(usual, months))
    assert (fit.days_then.value, fit.days_now.value) == pytest.approx((40, 19.2), abs=0.2)
    assert point_of(fit.curve, 0) == approx_interval(fit.days_then)
    assert point_of(fit.curve, -1) == approx_interval(fit.days_now)


def test_frost_that_has_stopped_is_near_zero_now():
    months = monthly_series(0, years=120).index
    now = uw.fit_frost(pd.Series(3.0 * (months.year < 1950), months)).days_now
    assert 0 <= now.low < now.value < 0.1


def test_real_frost_now_matches_the_last_ten_winters():
    """Over several dates, since at any one the stations all share the same ten winters."""
    misses = []
    for one in map(uw.read_station, shared("data/stations-2025-09").glob("*data.txt")):
        for year in range(2005, 2026, 10):
            fit = uw.fit_frost(one.monthly["af"][: f"{year}-06"])
            recent = fit.winters.tail(10)
            misses.append(fit.trend.at(np.mean(recent.index))[0].value - recent.mean())
    assert abs(np.mean(misses)) < 1
    armagh = uw.read_station(shared("data/stations-2025-09/armaghdata.txt"))
    assert uw.fit_frost(armagh.monthly["af"]).days_now.value == pytest.approx(27.6, abs=3)


def test_thresholds_are_weibull_quantiles():
    base = np.random.default_rng(0).normal(size=(30, 12))
    base[:5, 3] = np.nan
    expected = np.nanquantile(base, 0.9, axis=0, method="weibull")
    assert warm_months.thresholds(base) == pytest.approx(expected, abs=1e-6)


def test_warm_months_edge_cases():
    assert uw.fit_warm_months(monthly_series(0)["1968":]).baseline == (1968, 1997)
    with pytest.raises(uw.CannotFit, match="percentile needs 15 years"):
        uw.fit_warm_months(monthly_series(0)["2012":])
    series = monthly_series(0)
    fit = uw.fit_warm_months(series - 20 * (series.index.year > 1990))
    assert fit.share.value == fit.share.low == 0 < fit.share.high
    with pytest.raises(uw.CannotFit, match="too few years"):
        fit.trend(since=1991)
    with pytest.raises(uw.InputError, match="must be a year"):
        fit.trend(since="1991")


def test_hot_days_match_a_daily_logistic_regression():
    days = MAXIMA.index
    waves = design.harmonics((days.day_of_year.to_numpy() - 0.5) / 365.25, 2).values()
    matrix = np.column_stack([np.ones(len(days)), (days.year - 2000) / 10, *waves])
    textbook = sm.Logit((MAXIMA >= 22).to_numpy(), matrix).fit(disp=0)
    fit = uw.fit_hot_days(MAXIMA, 22)
    assert np.log(fit.odds_ratio.value) == pytest.approx(textbook.params[1], abs=1e-4)
    assert fit.odds_ratio.se / fit.odds_ratio.value > 2 * textbook.bse[1]
    assert fit.yearly[2003] == (MAXIMA["2003"] >= 22).sum()
    assert point_of(fit.curve, -1) == approx_interval(fit.days_now)


def test_hot_days_at_heathrow():
    table = pd.read_csv(shared("data/daily/TX_STAID001860.txt"), skiprows=21, names=list("abcde"))
    maxima = pd.Series(table.d.to_numpy() / 10, pd.to_datetime(table.c.astype(str)))
    fit = uw.fit_hot_days(maxima["1980":"2024"], threshold=30)
    ratio = fit.odds_ratio
    assert (ratio.value, ratio.low, ratio.high) == pytest.approx((1.34, 1.08, 1.67), abs=0.05)
    assert (fit.days_then.value, fit.days_now.value) == pytest.approx((2.6, 8.8), abs=0.2)


@pytest.mark.parametrize("correction", ["weights", "offset"])
def test_a_sample_of_days_agrees_with_them_all(correction):
    full = uw.fit_hot_days(MAXIMA)
    fits = [uw.fit_hot_days(MAXIMA, keep=0.05, correction=correction, seed=n) for n in range(12)]
    for name in "odds_ratio", "days_then", "days_now":
        whole, parts = getattr(full, name), [getattr(fit, name) for fit in fits]
        assert np.mean([part.value for part in parts]) == pytest.approx(whole.value, abs=whole.se)
        assert np.mean([part.se for part in parts]) > whole.se
    assert fits[0].days_now == uw.fit_hot_days(MAXIMA, keep=0.05, correction=correction).days_now


def test_missing_days_are_not_counted_as_cool():
    full = uw.fit_hot_days(MAXIMA)
    thinned = uw.fit_hot_days(MAXIMA.mask((MAXIMA.index.year > 2005) & (MAXIMA.index.day % 3 == 0)))
    assert thinned.days_now.value == pytest.approx(full.days_now.value, rel=0.1)
    assert thinned.yearly.index[-1] == 2005
    assert uw.fit_hot_days(MAXIMA[:"2024-05"]).last_year == 2023
    summers = uw.fit_hot_days(MAXIMA[MAXIMA.index.month.isin(range(5, 10))])
    assert summers.days_now.value == pytest.approx(full.days_now.value, rel=0.03)


@pytest.mark.parametrize(
    ("maxima", "options", "reason"),
    [
        (SERIES, {}, "daily records"),
        (SERIES.to_timestamp(), {}, "daily records"),
        (MAXIMA, {"keep": 0}, "keep"),
        (MAXIMA, {"threshold": "25"}, "threshold"),
        (MAXIMA, {"correction": "none"}, "correction"),
        (MAXIMA, {"threshold": 50}, "too few years"),
        (MAXIMA, {"threshold": -50}, "too few years"),
        (MAXIMA[:2000], {}, "too short"),
        (MAXIMA[:0], {}, "too short"),
    ],
)
def test_hot_days_that_cannot_be_fitted_get_a_reason(maxima, options, reason):
    with pytest.raises(uw.UkwarmingError, match=reason):
        uw.fit_hot_days(maxima, **options)
