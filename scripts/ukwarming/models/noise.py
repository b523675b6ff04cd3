"""Weather noise: AR(1) plus white noise, scaled by calendar month.

    Cov(i, j) = σ² sᵢ sⱼ Kᵢⱼ,  where  K = ρ R + (1 − ρ) I  and  Rᵢⱼ = φ^|i − j|

Here i and j count months, or years in an annual series. sᵢ is the scale of i's calendar month, ρ is
the share of the variance that persists, and φ is how much of that lasts from one step to the next.
R⁻¹ is tridiagonal, even across gaps, so everything here takes time in proportion to the record.

The parameters are fitted as θ = (logit φ, logit ρ). Their own uncertainty gives each estimate its
degrees of freedom. So a variance is always worked out three times: at the best θ, and a small step
away along each axis of θ's uncertainty. Those are the three rows of every `variances` here.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy.linalg.lapack import dptsv
from scipy.special import expit

from ukwarming.models import whittle
from ukwarming.models.estimates import Curve, Estimate, critical_t
from ukwarming.models.newton import minimise
from ukwarming.models.series import Monthly

PRIOR_MEANS = {1: np.array([0.4, -0.4]), 12: np.array([-0.4, -0.4])}
"""The means of θ's normal prior, by the months in a step of the series."""
PRIOR_SD = 1.5
MIN_YEARS_FOR_SCALES = 5
"""A calendar month with fewer values than this takes the scale of all months together."""
QUIETEST_MONTH = 0.01
"""A floor on a calendar month's scale, as a share of all months': July's frost never varies."""
ROUNDING, SMALLEST_SCALE = 1e-7, 1e-9
"""The least noise, as a share of the largest value and outright: no finding may rest on less."""
LONG_MEMORY = np.array([4.0, -2.0])
"""A θ at which a small share of the variance lasts for years: φ is 0.98, and ρ is 0.12."""
SMALL_STEP = 0.02
"""How far θ is moved along each axis of its uncertainty, in standard deviations."""
LAST_STEP, LAST_QUICK_STEP = 0.05, 0.1
"""A change in θ that is small enough to end a thorough fit, and to end a quick one."""
CACHED_SPACINGS = 16


