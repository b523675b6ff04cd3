"""Intervals cover the truth, and tests seldom raise a false alarm, on simulated records.

These are few trials, so the bounds are wide. docs/calibration.md has the full study.
"""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import ukwarming as uw
from ukwarming import simulate
from ukwarming.models import trends
from ukwarming.models.series import Monthly
from ukwarming.simulate import SERIES_RATE, monthly_series

SEEDS = range(200)
LEAST_COVERAGE, MOST_ALARMS = 0.89, 0.1


def coverage(estimates, truth):
    return np.mean([estimate.covers(truth) for estimate in estimates])


def share_significant(results):
    return np.mean([result.p < 0.05 for result in results])


@pytest.mark.parametrize(
    "case", [{"gaps": True}, {"noise": "AR(2)", "years": 30}, {"noise": "skewed", "years": 45}]
)
def test_steady_warming(case):
    records = [Monthly.of(monthly_series(seed, **case)) for seed in SEEDS]
    fits = [uw.fit_linear(record) for record in records]
    assert LEAST_COVERAGE <= coverage([fit.rate for fit in fits], SERIES_RATE) < 1
    for model in trends.quadratic, trends.piecewise:
        assert share_significant(model(fit.regression) for fit in fits) <= MOST_ALARMS
    assert share_significant(map(uw.fit_seasons, records)) <= MOST_ALARMS


def test_annual_series():
    records = [monthly_series(seed) for seed in SEEDS]
    records = [record.groupby(record.index.year).mean() for record in records]
    rates = [uw.fit_linear(record).rate for record in records]
    assert coverage(rates, SERIES_RATE) >= LEAST_COVERAGE
    assert share_significant(map(uw.fit_piecewise, records)) <= MOST_ALARMS


def test_a_real_change():
    fits = [uw.fit_piecewise(monthly_series(seed, change=0.4, knot=1985)) for seed in SEEDS]
    assert share_significant(fits) >= 0.55
    assert np.mean([fit.knot_low <= 1985 <= fit.knot_high for fit in fits]) >= LEAST_COVERAGE
    assert coverage([fit.change for fit in fits], 0.4) >= LEAST_COVERAGE
    assert coverage([fit.rate_after for fit in fits], SERIES_RATE + 0.4) >= LEAST_COVERAGE


def test_the_detectable_change_is_found_about_80_percent_of_the_time():
    steady = [uw.fit_piecewise(monthly_series(seed)) for seed in range(1000, 1020)]
    change = np.mean([fit.detectable_change for fit in steady])
    fits = [uw.fit_piecewise(monthly_series(seed, change=change, knot=1992)) for seed in SEEDS]
    assert 0.72 <= share_significant(fits) <= 0.9


def test_a_user_s_features():
    months = monthly_series(0).index
    fits = []
    for seed in SEEDS:
        unrelated = simulate.persistent(np.random.default_rng(seed), len(months))
        features = pd.DataFrame({"step": months.year >= 2000, "unrelated": unrelated}, months)
        fits.append(uw.fit_linear(monthly_series(seed) + features["step"], features=features))
    assert coverage([fit.coefficients["step"] for fit in fits], 1) >= LEAST_COVERAGE
    assert share_significant(fit.f_test("unrelated") for fit in fits) <= MOST_ALARMS


@pytest.mark.parametrize(("years", "change"), [(66, 0.4), (20, 0)])
def test_today_s_climate(years, change):
    fits = [uw.fit_level(monthly_series(seed, years, change=change)) for seed in SEEDS]
    baseline = Monthly.of(monthly_series(0, years)).between(*fits[0].baseline)
    now, then = (simulate.true_trend(t, change=change) for t in (np.array(2024.5), baseline.time))
    assert LEAST_COVERAGE <= coverage([fit.level for fit in fits], now - then.mean()) < 1


def test_skewed_rain():
    months = monthly_series(0).index
    time, rates = Monthly.of(monthly_series(0)).time, []
    for rng in map(np.random.default_rng, SEEDS):
        rain = simulate.rain(rng, time, simulate.weather(rng, len(time), share=0.15))
        rates.append(uw.fit_linear(uw.percent_of_normal(pd.Series(rain, months))).rate)
    assert coverage(rates, simulate.RAIN_RATE) >= LEAST_COVERAGE


def test_extremes_in_an_unchanging_climate():
    frost, warm = [], []
    for seed in SEEDS:
        record = monthly_series(seed, rate=0)
        chance = simulate.frost_chance(record - 4)
        days = np.random.default_rng(seed).binomial(record.index.days_in_month, chance)
        frost.append(uw.fit_frost(pd.Series(days, record.index)))
        warm.append(uw.fit_warm_months(record))
    assert coverage([fit.change_percent for fit in frost], 0) >= LEAST_COVERAGE
    usual_days = np.mean([fit.winters for fit in frost])
    assert coverage([fit.days_now for fit in frost], usual_days) >= LEAST_COVERAGE
    assert np.mean([fit.share.value for fit in warm]) == pytest.approx(0.1, abs=0.01)
    assert coverage([fit.share for fit in warm], 0.1) >= LEAST_COVERAGE
    assert coverage([fit.trend().odds_ratio for fit in warm], 1) >= LEAST_COVERAGE


@pytest.mark.parametrize("keep", [1, 0.1])
def test_spells_of_hot_days(keep):
    days = pd.date_range("2024-01-01", "2024-12-30")
    expected = ndtr((simulate.usual_maxima(days, rate=0.4) - 25) / simulate.DAILY_SPREAD).sum()
    records = [simulate.daily_maxima(seed, first=1995) for seed in SEEDS[:100]]
    fits = [uw.fit_hot_days(record, keep=keep, seed=seed) for seed, record in enumerate(records)]
    assert coverage([fit.days_now for fit in fits], expected) >= LEAST_COVERAGE
