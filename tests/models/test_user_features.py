"""A user's own features, as numbers and as categories."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import ukwarming as uw
from ukwarming.simulate import monthly_series

SERIES = monthly_series(1, gaps=True).rename("tmean")
MONTHS = pd.period_range("1950-01", "2030-12", freq="M")
FEATURES = pd.DataFrame(
    {"step": MONTHS.year >= 2000, "index": np.random.default_rng(0).normal(size=len(MONTHS))},
    MONTHS,
)
MOVED = (SERIES + FEATURES["step"] + 0.5 * FEATURES["index"]).dropna()
TRENDS = uw.fit_linear, uw.fit_quadratic, uw.fit_piecewise
DECADE = pd.Series(MONTHS.year // 10 * 10, MONTHS).astype(str)


@pytest.mark.parametrize("fit_trend", TRENDS)
def test_features_get_statsmodels_s_weights(fit_trend):
    fit = fit_trend(MOVED, features=FEATURES)
    columns = pd.DataFrame(fit.regression.features, MOVED.index)
    assert columns[["step", "index"]].equals(FEATURES.loc[MOVED.index].astype(float))
    expected = sm.OLS(MOVED, columns).fit()
    assert {k: e.value for k, e in fit.coefficients.items()} == pytest.approx(dict(expected.params))
    assert fit.coefficients["step"].covers(1) and fit.coefficients["index"].covers(0.5)
    assert fit.coefficients["step"].se > 1.1 * expected.bse["step"]
    assert fit.residuals.to_numpy() == pytest.approx(expected.resid.to_numpy())
    assert fit.predict(MOVED.index)["value"].to_numpy() == pytest.approx(fit.fitted.to_numpy())
    assert pickle.loads(pickle.dumps(fit)).coefficients == fit.coefficients


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 5000)])
def test_a_feature_s_unit_does_not_matter(scale, shift):
    plain = uw.fit_linear(MOVED, features=FEATURES)
    other = uw.fit_linear(MOVED, features=FEATURES * scale + shift)
    for a, b in (
        (plain.level, other.level),
        (plain.standardised["step"], other.standardised["step"]),
    ):
        assert (a.value, a.low) == pytest.approx((b.value, b.low), abs=2e-3)


def test_months_that_a_feature_lacks_are_dropped_and_counted():
    fit = uw.fit_linear(SERIES, features=FEATURES["index"]["1970":])
    assert (fit.dropped, fit.n) == (len(SERIES[:"1969"]), len(SERIES["1970":]))
    assert f"dropped           {fit.dropped}" in repr(fit)
    with pytest.raises(uw.InputError, match="'index' has no value for 2031-01"):
        fit.predict(pd.period_range("2030-01", "2031-12", freq="M"))


def test_an_annual_feature_serves_each_month_of_its_year():
    co2 = pd.Series(300 + np.arange(70) ** 2 / 40, range(1955, 2025))
    fit = uw.fit_linear(SERIES, features={"co2": co2})
    assert list(fit.regression.features["co2"]) == list(co2[SERIES.index.year])


@pytest.mark.parametrize(
    ("features", "reason"),
    [
        (FEATURES.assign(later=~FEATURES["step"]), "constant, step, later depend"),
        (FEATURES.assign(never=0), "'never' is zero throughout"),
        (FEATURES.assign(months=range(len(MONTHS))), "rate, months depend"),
        (FEATURES.assign(bend=(MONTHS.asi8 - 239.5).clip(0)), "bend, change depend"),
        (FEATURES.rename(columns={"step": "rate"}), "already a feature called 'rate'"),
        (FEATURES[["step", "step"]], "already a feature called 'step'"),
        (FEATURES.assign(note="moved"), "'note' is 'moved' throughout"),
        (FEATURES[:"1955"], "'step' has no value in any month"),
        (FEATURES.reset_index(drop=True), "'step' must be on a PeriodIndex"),
        (FEATURES.to_numpy(), "must be a pandas DataFrame"),
    ],
)
def test_unusable_features_are_refused_by_name(features, reason):
    with pytest.raises(uw.UkwarmingError, match=reason):
        uw.fit_piecewise(SERIES, features=features)


@pytest.mark.parametrize("kind", [str, object, "string", "category"])
def test_text_is_fitted_as_categories(kind):
    series = SERIES.loc["1960":]
    fit = uw.fit_linear(series, features={"decade": DECADE.astype(kind)})
    by_hand = {f"decade[{d}]": str(d) == DECADE for d in range(1970, 2030, 10)}
    assert fit.coefficients == uw.fit_linear(series, features=by_hand).coefficients
    assert fit.f_test("decade") == fit.f_test(*by_hand)


def test_the_first_category_that_occurs_is_the_one_left_out():
    order = pd.CategoricalDtype([0, 3, 2, 1])
    site = pd.Series(1 + (MONTHS.year >= 1980) + (MONTHS.year >= 2000), MONTHS).astype(order)
    assert uw.fit_linear(SERIES, features={"site": site}).features == ("site[2]", "site[1]")


def test_months_without_a_category_are_dropped_and_a_new_one_cannot_be_predicted():
    fit = uw.fit_linear(SERIES, features={"decade": DECADE.where(MONTHS.year >= 1970)})
    assert fit.dropped == len(SERIES[:"1969"]) and fit.features[0] == "decade[1980]"
    assert len(fit.predict(pd.period_range("2029-01", "2029-12", freq="M"))) == 12
    with pytest.raises(uw.InputError, match=r"2030-01.*new category"):
        fit.predict(MONTHS[-12:])


def test_numbers_that_were_read_as_text_are_pointed_out():
    with pytest.raises(uw.InputError, match="to_numeric"):
        uw.fit_linear(SERIES, features=FEATURES["index"].astype(str))
    with pytest.raises(uw.InputError, match="must hold numbers, but 1950-01 has '---'"):
        uw.fit_linear(
            SERIES, features=FEATURES["index"].astype(object).mask(MONTHS.year == 1950, "---")
        )
