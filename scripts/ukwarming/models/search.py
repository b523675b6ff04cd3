"""Least squares with a bend at each of many knots, all at once and in linear time.

Let h be a knot's hinge, max(time − knot, 0), and let r be its remainder: what is left of h after
regressing it on the straight line's features. By the Frisch–Waugh theorem, adding h to the line
gives it the coefficient rᵀy / rᵀr, which is the change in rate. That lowers the squared error by
change² × rᵀr. Every product with h is a running sum, so no hinge need ever be written out.

`knot` builds the test and the intervals from these results.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dtbtrs
from scipy.special import expit

from ukwarming.errors import CannotFit
from ukwarming.models import design
from ukwarming.models.noise import Noise
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly

LEAST_REMAINDER = 1e-12
"""If rᵀr is less than this share of hᵀh, the line's features already hold that bend."""


class Hinges:
    """The hinges of a series at some knots, in decades. Each knot has data on both sides."""

    def __init__(self, series: Monthly, knots: np.ndarray) -> None:
        self.series, self.knots = series, knots
        self.first_row = series.time.searchsorted(knots, "right")
        # Time is measured from the end, so that the short hinges there lose no accuracy.
        self.time = design.decades(series.time, series.time[-1])
        self.knot_time = design.decades(knots, series.time[-1])
        self.time_and_one = np.array([self.time, np.ones(len(series))]).T

    def dot(self, columns: np.ndarray) -> np.ndarray:
        """hᵀc, with a row for each knot and a column for each column c."""
        totals = self._sums_after_knots(columns)
        time_totals = self._sums_after_knots(self.time[:, None] * columns)
        return time_totals - self.knot_time[:, None] * totals

    def squared_lengths(self) -> np.ndarray:
        """hᵀh for each knot."""
        with_time, with_one = self.dot(self.time_and_one).T
        return with_time - self.knot_time * with_one

    def weather_covariances(self, noise: Noise) -> tuple[np.ndarray, np.ndarray]:
        """hᵀΣh for each knot, and the same between each knot's hinge and the next knot's.

        A hinge is the whole line (time − knot), less that line's part before the knot. So its
        covariance with the same or a later hinge has two terms. The first is found by `dot`. The
        second is between times on either side of a knot, so only the AR(1) part of the noise
        adds to it, and that factorises into a sum after the knot and a sum before it.
        """
        with_time, with_one = self.dot(noise.apply_weather(self.time_and_one)).T
        yearly_phi = expit(noise.theta[0, 0]) ** (12 / self.series.step)
        after, before = self._fading_sums(noise.scales, yearly_phi)
        before *= noise.persistent[0]

        same = with_time - self.knot_time * with_one - after * before
        fading = yearly_phi ** np.diff(self.knots)
        with_next = with_time[1:] - self.knot_time[:-1] * with_one[1:]
        return same, with_next - after[1:] * fading * before[:-1]

    def _sums_after_knots(self, columns: np.ndarray) -> np.ndarray:
        starts, position = self._distinct_first_rows
        between_knots = np.add.reduceat(columns, starts)
        return between_knots[::-1].cumsum(axis=0)[::-1][position]

    @cached_property
    def _distinct_first_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Knots within one gap share their first row, and reduceat cannot sum an empty span."""
        return np.unique(self.first_row, return_inverse=True)

    def _fading_sums(self, scales: np.ndarray, yearly_phi: float) -> tuple[np.ndarray, np.ndarray]:
        """Σ scale × (time − knot) × φ^(distance from the knot), after and before each knot."""
        years = self.series.time
        # A sum that fades by φ^gap from each observation to the next solves a bidiagonal system.
        bands = np.ones((2, len(years)))
        bands[0, 1:] = -(yearly_phi ** np.diff(years))
        scaled = scales[:, None] * self.time_and_one
        sums = []
        for transpose, nearest in ("N", self.first_row), ("T", self.first_row - 1):
            faded, _ = dtbtrs(bands, scaled, uplo="U", trans=transpose, diag="U")
            of_time, of_one = faded[nearest].T
            to_knot = yearly_phi ** abs(years[nearest] - self.knots)
            sums.append(to_knot * (of_time - self.knot_time * of_one))
        return sums[0], sums[1]


@dataclass(frozen=True, eq=False)
class ChangeCovariances:
    """The covariances of a search's coefficients, at the best estimate of the noise."""

    variances: np.ndarray
    """The variance of each knot's change."""
    with_next: np.ndarray
    """Between each knot's change and the next knot's."""
    of_line: np.ndarray
    """Among the straight line's coefficients, on its orthonormal basis."""
    with_line: np.ndarray
    """Between those and each knot's change, with a row for each knot."""


