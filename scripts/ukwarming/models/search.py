"""Choose one feature from many, such as a knot or a step, and allow for having chosen it."""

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

    def test(self, noise: Noise) -> "SearchTest":
        spread = noise.apply(self.remainders)
        sd = np.sqrt(_dots(self.remainders, spread))
        alike = _dots(self.remainders[:, 1:], spread[:, :-1]) / (sd[1:] * sd[:-1])
        df = noise.df(noise.covariances(self.remainders[:, [self.best]]).ravel())
        errors = sd / self.lengths
        statistic = abs(self.sizes / errors)[self.best]
        return SearchTest(statistic, np.arccos(alike.clip(-1, 1)).sum(), df, errors)

    def profile(self, noise: Noise) -> "Profile":
        spread = noise.apply(self.remainders)
        variances = _dots(self.remainders, spread)
        deviance = (self.gains[self.best] - self.gains) * (self.lengths / variances)[self.best]
        return Profile(self, noise, deviance, variances / self.lengths**2, spread / self.lengths)


@dataclass(frozen=True, eq=False)
class SearchTest:
    """Whether the best candidate does better than the best of so many would by chance."""

    statistic: float
    length: float
    """The angles between neighbouring candidates' statistics, summed."""
    df: float
    errors: np.ndarray

    @property
    def p(self) -> float:
        return min(1.0, float(self._tail(np.array(self.statistic))))

    @property
    def detectable(self) -> float:
        """The size found 80% of the time at the 5% level, where it is easiest to find."""
        grid = np.linspace(1, 20, 400)
        critical = np.interp(-np.log(1 - LEVEL), -np.log(self._tail(grid) + 1e-300), grid)
        return float((critical + special.stdtrit(self.df, POWER)) * self.errors.min())

    def _tail(self, t: np.ndarray) -> np.ndarray:
        """Hotelling's tube bound on P(any |statistic| > t): one's chance, plus the upcrossings."""
        upcrossings = self.length / np.pi * (1 + t**2 / self.df) ** (-self.df / 2)
        return 2 * special.stdtr(self.df, -t) + upcrossings


@dataclass(frozen=True, eq=False)
class Profile:
    """Intervals over all the candidates that the data do not reject."""

    search: Search
    noise: Noise
    deviance: np.ndarray
    variances: np.ndarray
    spread: np.ndarray

    def accepted(self, df: float) -> np.ndarray:
        return self.deviance <= critical_t(df) ** 2

    def estimate(self, contrast: np.ndarray, candidate: float, df: float) -> Estimate:
        """For `contrast` on the base coefficients plus `candidate` times the candidate's."""
        search, base = self.search, self.search.base
        own = (contrast @ base.weights)[:, None]
        shift = candidate - contrast @ search.overlap
        values = contrast @ base.coefficients + shift * search.sizes
        variances = _dots(own, self.noise.apply(own)) + shift**2 * self.variances
        variances += 2 * shift * (own.T @ self.spread)[0]
        keep = self.accepted(df)
        margins = np.sqrt(variances[keep] * (critical_t(df) ** 2 - self.deviance[keep]))
        lows, highs = values[keep] - margins, values[keep] + margins
        return Estimate.within(values[search.best], lows.min(), highs.max())


def search(base: Regression, candidates: np.ndarray) -> Search:
    overlap = base.weights @ candidates
    remainders = candidates - (overlap.T @ base.design.T).T
    lengths = _dots(remainders, remainders)
    return Search(base, overlap, remainders, lengths, base.residuals @ remainders / lengths)


def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", a, b)
