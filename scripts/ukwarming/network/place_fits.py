"""The usual fits, made at once for a group of places that have the same stations and months.

A place's series is `coefficients @ basis(place)`, and each quantity that we report is a weighted
sum of its months. So the sum is taken of the coefficients, once, and every place's value is then
exact. The same goes for the error of interpolation.

The weather's part of an interval needs a fit of the noise, which is too slow to repeat. It is
fitted at one place, the anchor. Every other place takes the anchor's standard error, scaled by how
much its values scatter compared with the anchor's.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import stdtr

from ukwarming.errors import CannotFit
from ukwarming.models.estimates import Estimate, critical_t
from ukwarming.models.fragility import FEW_YEARS, changes_outcome
from ukwarming.models.knot import BestKnot, best_knot, possible_knots
from ukwarming.models.level import fit_level
from ukwarming.models.local_line import smoother
from ukwarming.models.search import search
from ukwarming.models.series import MIN_MONTHS_A_YEAR, Monthly, Years
from ukwarming.models.then_and_now import SEASON_MONTHS, change_weights, fit_then_and_now
from ukwarming.models.trends import straight_line
from ukwarming.network.comparison import pair
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.kriging import Field
from ukwarming.variables import TMEAN

YEARLY_POWER, MONTHLY_POWER = 0.45, 0.3
"""Over a few decades, the weather's standard error goes from place to place as the scatter of
yearly means and that of single months, to these powers. They were fitted to the UK's places."""
HALF_A_YEAR = 6
"""The months that a year needs to count towards the scatter of yearly means."""
BLOCK = 256
"""The places whose knots are searched at once: few enough to fit in the processor's cache."""


@dataclass(frozen=True, eq=False)
class EstimateArray:
    """Estimates of one quantity, with a row for each place. Indexing it gives one `Estimate`."""

    value: np.ndarray
    se: np.ndarray
    interpolation_se: np.ndarray
    """The part of the standard error that is due to interpolation. The rest is the weather's."""
    df: np.ndarray

    @property
    def low(self) -> np.ndarray:
        return self.value - self._margin

    @property
    def high(self) -> np.ndarray:
        return self.value + self._margin

    @property
    def p(self) -> np.ndarray:
        return 2 * stdtr(self.df, -abs(self.value) / self.se)

    def __getitem__(self, at: int | tuple[int, int]) -> Estimate:
        return Estimate.from_se(self.value[at], self.se[at], self.df[at])

    def column(self, n: int) -> "EstimateArray":
        """Take one quantity, where there is a column for each of several."""
        return EstimateArray(
            self.value[:, n], self.se[:, n], self.interpolation_se[:, n], self.df[:, n]
        )

    @cached_property
    def _margin(self) -> np.ndarray:
        # The t quantile is slow to compute, but is smooth in 1 / df, so a table of it serves.
        inverse_df = np.linspace(1e-9, 1, 1000)
        return self.se * np.interp(1 / self.df, inverse_df, critical_t(1 / inverse_df))


@dataclass(frozen=True, eq=False)
class SpeedUps:
    """The piecewise fit of each place's whole series, as `fit_piecewise` makes it."""

    knot: np.ndarray
    """The year at whose start the line bends."""
    rate_before: np.ndarray
    rate_after: np.ndarray
    p: np.ndarray
    """For no change in rate, allowing for the search for the knot."""
    fragile: np.ndarray
    """Whether the first or the last few years decide the test, as in `deciding_years`."""