@dataclass(frozen=True, eq=False)
class Search:
    """The fits of a straight line plus each hinge in turn. Each array has a row for each knot."""

    line: Regression
    hinges: Hinges
    projections: np.ndarray
    """The hinge's coefficients on the orthonormal basis of the line's features."""
    lengths: np.ndarray
    """rᵀr."""
    changes: np.ndarray
    """The change in rate, per decade."""

    @cached_property
    def gains(self) -> np.ndarray:
        """How much each knot lowers the squared error."""
        return self.changes**2 * self.lengths

    @cached_property
    def best(self) -> int:
        """The position of the knot that fits best."""
        return int(self.gains.argmax())

    @property
    def overlap(self) -> np.ndarray:
        """The hinges' coefficients on the line's features, with a column for each knot.

        Adding a hinge lowers the line's coefficients by its column, times its change.
        """
        return self.line.factors.inverse_triangle @ self.projections.T

    def remainders(
        self, knots: np.ndarray | list[int] | slice, rows: np.ndarray | slice = slice(None)
    ) -> np.ndarray:
        """r itself at these observations, with a column for each knot at these positions."""
        hinges = design.hinges(self.line.series.time[rows], self.hinges.knots[knots])
        return hinges - self.line.factors.basis[rows] @ self.projections[knots].T

    def remainders_dot(self, columns: np.ndarray) -> np.ndarray:
        """rᵀc, with a column for each column c."""
        return self.hinges.dot(columns) - self.projections @ (self.line.factors.basis.T @ columns)

    def gains_without(self, rows: np.ndarray) -> np.ndarray:
        """The `gains` had these observations been left out, with no need to fit again.

        With H the hat matrix's block for those rows, leaving them out lowers any product of two
        residual vectors a and b by aᵀ(I − H)⁻¹b, taken over those rows. There H = QQᵀ, so the
        inverse is I + Q(I − QᵀQ)⁻¹Qᵀ, which needs only a small matrix to be inverted.
        """
        basis, lost = self.line.factors.basis[rows], self.remainders(slice(None), rows)
        # The small addition keeps it invertible if some feature rests on these rows alone.
        inner = (1 + 1e-9) * np.eye(basis.shape[1]) - basis.T @ basis
        scaled = lost + basis @ np.linalg.inv(inner) @ (basis.T @ lost)
        products = self.changes * self.lengths - self.line.residuals[rows] @ scaled
        lengths = self.lengths - np.vecdot(lost.T, scaled.T)
        return products**2 / np.maximum(lengths, 1e-9)

    def covariances(self, noise: Noise) -> ChangeCovariances:
        """The covariances under this noise, whose covariance matrix is Σ.

        A remainder is r = h − Qa, where Q is the line's basis and a holds the `projections`. So

            rᵀΣr = hᵀΣh − 2 aᵀQᵀΣh + aᵀQᵀΣQa

        and likewise between two knots. The variance of a change is rᵀΣr / (rᵀr)².
        """
        basis, a = self.line.factors.basis, self.projections
        weather = noise.apply_weather(basis)
        of_line = basis.T @ weather
        hinge_with_line = self.hinges.dot(weather)
        with_line = hinge_with_line - a @ of_line
        same, with_next = self.hinges.weather_covariances(noise)
        same -= np.vecdot(a, hinge_with_line + with_line)
        with_next -= np.vecdot(a[1:], with_line[:-1]) + np.vecdot(a[:-1], hinge_with_line[1:])

        if noise.errors is not None:
            line_errors, errors = basis.T @ noise.errors, self.remainders_dot(noise.errors)
            same += np.vecdot(errors, errors)
            with_next += np.vecdot(errors[1:], errors[:-1])
            of_line += line_errors @ line_errors.T
            with_line += errors @ line_errors.T
        return ChangeCovariances(
            variances=same / self.lengths**2,
            with_next=with_next / (self.lengths[1:] * self.lengths[:-1]),
            of_line=of_line,
            with_line=with_line / self.lengths[:, None],
        )


def search(line: Regression, knots: np.ndarray) -> Search:
    """Fit a bend at each of these knots, which are years in increasing order."""
    hinges = Hinges(line.series, knots)
    projections = hinges.dot(line.factors.basis)
    full_lengths = hinges.squared_lengths()
    lengths = full_lengths - np.vecdot(projections, projections)
    confounded = knots[lengths < LEAST_REMAINDER * full_lengths]
    if len(confounded):
        line.plus(design.bend, confounded[0])  # This raises an error that names the features.
        raise CannotFit(f"confounded features: they already hold a bend in {confounded[0]}")
    changes = hinges.dot(line.residuals[:, None])[:, 0] / lengths
    return Search(line, hinges, projections, lengths, changes)
