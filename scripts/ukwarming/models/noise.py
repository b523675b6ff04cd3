"""Weather noise: AR(1) plus white noise, scaled by calendar month.

Cov(i, j) = σ² sᵢ sⱼ (ρ φ^|i − j| + (1 − ρ) [i = j]), with i and j in months. The AR(1) part has a
tridiagonal precision matrix Q, even across gaps, so everything here takes linear time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.linalg.lapack import dposv, dptsv
from scipy.special import expit

from ukwarming.models.estimates import Curve, Estimate, critical_t
from ukwarming.models.series import Monthly

PRIOR_MEAN, PRIOR_SD = np.array([0.4, -0.4]), 1.5
"""For logit φ and logit ρ."""
MIN_YEARS_FOR_SCALES = 5
SMALLEST_SCALE = 1e-9
_DELTA = 0.02


@dataclass(frozen=True, eq=False)
class Noise:
    """The fitted noise of a regression."""

    theta: np.ndarray
    """logit φ and logit ρ, then each moved by a small step along an axis of their uncertainty."""
    variance: np.ndarray
    """σ² at each row of `theta`."""
    scales: np.ndarray
    gaps: np.ndarray
    residual_df: int
    log_likelihood: float
    errors: np.ndarray | None = None
    """The series' own, as in `Monthly`."""

    def apply(self, vectors: np.ndarray, at: int = 0) -> np.ndarray:
        """The covariance matrix times each column."""
        phi, share = expit(self.theta[at])
        scaled = self.scales[:, None] * vectors
        diagonal, off, _ = _precision(self.gaps, phi)
        odds = (1 - share) / share
        product = dptsv(odds * diagonal, odds * off, scaled)[2]
        product += scaled
        product *= (1 - share) * self.variance[at] * self.scales[:, None]
        if self.errors is not None:
            product += self.errors @ (self.errors.T @ vectors)
        return product

    def covariances(self, weights: np.ndarray) -> np.ndarray:
        """The covariance of weightsᵀy, at each row of `theta`."""
        return np.array([weights.T @ self.apply(weights, at) for at in range(3)])

    def variances(self, weights: np.ndarray) -> np.ndarray:
        """The diagonals of `covariances`."""
        return np.array([(weights * self.apply(weights, at)).sum(axis=0) for at in range(3)])

    def df(self, variances: np.ndarray) -> Any:
        """Satterthwaite's 2 / Var(log variance), from variances at each row of `theta`."""
        slopes = np.log(variances[1:] / variances[0]) / _DELTA
        return 2 / ((slopes**2).sum(axis=0) + 2 / self.residual_df)

    def band(self, x: np.ndarray, values: np.ndarray, variances: np.ndarray) -> Curve:
        margin = np.sqrt(variances[0]) * critical_t(self.df(variances))
        return Curve(x, values, values - margin, values + margin)

    def estimate(self, value: float, variances: np.ndarray) -> Estimate:
        """From the value's variance at each row of `theta`."""
        return Estimate.of(value, variances[0] ** 0.5, self.df(variances))

    def autocorrelation(self, lags: np.ndarray) -> np.ndarray:
        phi, share = expit(self.theta[0])
        return share * phi**lags


def fit_noise(
    series: Monthly, design: np.ndarray, residuals: np.ndarray, start: Noise | None = None
) -> Noise:
    """Maximise the restricted likelihood times the prior, from a similar model's `start`."""
    n, p = design.shape
    gaps, scales = np.diff(series.index) / series.step, _monthly_scales(series.month, residuals)
    data = np.asfortranarray(np.column_stack([design, residuals]) / scales[:, None])
    plain = data.T @ data
    plain[p, p] += SMALLEST_SCALE
    precision = cache(partial(_precision, gaps))

    @cache
    def terms(logit_phi: float, logit_share: float) -> tuple[float, float, float]:
        """log |K|, log |XᵀK⁻¹X| and the residual sum of squares, for K = ρQ⁻¹ + (1 − ρ)I."""
        diagonal, off, log_det = precision(expit(logit_phi))
        share, odds = expit(logit_share), math.exp(-logit_share)
        # Woodbury: (1 − ρ) K⁻¹ = I − (I + odds Q)⁻¹
        pivots, _, solved, _ = dptsv(1 + odds * diagonal, odds * off, data)
        gram = (plain - data.T @ solved) / (1 - share)
        root, weights, _ = dposv(gram[:p, :p], gram[:p, p])
        log_det = n * math.log(share) + np.log(pivots).sum() - log_det
        return log_det, 2 * np.log(root.diagonal()).sum(), gram[p, p] - gram[p, :p] @ weights

    def cost(theta: np.ndarray) -> float:
        log_det, log_information, squares = terms(*theta)
        prior = (theta - PRIOR_MEAN) / PRIOR_SD
        return (log_det + log_information + (n - p) * np.log(squares) + prior @ prior) / 2

    best, axes = _minimise(cost, PRIOR_MEAN if start is None else start.theta[0])
    theta = np.vstack([best, best + _DELTA * axes.T])
    variance = np.array([terms(*row)[2] for row in theta]) / (n - p)
    log_det, _, squares = terms(*best)
    likelihood = -(n * np.log(2 * np.pi * np.e * squares / n) + log_det) / 2 - np.log(scales).sum()
    return Noise(theta, variance, scales, gaps, n - p, likelihood, series.errors)


def _monthly_scales(month: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    counts = np.bincount(month)[month]
    own = np.bincount(month, residuals**2)[month] / counts
    squares = np.where(counts >= MIN_YEARS_FOR_SCALES, own, np.mean(residuals**2))
    return np.sqrt(squares).clip(SMALLEST_SCALE)


def _precision(gaps: np.ndarray, phi: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The diagonal, off-diagonal and log determinant of Q."""
    r = np.exp(math.log(phi) * gaps)
    fresh = 1 - r * r
    off = -r / fresh
    link = -r * off
    diagonal = np.ones(len(gaps) + 1)
    diagonal[1:] += link
    diagonal[:-1] += link
    return diagonal, off, -np.log(fresh).sum()


def _minimise(
    cost: Callable[[np.ndarray], float], point: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The minimum in two dimensions, and the axes of one standard deviation around it.

    By Newton's method, whose last Hessian is also the Laplace approximation.
    """
    h = 1e-3
    across, up = h * np.eye(2)
    for _ in range(50):
        centre = cost(point)
        ahead = np.array([cost(point + across), cost(point + up)])
        behind = np.array([cost(point - across), cost(point - up)])
        bends = ahead + behind - 2 * centre
        twist = cost(point + across + up) - ahead.sum() + centre
        curvature, axes = np.linalg.eigh(np.array([[bends[0], twist], [twist, bends[1]]]) / h**2)
        curvature = abs(curvature).clip(0.5 / PRIOR_SD**2)
        step = -axes @ (axes.T @ (ahead - behind) / (2 * h) / curvature)
        step /= max(1, abs(step).max())
        while abs(step).max() > 0.01 and not cost(point + step) < centre:
            step /= 2
        point = point + step
        if abs(step).max() < 0.05:
            break
    return point, axes / np.sqrt(curvature)
