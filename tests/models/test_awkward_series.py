"""Any series gives finite numbers or a reason, and rounding error is never a finding."""

from contextlib import suppress
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
from hypothesis import given, settings, strategies

import ukwarming as uw
from ukwarming.models.estimates import Curve

TRENDS = uw.fit_linear, uw.fit_quadratic, uw.fit_piecewise


def numbers_in(result):
    if isinstance(result, Curve):
        return [*result.y, *result.low, *result.high]
    if isinstance(result, uw.Estimate):
        assert result.low <= result.value <= result.high and 0 <= result.p <= 1 and result.df > 0
        return [result.value, result.se, result.low, result.high]
    if is_dataclass(result):
        shown = [getattr(result, f.name) for f in fields(result) if f.repr]
        more = [getattr(result, "curve", 0), *getattr(result, "coefficients", {}).values()]
        return [number for part in shown + more for number in numbers_in(part)]
    return [result] if isinstance(result, float) else []


@strategies.composite
def awkward_series(draw):
    rng = np.random.default_rng(draw(strategies.integers(0, 99)))
    size = draw(strategies.integers(100, 700))
    months = pd.period_range(end="2024-12", periods=size, freq="M")
    time = np.arange(size) / size
    shapes = [
        rng.normal(size=size),
        rng.standard_cauchy(size),
        rng.normal(size=size).cumsum(),
        rng.poisson(3, size) * (months.month < 4),
        rng.poisson(0.03, size),
        np.exp(-40 * time),
        time * 0,
        time,
        time > rng.random(),
        np.arange(size) == rng.integers(size),
        np.arange(size) % 2,
    ]
    scale = draw(strategies.sampled_from([1, 1, 1e-200, 1e-12, 1e-4, 1e9, -1]))
    shift = draw(strategies.sampled_from([0, 0, 0.1, 283.15]))
    values = scale * draw(strategies.sampled_from(shapes)) + shift
    kept = [time >= 0, rng.random(size) < 0.3, abs(time - 0.5) > 0.4, months.month == 7]
    return pd.Series(values, months).where(draw(strategies.sampled_from([kept[0], *kept])))


@settings(max_examples=200)
@given(awkward_series())
def test_any_series_gives_finite_numbers_or_a_reason(series):
    fits = [*TRENDS, uw.fit_seasons, uw.fit_level, uw.fit_frost, uw.fit_warm_months]
    fits += [lambda s: uw.fit_warm_months(s).trend(), lambda s: uw.fit_piecewise(s, harmonics=0)]
    for fit in fits:
        with suppress(uw.UkwarmingError):
            assert np.isfinite(numbers_in(fit(series))).all()


@settings(max_examples=60)
@given(awkward_series(), strategies.floats(0.01, 0.999), strategies.sampled_from([1, 0.3, 0.001]))
def test_any_days_give_finite_numbers_or_a_reason(series, quantile, keep):
    values = np.repeat(series.to_numpy(), 12)
    days = pd.Series(values, pd.date_range("2000", periods=len(values)))
    with suppress(uw.UkwarmingError):
        assert np.isfinite(numbers_in(uw.fit_hot_days(days, days.quantile(quantile), keep))).all()


@settings(max_examples=30)
@given(
    level=strategies.floats(-1e6, 1e6),
    rate=strategies.sampled_from([0, 0, 0.2, -30]),
    swing=strategies.sampled_from([0, 6]),
    years=strategies.integers(21, 170),
)
def test_rounding_error_is_never_a_finding(level, rate, swing, years):
    months = pd.period_range(end="2024-12", periods=12 * years, freq="M")
    time = 2025 - years + (np.arange(len(months)) + 0.5) / 12
    exact = pd.Series(level + rate * (time - 2000) / 10 + swing * np.cos(2 * np.pi * time), months)
    assert min(fit(exact).p for fit in (uw.fit_quadratic, uw.fit_piecewise, uw.fit_seasons)) > 0.5
    assert uw.fit_linear(exact).rate.covers(rate)
    assert rate or uw.fit_level(exact).level.p > 0.5
