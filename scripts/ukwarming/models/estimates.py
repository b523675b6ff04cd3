"""A number with its interval, a curve with its band, and the tests built from such numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

LEVEL = 0.95
"""The confidence level of every interval."""
CLEAR, SOME_EVIDENCE = 0.01, 0.05
"""The p-values below which a report says "clear", and "some evidence"."""


@dataclass(frozen=True)
class Estimate:
    """A fitted number with its uncertainty.

    Attributes
    ----------
    value, se
        The estimate and its standard error. Where the interval is not symmetric, `se` is the one
        that its width implies.
    low, high
        The 95% confidence interval.
    p
        The two-sided p-value for a true value of zero, or of 1 for a ratio.
    df
        The degrees of freedom of the t distribution behind the interval.
    """

    value: float
    se: float
    low: float
    high: float
    p: float = math.nan
    df: float = math.inf

    @classmethod
    def from_se(cls, value: float, se: float, df: float) -> "Estimate":
        """With the interval and p-value of Student's t distribution."""
        value, se, df = float(value), float(se), float(df)
        margin = float(critical_t(df)) * se
        p = float(2 * special.stdtr(df, -abs(value) / se))
        return cls(value, se, value - margin, value + margin, p, df)

    @classmethod
    def from_interval(
        cls, value: float, low: float, high: float, p: float | None = None
    ) -> "Estimate":
        """From a 95% interval that need not be symmetric.

        `se` is that of a normal interval of the same width. Unless it is given, `p` is that of a
        normal interval that reaches as far towards zero.
        """
        z = critical_t(math.inf)
        if p is None:
            margin_towards_zero = value - low if value > 0 else high - value
            if margin_towards_zero:
                p = 2 * special.ndtr(-z * abs(value) / margin_towards_zero)
            else:
                p = 1.0 if value == 0 else 0.0
        se = (high - low) / (2 * z)
        return cls(float(value), float(se), float(low), float(high), float(p))

    def scaled(self, by: float) -> "Estimate":
        """The same estimate times a number, as for another unit."""
        low, high = sorted([by * self.low, by * self.high])
        return replace(self, value=by * self.value, se=abs(by) * self.se, low=low, high=high)

    def through(self, rising: Callable[[np.ndarray], np.ndarray]) -> "Estimate":
        """The same estimate on another scale, given an increasing function such as `np.exp`."""
        value, low, high = rising(np.array([self.value, self.low, self.high]))
        return Estimate.from_interval(value, low, high, self.p)

    def covers(self, value: float) -> bool:
        """Whether the interval holds this value."""
        return self.low <= value <= self.high

    def rounded(self) -> list[str]:
        """The value and its bounds, to three places, or more where the interval needs them."""
        places = 1 - math.floor(math.log10(self.se)) if 0 < self.se < 0.001 else 3
        return [f"{number:z.{places}f}" for number in (self.value, self.low, self.high)]

    def __repr__(self) -> str:
        return "{} (95% interval {} to {})".format(*self.rounded())


@dataclass(frozen=True, eq=False)
class Curve:
    """A fitted line `y` at the times `x`, in years, with its 95% band from `low` to `high`."""

    x: np.ndarray
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray


def critical_t(df: Any) -> Any:
    """How many standard errors an interval reaches on each side: 1.96 if `df` is infinite."""
    return special.stdtrit(df, (1 + LEVEL) / 2)


def f_statistic(values: np.ndarray, covariance: np.ndarray) -> float:
    """Wald's statistic bᵀV⁻¹b for estimates b with covariance V, divided by their number."""
    return float(values @ np.linalg.solve(covariance, values) / len(values))


def joint_p(values: np.ndarray, covariance: np.ndarray, df: float) -> float:
    """The p-value of the F-test that all the values are zero."""
    return float(special.fdtrc(len(values), df, f_statistic(values, covariance)))
