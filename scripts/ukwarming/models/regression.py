"""Least squares, with every interval and p-value taken from the noise model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS

from ukwarming.models import features as ft
from ukwarming.models.estimates import Curve, Estimate, joint_p
from ukwarming.models.noise import Noise, fit_noise
from ukwarming.models.series import Monthly

Contrast = dict[str, float]
"""Weights on named coefficients."""


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    series: Monthly
    design: ft.Design
    features: ft.Features
    matrix: np.ndarray
    coefficients: np.ndarray
    weights: np.ndarray
    """(XᵀX)⁻¹Xᵀ, which turns observations into coefficients."""
    residuals: np.ndarray
    similar_noise: Noise | None
    """A similar model's noise, from which fitting this one's is quicker."""

    @cached_property
    def noise(self) -> Noise:
        return fit_noise(self.series, self.matrix, self.residuals, self.similar_noise)

    @cached_property
    def covariances(self) -> np.ndarray:
        return self.noise.covariances(self.weights.T)

    def estimate(self, contrast: Contrast | str) -> Estimate:
        row = self._rows({contrast: 1} if isinstance(contrast, str) else contrast)
        return self.noise.estimate(row @ self.coefficients, self.covariances @ row @ row)

    def joint_p(self, names: list[str]) -> float:
        """The F-test that these coefficients are all zero, on the least of their df."""
        rows = np.array([self._rows({name: 1}) for name in names])
        df = min(self.estimate(name).df for name in names)
        return joint_p(rows @ self.coefficients, rows @ self.covariances[0] @ rows.T, df)

    def predict(self, time: np.ndarray) -> np.ndarray:
        return self.part(self.design.at(time))

    def part(self, features: ft.Features) -> np.ndarray:
        """The part of the fit that these features carry."""
        return self._rows(features) @ self.coefficients

    def trend(self, time: np.ndarray, less: float = 0) -> Curve:
        """The fit without its seasons, with its band."""
        rows = self._rows(self.design.at(time, only_trend=True))
        variances = ((rows @ self.covariances) * rows).sum(axis=2)
        return self.noise.band(time, rows @ self.coefficients - less, variances)

    def plus(self, term: Callable[..., ft.Features], *settings: Any) -> "Regression":
        noise = vars(self).get("noise", self.similar_noise)
        return regress(self.series, self.design.plus(term, *settings), noise)

    def _rows(self, values: dict[str, Any]) -> np.ndarray:
        rows = np.zeros((*np.shape(next(iter(values.values()))), len(self.features)))
        for name, value in values.items():
            rows[..., list(self.features).index(name)] = value
        return rows


def regress(series: Monthly, design: ft.Design, similar_noise: Noise | None = None) -> Regression:
    features = design.at(series.time)
    matrix = ft.matrix(features)
    model = OLS(series.values, matrix, hasconst=True)
    coefficients, weights = model.fit().params, model.pinv_wexog
    left = series.values - matrix @ coefficients
    return Regression(series, design, features, matrix, coefficients, weights, left, similar_noise)