class PlaceGroup:
    """Places whose mean temperatures come from one field, in the same months.

    Parameters
    ----------
    interpolator, field
        The stations, and the field of those that the places use.
    points
        The places, from `on_globe`.
    months
        Marks the field's months that the places have. They must cover the baseline.

    Attributes
    ----------
    anchor, weather
        The series of the most central place, with and without its error of interpolation.
    basis, coefficients
        A row for each place and a row for each month, whose products are the places' anomalies.
    """

    def __init__(
        self, interpolator: Interpolator, field: Field, points: np.ndarray, months: np.ndarray
    ) -> None:
        self.field, self.months, self.baseline = field, months, interpolator.baseline
        self.basis = field.basis(points)
        self.anchor_row = int((points @ points.mean(axis=0)).argmax())
        self.anchor = interpolator.series_in(TMEAN.name, points[[self.anchor_row]], field, months)
        self.weather = replace(self.anchor, errors=None)
        self.in_baseline = _within(self.anchor, self.baseline)
        self.coefficients = self._less_normals(field.coefficients[months], self.in_baseline)
        self.whole_record = np.ones(len(self.anchor), dtype=bool)
        self._record_scatter = self._scatter(self.whole_record)

    def annual(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the years that are nearly whole, and each place's mean anomaly in them."""
        years, means = self._yearly_means(self.coefficients, self.whole_record, MIN_MONTHS_A_YEAR)
        return years, self.basis @ means.T

    def curve(self) -> tuple[np.ndarray, EstimateArray]:
        """Give the dates of the smooth curve, and its height at each. The last is the level now."""
        fit = fit_level(self.weather, self.baseline)
        df = fit.level.df
        anchor_se = (fit.curve.high - fit.curve.y) / critical_t(df)
        weights = smoother(self.anchor.time, fit.curve.x)
        weather_se = np.outer(self._record_scatter, anchor_se)
        return fit.curve.x, self._estimates(weights, weather_se, df)

    def rate(self, since: int, harmonics: int) -> EstimateArray:
        """Give the linear rate per decade since the start of a year."""
        used = self.anchor.year >= since
        line = straight_line(self.weather.where(used), harmonics)
        weights = _on_every_month(line.rows({"rate": 1}) @ line.weights, used)
        monthly_scatter = self._relative_sd(self._monthly_products(used).mean(axis=0))
        scale = self._scatter(used) ** YEARLY_POWER * monthly_scatter**MONTHLY_POWER
        return self._one_estimate(weights, line.estimate("rate"), scale)

    def difference(self, joint: Monthly, since: int) -> EstimateArray:
        """Give the rate since a year less the joint series', as `pair_with_joint` does."""
        joint = replace(joint, errors=None).between(since)
        pairing = pair(self.weather, joint)
        used = np.isin(self.anchor.index, joint.index)
        # Every place's basis ends in a 1, so this takes the joint series off all of them.
        coefficients = self.coefficients.copy()
        coefficients[used, -1] -= joint.values[np.isin(joint.index, self.anchor.index)]
        coefficients = self._less_normals(coefficients, used)
        line = straight_line(pairing.difference, harmonics=0)
        weights = _on_every_month(line.rows({"rate": 1}) @ line.weights, used)
        found = self._one_estimate(weights, pairing.rate, self._scatter(used, coefficients))
        return replace(found, value=self.basis @ (weights @ coefficients))

    def then_and_now(self) -> tuple[Years, dict[str, EstimateArray]]:
        """Give the last ten full years, and each season's change from the baseline to them."""
        fit = fit_then_and_now(self.weather, self.baseline)
        used = _within(self.anchor, (self.baseline[0], fit.recent[1]))
        weights = change_weights(self.anchor.index, self.baseline, fit.recent)
        products = self._monthly_products(used)
        monthly_scatter = self._relative_sd(products.mean(axis=0))
        year_scale = self._scatter(used) ** YEARLY_POWER * monthly_scatter**MONTHLY_POWER
        changes = {}
        for row, (season, months) in zip(weights, SEASON_MONTHS.items()):
            # The noise model gives every season the persistence of the whole year, so a season
            # differs from the year only in how much its single months vary.
            season_scatter = self._relative_sd(products[list(months)].mean(axis=0))
            scale = year_scale * season_scatter / monthly_scatter
            changes[season] = self._one_estimate(row, fit.seasons[season].change, scale)
        return fit.recent, changes

    def speed_up(self, harmonics: int) -> SpeedUps:
        """Find each place's best knot, test it, and see whether a few years decide the test."""
        at_anchor = best_knot(straight_line(self.anchor, harmonics))
        whole = self._bends(self.whole_record, harmonics, at_anchor)
        year, fragile = self.anchor.year, whole.fragile
        for used in year >= year[0] + FEW_YEARS, year <= year[-1] - FEW_YEARS:
            with suppress(CannotFit):
                p_without = self._bends(used, harmonics, at_anchor).p
                fragile = fragile | changes_outcome(whole.p, p_without)
        return replace(whole, fragile=fragile)

    def _bends(self, used: np.ndarray, harmonics: int, at_anchor: BestKnot) -> SpeedUps:
        """Fit every place's piecewise line to the months that are used.

        Let r be what is left of a knot's hinge after the straight line is fitted to it. The change
        in rate at that knot is rᵀy / rᵀr, and it lowers the squared error by change² × rᵀr.
        """
        line = straight_line(self.weather.where(used), harmonics)
        knots = possible_knots(line.series)
        bends = search(line, knots)
        coefficients = self.coefficients[used]
        products = bends.remainders_dot(coefficients)
        best = _largest_products(self.basis, products / np.sqrt(bends.lengths)[:, None])
        change = np.vecdot(self.basis, products[best]) / bends.lengths[best]
        rate = line.rows({"rate": 1})
        straight_rate = self.basis @ (rate @ line.weights @ coefficients)
        before = straight_rate - (rate @ bends.overlap)[best] * change

        # The test divides each change by its standard error, from the weather and interpolation.
        noise = replace(at_anchor.model.noise, errors=None)
        variances = self._record_scatter**2
        for knot in np.unique(best):
            places = best == knot
            weights = _on_every_month(bends.remainders([knot])[:, 0] / bends.lengths[knot], used)
            variances[places] *= weights @ noise.apply(weights[:, None])
            variances[places] += self._interpolation_variances(weights[None], places)[:, 0]
        p = at_anchor.test.tail(abs(change) / np.sqrt(variances)).clip(max=1)
        return SpeedUps(knots[best], before, before + change, p, np.zeros(len(p), dtype=bool))

    def _one_estimate(
        self, weights: np.ndarray, at_anchor: Estimate, scale: np.ndarray
    ) -> EstimateArray:
        """Make one weighted sum. `scale` is each place's weather error relative to the anchor's."""
        weather_se = at_anchor.se * scale[:, None]
        return self._estimates(weights[None], weather_se, at_anchor.df).column(0)

    def _estimates(self, weights: np.ndarray, weather_se: np.ndarray, df: float) -> EstimateArray:
        """Sum every place's months by each row of weights, giving a column for each sum."""
        values = self.basis @ (weights @ self.coefficients).T
        interpolation_se = np.sqrt(self._interpolation_variances(weights))
        se = np.hypot(weather_se, interpolation_se)
        # Only the weather's part of the variance is uncertain (Satterthwaite's approximation).
        return EstimateArray(values, se, interpolation_se, df * (se / weather_se) ** 4)

    def _interpolation_variances(
        self, weights: np.ndarray, places: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        # The baseline's mean is taken off each series, so the weights' total passes to its months.
        baseline_shares = self.in_baseline / self.in_baseline.sum()
        weights = weights - np.outer(weights.sum(axis=1), baseline_shares)
        return self.field.error_variances(self.basis[places], self.months, weights)

    def _scatter(self, used: np.ndarray, coefficients: np.ndarray | None = None) -> np.ndarray:
        """Give the sd of each place's yearly means about a parabola, relative to the anchor's."""
        coefficients = self.coefficients if coefficients is None else coefficients
        years, means = self._yearly_means(coefficients, used, HALF_A_YEAR)
        return self._relative_sd(_residual_products(years, means))

    def _monthly_products(self, used: np.ndarray) -> np.ndarray:
        """Give the `_residual_products` of each calendar month."""
        months = [used & (self.anchor.month == month) for month in range(12)]
        year = self.anchor.year
        return np.array(
            [_residual_products(year[rows], self.coefficients[rows]) for rows in months]
        )

    def _relative_sd(self, products: np.ndarray) -> np.ndarray:
        """Turn `_residual_products` into each place's residual sd, relative to the anchor's."""
        squares = np.vecdot(self.basis @ products, self.basis).clip(np.finfo(float).eps)
        return np.sqrt(squares / squares[self.anchor_row])

    def _yearly_means(
        self, coefficients: np.ndarray, used: np.ndarray, min_months: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Give the years that have `min_months` in use, and the mean coefficients in each."""
        years, starts, months = np.unique(
            self.anchor.year[used], return_index=True, return_counts=True
        )
        means = np.add.reduceat(coefficients[used], starts) / months[:, None]
        return years[months >= min_months], means[months >= min_months]

    def _less_normals(self, coefficients: np.ndarray, period: np.ndarray) -> np.ndarray:
        """Take off each calendar month's mean over the marked period."""
        month = self.anchor.month
        members = period & (month == np.arange(12)[:, None])
        normals = members / members.sum(axis=1, keepdims=True).clip(1) @ coefficients
        return coefficients - normals[month]


def _largest_products(basis: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """For each place, find the candidate whose product with its basis is largest in size."""
    blocks = np.split(basis, range(BLOCK, len(basis), BLOCK))
    return np.concatenate([abs(block @ candidates.T).argmax(axis=1) for block in blocks])


def _residual_products(years: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Give RᵀR, where R is what is left of the coefficients after a parabola in time."""
    parabola, _ = np.linalg.qr(np.vander(years - years.mean(), 3))
    residuals = coefficients - parabola @ (parabola.T @ coefficients)
    return residuals.T @ residuals


def _within(series: Monthly, years: Years) -> np.ndarray:
    return (series.year >= years[0]) & (series.year <= years[1])


def _on_every_month(weights: np.ndarray, used: np.ndarray) -> np.ndarray:
    """Turn weights on the months that are used into weights on every month."""
    padded = np.zeros(len(used))
    padded[used] = weights
    return padded
