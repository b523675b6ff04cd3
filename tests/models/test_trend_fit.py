"""What a fit offers in Python: tests of its weights, labels, tables and plots."""

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ukwarming as uw
from ukwarming import simulate
from ukwarming.simulate import monthly_series

SERIES = monthly_series(1, gaps=True).rename("tmean")
MONTHS = pd.period_range("1950-01", "2030-12", freq="M")
FEATURES = pd.DataFrame(
    {"step": MONTHS.year >= 2000, "index": np.random.default_rng(0).normal(size=len(MONTHS))},
    MONTHS,
)
MOVED = (SERIES + FEATURES["step"] + 0.5 * FEATURES["index"]).dropna()
TRENDS = uw.fit_linear, uw.fit_quadratic, uw.fit_piecewise
YEARLY = monthly_series(0).groupby(lambda month: month.year).mean()


def test_standardised_weights_and_f_tests():
    fit = uw.fit_linear(MOVED, features=FEATURES)
    scaled = FEATURES.loc[MOVED.index].astype(float)
    again = uw.fit_linear(MOVED, features=(scaled - scaled.mean()) / scaled.std(ddof=0))
    assert fit.standardised["step"].low == pytest.approx(again.coefficients["step"].low, abs=1e-4)
    assert fit.f_test("step").p == pytest.approx(fit.coefficients["step"].p)
    assert fit.f_test("step", "index").p < 1e-6
    assert uw.fit_linear(SERIES, harmonics=3).f_test("sin3", "cos3").p > 0.05
    with pytest.raises(uw.InputError, match="constant, rate, sin1"):
        fit.f_test("stpe")
    with pytest.raises(uw.InputError, match="search"):
        uw.fit_piecewise(SERIES).f_test("change")


def test_an_estimate_scaled_by_a_negative_number_keeps_its_bounds_in_order():
    assert uw.Estimate(2, 0.5, 1, 3, 0.01).scaled(-10) == uw.Estimate(-20, 5, -30, -10, 0.01)


def test_results_keep_the_series_own_labels():
    dated = SERIES.to_timestamp(how="end").tz_localize("UTC")
    fit = uw.fit_linear(dated[::-1])
    assert (fit.fitted + fit.residuals - dated).abs().max(skipna=False) < 1e-12
    ahead = fit.predict(pd.DatetimeIndex(["2030-01-01", "2029-01-01"]))
    assert ahead["value"].diff().iloc[1] == pytest.approx(-fit.rate.value / 10)
    assert ahead["value"].iloc[0] < 6  # January, not the year


def test_results_carry_their_unit():
    monthly = next(simulate.network(1)).monthly
    for fit in *TRENDS, uw.fit_seasons, uw.fit_level:
        assert "°C" in repr(fit(monthly["tmax"]))
        assert fit(monthly["rain"]).unit == "mm" and "°C" not in repr(fit(monthly["rain"]))
        assert "% of normal" in repr(fit(uw.percent_of_normal(monthly["rain"])["1961":]))


def test_results_print_readably():
    for fit in TRENDS:
        text = repr(fit(SERIES))
        assert "95% interval" in text and "array" not in text


def test_a_notebook_s_table_holds_the_user_s_text_as_text():
    fit = uw.fit_linear(MOVED, features=FEATURES.rename(columns={"step": "<b>{x}&"}))
    for result in fit, fit.coefficients:
        page = result._repr_html_()
        assert "<td>&lt;b&gt;{x}&amp;</td>" in page and f"<td>{fit.rate.value:.3f}</td>" in page


@pytest.mark.parametrize("fit_trend", TRENDS)
def test_a_plot_draws_the_fit_and_leaves_the_settings_alone(fit_trend):
    before, axes = dict(mpl.rcParams), Figure().add_subplot()
    fit = fit_trend(monthly_series(0).rename("$a^$"), features={r"$\bad$": FEATURES["index"]})
    assert fit.plot(axes) is axes and dict(mpl.rcParams) == before
    axes.figure.draw_without_rendering()
    means, trend, _ = axes.lines
    assert means.get_ydata() == pytest.approx(YEARLY.to_numpy())
    assert np.mean(trend.get_ydata()) == pytest.approx(YEARLY.mean(), abs=0.02)


def test_a_contrast_is_a_sum_of_multiples_of_weights():
    fit = uw.fit_piecewise(SERIES)
    assert fit.contrast({"rate": 1, "change": 1}) == fit.rate_after
    assert fit.contrast({"change": 2}).p == fit.p
    for wrong in {"rate": 0}, {"rate": "1"}, {"raet": 1}, {}, "rate":
        with pytest.raises(uw.InputError, match="contrast"):
            fit.contrast(wrong)
