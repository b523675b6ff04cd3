"""Choose one feature from many, such as a knot, and allow for having chosen it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from ukwarming.models.estimates import LEVEL, Estimate, critical_t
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

    @property
    def gains(self) -> np.ndarray:
        """How much each candidate lowers the squared error."""
        return self.sizes**2 * self.lengths

    @cached_property
    def best(self) -> int:
        return int(self.gains.argmax())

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
        return min(1.0, float(self._tail(statistic)))

    @property
    def detectable(self) -> float:
        """The size found 80% of the time at the 5% level, where it is easiest to find.

        Size and place are both fitted, so the squared statistic is about noncentral χ² on 2 df.
        """
        grid = np.linspace(1, 20, 400)
        critical = np.interp(-np.log(1 - LEVEL), -np.log(self._tail(grid) + 1e-300), grid)
        return float(np.sqrt(special.chndtrinc(critical**2, 2, 1 - POWER)) * self.errors.min())

    @cached_property
    def slack(self) -> np.ndarray:
        """How far each candidate is from being rejected, as a squared t. Negative if it is."""
        search, best = self.search, self.search.best
        unit = self.errors[best] ** 2 * search.lengths[best]
        return critical_t(self.df) ** 2 - (search.gains[best] - search.gains) / unit

    def estimate(self, contrast: np.ndarray, candidate: float) -> Estimate:
        """A profile interval for `contrast` on the base plus `candidate` × the new coefficient."""
        search, base = self.search, self.search.base
        own = (contrast @ base.weights)[:, None]
        shift = candidate - contrast @ search.overlap
        values = contrast @ base.coefficients + shift * search.sizes
        variances = _dots(own, self.noise.apply(own)) + (shift * self.errors) ** 2
        variances += 2 * shift * (own.T @ self.spread)[0]
        kept = self.slack >= 0
        margins = np.sqrt(variances[kept] * self.slack[kept])
        lows, highs = values[kept] - margins, values[kept] + margins
        return Estimate.within(values[search.best], lows.min(), highs.max())

    @cached_property
    def _length(self) -> float:
        """The angles between neighbouring candidates' statistics, summed."""
        search = self.search
        alike = _dots(search.remainders[:, 1:], self.spread[:, :-1]) / search.lengths[1:]
        return np.arccos((alike / (self.errors[1:] * self.errors[:-1])).clip(-1, 1)).sum()

    def _tail(self, t: np.ndarray) -> np.ndarray:
        """Hotelling's tube bound on P(any |statistic| > t): one's chance, plus the upcrossings."""
        upcrossings = self._length / np.pi * (1 + t**2 / self.df) ** (-self.df / 2)
        return 2 * special.stdtr(self.df, -t) + upcrossings


def search(base: Regression, candidates: np.ndarray) -> Search:
    overlap = base.weights @ candidates
    remainders = (overlap.T @ -base.matrix.T).T
    remainders += candidates
    lengths = _dots(remainders, remainders)
    return Search(base, overlap, remainders, lengths, base.residuals @ remainders / lengths)


def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", a, b)
