"""Linear, quadratic and piecewise trends, each with a seasonal cycle. Rates are °C per decade."""

import math
from dataclasses import dataclass, field

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import features as ft
from ukwarming.models.estimates import LEVEL, Estimate, Result
from ukwarming.models.noise import Noise
from ukwarming.models.regression import Regression, regress
from ukwarming.models.search import Search, search
from ukwarming.models.series import Monthly, Series

HARMONICS = 2
MIN_YEARS = 10
KNOT_MARGIN_YEARS = 10


@dataclass(frozen=True, repr=False)
class LinearFit(Result):
    """Linear trend (rate in °C per decade; level in °C at the start of the centre year)"""

    rate: Estimate
    level: Estimate
    centre: int
    start: str
    end: str
    n: int
    regression: Regression = field(repr=False)


@dataclass(frozen=True, repr=False)
class QuadraticFit(Result):
    """Quadratic trend (acceleration in °C per decade²; rate in °C per decade)"""

    acceleration: Estimate
    p: float
    rate_now: Estimate
    regression: Regression = field(repr=False)


@dataclass(frozen=True, repr=False)
class PiecewiseFit(Result):
    """Piecewise trend (°C per decade; p and intervals allow for the search for the knot)"""

    knot: int
    knot_low: int
    knot_high: int
    rate_before: Estimate
    rate_after: Estimate
    change: Estimate
    p: float
    detectable_change: float
    regression: Regression = field(repr=False)


def fit_linear(series: Series, harmonics: int = HARMONICS) -> LinearFit:
    """temperature = constant + rate × t + seasons"""
    return linear(straight_line(Monthly.of(series), harmonics))


def fit_quadratic(series: Series, harmonics: int = HARMONICS) -> QuadraticFit:
    """The linear model + acceleration × t² / 2"""
    return quadratic(fit_linear(series, harmonics).regression)


def fit_piecewise(series: Series, harmonics: int = HARMONICS) -> PiecewiseFit:
    """The linear model + change × max(t − knot, 0), at the 1 January that fits best"""
    return piecewise(straight_line(Monthly.of(series), harmonics))


def straight_line(series: Monthly, harmonics: int, like: Noise | None = None) -> Regression:
    """The linear model's regression, which the other models extend."""
    series.require_years(MIN_YEARS, "a trend")
    time = series.time
    return regress(
        series, ft.line(time, ft.centre_year(time)) | ft.harmonics(time, harmonics), like
    )


def linear(line: Regression) -> LinearFit:
    series = line.series
    rate, level = line.estimate("rate"), line.estimate("constant")
    return LinearFit(rate, level, ft.centre_year(series.time), *series.span, len(series), line)


def quadratic(line: Regression) -> QuadraticFit:
    line.series.require_years(2 * KNOT_MARGIN_YEARS, "a change in rate")
    time = line.series.time
    centre = ft.centre_year(time)
    curved = line.adding(ft.curve(time, centre))
    acceleration = curved.estimate("acceleration")
    now = curved.estimate({"rate": 1, "acceleration": ft.decades(time[-1], centre)})
    return QuadraticFit(acceleration, acceleration.p, now, curved)


def search_knots(line: Regression) -> tuple[np.ndarray, Search]:
    series = line.series
    series.require_years(2 * KNOT_MARGIN_YEARS, "a change in rate")
    first = math.ceil(1970 + series.index[0] / 12) + KNOT_MARGIN_YEARS
    last = math.floor(1970 + (series.index[-1] + 1) / 12) - KNOT_MARGIN_YEARS
    if first > last:
        raise CannotFit(
            f"too short for a change in rate: no 1 January has {KNOT_MARGIN_YEARS} years each side"
        )
    knots = np.arange(first, last + 1)
    return knots, search(line, ft.hinges(series.time, knots))


def with_knot(line: Regression, knot: int) -> Regression:
    return line.adding({"change": ft.hinges(line.series.time, np.array([knot]))[:, 0]})


def piecewise(line: Regression) -> PiecewiseFit:
    knots, found = search_knots(line)
    test = found.test(line.noise)
    bent = with_knot(line, knots[found.best])
    profile = found.profile(bent.noise)
    df = bent.estimate("change").df
    accepted = knots[profile.accepted(df)]
    rate = np.array([name == "rate" for name in line.features], dtype=float)
    steady = test.p >= 1 - LEVEL

    def estimate(rates: int, changes: int, p: float = math.nan) -> Estimate:
        e = profile.estimate(rates * rate, changes, df)
        # While the test keeps the straight line, every interval must hold it too.
        kept = rates * rate @ line.coefficients if steady else e.value
        return Estimate.within(e.value, min(e.low, kept), max(e.high, kept), p)

    return PiecewiseFit(
        knot=int(knots[found.best]),
        knot_low=int((knots if steady else accepted)[0]),
        knot_high=int((knots if steady else accepted)[-1]),
        rate_before=estimate(1, 0),
        rate_after=estimate(1, 1),
        change=estimate(0, 1, test.p),
        p=test.p,
        detectable_change=test.detectable,
        regression=bent,
    )


def trend_features(model: Regression, time: np.ndarray, knot: int | None = None) -> ft.Features:
    """A model's features at other times, without the seasons."""
    centre = ft.centre_year(model.series.time)
    features = ft.line(time, centre) | ft.curve(time, centre)
    if knot is not None:
        features["change"] = ft.hinges(time, np.array([knot]))[:, 0]
    return {name: values for name, values in features.items() if name in model.features}
