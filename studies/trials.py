"""Trials of the trends, for studies/calibration.py.

Each function simulates one station or network from a seed, fits it, and says whether each interval
covered the truth and whether each test raised a false alarm. A `case` holds more arguments for
`simulate.monthly_series`, such as the years or the kind of noise.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

import ukwarming as uw
from ukwarming import simulate
from ukwarming.defaults import SINCE
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.models.series import Monthly
from ukwarming.network import gradients
from ukwarming.network.comparison import pair_with_joint
from ukwarming.network.joint import join_region
from ukwarming.network.regions import find_regions
from ukwarming.network.roster import Roster
from ukwarming.simulate import SERIES_RATE, monthly_series, true_trend

Outcome = dict[str, float]
"""By the heading of a column: True or False, or a share from 0 to 1."""
OTHER_SEEDS = 10**6
"""Added to a seed, for a second record that is independent of every trial's."""


def steady(seed: int, **case: Any) -> Outcome:
    """A station that warms at a constant rate, fitted by our models and by two other methods."""
    from piecewise_regression.davies import davies_test  # Only this table needs the package.

    series = monthly_series(seed, **case)
    line, bent = uw.fit_linear(series), uw.fit_piecewise(series)
    monthly = line.regression.series
    textbook_low, textbook_high = OLS(monthly.values, line.regression.matrix).fit().conf_int()[1]
    textbook_p = OLS(monthly.values, bent.regression.matrix).fit().pvalues[-1]
    davies_p = davies_test(monthly.time, monthly.minus_by_month(monthly.normals()).values)
    return {
        "Rate covered": line.rate.covers(SERIES_RATE),
        "Quadratic alarm": uw.fit_quadratic(series).p < SOME_EVIDENCE,
        "Piecewise alarm": bent.p < SOME_EVIDENCE,
        "Seasons alarm": uw.fit_seasons(series).p < SOME_EVIDENCE,
        "Textbook: rate covered": textbook_low <= SERIES_RATE <= textbook_high,
        "Textbook: alarm": textbook_p < SOME_EVIDENCE,
        "piecewise-regression: alarm": davies_p < SOME_EVIDENCE,
    }


def bending(seed: int, change: float | None, knot: int, **case: Any) -> Outcome:
    """A rate that changes once. With no `change`, it is that which a steady record would detect."""
    if change is None:
        change = uw.fit_piecewise(monthly_series(seed + OTHER_SEEDS, **case)).detectable_change
    fit = uw.fit_piecewise(monthly_series(seed, change=change, knot=knot, **case))
    return {
        "Found": fit.p < SOME_EVIDENCE,
        "Knot covered": fit.knot_low <= knot <= fit.knot_high,
        "Change covered": fit.change.covers(change),
        "Rate before covered": fit.rate_before.covers(SERIES_RATE),
        "Rate after covered": fit.rate_after.covers(SERIES_RATE + change),
    }


def annual(seed: int, carried_over: float = 0, **case: Any) -> Outcome:
    """Annual means. `carried_over` doubles the noise, with that correlation between years."""
    months = monthly_series(seed, **case)
    series = months.groupby(months.index.year).mean()
    if carried_over:
        rng = np.random.default_rng(seed)
        series += 0.5 * simulate.autoregression(rng, len(series), carried_over)
    return {
        "Rate covered": uw.fit_linear(series).rate.covers(SERIES_RATE),
        "Quadratic alarm": uw.fit_quadratic(series).p < SOME_EVIDENCE,
        "Piecewise alarm": uw.fit_piecewise(series).p < SOME_EVIDENCE,
    }


def user_features(seed: int, **case: Any) -> Outcome:
    """A step in 2000, an index that matters and two that do not, and a bend in 1985."""
    step, index_weight, change = 0.5, 0.3, 0.4
    series, rng = monthly_series(seed, change=change, **case), np.random.default_rng(seed)
    months = pd.period_range(series.index[0], "2030-01", freq="M")
    indices = {name: simulate.persistent(rng, len(months)) for name in ("index", "a", "b")}
    features = pd.DataFrame({"step": months.year >= 2000} | indices, months)
    effect = step * features["step"] + index_weight * features["index"]
    chosen = uw.fit_piecewise(series + effect, features=features, knot=1985)
    searched = uw.fit_piecewise(series + effect, features=features)

    mid_january = np.array(2030 + 1 / 24)
    truth = 10 + true_trend(mid_january, change=change) + simulate.seasonal_cycle(mid_january)
    truth += effect.iloc[-1]
    prediction = searched.predict(months[-1:]).iloc[0]
    return {
        "Step covered": chosen.coefficients["step"].covers(step),
        "Index covered": chosen.coefficients["index"].covers(index_weight),
        "Change covered": chosen.change.covers(change),
        "F-test alarm": chosen.f_test("a", "b").p < SOME_EVIDENCE,
        "Searched: step covered": searched.coefficients["step"].covers(step),
        "Searched: 2030 covered": prediction["low"] <= truth <= prediction["high"],
    }


def formulas(seed: int, **case: Any) -> Outcome:
    """A level for each decade of an unchanging climate, and a rate for each calendar month."""
    unchanging = monthly_series(seed, rate=0, **case).rename("tmean")
    decades = uw.fit_formula("tmean ~ C(year // 10) + seasons(2)", unchanging)
    last_less_first = "C(year // 10)[T.202]"
    textbook_low, textbook_high = decades.ols.conf_int().loc[last_less_first]
    warming = monthly_series(seed, **case).rename("tmean")
    months = uw.fit_formula("tmean ~ C(month) * t", warming)
    return {
        "Decade covered": decades.coefficients[last_less_first].covers(0),
        "Decades alarm": decades.f_test("C(year // 10)").p < SOME_EVIDENCE,
        "January's rate covered": months.coefficients["t"].covers(SERIES_RATE / 10),
        "Months alarm": months.f_test("C(month):t").p < SOME_EVIDENCE,
        "Textbook: decade covered": textbook_low <= 0 <= textbook_high,
    }


def network(seed: int, size: int) -> Outcome:
    """Stations whose true rates vary with longitude, compared with their joint series."""
    stations = list(simulate.network(size, seed, moved=0))
    roster = Roster.of(stations)
    regions, _ = find_regions(roster)
    uk = regions[0]
    joint = join_region(roster.panel(), uk).anomalies.between(SINCE)
    uk_rate = np.average([simulate.true_rate(s.longitude) for s in stations], weights=uk.weights)

    still_open = [station for station in stations if not station.closed]
    pairings, pairings_at_one_rate, covered = [], [], []
    for station in still_open:
        series, rate = Monthly.of(station.monthly["tmean"]), simulate.true_rate(station.longitude)
        pairings.append(pair_with_joint(series, joint))
        covered.append(pairings[-1].rate.covers(rate - uk_rate))
        # Nations differ in longitude, so the rates must be made equal for an alarm to be false.
        without_warming = replace(series, values=series.values - rate * series.time / 10)
        pairings_at_one_rate.append(pair_with_joint(without_warming, joint))
    return {
        "UK rate covered": uw.fit_linear(joint).rate.covers(uk_rate),
        "Differences covered": np.mean(covered),
        "Latitude covered": gradients.gradients(still_open, pairings)["latitude"].natural.covers(0),
        "Nations alarm": gradients.nations(still_open, pairings_at_one_rate).p < SOME_EVIDENCE,
    }
