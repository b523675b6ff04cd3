"""A number with its interval, and the tests built from such numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy import special

LEVEL = 0.95


@dataclass(frozen=True)
class Estimate:
    """A value, its standard error and 95% interval, and the two-sided p for a value of zero."""

    value: float
    se: float
    low: float
    high: float
    p: float = math.nan
    df: float = math.nan

    @classmethod
    def of(cls, value: float, se: float, df: float) -> "Estimate":
        value, se, df = float(value), float(se), float(df)
        margin = float(critical_t(df)) * se
        p = float(2 * special.stdtr(df, -abs(value) / se))
        return cls(value, se, value - margin, value + margin, p, df)

    @classmethod
    def within(cls, value: float, low: float, high: float, p: float = math.nan) -> "Estimate":
        """For an interval found another way. `se` is then the one that its width implies."""
        se = (high - low) / (2 * critical_t(math.inf))
        return cls(float(value), float(se), float(low), float(high), p)

    def through(self, rising: Callable[[np.ndarray], np.ndarray]) -> "Estimate":
        """The same estimate on another scale."""
        value, low, high = rising(np.array([self.value, self.low, self.high]))
        return Estimate.within(value, low, high, self.p)

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __repr__(self) -> str:
        return f"{self.value:.3f} (95% interval {self.low:.3f} to {self.high:.3f})"


@dataclass(frozen=True, eq=False)
class Curve:
    """A fitted line with its 95% band."""

    x: np.ndarray
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Result:
    """Prints a dataclass of results a field to a line, under the first line of its docstring."""

    def __repr__(self) -> str:
        shown = {f.name: getattr(self, f.name) for f in fields(self) if f.repr}  # type: ignore[arg-type]
        lines = (f"  {k:<18}{f'{v:.3g}' if isinstance(v, float) else v}" for k, v in shown.items())
        return "\n".join([str(self.__doc__).format_map(vars(self)), *lines])


def critical_t(df: Any) -> Any:
    return special.stdtrit(df, (1 + LEVEL) / 2)


def joint_p(values: np.ndarray, covariance: np.ndarray, df: float) -> float:
    """The F-test that all the values are zero."""
    statistic = values @ np.linalg.solve(covariance, values) / len(values)
    return float(special.fdtrc(len(values), df, statistic))
