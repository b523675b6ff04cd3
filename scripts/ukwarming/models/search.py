"""Choose one feature from many, such as a knot, and allow for having chosen it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special
from scipy.linalg.blas import dgemm

from ukwarming.models.estimates import LEVEL, critical_t
from ukwarming.models.noise import Noise
from ukwarming.models.regression import Regression

POWER = 0.8


@dataclass(frozen=True, eq=False)
class Search:
    """Least-squares fits of `base` plus each candidate in turn, all at once."""

    base: Regression
    overlap: np.ndarray
    """Each candidate's coefficients on the base features."""
    remainders: np.ndarray
    """What is left of each candidate after those."""
    lengths: np.ndarray
    sizes: np.ndarray
    """Each candidate's coefficient."""

    @cached_property
    def gains(self) -> np.ndarray:
        """How much each candidate lowers the squared error."""
        return self.sizes**2 * self.lengths

    @cached_property
    def best(self) -> int:
        return int(self.gains.argmax())

    def gains_without(self, rows: np.ndarray) -> np.ndarray:
        """The `gains` had these observations been left out, with no need to fit again."""
        base, lost = self.base, self.remainders[rows]
        free = (1 + 1e-9) * np.eye(len(lost)) - base.matrix[rows] @ base.weights[:, rows]
        scaled = np.linalg.solve(free, lost)
        sums = self.sizes * self.lengths - base.residuals[rows] @ scaled
        return sums**2 / (self.lengths - _dots(lost, scaled)).clip(1e-9)

    def given(self, noise: Noise) -> "Finding":
        """`noise` is that of the model with the best candidate in it.

        Noise fitted without it would absorb a large effect, and so hide it.
        """
        spread = noise.apply(self.remainders)
        spread /= self.lengths
        errors = np.sqrt(_dots(self.remainders, spread) / self.lengths)
        df = noise.df(noise.covariances(self.remainders[:, [self.best]]).ravel())
        return Finding(self, noise, spread, errors, df)


@dataclass(frozen=True, eq=False)
class Finding:
    """The test of a search's best candidate, and intervals over all that are not rejected."""

    search: Search
    noise: Noise
    spread: np.ndarray
    """The covariance of the observations with each candidate's coefficient."""
    errors: np.ndarray
    df: float

    @cached_property
    def p(self) -> float:
        statistic = abs(self.search.sizes / self.errors)[self.search.best]
        return min(1.0, float(self.tail(statistic)))

    @property
    def detectable(self) -> float:
        """The size found 80% of the time at the 5% level, where it is easiest to find.

        Size and place are both fitted, so the squared statistic is about noncentral χ² on 2 df.
        """
        grid = np.linspace(1, 20, 400)
        critical = np.interp(-np.log(1 - LEVEL), -np.log(self.tail(grid) + 1e-300), grid)
        return float(np.sqrt(special.chndtrinc(critical**2, 2, 1 - POWER)) * self.errors.min())

    @cached_property
    def slack(self) -> np.ndarray:
        """How far each candidate is from being rejected, as a squared t. Negative if it is."""
        gains, best = self.search.gains, self.search.best
        return critical_t(self.df) ** 2 - (gains[best] - gains) / self.chance_gains[best]

    @cached_property
    def chance_gains(self) -> np.ndarray:
        """The gain that noise alone gives each candidate, on average."""
        return self.errors**2 * self.search.lengths

    def profile(self, rows: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, ...]:
        """Value, low, high and p over all candidates, for each row of weights on base features.

        `candidates` has the weight on each candidate's coefficient in each row.
        """
        search, (own, shared) = self.search, self._base_covariances
        shift = candidates - rows @ search.overlap
        values = (rows @ search.base.coefficients)[:, None] + shift * search.sizes
        variances = ((rows @ own) * rows).sum(axis=1)[:, None] + (shift * self.errors) ** 2
        variances += 2 * shift * (rows @ shared)
        value, kept = values[:, search.best], self.slack >= 0
        margins = np.sqrt(variances[:, kept] * self.slack[kept])
        low, high = (values[:, kept] - margins).min(axis=1), (values[:, kept] + margins).max(axis=1)
        to_zero = (values * np.sign(value)[:, None]).clip(0) ** 2 / variances
        least = (to_zero + self.slack[search.best] - self.slack).min(axis=1).clip(0)
        return value, low, high, 2 * special.stdtr(self.df, -np.sqrt(least))

    @cached_property
    def _base_covariances(self) -> tuple[np.ndarray, np.ndarray]:
        """Those of the base coefficients with each other, and with each candidate's."""
        weights = self.search.base.weights
        return weights @ self.noise.apply(weights.T), weights @ self.spread

    @cached_property
    def _length(self) -> float:
        """The angles between neighbouring candidates' statistics, summed."""
        search = self.search
        alike = _dots(search.remainders[:, 1:], self.spread[:, :-1]) / search.lengths[1:]
        return np.arccos((alike / (self.errors[1:] * self.errors[:-1])).clip(-1, 1)).sum()

    def tail(self, t: np.ndarray) -> np.ndarray:
        """Hotelling's tube bound on P(any |statistic| > t): one's chance, plus the upcrossings."""
        upcrossings = self._length / np.pi * (1 + t**2 / self.df) ** (-self.df / 2)
        return 2 * special.stdtr(self.df, -t) + upcrossings


def search(base: Regression, candidates: np.ndarray) -> Search:
    """Overwrites `candidates`, as a second array of their size would cost more than the sums."""
    overlap = base.weights @ candidates
    remainders = dgemm(-1, base.matrix, overlap, 1, candidates, overwrite_c=True)
    lengths = _dots(remainders, remainders).clip(1e-100)
    return Search(base, overlap, remainders, lengths, base.residuals @ remainders / lengths)


def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", a, b)
