"""Linear, quadratic and piecewise trends, each with a seasonal cycle. Rates are °C per decade."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import features as ft
from ukwarming.models.estimates import LEVEL, Estimate, Result
from ukwarming.models.noise import Noise
from ukwarming.models.regression import Regression, regress
from ukwarming.models.search import Finding, Search, search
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
    monthly = Monthly.of(series)
    line = straight_line(monthly, harmonics)
    rate, level = line.estimate("rate"), line.estimate("constant")
    return LinearFit(rate, level, ft.centre_year(monthly.time), *monthly.span, len(monthly), line)


def fit_quadratic(series: Series, harmonics: int = HARMONICS) -> QuadraticFit:
    """The linear model + acceleration × t² / 2"""
    return quadratic(fit_linear(series, harmonics).regression)


def fit_piecewise(series: Series, harmonics: int = HARMONICS) -> PiecewiseFit:
    """The linear model + change × max(t − knot, 0), at the 1 January that fits best"""
    return piecewise(straight_line(Monthly.of(series), harmonics))


def straight_line(
    series: Monthly, harmonics: int, similar_noise: Noise | None = None
) -> Regression:
    """The linear model's regression, which the other models extend."""
    series.require_years(MIN_YEARS, "a trend")
    line = ft.Design().plus(ft.line, ft.centre_year(series.time))
    return regress(series, line.plus(ft.harmonics, harmonics, trend=False), similar_noise)


def with_curve(line: Regression) -> Regression:
    return line.plus(ft.curve, ft.centre_year(line.series.time))


def quadratic(line: Regression) -> QuadraticFit:
    line.series.require_years(2 * KNOT_MARGIN_YEARS, "a change in rate")
    time, curved = line.series.time, with_curve(line)
    acceleration = curved.estimate("acceleration")
    now = curved.estimate({"rate": 1, "acceleration": ft.decades(time[-1], ft.centre_year(time))})
    return QuadraticFit(acceleration, acceleration.p, now, curved)


@dataclass(frozen=True, eq=False)
class BestKnot:
    year: int
    model: Regression
    candidates: np.ndarray
    search: Search

    @cached_property
    def finding(self) -> Finding:
        return self.search.given(self.model.noise)


def best_knot(line: Regression) -> BestKnot:
    series = line.series
    series.require_years(2 * KNOT_MARGIN_YEARS, "a change in rate")
    first = math.ceil(1970 + series.index[0] / 12) + KNOT_MARGIN_YEARS
    last = math.floor(1970 + (series.index[-1] + 1) / 12) - KNOT_MARGIN_YEARS
    if first > last:
        raise CannotFit(
            f"too short for a change in rate: no 1 January has {KNOT_MARGIN_YEARS} years each side"
        )
    knots = np.arange(first, last + 1)
    found = search(line, ft.hinges(series.time, knots))
    year = int(knots[found.best])
    return BestKnot(year, line.plus(ft.bend, year), knots, found)


def piecewise(line: Regression) -> PiecewiseFit:
    best = best_knot(line)
    finding = best.finding
    # While the test keeps the straight line, so must every interval, and any knot would do.
    steady = finding.p >= 1 - LEVEL
    knots = best.candidates[steady | (finding.slack >= 0)]
    rate = np.array([name == "rate" for name in line.features], dtype=float)

    def estimate(rates: int, changes: int, p: float = math.nan) -> Estimate:
        e = finding.estimate(rates * rate, changes)
        kept = rates * rate @ line.coefficients if steady else e.value
        return Estimate.within(e.value, min(e.low, kept), max(e.high, kept), p)

    return PiecewiseFit(
        knot=best.year,
        knot_low=int(knots[0]),
        knot_high=int(knots[-1]),
        rate_before=estimate(1, 0),
        rate_after=estimate(1, 1),
        change=estimate(0, 1, finding.p),
        p=finding.p,
        detectable_change=finding.detectable,
        regression=best.model,
    )
