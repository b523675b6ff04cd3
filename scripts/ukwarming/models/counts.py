"""A trend in yearly counts: a generalised linear model that allows for overdispersion."""

from dataclasses import dataclass, replace

import numpy as np
from statsmodels.genmod.families import Family
from statsmodels.genmod.generalized_linear_model import GLM

from ukwarming.errors import CannotFit
from ukwarming.models import features as ft
from ukwarming.models.estimates import Estimate
from ukwarming.models.trends import MIN_YEARS

MIN_YEARS_WITH_EVENTS = 5


@dataclass(frozen=True, eq=False)
class CountTrend:
    """A straight line on the link scale, with a normal (Laplace) approximation there."""

    family: Family
    centre: int
    coefficients: np.ndarray
    covariance: np.ndarray
    df: int

    def ratio(self) -> Estimate:
        """The factor by which the count, or the odds, change in a decade."""
        slope = self._linear(np.array([0, 1]))
        return slope.through(np.exp)

    def at(self, year: float) -> Estimate:
        linear = self._linear(np.array([1, ft.decades(year, self.centre)]))
        return replace(linear.through(self.family.fitted), p=np.nan)

    def _linear(self, row: np.ndarray) -> Estimate:
        return Estimate.of(row @ self.coefficients, np.sqrt(row @ self.covariance @ row), self.df)


def fit_counts(
    years: np.ndarray,
    observed: np.ndarray,
    family: Family,
    what: str,
    trials: np.ndarray | None = None,
    redrawn: np.ndarray | None = None,
) -> CountTrend:
    """`observed` is a count, or a share of `trials`, in each year.

    `redrawn` has a row of the same for each draw of an estimate that they all depend on.
    """
    if len(years) < MIN_YEARS:
        raise CannotFit(f"too short: {len(years)} complete years, and a trend needs {MIN_YEARS}")
    # Years that are neither all nor nothing rule out a separated fit.
    mixed = (observed > 0) & ((observed < 1) | (trials is None))
    if mixed.sum() < MIN_YEARS_WITH_EVENTS:
        raise CannotFit(
            f"too few years inform a trend in {what}: {mixed.sum()} of {len(years)}, "
            f"and it needs {MIN_YEARS_WITH_EVENTS}"
        )
    centre = ft.centre_year(years)
    design = ft.matrix(ft.line(years.astype(float), centre))
    fit = GLM(observed, design, family, var_weights=trials, hasconst=True).fit(rtol=1e-6, atol=1e-6)
    df = len(years) - 2
    dispersion = max(1, fit.pearson_chi2 / df)
    covariance = dispersion * fit.normalized_cov_params
    if redrawn is not None:
        shifts = ((redrawn - observed) * trials) @ design @ fit.normalized_cov_params
        covariance = covariance + np.cov(shifts.T)
    return CountTrend(family, centre, fit.params, covariance, df)
