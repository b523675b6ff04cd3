"""Least squares and its noise, checked against dense algebra."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit

import ukwarming as uw
from ukwarming.models import design, noise, trends
from ukwarming.models.regression import regress
from ukwarming.models.series import Monthly
from ukwarming.simulate import autoregression, monthly_series

GAPPY = monthly_series(1, years=35, gaps=True)


def dense_covariance(line, theta):
    phi, share = expit(theta)
    lags = abs(np.subtract.outer(line.series.index, line.series.index))
    scales = line.noise.scales
    return np.outer(scales, scales) * (share * phi**lags + (1 - share) * (lags == 0))


def test_noise_matches_dense_algebra_across_gaps():
    line = uw.fit_linear(GAPPY).regression
    x, y, (n, p) = line.matrix, line.series.values, line.matrix.shape

    def cost(theta):
        inverse = np.linalg.inv(dense_covariance(line, theta))
        information = x.T @ inverse @ x
        left = y - x @ np.linalg.solve(information, x.T @ inverse @ y)
        determinants = np.linalg.slogdet(information)[1] - np.linalg.slogdet(inverse)[1]
        prior = np.sum(((theta - noise.PRIOR_MEANS[1]) / noise.PRIOR_SD) ** 2)
        return determinants + (n - p) * np.log(left @ inverse @ left) + prior

    assert line.noise.theta[0] == pytest.approx(minimize(cost, [0, 0]).x, abs=0.01)
    sigma = line.noise.variance[0] * dense_covariance(line, line.noise.theta[0])
    expected = np.diag(line.weights @ sigma @ line.weights.T)
    assert line.variances(np.eye(p))[0] == pytest.approx(expected)


@pytest.mark.parametrize("case", [{"years": 10}, {"years": 150}, {"gaps": True}, {"change": 0.4}])
@pytest.mark.parametrize("seed", range(3))
def test_a_quick_fit_of_the_noise_gives_the_intervals_of_a_thorough_one(seed, case):
    series = Monthly.of(monthly_series(seed, **case))
    quick, thorough = (trends.straight_line(series, 2, quick=q) for q in (True, False))
    found, expected = quick.estimate("rate"), thorough.estimate("rate")
    assert found.value == expected.value
    assert found.high - found.low == pytest.approx(expected.high - expected.low, rel=0.01)


def test_slow_wandering_is_found_beside_brief_weather():
    """Few simulated series have two minima. This one does, and the first start finds the worse."""
    months, rng = monthly_series(0).index, np.random.default_rng(62)
    values = autoregression(rng, len(months), 0.15) + rng.normal(0, 0.02, len(months)).cumsum()
    line = uw.fit_linear(pd.Series(values, months), harmonics=0).regression
    brief = noise.fit_noise(line.series, line.matrix, line.residuals, [noise.PRIOR_MEANS[1]])
    assert expit(brief.theta[0, 0]) < 0.8 and expit(line.noise.theta[0, 0]) > 0.95
    assert line.noise.log_likelihood > brief.log_likelihood


def test_an_added_feature_gives_the_same_fit_as_a_design_made_with_it():
    line = trends.straight_line(Monthly.of(GAPPY), harmonics=2)
    extended = line.plus(design.bend, 2005)
    whole = regress(line.series, extended.design)
    assert extended.coefficients == pytest.approx(whole.coefficients)
    assert extended.weights == pytest.approx(whole.weights)
    with pytest.raises(uw.CannotFit, match="constant, rate, change depend"):
        line.plus(design.bend, 1800)


def test_confounded_features_are_named():
    julys = monthly_series(0)[6::12]
    with pytest.raises(uw.CannotFit, match="constant, sin1, cos1, sin2, cos2 depend"):
        uw.fit_linear(julys)
    assert uw.fit_linear(julys, harmonics=0).n == 66


def test_equal_feature_spaces_give_equal_predictions():
    waves, series = uw.fit_linear(GAPPY, harmonics=6).regression, Monthly.of(GAPPY)
    months = regress(series, design.Design().plus(design.line, 1900).plus(design.calendar_months))
    assert waves.residuals == pytest.approx(months.residuals, abs=1e-8)


def test_results_do_not_depend_on_what_was_asked_before():
    def piecewise_p(*earlier):
        line = trends.straight_line(Monthly.of(GAPPY), harmonics=2)
        for fit in earlier:
            fit(line)
        return trends.piecewise(line).p

    assert piecewise_p() == piecewise_p(trends.quadratic, trends.linear)
    assert piecewise_p() == uw.fit_piecewise(GAPPY).p


def test_a_design_is_shared_only_by_series_with_the_same_months_and_terms():
    first = uw.fit_linear(GAPPY).regression
    assert uw.fit_linear(2 * GAPPY).regression.factors is first.factors
    assert uw.fit_linear(2 * GAPPY).rate.value == pytest.approx(2 * first.estimate("rate").value)
    assert uw.fit_linear(GAPPY.drop(GAPPY.index[50])).regression.factors is not first.factors
    assert uw.fit_linear(GAPPY, harmonics=1).regression.factors is not first.factors
