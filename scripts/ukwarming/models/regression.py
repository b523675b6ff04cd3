"""Ordinary least squares, with every interval and p-value taken from the noise model.

The coefficients are Wy, where W = (XᵀX)⁻¹Xᵀ. Their covariance is WΣWᵀ, where Σ is that of the
noise. The textbook's σ²(XᵀX)⁻¹ is the special case of independent months.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models.design import Design, DesignMatrix, Features, Term
from ukwarming.models.display import Result
from ukwarming.models.estimates import Curve, Estimate, f_statistic, joint_p
from ukwarming.models.noise import Noise, fit_noise, usual_starts
from ukwarming.models.series import Monthly

Contrast: TypeAlias = dict[str, float]
"""A sum of multiples of coefficients, as the multiplier for each name."""
SPARE_VALUES = 5
"""How many more values than features it takes to measure the noise."""
CACHED_DESIGNS = 32
"""Enough for one station, whose temperatures, as recorded and adjusted, have the same months."""


@dataclass(frozen=True, repr=False)
class FTest(Result):
    """F-test that a group of weights are all zero"""

    f: float
    features: int
    df: float
    p: float


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """A series fitted to a design. The noise is fitted only when an interval is first asked for."""

    series: Monthly
    design: Design
    factors: DesignMatrix
    coefficients: np.ndarray
    """In the order of `features`."""
    residuals: np.ndarray
    quick: bool = False
    """Whether its noise gets a quick fit or a thorough one, as `fit_noise` describes them."""
    simpler: "Regression | None" = None
    """The regression that this one extends. A thorough fit of the noise starts from that one's."""

    @property
    def features(self) -> Features:
        """Each feature's values in the months of the series."""
        return self.factors.features

    @property
    def matrix(self) -> np.ndarray:
        """X, with a column for each feature."""
        return self.factors.matrix

    @cached_property
    def weights(self) -> np.ndarray:
        """W, which turns observations into coefficients."""
        return self.factors.inverse_triangle @ self.factors.basis.T

    @cached_property
    def noise(self) -> Noise:
        if self.quick:
            starts = []
        elif self.simpler:
            starts = [self.simpler.noise.theta[0]]
        else:
            starts = usual_starts(self.series.step)
        return fit_noise(self.series, self.factors.basis, self.residuals, starts)

    def estimate(self, contrast: Contrast | str) -> Estimate:
        """One coefficient, by name, or a sum of multiples of several."""
        (estimate,) = self.estimates([contrast])
        return estimate

    def estimates(self, contrasts: Iterable[Contrast | str]) -> list[Estimate]:
        """The `estimate` of each of several, which is quicker than asking for them in turn."""
        rows = self.contrast_rows(contrasts)
        values, variances = rows @ self.coefficients, self.variances(rows)
        return [self.noise.estimate(*pair) for pair in zip(values, variances.T)]

    def f_test(self, names: list[str]) -> FTest:
        """Test that these coefficients are all zero, on the least of their degrees of freedom."""
        rows = self.contrast_rows(names)
        covariances = self.noise.covariances((rows @ self.weights).T)
        df = float(self.noise.df(covariances.diagonal(axis1=1, axis2=2)).min())
        values, covariance = rows @ self.coefficients, covariances[0]
        return FTest(
            f_statistic(values, covariance), len(names), df, joint_p(values, covariance, df)
        )

    def predict(self, time: np.ndarray) -> np.ndarray:
        """The fitted value at any times, in years."""
        return self.contribution(self.design.at(time))

    def contribution(self, features: Features) -> np.ndarray:
        """The part of the fit that these features carry."""
        return self.rows(features) @ self.coefficients

    def band(self, time: np.ndarray, only_trend: bool = False, less: float = 0) -> Curve:
        """The fit at these times, less a constant, with its 95% band."""
        rows = self.rows(self.design.at(time, only_trend))
        return self.noise.band(time, rows @ self.coefficients - less, self.variances(rows))

    def trend(self, time: np.ndarray, less: float = 0) -> Curve:
        """As `band`, but without the seasonal cycle."""
        return self.band(time, only_trend=True, less=less)

    def plus(self, term: Callable[..., Features], *settings: Any) -> "Regression":
        """The same series fitted again, with one more feature of trend: `term(time, *settings)`."""
        _require_spare_values(len(self.series), len(self.features) + 1)
        factors = self.factors.plus(term(self.series.time, *settings))
        design = self.design.plus(term, *settings)
        return _solve(self.series, design, factors, self.quick, simpler=self)

    def rows(self, values: dict[str, Any]) -> np.ndarray:
        """Rows like those of `matrix`, from values by name. Features not named are zero.

        A number for each name gives a single row, and an array for each gives as many rows.
        """
        shape = np.shape(next(iter(values.values())))
        rows = np.zeros((*shape, len(self.features)))
        names = list(self.features)
        for name, value in values.items():
            rows[..., names.index(name)] = value
        return rows

    def contrast_rows(self, contrasts: Iterable[Contrast | str]) -> np.ndarray:
        """A row like those of `matrix` for each contrast. A name stands for its coefficient."""
        return np.array([self.rows({c: 1} if isinstance(c, str) else c) for c in contrasts])

    def variances(self, rows: np.ndarray) -> np.ndarray:
        """The variance of each of `rows @ coefficients`, laid out as by `Noise.variances`."""
        on_basis = rows @ self.factors.inverse_triangle
        # The work goes with the columns that the noise is applied to, so take whichever are fewer.
        if len(rows) < len(self.features):
            return self.noise.variances((on_basis @ self.factors.basis.T).T)
        return np.vecdot(on_basis @ self._basis_covariances, on_basis)

    @cached_property
    def _basis_covariances(self) -> np.ndarray:
        return self.noise.covariances(self.factors.basis)


def regress(series: Monthly, design: Design, quick: bool = False) -> Regression:
    """Fit a series to a design by least squares.

    Raises CannotFit if the series has too few values, or if the features are confounded.
    `quick` is the field of `Regression`.

    Examples
    --------
    >>> regress(series, Design().plus(design.line, 2000)).estimate("rate")
    """
    settings = [setting for term in design.terms for setting in term.settings]
    if all(isinstance(setting, Hashable) for setting in settings):
        factors = _cached_factors(design.terms, series.time.tobytes())
    else:  # Other settings, such as a user's columns, cannot serve as the key of a cache.
        factors = _factors(design, series.time)
    return _solve(series, design, factors, quick)


def _solve(
    series: Monthly,
    design: Design,
    factors: DesignMatrix,
    quick: bool,
    simpler: Regression | None = None,
) -> Regression:
    on_basis = factors.basis.T @ series.values
    coefficients = factors.inverse_triangle @ on_basis
    residuals = series.values - factors.basis @ on_basis
    return Regression(series, design, factors, coefficients, residuals, quick, simpler)


@lru_cache(CACHED_DESIGNS)
def _cached_factors(terms: tuple[Term, ...], time: bytes) -> DesignMatrix:
    return _factors(Design(terms), np.frombuffer(time))


def _factors(design: Design, time: np.ndarray) -> DesignMatrix:
    features = design.at(time)
    _require_spare_values(len(time), len(features))
    return DesignMatrix.of(features)


def _require_spare_values(values: int, features: int) -> None:
    if values < features + SPARE_VALUES:
        raise CannotFit(f"too short for {features} features: it has {values} values")
