"""The features that models use, each as a function of time, and the designs made of them.

A term is a function that takes times in years, and any settings, and gives features by name.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.linalg import qr

from ukwarming.errors import CannotFit, InputError
from ukwarming.months import MONTH_NAMES

Features: TypeAlias = dict[str, np.ndarray]
SEASONS = ("winter", "spring", "summer", "autumn")
MAX_HARMONICS = 6
"""Six pairs can follow any cycle of twelve months exactly."""
MAX_FEATURES = 400
"""Enough for a weight in every year of the longest record. Time grows with its square."""
CONFOUNDED = 1e-8
"""Features are confounded if a sum of multiples of them is this small, relative to their size."""
WELL_APART = 1e-3
"""The share of a new feature that must lie outside the others, for Gram–Schmidt to be accurate."""


class Term(NamedTuple):
    """A function that gives features, with its settings."""

    function: Callable[..., Features]
    settings: tuple
    in_trend: bool


@dataclass(frozen=True, eq=False)
class Design:
    """A model's features at any time in years, for fitting and predicting alike.

    Examples
    --------
    >>> Design().plus(line, 2000).plus(harmonics, 2, trend=False).at(series.time)
    """

    terms: tuple[Term, ...] = ()

    def plus(self, term: Callable[..., Features], *settings: Any, trend: bool = True) -> "Design":
        """The design with `term(time, *settings)` too. Seasons are not part of the `trend`."""
        return Design((*self.terms, Term(term, settings, trend)))

    def at(self, time: np.ndarray, only_trend: bool = False) -> Features:
        """Each feature's values at these times."""
        features: Features = {}
        for term in self.terms:
            if term.in_trend or not only_trend:
                features |= term.function(time, *term.settings)
        return features


def centre_year(time: np.ndarray) -> int:
    """The middle year. Time is measured from its 1 January, so the constant is the level then."""
    return round((time[0] + time[-1]) / 2)


def decades(time: Any, origin: Any) -> Any:
    """Times in years, as decades since the origin."""
    return (time - origin) / 10


def line(time: np.ndarray, centre: int) -> Features:
    """A constant, and decades since the centre year, whose weight is the rate."""
    return {"constant": np.ones_like(time), "rate": decades(time, centre)}


def curve(time: np.ndarray, centre: int) -> Features:
    """Half the square of time, so that its weight is the acceleration itself."""
    return {"acceleration": decades(time, centre) ** 2 / 2}


def bend(time: np.ndarray, knot: float) -> Features:
    """The hinge max(time − knot, 0) in decades, whose weight is the change in rate at the knot."""
    return {"change": hinges(time, np.array([knot]))[:, 0]}