@dataclass(frozen=True, eq=False)
class Spacing:
    """The gaps between observations. Each field has a row for each length of gap that occurs."""

    lengths: np.ndarray
    """In steps of the series, so nearly every gap has length 1."""
    counts: np.ndarray
    between: np.ndarray
    """For each pair of neighbouring observations, 1 if a gap of that length lies between them."""
    beside: np.ndarray
    """For each observation, how many of its two sides have a gap of that length."""

    def inverse_of_ar1(self, phi: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The diagonal and the off-diagonal of R⁻¹, and log |R|, with a row for each φ.

        Two neighbouring observations have the correlation c = φ^gap. They put −c / (1 − c²) off the
        diagonal, add c² / (1 − c²) to the 1 that each has on it, and multiply |R| by 1 − c².
        """
        correlation = phi[:, None] ** self.lengths
        unexplained = 1 - correlation**2
        diagonal = 1 + np.dot(correlation**2 / unexplained, self.beside)
        off_diagonal = np.dot(-correlation / unexplained, self.between)
        return diagonal, off_diagonal, np.log(unexplained) @ self.counts


@dataclass(frozen=True, eq=False)
class Noise:
    """The fitted noise of a regression."""

    theta: np.ndarray
    """Three rows: the best θ, and θ a small step away along each axis of its uncertainty."""
    variance: np.ndarray
    """σ² at each row of `theta`."""
    scales: np.ndarray
    """s for each observation."""
    spacing: Spacing
    residual_df: int
    log_likelihood: float
    errors: np.ndarray | None = None
    """The series' errors besides the weather, as in `Monthly`. They add to every covariance."""

    @cached_property
    def persistent(self) -> np.ndarray:
        """σ²ρ, the variance of the AR(1) part, at each row of `theta`."""
        return self.variance * expit(self.theta[:, 1])

    @cached_property
    def white(self) -> np.ndarray:
        """σ²(1 − ρ), the rest of the variance."""
        return self.variance - self.persistent

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        """The observations' covariance matrix, at the best θ, times each column."""
        product = self.apply_weather(vectors)
        if self.errors is not None:
            product += self.errors @ (self.errors.T @ vectors)
        return product

    def apply_weather(self, vectors: np.ndarray) -> np.ndarray:
        """The same for the weather's covariance alone."""
        scaled = self.scales[:, None] * vectors
        product = self.persistent[0] * self._times_r(scaled, at=0) + self.white[0] * scaled
        return self.scales[:, None] * product

    def covariances(self, weights: np.ndarray) -> np.ndarray:
        """The covariance matrix of the sums weightsᵀy, at each row of `theta`."""
        scaled = self.scales[:, None] * weights
        covariances = np.multiply.outer(self.white, scaled.T @ scaled)
        for at, persistent in enumerate(self.persistent):
            covariances[at] += persistent * (scaled.T @ self._times_r(scaled, at))
        if self.errors is not None:
            errors_of_sums = weights.T @ self.errors
            covariances += errors_of_sums @ errors_of_sums.T
        return covariances

    def variances(self, weights: np.ndarray) -> np.ndarray:
        """The diagonals of `covariances`: three rows, and a column for each column of weights."""
        return self.covariances(weights).diagonal(axis1=1, axis2=2)

    def df(self, variances: np.ndarray) -> Any:
        """Satterthwaite's (1946) degrees of freedom, which are 2 / Var(log variance).

        That has a part from each axis of θ's uncertainty, and a part from σ².
        """
        slopes = np.log(variances[1:] / variances[0]) / SMALL_STEP
        return 2 / ((slopes**2).sum(axis=0) + 2 / self.residual_df)

    def estimate(self, value: float, variances: np.ndarray) -> Estimate:
        """A value with its interval, from its variance at each row of `theta`."""
        return Estimate.from_se(value, variances[0] ** 0.5, self.df(variances))

    def band(self, x: np.ndarray, values: np.ndarray, variances: np.ndarray) -> Curve:
        """The same for each value of a curve."""
        margin = np.sqrt(variances[0]) * critical_t(self.df(variances))
        return Curve(x, values, values - margin, values + margin)

    def autocorrelation(self, lags: np.ndarray) -> np.ndarray:
        """The correlation between values that are this many steps apart, for lags of 1 or more."""
        phi, rho = expit(self.theta[0])
        return rho * phi**lags

    def _times_r(self, vectors: np.ndarray, at: int) -> np.ndarray:
        """R times each column, at that row of `theta`. To solve with R⁻¹ is to multiply by R."""
        diagonals, off_diagonals, _ = self._inverse_of_r
        _, _, product, _ = dptsv(diagonals[at], off_diagonals[at], vectors)
        return product

    @cached_property
    def _inverse_of_r(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.spacing.inverse_of_ar1(expit(self.theta[:, 0]))


def fit_noise(
    series: Monthly, design: np.ndarray, residuals: np.ndarray, starts: Sequence[np.ndarray] = ()
) -> Noise:
    """Fit the noise by maximising its restricted likelihood (REML) times its prior.

    Parameters
    ----------
    series
        The series that was fitted.
    design
        The design matrix X, with n rows and p columns, or any basis for its columns.
    residuals
        The residuals r of that fit.
    starts
        Each θ from which to make a thorough fit. With none the fit is a quick one, which starts
        from `whittle.first_guess` and usually takes one step. The widths of their intervals
        typically differ by under 0.1%.

    Notes
    -----
    Divide X and r by the scales s. With σ² at its best value, S / (n − p), the cost to minimise is

        ½ (log |K| + log |XᵀK⁻¹X| + (n − p) log S) − log prior

    where S is the squared error of generalised least squares (Patterson and Thompson 1971).
    """
    n, p = design.shape
    least_scale = max(ROUNDING * abs(series.values).max(), SMALLEST_SCALE)
    scales = np.maximum(_monthly_scales(series.month, residuals), least_scale)
    columns = np.asfortranarray((np.vstack([design.T, residuals]) / scales).T)
    plain_gram = columns.T @ columns
    plain_gram[p, p] += np.sum((least_scale / scales) ** 2)  # An exact fit still has that noise.
    position = (series.index.astype(np.int64) - series.index[0]) // series.step
    spacing = _spacing(np.diff(position).tobytes())

    def cost_and_its_parts(thetas: np.ndarray) -> np.ndarray:
        log_det, grams = _whiten(columns, plain_gram, spacing, thetas)
        # The last squared pivot of Cholesky's factor is S. The others multiply to |XᵀK⁻¹X|.
        log_pivots = 2 * np.log(np.linalg.cholesky(grams).diagonal(axis1=1, axis2=2))
        log_squares = log_pivots[:, p]
        deviance = log_det + log_pivots[:, :p].sum(axis=1) + (n - p) * log_squares
        cost = deviance / 2 - _log_prior(thetas, series.step)
        return np.array([cost, log_det, log_squares]).T

    last_step = LAST_STEP if starts else LAST_QUICK_STEP
    starts = starts or [whittle.first_guess(position, columns, PRIOR_MEANS[series.step], PRIOR_SD)]
    minimum = minimise(cost_and_its_parts, starts, last_step, least_curvature=0.5 / PRIOR_SD**2)
    theta = np.vstack([minimum.point, minimum.point + SMALL_STEP * minimum.axes.T])
    _, log_det, log_squares = minimum.quantities_at(theta).T
    full_deviance = n * (log_squares[0] + np.log(2 * np.pi * np.e / n)) + log_det[0]
    return Noise(
        theta=theta,
        variance=np.exp(log_squares) / (n - p),
        scales=scales,
        spacing=spacing,
        residual_df=n - p,
        log_likelihood=-full_deviance / 2 - np.log(scales).sum(),
        errors=series.errors,
    )


def usual_starts(step: int) -> list[np.ndarray]:
    """Where a thorough fit starts if nothing is known, for a series with this many months a step.

    The difference between two stations may have both brief weather and slow wandering. The cost
    then has a minimum for each, and the slow one gives intervals that are several times as wide.
    """
    return [PRIOR_MEANS[step], LONG_MEMORY] if step == 1 else [PRIOR_MEANS[step]]


def _monthly_scales(month: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """For each observation, the root mean square residual of its calendar month."""
    counts, squares = np.bincount(month), np.bincount(month, weights=residuals**2)
    overall = squares.sum() / len(month)
    by_month = np.maximum(squares / np.maximum(counts, 1), QUIETEST_MONTH**2 * overall)
    return np.sqrt(np.where(counts >= MIN_YEARS_FOR_SCALES, by_month, overall))[month]


def _log_prior(thetas: np.ndarray, step: int) -> np.ndarray:
    return -(((thetas - PRIOR_MEANS[step]) / PRIOR_SD) ** 2).sum(axis=1) / 2


def _whiten(
    columns: np.ndarray, plain_gram: np.ndarray, spacing: Spacing, thetas: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """log |K| and CᵀK⁻¹C at each θ, given the columns C and CᵀC.

    With the odds λ = ρ / (1 − ρ), the matrix M = R⁻¹ + λI is tridiagonal, and K = (1 − ρ) RM. So
    |K| = (1 − ρ)ⁿ |R| |M|, and K⁻¹ = (I − λM⁻¹) / (1 − ρ).
    """
    diagonals, off_diagonals, log_det_r = spacing.inverse_of_ar1(expit(thetas[:, 0]))
    odds = np.exp(thetas[:, 1])
    diagonals += odds[:, None]
    pivots, grams = np.empty_like(diagonals), np.empty((len(thetas), *plain_gram.shape))
    for row in range(len(thetas)):
        pivots[row], _, solved, _ = dptsv(diagonals[row], off_diagonals[row], columns)
        grams[row] = columns.T @ solved
    log_det = log_det_r + np.log(pivots).sum(axis=1) - len(columns) * np.log1p(odds)
    odds = odds[:, None, None]
    return log_det, (1 + odds) * (plain_gram - odds * grams)


@lru_cache(CACHED_SPACINGS)
def _spacing(gaps: bytes) -> Spacing:
    """From the steps between each observation and the next, as bytes so that they can be a key."""
    steps = np.frombuffer(gaps, np.int64)
    lengths, counts = np.unique(steps, return_counts=True)
    between = (steps == lengths[:, None]).astype(float)
    beside = np.zeros((len(lengths), len(steps) + 1))
    beside[:, 1:] += between
    beside[:, :-1] += between
    return Spacing(lengths, counts, between, beside)