def hinges(time: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The hinge max(time − knot, 0) in decades, with a column for each knot."""
    return np.maximum(decades(time[:, None], knots), 0)


def harmonics(time: np.ndarray, pairs: int) -> Features:
    """The seasonal cycle: sin(2πk time) and cos(2πk time), for each k from 1 to `pairs`."""
    # A user who calls fit_linear(series, table) has put the table where `harmonics` goes.
    if np.ndim(pairs) or isinstance(pairs, dict):
        raise InputError("the second argument is harmonics; give your own columns as features=")
    if pairs not in range(MAX_HARMONICS + 1):
        raise InputError(
            f"harmonics must be a whole number from 0 to {MAX_HARMONICS}, not {pairs!r}"
        )
    # The k-th power of exp(2πi time) is cos(2πk time) + i sin(2πk time).
    first_wave = np.exp(2j * np.pi * (time % 1))
    waves: Features = {}
    for k in range(1, int(pairs) + 1):
        wave = first_wave**k
        waves[f"sin{k}"], waves[f"cos{k}"] = wave.imag, wave.real
    waves.pop("cos6", None)  # It is zero in the middle of every month.
    # A wave that is zero but for rounding error would otherwise pass for a real feature.
    return {name: np.where(abs(wave) > 1e-9, wave, 0) for name, wave in waves.items()}


def indicators(codes: np.ndarray, names: Sequence[str], baseline: str) -> Features:
    """A feature of 0 and 1 for each category but the baseline, which the others are set against.

    `codes` holds each observation's position in `names`.
    """
    return {
        name: (codes == code).astype(float) for code, name in enumerate(names) if name != baseline
    }


def calendar_months(time: np.ndarray) -> Features:
    """An indicator for each calendar month but January."""
    return indicators(_calendar_month(time), MONTH_NAMES, baseline="January")


def seasonal_rates(time: np.ndarray, centre: int) -> Features:
    """Features whose weights say how much each season's rate exceeds that of winter."""
    months_since_december = (_calendar_month(time) + 1) % 12
    seasons = indicators(months_since_december // 3, SEASONS, baseline="winter")
    return {name: in_season * decades(time, centre) for name, in_season in seasons.items()}


def _calendar_month(time: np.ndarray) -> np.ndarray:
    return np.floor(time % 1 * 12)


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """Features as a matrix X, with the factors X = QR that least squares needs.

    Q is an orthonormal basis for the features. Working on it keeps every result accurate even
    where features are nearly proportional, as years and their squares are.
    """

    features: Features
    basis: np.ndarray
    inverse_triangle: np.ndarray
    """R⁻¹, which turns coefficients on the basis into coefficients on the features."""

    @classmethod
    def of(cls, features: Features) -> "DesignMatrix":
        """Raises CannotFit, naming the features, if any depend on each other."""
        matrix = np.array(list(features.values()), dtype=float).T
        basis, triangle = qr(matrix, mode="economic", check_finite=False)
        # The diagonal has what is left of each feature after regressing it on the earlier ones.
        lengths = np.sqrt(np.vecdot(triangle.T, triangle.T))
        if len(matrix) < len(features) or (abs(triangle.diagonal()) <= CONFOUNDED * lengths).any():
            names = list(compress(features, _confounded(triangle / lengths.clip(1e-100))))
            if len(names) == 1:
                raise CannotFit(
                    f"feature {names[0]!r} is zero throughout, so it can have no weight"
                )
            raise CannotFit(
                f"confounded features: on these data {', '.join(names)} depend on each other, "
                "so their weights cannot be told apart"
            )
        matrix.flags.writeable = basis.flags.writeable = False  # Many fits may share them.
        return cls(dict(zip(features, matrix.T)), basis, np.linalg.inv(triangle))

    def plus(self, feature: Features) -> "DesignMatrix":
        """With one more feature. The Gram–Schmidt process extends the factors, with no new QR."""
        (column,) = feature.values()
        projection = column @ self.basis
        remainder = column - self.basis @ projection
        length = np.sqrt(remainder @ remainder)
        if length <= WELL_APART * np.sqrt(column @ column):
            return DesignMatrix.of(self.features | feature)

        # R gains the column (projection, length), which gives R⁻¹ the last column below.
        size = len(projection)
        inverse = np.zeros((size + 1, size + 1))
        inverse[:size, :size] = self.inverse_triangle
        inverse[:size, size] = -(self.inverse_triangle @ projection) / length
        inverse[size, size] = 1 / length
        basis = np.vstack([self.basis.T, remainder / length]).T
        return DesignMatrix(self.features | feature, basis, inverse)

    @cached_property
    def matrix(self) -> np.ndarray:
        """X, with a column for each feature."""
        return np.array(list(self.features.values())).T


def _confounded(columns: np.ndarray) -> np.ndarray:
    """Whether each column, of length 1, takes part in some sum of multiples that is zero."""
    _, singular_values, directions = np.linalg.svd(columns)
    null_directions = directions[(singular_values > CONFOUNDED).sum() :]
    return abs(null_directions).sum(axis=0) > 1e-6


def design_matrix(features: Features) -> np.ndarray:
    """The features as columns. Raises CannotFit, naming them, if any depend on each other."""
    return DesignMatrix.of(features).matrix
